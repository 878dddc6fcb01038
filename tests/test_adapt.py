import json
from itertools import chain, product

import pytest

pytest.importorskip("torch")

from toy import SENTENCES

from jiaodui import JiaoduiError, Proofreader
from jiaodui.checks.glossary.file import read_glossary
from jiaodui.lexicon.counts import Counts
from jiaodui.lexicon.usage import Usage
from jiaodui.runtime.folder import SHIPPED, ModelFolder
from jiaodui.training.adapt.terms import find_terms
from jiaodui.training.adapt.texts import read_field


def test_adapting_writes_a_model_a_glossary_and_a_score(cli, own_cache, ranked_model, tmp_path):
    lines = (f"{n:06}{SENTENCES[n % 6][:-1]}{n * 7:06}。" for n in range(1000, 80_000, 523))
    lines = chain(
        lines,
        (f"{n}{side}。" for n in range(9) for side in ("我们今天在汽馆看书", SENTENCES[n % 6][:-1] + "的汽馆很好")),
    )
    (tmp_path / "field.txt").write_bytes("\r\n".join(lines).encode("gb18030"))
    result = cli("adapt", "field.txt", "-o", "mine", "--minutes", 2, "--model", ranked_model)
    assert [line[:16].strip() for line in result.text.splitlines()[2:]] == [
        f"{level}, {when}" for level in ("normal", "high") for when in ("before", "after")
    ]
    assert Proofreader(model=tmp_path / "mine").check("祝你身体建康！").corrected == "祝你身体健康！"
    ranker = json.loads((tmp_path / "mine/model.json").read_text())["ranker"]
    assert ranker["carried_from"] == ModelFolder(ranked_model).manifest.encoder_hash != ranker["encoder"]
    assert read_glossary(tmp_path / "mine/proposed.glossary")["汽馆"] == "汽馆"
    assert not (tmp_path / "mine/work").exists()
    assert "not empty" in cli("adapt", "field.txt", "-o", "mine").err


@pytest.mark.parametrize(("name", "cause"), [("short.txt", "at least 50"), ("none.txt", "no such file")])
def test_too_little_text_is_refused(cli, tmp_path, name, cause):
    (tmp_path / "short.txt").write_text("只有这么一句话。", encoding="utf-8")
    assert cause in cli("adapt", name, "-o", "mine").err


def test_pairs_are_read_as_pairs_or_refused(tmp_path):
    pairs = [
        (f"{word}我门今天去学校。", f"{word}我们今天去学校。")
        for word in map("".join, product("甲乙丙丁戊己庚辛", repeat=2))
    ]
    for name, separator in (("a.tsv", "\t"), ("a.csv", ",")):
        (tmp_path / name).write_text("\n".join(map(separator.join, [("原句", "改正"), *pairs])), encoding="gbk")
    assert {*chain(*read_field([tmp_path / "a.tsv"], "gbk", 5))} == {*pairs}
    with pytest.raises(JiaoduiError, match="save such pairs as"):
        read_field([tmp_path / "a.csv"], None, 5)


def test_terms_are_what_a_field_repeats_and_ordinary_text_lacks():
    sentences = [
        f"{before}氯硝柳胺{after}，我们今天去学校。"
        for before, after in (("服用", "以后"), ("他的", "很少"), ("关于", "的事"))
    ]
    assert find_terms(sentences, Usage.read(ModelFolder(SHIPPED))) == {"氯硝柳胺": 3}


def test_a_verb_and_its_object_are_no_term():
    sentences = [f"{before}吃氯硝柳胺{after}" for before, after in (("他", "了"), ("别", "。"), ("先", "吧"))]
    sentences.append("关于氯硝柳胺的事")
    assert [*find_terms(sentences, Usage.read(ModelFolder(SHIPPED)))] == ["氯硝柳胺"]


def test_counts_add_up():
    summed = Counts.of({"甲": 100, "乙": 5}).plus(Counts.of({"甲": 10, "丙": 2}), 10)
    assert summed.logs("甲乙丙丁") == pytest.approx(
        Counts.of({"甲": 200, "乙": 5, "丙": 20}).logs("甲乙丙丁"), abs=0.13
    )
