"""`fix` loses nothing, whatever happens meanwhile."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import onnxruntime
import pytest

from jiaodui.documents.textfile import TextFile
from jiaodui.errors import JiaoduiError
from jiaodui.runtime import base, devices
from jiaodui.text import saving


@pytest.fixture
def slip(by_glossary):
    (path := Path("a.txt")).write_text("身体建康", encoding="utf-8")
    return path


def while_writing(monkeypatch, action):
    def write(*arguments, **named):
        usual(*arguments, **named)
        action()

    usual = TextFile.write
    monkeypatch.setattr(TextFile, "write", write)


def drafts():
    return list(Path().glob("*.jiaodui-*"))


@pytest.mark.parametrize("linked", [False, True])
def test_a_save_made_while_the_draft_is_written_is_kept(by_glossary, slip, monkeypatch, linked):
    if linked:
        os.link(slip, "other")
    while_writing(monkeypatch, lambda: slip.write_text("新写的内容", encoding="utf-8"))
    result = by_glossary("fix", slip)
    assert (result.status, "changed while" in result.err, slip.read_text("utf-8"), drafts()) == (
        2,
        True,
        "新写的内容",
        [],
    )


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_file_and_no_draft(by_glossary, slip, monkeypatch, number):
    # A shell starts a background job with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    while_writing(monkeypatch, lambda: signal.raise_signal(number))
    result = by_glossary("fix", slip)
    assert (result.status, slip.read_text("utf-8"), drafts()) == (128 + number, "身体建康", [])
    assert result.err.endswith("jiaodui: interrupted\n")


def test_a_reader_that_leaves_gives_status_2(slip):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "jiaodui", "fix", "--diff", slip]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, b"Error" in done.stderr) == (2, False)


def test_a_link_to_itself_is_named(by_glossary, slip):
    Path("loop").symlink_to("loop")
    for flag in ("-o",):
        result = by_glossary("fix", slip, flag, "loop")
        assert (result.status, "loop: Too many levels" in result.err) == (2, True)


@pytest.mark.parametrize("reason", ["another owner", "Windows"])
def test_a_file_whose_owner_or_permissions_a_rename_would_lose_is_written_in_place(tmp_path, monkeypatch, reason):
    (path := tmp_path / "a").write_text("old text")
    if reason == "Windows":
        monkeypatch.setattr(saving, "_ON_WINDOWS", True)
    elif os.geteuid():
        pytest.skip("only root can give a file to another user")
    else:
        os.chown(path, 1, 1)
        monkeypatch.setattr(os, "chown", Mock(side_effect=PermissionError))
    before = path.stat()
    with saving.replacing(path) as draft:
        draft.write_text("new")
    assert (path.read_text(), path.stat().st_ino, path.stat().st_uid) == ("new", before.st_ino, before.st_uid)


@pytest.mark.parametrize(("failure", "left"), [(KeyboardInterrupt, ["new"]), (OSError, ["nld text", "old text"])])
def test_writing_in_place_is_finished_or_the_original_is_kept(tmp_path, monkeypatch, failure, left):
    def fail_once(descriptor, content):
        if content:
            monkeypatch.undo()
            os.write(descriptor, content[:1])
            raise failure

    (path := tmp_path / "a").write_text("old text")
    os.link(path, tmp_path / "b")
    monkeypatch.setattr(saving, "_write_all", fail_once)
    with pytest.raises(failure), saving.replacing(path) as draft:
        draft.write_text("new")
    assert [file.read_text() for file in sorted(tmp_path.glob("a*"))] == left


def test_a_kill_while_writing_in_place_leaves_the_original_beside_the_file(tmp_path):
    (path := tmp_path / "a.txt").write_text("old text")
    os.link(path, tmp_path / "b")
    program = """if True:
        import os, pathlib
        from jiaodui.text import saving
        saving._write_all = lambda file, content: content and (os.write(file, content[:2]), os._exit(9))
        with saving.replacing(pathlib.Path("a.txt")) as draft:
            draft.write_text("new")
    """
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=False).returncode == 9
    assert [file.read_text() for file in sorted(tmp_path.glob("a*"))] == ["ned text", "old text"]


def test_a_gpu_that_does_not_start_prints_nothing(monkeypatch, capsys):
    def session(*_, **__):
        print("*************** EP Error ***************")
        raise RuntimeError("no CUDA-capable device is detected")

    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    monkeypatch.setattr(onnxruntime, "InferenceSession", session)
    assert (devices.choose_device("auto"), capsys.readouterr().out) == ("cpu", "")


def test_cuda_from_pip_is_loaded_before_the_gpu_is_tried(monkeypatch):
    runtime = Mock()
    runtime.InferenceSession.return_value.get_providers.return_value = ["CUDAExecutionProvider"]
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    for name in ("preload_dlls", "InferenceSession"):
        monkeypatch.setattr(onnxruntime, name, getattr(runtime, name))
    assert (devices.choose_device("auto"), runtime.mock_calls[0][0]) == ("cuda", "preload_dlls")


@pytest.mark.parametrize("is_silent", [True, False], ids=["silent", "refusing"])
def test_a_hub_that_does_not_answer_is_asked_once(monkeypatch, tmp_path, is_silent):
    import huggingface_hub

    with socket.socket() as hub:
        hub.bind(("127.0.0.1", 0))
        if is_silent:
            hub.listen()
        url = f"http://127.0.0.1:{hub.getsockname()[1]}/c"
        monkeypatch.setattr(huggingface_hub, "hf_hub_url", lambda *_, **__: url)
        monkeypatch.setattr(huggingface_hub, "hf_hub_download", download := Mock())
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_ETAG_TIMEOUT", 0.2)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        with pytest.raises(JiaoduiError, match=r"(?s)HF_ENDPOINT.*JIAODUI_BASE_MODEL"):
            base.fetch("a/b", "c")
    download.assert_not_called()


def test_a_mirror_is_not_bypassed(monkeypatch):
    import huggingface_hub
    from huggingface_hub.utils._runtime import is_xet_available

    monkeypatch.setenv("HF_ENDPOINT", "http://127.0.0.1")
    monkeypatch.setattr(base, "_require_answer", Mock())
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_XET", False)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **__: f"xet {is_xet_available()}")
    assert (base.fetch("a/b", "c").name, huggingface_hub.constants.HF_HUB_DISABLE_XET) == ("xet False", False)


def test_onnx_runtime_is_told_to_send_no_telemetry_before_it_loads(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    program = "import jiaodui, os, sys; print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1 False\n"
