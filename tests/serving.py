"""Servers on a free port of this machine: the real `jiaodui serve`, and one whose findings follow a script."""

import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import replace

import pytest

from jiaodui import Edit, Proofreader
from jiaodui.checks.registry import all_rules
from jiaodui.proofreader import pipeline_of
from jiaodui.text.edit import Verdict

pytest_plugins = ["browsing"]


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


class Scripted:
    """Stands for the model, so that tests are quick and outlast its weights. It waits at 稍等 until it may `go_on`."""

    # A pattern, its replacement and alternatives, the kind, the rule, and whether only high sensitivity finds it.
    SCRIPT = (
        ("建(?=康)", ["健"], "spelling", "spelling.character", False),
        # Like the model, it is more suspicious of a faulty text.
        ("(?<=建康。他)以", ["已"], "spelling", "spelling.character", False),
        ("(?<=问)提", ["题"], "spelling", "spelling.character", False),
        ("平(?=果)", ["苹"], "spelling", "spelling.character", True),
        ("(?<=高兴)[的得]", ["地", "得"], "spelling", "spelling.particle", False),
        ("护保", ["保护"], "order", "grammar.order", False),
        ("(?<=不断提)(?=。)", ["高"], "missing", "grammar.missing", False),
        ("通过[^。]*使", None, "word_choice", "grammar.word_choice", False),
        ("(?<=天)汽", ["气"], "spelling", "spelling.character", False),
        ("气(?=车)", ["汽"], "spelling", "spelling.character", False),
        ("(?<=书)书", [""], "extra", "grammar.extra", False),
        ("其它", ["其他"], "word_choice", "style.disputed", False),
    )

    def __init__(self):
        self.rules = [all_rules()[name] for name in dict.fromkeys(row[3] for row in self.SCRIPT)]
        self.go_on = threading.Event()

    def tallies(self, preferences):
        return ()

    def check(self, passages, preferences):
        for passage in passages:
            while "稍等" in passage.text and not self.go_on.wait(0.02):
                passage.reach(passage.text.index("稍等"))
            edits = [
                Edit(*found.span(), found[0], new[0], kind, 0.9, tuple(new[1:]), "by the script", rule)
                for pattern, options, kind, rule, only_high in self.SCRIPT
                if preferences.sensitivity == "high" or not only_high
                for found in re.finditer(pattern, passage.text)
                for new in [options or [found[0]]]
            ]
            yield Verdict(edits, [])


@contextmanager
def serving_script(proofreader=None, **policy):
    """A server in this process. It has its `url` and its `script`, and stops when told that it `should_exit`."""
    from jiaodui.server.app import create_app
    from jiaodui.server.run import Server
    from jiaodui.server.service import Policy, Service

    proofreader, script = proofreader or Proofreader(checks=[], glossary={"高数": "高等数学"}), Scripted()
    pipeline = pipeline_of(proofreader)
    proofreader._pipeline = replace(pipeline, checkers=[*pipeline.checkers, script])
    service = Service(proofreader, Policy(**policy))
    server = Server(service, create_app(service))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server.url, server.script = f"http://127.0.0.1:{listener.getsockname()[1]}", script
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield server
        finally:
            script.go_on.set()
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def ruled():
    """The script beside the real rules."""
    with serving_script(Proofreader(checks=["rules"], ignore=["date.weekday"])) as server:
        yield server.url


@pytest.fixture(scope="session")
def scripted():
    with serving_script() as server:
        yield server
