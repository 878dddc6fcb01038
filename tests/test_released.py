"""tests/released/N holds a toy model folder and checkpoint, as the release of format N wrote them."""

import shutil

import pytest
from conftest import ROOT

from jiaodui import JiaoduiError, Proofreader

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
    shutil.copytree(FIRST, tmp_path, dirs_exist_ok=True)
    assert "resuming after step 120" in cli("train", "encoder.toml").err
    assert Proofreader(model=tmp_path / "encoder").check("祝你身体建康！").corrected == "祝你身体健康！"


def test_a_folder_of_format_2_opens_whole():
    report = Proofreader(model=SECOND / "model", sensitivity="high").check("1他在图书书馆看书。2祝你身体建康！")
    assert report.corrected == "1他在图书馆看书。2祝你身体健康！"
    assert Proofreader(model=SECOND / "model").check("祝你身体建康！").corrected == "祝你身体健康！"


def test_a_checkpoint_of_version_2_is_resumed(cli, tmp_path):
    """It was made with the base model and the data of the first."""
    shutil.copytree(FIRST, tmp_path, dirs_exist_ok=True)
    shutil.copytree(SECOND, tmp_path, dirs_exist_ok=True)
    assert "resuming after step 300" in cli("train", "encoder.toml").err
    assert Proofreader(model=tmp_path / "encoder").check("祝你身体建康！").corrected == "祝你身体健康！"
