import io
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from jiaodui import Proofreader
from jiaodui.cli import main

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")
os.environ["LC_ALL"] = "C.UTF-8"
# Or the tests would be sent to a developer's own LLM.
os.environ["JIAODUI_LLM"] = ""
pytest_plugins = ["serving", "toy"]

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def _no_results_from_other_tests(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("JIAODUI_RESULTS", str(tmp_path_factory.mktemp("results")))


@pytest.fixture
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the public data sets are not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def proofreader():
    return Proofreader()


class Result(NamedTuple):
    status: int
    out: bytes
    err: str

    @property
    def text(self):
        return self.out.decode()


@pytest.fixture
def cli(tmp_path, monkeypatch, capsysbinary):
    """Runs the command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["jiaodui", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin), encoding="utf-8"))
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsysbinary.readouterr()
        return Result(stopped.value.code, out, err.decode())

    return run


@pytest.fixture
def by_glossary(cli, tmp_path):
    """The command line with a glossary in place of the model, so that every finding is certain."""
    (tmp_path / "jiaodui.toml").write_text("checks = []")
    entries = "建康 健康\n高数 高等数学\nWifi Wi-Fi\n研发部 R&D,<部>\n身體建康 身體健康\n"
    (tmp_path / "jiaodui.glossary").write_text(entries, encoding="utf-8")
    return cli
