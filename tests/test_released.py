"""tests/released/N holds a toy model folder as the release of format N wrote it, with its word list cut short.

The first two have a checkpoint too.
"""

import json
import shutil

import pytest
from conftest import ROOT

from jiaodui import JiaoduiError, Proofreader
from jiaodui.lexicon.usage import Usage
from jiaodui.lexicon.words import Lexicon
from jiaodui.runtime.folder import COUNTS, ENCODER_FILES, IDIOMS, MANIFEST, RANKER, SHIPPED, SLIPS, WEIGHTS, ModelFolder

pytestmark = pytest.mark.usefixtures("own_cache")
FIRST, SECOND = (ROOT / "tests/released" / number for number in "12")


@pytest.mark.parametrize("fast", [False, True])
def test_a_folder_of_format_1_opens_whole(fast):
    report = Proofreader(model=FIRST / "model", fast=fast).check("祝你身体建康！明天天汽很好。")
    assert report.corrected == "祝你身体健康！明天天气很好。"


def test_a_model_without_a_grammar_check_says_so():
    with pytest.warns(UserWarning, match="spelling only"):
        Proofreader(model=FIRST / "model", checks=["spelling", "grammar"])
    with pytest.raises(JiaoduiError, match="no grammar check"):
        Proofreader(model=FIRST / "model", checks=["grammar"])


def test_a_checkpoint_of_version_1_is_resumed(cli, tmp_path):
    pytest.importorskip("torch")
    shutil.copytree(FIRST, tmp_path, dirs_exist_ok=True)
    assert "resuming after step 120" in cli("train", "encoder.toml").err
    assert Proofreader(model=tmp_path / "encoder").check("祝你身体建康！").corrected == "祝你身体健康！"


@pytest.mark.parametrize("number", "234")
def test_a_later_folder_keeps_its_counts_and_both_checks(number, monkeypatch):
    monkeypatch.setenv("JIAODUI_BASE_MODEL", str(FIRST / "base"))
    path = ROOT / "tests/released" / number / "model"
    assert Lexicon(Usage.read(ModelFolder(path))).is_word("健康")
    assert (
        Proofreader(model=path).check("1他在图书书馆看书。2祝你身体建康！").corrected
        == "1他在图书馆看书。2祝你身体健康！"
    )


def test_an_older_folder_on_the_shipped_base_gets_todays_ranker(tmp_path, monkeypatch):
    """As one that was adapted from the model of format 2: the shipped encoder stands in for its own."""
    monkeypatch.undo()
    stored = json.loads((SHIPPED / MANIFEST).read_bytes())
    older = json.loads((SECOND / "model" / MANIFEST).read_bytes())
    files = {name: stored["files"][name] for name in (*ENCODER_FILES, COUNTS, SLIPS, IDIOMS)}
    for name in files:
        shutil.copy(SHIPPED / name, tmp_path)
    kept = {key: stored[key] for key in ("base", "shape", "network")}
    (tmp_path / MANIFEST).write_text(json.dumps(older | kept | {"files": files}))
    folder = ModelFolder(tmp_path)
    assert [folder.file(name).parent for name in (WEIGHTS, COUNTS, RANKER)] == [tmp_path, tmp_path, SHIPPED]
    text = "他在图书书馆看书。祝你身体建康！"
    assert Proofreader(model=tmp_path).check(text) == Proofreader().check(text)


def test_a_checkpoint_of_version_2_is_resumed(cli, tmp_path):
    pytest.importorskip("torch")
    """It was made with the base model and the data of the first."""
    shutil.copytree(FIRST, tmp_path, dirs_exist_ok=True)
    shutil.copytree(SECOND, tmp_path, dirs_exist_ok=True)
    assert "resuming after step 300" in cli("train", "encoder.toml").err
    assert Proofreader(model=tmp_path / "encoder").check("祝你身体建康！").corrected == "祝你身体健康！"
