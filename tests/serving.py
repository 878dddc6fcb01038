"""A real `jiaodui serve` on a free port of this machine."""

import re
import subprocess
import sys
from contextlib import contextmanager

import pytest


@contextmanager
def serving(folder, *flags):
    command = [sys.executable, "-m", "jiaodui", "serve", "--port", "0", *flags]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            process.url = next(found[0] for line in process.stdout if (found := re.search(r"http://127\S+", line)))
            yield process
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    (folder / "jiaodui.glossary").write_text("高数 高等数学", encoding="utf-8")
    with serving(folder, "--max-characters", "2000") as process:
        yield process.url
