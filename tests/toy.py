"""A tiny BERT and a toy task, for tests that train."""

import json
import random

import pytest

SENTENCES = [
    "我们今天去学校。",
    "祝你身体健康！",
    "他在图书馆看书。",
    "明天天气很好。",
    "我的朋友喜欢吃饭。",
    "大家再见！",
]
SLIPS = {"健": "建", "校": "笑", "馆": "官", "气": "汽", "饭": "反", "们": "门", "在": "再", "再": "在"}


def toy_pairs(count, seed):
    draw = random.Random(seed)
    for _ in range(count):
        target = "".join(draw.sample(SENTENCES, 2)) + str(draw.randrange(10**6))
        yield "".join(SLIPS[c] if c in SLIPS and draw.random() < 0.3 else c for c in target), target


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    return f"[{', '.join(map(toml, value))}]" if isinstance(value, list) else json.dumps(value, default=str)


class Toy:
    def __init__(self, folder):
        torch = pytest.importorskip("torch")
        from transformers import BertConfig, BertForMaskedLM

        self.folder, self.base = folder, folder / "base"
        characters = sorted({*"".join(SENTENCES), *SLIPS.values(), *"0123456789银行走"})
        tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "ipad", "##s", *characters]
        torch.manual_seed(0)
        sizes = {"hidden_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 96}
        self.bert = BertForMaskedLM(BertConfig(vocab_size=len(tokens), **sizes, initializer_range=0.08)).eval()
        self.bert.save_pretrained(self.base)
        (self.base / "vocab.txt").write_text("\n".join(tokens) + "\n", encoding="utf-8")
        for name, count in (("train", 400), ("dev", 4), ("ranker", 120)):
            pairs = toy_pairs(count, name)
            # Digits between the sentences keep pairs from sharing a long run with held-out ones.
            rows = ("\t".join(side[-6:] + side[:7] + side[-6:] + side[7:-6] for side in pair) for pair in pairs)
            (folder / f"{name}.tsv").write_text("\n".join(rows), encoding="utf-8")

    def write(self, name, **keys):
        path = self.folder / f"{name}.toml"
        keys = {"output": self.folder / name} | keys
        path.write_text("".join(f"{key} = {toml(value)}\n" for key, value in keys.items()), encoding="utf-8")
        return path

    def recipe(self, name, **keys):
        usual = {"kind": "plome", "stage": "finetune", "base": self.base}
        return self.write(name, **usual | {"train": [{"path": "train.tsv"}], "dev": [{"path": "dev.tsv"}]} | keys)

    def task(self, **keys):
        from jiaodui.training.plome.task import PlomeTask
        from jiaodui.training.recipe import read_recipe

        return PlomeTask(read_recipe(self.recipe("task", **keys)), self.folder)

    def train(self, recipe):
        from jiaodui.training.run import train

        train(recipe, self.folder)
        return recipe.with_suffix("")


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    return Toy(tmp_path_factory.mktemp("toy"))


@pytest.fixture(scope="session")
def paper_model(toy):
    """Every weight trained, as in the paper."""
    schedule = {"steps": 150, "batch_size": 16, "learning_rate": 0.006, "evaluate_every": 50}
    return toy.train(toy.recipe("paper", schedule=schedule, gru_rate=0.1))


@pytest.fixture(scope="session")
def delta_model(toy):
    """With our additions: pre-trained, then fine-tuned, on a frozen base."""
    ours = {"network": {"outputs": "simplified", "lora_rank": 8, "prior": True}, "dropout": 0}
    schedule = {"steps": 10, "batch_size": 8, "learning_rate": 0.01}
    pretrained = toy.train(toy.recipe("pre", stage="pretrain", max_length=60, schedule=schedule, **ours))
    train = [{"path": "train.tsv", "typos": 0.5, "teaches_typos": True}]
    more = {"window": 16, "mask_correct": 0.1, "gru_rate": 0, "int8": True, "schedule": schedule | {"steps": 120}}
    return toy.train(toy.recipe("delta", start=pretrained, train=train, **ours, **more))


@pytest.fixture(scope="session")
def ranked_model(toy, delta_model):
    sources = {"examples": [{"path": "ranker.tsv"}], "counted": {"corpus": [{"path": "train.tsv"}]}}
    recipe = toy.write("ranked", kind="ranker", start=delta_model, trees=40, **sources)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JIAODUI_CACHE", str(toy.folder / "cache"))
        return toy.train(recipe)


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("JIAODUI_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("JIAODUI_BASE_MODEL", raising=False)
    return tmp_path / "cache"
