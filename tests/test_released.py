"""tests/released/N holds a toy model folder and checkpoint, as the release of format N wrote them."""

import shutil

import pytest
from conftest import ROOT

from jiaodui import JiaoduiError, Proofreader

pytestmark = pytest.mark.usefixtures("own_cache")
FIRST = ROOT / "tests/released/1"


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
    shutil.copytree(FIRST, tmp_path, dirs_exist_ok=True)
    assert "resuming after step 120" in cli("train", "encoder.toml").err
    assert Proofreader(model=tmp_path / "encoder").check("祝你身体建康！").corrected == "祝你身体健康！"
