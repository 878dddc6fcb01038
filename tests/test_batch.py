import json
import secrets
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import psutil
import pyarrow
import pytest
from conftest import ROOT
from pyarrow import parquet
from test_fix_choices import doubt_the_glossary
from toy import toy_pairs

from jiaodui import Proofreader
from jiaodui.batch import job
from jiaodui.checks.glossary.matching import Glossary
from jiaodui.proofreader import pipeline_of

MODEL = ROOT / "tests/released/1/model"


def lines_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def in_process(by_glossary, monkeypatch):
    """The command, with Ray's part done here."""

    def check_shards(shards, keys, keywords, address):
        from jiaodui.batch.cluster import Worker

        monkeypatch.setenv("JIAODUI_THREADS", "1")
        done = Worker(keywords)({"key": keys, "texts": map(shards.texts, keys)})
        return zip(keys, done["edits"], strict=True)

    monkeypatch.setattr(job, "check_shards", check_shards)
    return lambda *arguments: by_glossary("batch", *arguments)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
def test_other_values_keep_every_digit_and_bad_records_are_set_aside(in_process, tmp_path, encoding):
    lines = [
        '{"n": 1.10, "text": "祝你身体建康，万事如意！", "m": {"text": "建康"}}',
        "",
        "{broken",
        '{"text": 5}',
        '{"text": ["建康"]}',
        '{"text": "很好"}',
    ]
    (tmp_path / "in.jsonl").write_bytes("\r\n".join(lines).encode(encoding))
    result = in_process("in.jsonl", "out")
    assert (result.status, "3 set aside" in result.err) == (2, True)
    assert (tmp_path / "out/_rejects/in.jsonl").read_text(encoding).splitlines() == lines[2:5]
    assert (tmp_path / "out/in.jsonl").read_text(encoding="utf-8").startswith(lines[0].replace("建康，", "健康，")[:-1])
    assert [[edit["start"] for edit in row["edits"]] for row in lines_of(tmp_path / "out/in.jsonl")] == [[4], []]
    set_aside = lines_of(tmp_path / "out/_jiaodui/set-aside.log")
    assert [(row["row"], row["reason"][:7], row["record"]) for row in set_aside] == [
        (3, "not JSO", lines[2]),
        (4, "no text", lines[3]),
        (5, "no text", lines[4]),
    ]


def test_a_folder_of_text_and_parquet_is_mirrored(in_process, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    (tmp_path / "in/a.txt").write_bytes("身体建康\n\n".encode() + b"\xff\n")
    table = pyarrow.table({"id": pyarrow.array([1, 2, 3], pyarrow.int8()), "text": ["建康", None, "好"]})
    parquet.write_table(table, tmp_path / "in/deep/b.parquet")
    (tmp_path / "in/c.jsonl.gz").touch()
    said = in_process("in", "out", "--encoding", "utf-8").err
    assert ("2 set aside" in said, "c.jsonl.gz: skipped" in said) == (True, True)
    assert (tmp_path / "out/_rejects/a.txt").read_bytes() == b"\xff\n"
    assert parquet.read_table(tmp_path / "out/_rejects/deep/b.parquet") == table[1:2]
    assert [(row["line"], row["text"]) for row in lines_of(tmp_path / "out/a.jsonl")] == [(1, "身体健康"), (2, "")]
    written = parquet.read_table(tmp_path / "out/deep/b.parquet")
    assert written.drop_columns("edits").to_pydict() == {"id": [1, 3], "text": ["健康", "好"]}
    assert (written.schema.types[0], written["edits"][0][0]["original"].as_py()) == (pyarrow.int8(), "建康")


def test_a_row_that_is_not_utf8_or_cannot_be_checked_is_set_aside(in_process, tmp_path, monkeypatch):
    def match(self, text, *others, **named):
        return usual(self, text, *others, **named) if text != "坏" else 1 / 0

    usual = Glossary.match
    monkeypatch.setattr(Glossary, "match", match)
    texts = pyarrow.array(["建康".encode(), b"a\xff", "坏".encode(), "好".encode()]).view(pyarrow.string())
    parquet.write_table(pyarrow.table({"text": texts, "other": texts}), tmp_path / "a.parquet")
    assert "2 set aside" in in_process("a.parquet", "out").err
    assert parquet.read_table(tmp_path / "out/a.parquet")["text"].to_pylist() == ["健康", "好"]
    assert parquet.read_table(tmp_path / "out/_rejects/a.parquet")["other"].combine_chunks() == texts[1:3]
    assert [
        (row["row"], row["reason"], row["record"]) for row in lines_of(tmp_path / "out/_jiaodui/set-aside.log")
    ] == [
        (2, "not valid utf-8", {"text": "a\udcff", "other": "a\udcff"}),
        (3, "checking it failed (ZeroDivisionError: division by zero)", "坏"),
    ]


def test_rejects_are_those_of_the_last_run_and_never_its_input(in_process, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "好"}\n{"txet": "好"}')
    assert in_process("a.jsonl", "b.jsonl").status == 2
    assert "would be overwritten" in in_process("_rejects-b.jsonl", "b.jsonl").err
    assert lines_of(tmp_path / "_rejects-b.jsonl") == [{"txet": "好"}]
    (tmp_path / "a.jsonl").write_text('{"text": "好"}\n{"text": "好"}')
    assert (in_process("a.jsonl", "b.jsonl").status, [*tmp_path.glob("_rejects*")]) == (0, [])


def test_own_rules_protect_and_no_setting_widens_what_is_written(in_process, tmp_path, monkeypatch):
    def written(*flags):
        assert in_process("a.txt", "b.txt", *flags).status == 0
        return (tmp_path / "b.txt").read_text("utf-8")

    (tmp_path / "a.txt").write_text("【建康】祝你身体建康", encoding="utf-8")
    (tmp_path / "house.toml").write_text("[[protect]]\npattern = '【.+?】'", encoding="utf-8")
    assert written("--rules", "house.toml") == "【建康】祝你身体健康\n"
    doubt_the_glossary(monkeypatch)
    (tmp_path / "a.txt").write_text("祝你身体建康", encoding="utf-8")
    (tmp_path / "jiaodui.toml").write_text('checks = []\nsensitivity = "high"')
    assert (written(), written("--sensitivity", "high")) == ("祝你身体建康\n", "祝你身体健康\n")


def test_a_profile_given_as_a_flag_asks_for_the_rules(in_process, tmp_path):
    (tmp_path / "jiaodui.toml").unlink()
    (tmp_path / "a.txt").write_text("请按时报名,谢谢大家。", encoding="utf-8")
    for flags, mark in (([], ","), (["--profile", "general"], "，")):
        in_process("a.txt", "b.txt", *flags)
        assert mark in (tmp_path / "b.txt").read_text("utf-8")


def test_a_profile_in_the_settings_writes_no_more(in_process, tmp_path):
    (tmp_path / "jiaodui.toml").write_text('checks = ["rules"]\nprofile = "official"')
    (tmp_path / "a.txt").write_text("2024年03月05日", encoding="utf-8")
    for flags, month in (([], "年03月"), (["--profile", "official"], "年3月")):
        in_process("a.txt", "b.txt", *flags)
        assert month in (tmp_path / "b.txt").read_text("utf-8")


def test_a_rerun_checks_only_what_changed(in_process, tmp_path):
    (tmp_path / "a.txt").write_text("身体建康。\n" * 1000, encoding="utf-8")
    assert "2 shards, 0 already done" in in_process("a.txt", "b.txt").err
    (tmp_path / "a.txt").write_text("身体建康。\n" * 1001, encoding="utf-8")
    assert "2 shards, 1 already done" in in_process("a.txt", "b.txt").err
    assert (tmp_path / "b.txt").read_text(encoding="utf-8") == "身体健康。\n" * 1001
    assert "0 already done" in in_process("a.txt", "b.txt", "--sensitivity", "high").err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.jsonl", "a.jsonl"], "must not be IN"),
        (["a.jsonl", "."], "would be overwritten"),
        (["a.jsonl", "out", "--field", "body"], "--field"),
        (["a.jsonl", "out", "--edits-field", "id"], "--edits-field"),
        (["a.jsonl", "out.parquet"], "can be written as"),
        (["b.parquet", "out"], "not a Parquet file"),
    ],
)
def test_mistakes_are_named_and_harm_nothing(in_process, tmp_path, arguments, cause):
    content = '{"id": 1, "text": "建康"}\n' * 2
    for name in ("a.jsonl", "b.parquet"):
        (tmp_path / name).write_text(content, encoding="utf-8")
    result = in_process(*arguments)
    assert (result.status, cause in result.err) == (2, True)
    assert (tmp_path / "a.jsonl").read_text(encoding="utf-8") == content


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def test_an_address_without_a_cluster_is_refused_at_once(by_glossary, tmp_path):
    (tmp_path / "a.txt").write_text("你好", encoding="utf-8")
    assert "no Ray cluster answers" in by_glossary("batch", "a.txt", "out", "--address", f"127.0.0.1:{free_port()}").err


def test_a_ray_that_does_not_start_is_named(by_glossary, tmp_path, monkeypatch):
    def time_out(*_, **__):
        raise Exception("The current node timed out during startup.")

    monkeypatch.setattr("ray.init", time_out)
    (tmp_path / "a.txt").write_text("你好", encoding="utf-8")
    result = by_glossary("batch", "a.txt", "out")
    assert (result.status, "Ray failed: The current node timed out" in result.err) == (2, True)


def start_batch(folder, *flags):
    command = [
        sys.executable,
        "-m",
        "jiaodui",
        "batch",
        "in.jsonl",
        "out.jsonl",
        "--model",
        MODEL,
        "--sensitivity",
        "high",
        *flags,
    ]
    return subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True)


def write_corpus(folder, count):
    """Returns what one process makes of it."""
    texts = [f"{n}{source}" for n, (source, _) in enumerate(toy_pairs(count, 0))]
    (folder / "in.jsonl").write_text("".join(json.dumps({"id": n, "text": t}) + "\n" for n, t in enumerate(texts)))
    pipeline = pipeline_of(Proofreader(model=MODEL, checks=["spelling"], sensitivity="high"))
    reports = pipeline.varied(unseen=True, trusted=True).check_many(texts)
    rows = [{"id": n, "text": r.corrected, "edits": [*map(asdict, r.edits)]} for n, r in enumerate(reports)]
    return json.loads(json.dumps(rows))


def listening_addresses(process):
    found = set()
    with suppress(psutil.Error):
        for each in (process, *process.children(recursive=True)):
            found |= {link.laddr.ip for link in each.net_connections("tcp") if link.status == psutil.CONN_LISTEN}
    return {"127.0.0.1" if address == "::1" else address.removeprefix("::ffff:") for address in found}


def commands_under(process):
    with suppress(psutil.Error):
        return {word for child in process.children(recursive=True) for word in child.cmdline()}
    return set()


def test_embedded_ray_equals_one_process_and_listens_on_loopback_alone(own_cache, tmp_path):
    expected, run, addresses = write_corpus(tmp_path, 20), start_batch(tmp_path), set()
    watched, errors, commands = psutil.Process(run.pid), None, set()
    while errors is None:
        addresses |= listening_addresses(watched)
        commands |= commands_under(watched)
        with suppress(subprocess.TimeoutExpired):
            errors = run.communicate(timeout=1)[1]
    assert addresses == {"127.0.0.1"}
    # The dashboard's process is the one that calls other hosts.
    assert {"raylet", "dashboard.py"} & {Path(word).name for word in commands} == {"raylet"}
    assert [line for line in errors.splitlines() if not line.startswith(("[", "jiaodui: shards"))] == [
        "jiaodui: 20 records in 1 shards, 0 already done",
        "jiaodui: wrote out.jsonl",
    ]
    assert lines_of(tmp_path / "out.jsonl") == expected


# `ray start` cannot add a node on loopback: it looks up the route to a public address, and listens there.
TWO_NODES = """
from ray.cluster_utils import Cluster
from jiaodui.batch.cluster import _on_loopback

with _on_loopback():
    cluster = Cluster()
    cluster.add_node(num_cpus=0, include_dashboard=False)
    cluster.add_node(num_cpus=2)
    print(cluster.address, flush=True)
    input()
"""


@pytest.fixture
def cluster(own_cache, monkeypatch):
    """The address of a head without cores that has a worker node, and the process that started both."""
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
    with psutil.Popen(
        [sys.executable, "-c", TWO_NODES], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as nodes:
        try:
            yield nodes.stdout.readline().strip(), nodes
        finally:
            for process in (nodes, *nodes.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    process.kill()


def test_on_a_cluster_a_killed_worker_loses_and_repeats_no_row(cluster, tmp_path):
    address, nodes = cluster
    assert listening_addresses(nodes) == {"127.0.0.1"}
    expected = write_corpus(tmp_path, 1800)
    run = start_batch(tmp_path, "--address", address)
    while not any(tmp_path.rglob("*.edits.json")):
        assert run.poll() is None, run.stderr.read()
        time.sleep(0.02)
    workers = [process for process in nodes.children(recursive=True) if "MapWorker" in " ".join(process.cmdline())]
    for worker in workers:
        worker.kill()
    done_when_killed = len([*tmp_path.rglob("*.edits.json")])
    errors = run.communicate(timeout=300)[1]
    assert workers
    assert done_when_killed < len([*tmp_path.rglob("*.edits.json")])
    assert run.returncode == 0, errors
    assert lines_of(tmp_path / "out.jsonl") == expected
