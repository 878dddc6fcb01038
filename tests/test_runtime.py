import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from jiaodui import JiaoduiError, Proofreader
from jiaodui.runtime import workers
from jiaodui.runtime.build import built_parts
from jiaodui.runtime.folder import ModelFolder


def test_threads_can_be_limited(monkeypatch):
    monkeypatch.setenv("JIAODUI_THREADS", "1")
    assert workers.usable_cores.__wrapped__() == 1
    monkeypatch.setenv("JIAODUI_THREADS", "none")
    with pytest.raises(JiaoduiError, match="JIAODUI_THREADS"):
        workers.usable_cores.__wrapped__()


def test_threads_respect_a_containers_quota(monkeypatch):
    real_open, real_exists, quota = open, os.path.exists, "/sys/fs/cgroup/cpu.max"
    monkeypatch.delenv("JIAODUI_THREADS", raising=False)
    monkeypatch.setattr(os.path, "exists", lambda path: path == quota or real_exists(path))
    monkeypatch.setattr(
        "builtins.open",
        lambda path, *a, **k: io.StringIO("50000 100000") if path == quota else real_open(path, *a, **k),
    )
    assert workers.usable_cores.__wrapped__() == 1


def start_check(model, **environment):
    command = [sys.executable, "-m", "jiaodui", "check", os.devnull, "--model", model]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | environment)


def finish(process):
    errors = process.communicate(timeout=200)[1]
    return process.returncode, errors


def test_two_first_runs_at_once_build_once(own_cache, delta_model):
    results = [finish(process) for process in [start_check(delta_model), start_check(delta_model)]]
    assert [status for status, _ in results] == [0, 0]
    assert sum("building" in errors for _, errors in results) == 1


def test_a_killed_build_and_a_damaged_cache_are_mended(own_cache, delta_model):
    process = start_check(delta_model)
    assert any("building" in line for line in process.stderr)
    process.kill()
    finish(process)
    [built] = built_parts(ModelFolder(delta_model))
    sound = built.read_bytes()
    built.write_bytes(sound[:1000] + b"damage" + sound[1006:])
    (built.parent / "draft").write_bytes(b"half")
    assert built_parts(ModelFolder(delta_model))[0].read_bytes() == sound
    assert list(built.parent.iterdir()) == [built]


@pytest.fixture
def hub_model(delta_model, tmp_path):
    """The toy model, with its base named as if on a hub."""
    folder = shutil.copytree(delta_model, tmp_path / "model")
    manifest = json.loads((folder / "model.json").read_text())
    manifest["base"] |= {"name": "toys/bert", "revision": "a" * 40}
    (folder / "model.json").write_text(json.dumps(manifest))
    return folder


@pytest.fixture
def mirror(toy, tmp_path):
    weights = (toy.base / "model.safetensors").read_bytes()

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200 if self.path.startswith("/toys/bert/") else 404)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha256(weights).hexdigest())
            self.send_header("Content-Length", str(len(weights)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(weights)

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_CACHE": str(tmp_path / "hub")}
        server.shutdown()


def test_a_mirror_serves_the_first_run_and_later_ones_are_offline(own_cache, hub_model, mirror, tmp_path):
    assert finish(start_check(hub_model, **mirror))[0] == 0
    next((tmp_path / "hub").rglob("model.safetensors")).write_bytes(b"damaged")
    assert finish(start_check(hub_model, **mirror, HF_HUB_OFFLINE="1")) == (
        0,
        "jiaodui: files checked: 1, findings: 0\n",
    )
    shutil.rmtree(own_cache)
    assert finish(start_check(hub_model, **mirror))[0] == 0


def test_a_failed_download_says_what_to_do(own_cache, hub_model, mirror):
    status, errors = finish(start_check(hub_model, **mirror | {"HF_ENDPOINT": mirror["HF_ENDPOINT"] + "/none"}))
    assert status == 2
    assert "JIAODUI_BASE_MODEL" in errors
    assert "Traceback" not in errors


def test_the_base_may_come_from_a_folder_if_it_is_the_right_one(own_cache, hub_model, toy, tmp_path, monkeypatch):
    (tmp_path / "model.safetensors").write_bytes(b"another model")
    monkeypatch.setenv("JIAODUI_BASE_MODEL", str(tmp_path))
    with pytest.raises(JiaoduiError, match="SHA-256"):
        Proofreader(model=hub_model)
    monkeypatch.setenv("JIAODUI_BASE_MODEL", str(toy.base))
    assert Proofreader(model=hub_model).check("祝你身体建康！").corrected == "祝你身体健康！"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("weights.safetensors", "x", "damaged"),
        ("model.json", '{"format": 99}', "newer"),
        ("model.json", "[", "manifest"),
    ],
)
def test_a_bad_model_folder_is_named(hub_model, name, content, cause):
    (hub_model / name).write_text(content)
    with pytest.raises(JiaoduiError, match=cause):
        Proofreader(model=hub_model)


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [("from jiaodui import Proofreader; Proofreader().check('你好')", "torch"), ("import jiaodui.cli", "numpy")],
)
def test_heavy_libraries_stay_unloaded(code, unwanted):
    program = f"import sys; {code}; print({unwanted!r} in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
