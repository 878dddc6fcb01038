"""`jiaodui app`, started as a user starts it, with a browser that only writes down the address."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import docx
import httpx
import pytest
from browsing import downloaded, enter, press, says, word_file
from llm_server import MockLlm, Raw, knowing
from playwright.sync_api import expect

from jiaodui.app import guard
from jiaodui.app.second_reader import SecondReader
from jiaodui.cli import windowless
from jiaodui.llm.configuration import named_endpoint

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="moves the user's folders by Linux's variables")
KEY = "a-secret-key"


class User:
    def __init__(self, folder):
        self.folder, self._opened, browser = folder, folder / "opened", folder / "browser"
        browser.write_text(f'#!/bin/sh\necho "$1" > {self._opened}.new && mv {self._opened}.new {self._opened}')
        browser.chmod(0o700)
        own = {"XDG_STATE_HOME": str(folder), "XDG_CONFIG_HOME": str(folder), "BROWSER": str(browser)}
        self._options = {"cwd": folder, "env": os.environ | own, "stderr": subprocess.PIPE, "text": True}
        self._command = [sys.executable, "-m", "jiaodui", "app"]

    def run(self, *arguments):
        return subprocess.run([*self._command, *arguments], **self._options)

    @contextmanager
    def app(self, *arguments):
        with subprocess.Popen([*self._command, *arguments], **self._options) as process:
            try:
                while not self._opened.exists():
                    assert process.poll() is None, process.stderr.read()
                    time.sleep(0.05)
                process.url = self.opened()
                yield process
            finally:
                process.terminate()

    def opened(self):
        url = self._opened.read_text().strip()
        self._opened.unlink()
        return url


def origin(url):
    return url.partition("#")[0]


def client(url):
    [key] = parse_qs(urlsplit(url).fragment)["key"]
    return httpx.Client(base_url=origin(url), headers={"Authorization": f"Bearer {key}"}, trust_env=False, timeout=60)


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    return User(tmp_path_factory.mktemp("user"))


@pytest.fixture(scope="module")
def url(user):
    with user.app() as app:
        yield app.url


@pytest.fixture
def tab(chromium):
    with chromium.new_context(locale="en-GB") as context:
        yield context.new_page()


def test_a_second_start_hands_its_file_to_the_first(user, url, tab):
    (user.folder / "通知 #1.docx").write_bytes(word_file(["祝你身体建康！"]))
    assert user.run("通知 #1.docx").returncode == 0
    tab.goto(second := user.opened())
    assert origin(second) == origin(url)
    says(tab, "1 suggestion")
    assert tab.url == origin(url)
    press(tab, "F8", "Enter")
    name, content = downloaded(tab, "#download")
    assert (name, "<w:ins " in docx.Document(content).element.xml) == ("通知 #1-checked.docx", True)
    tab.goto(second)
    expect(tab.locator("#notice")).to_contain_text("opened already")


def test_a_missing_file_is_named(user, url):
    result = user.run("无.docx")
    assert (result.returncode, "无.docx: No such file" in result.stderr) == (2, True)


def test_only_the_users_own_page_may_use_the_apps_routes(user, url, tab, monkeypatch):
    (user.folder / "a.txt").write_text("秘密", encoding="utf-8")
    user.run("a.txt")
    [ticket] = parse_qs(urlsplit(user.opened()).fragment)["file"]
    with client(url) as own:
        for path in ("app/llm", "app/llm/trial", "app/quit", "page/llm", f"app/file/{ticket}"):
            assert own.post(path, headers={"Authorization": "Bearer guess"}).status_code == 403
        assert own.post("app/file/address?language=en").status_code == 404
        assert own.post(f"app/file/{ticket}?language=en").text == "秘密"
    tab.goto(url)
    expect(tab.locator("#quit")).to_be_visible()
    tab.goto(f"{origin(url)}?linked#key=from-another-site")
    expect(tab.locator("#quit")).to_be_visible()


def test_a_connection_is_known_by_its_user(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()) as near:
        ports = near.getsockname()[1], near.getpeername()[1]
        assert not guard._is_another_users(*ports)
        if os.getuid():
            monkeypatch.setattr(os, "getuid", lambda: -1)
        else:
            os.fchown(near.fileno(), 4321, -1)
        assert guard._is_another_users(*ports)


def test_the_llm_is_tried_saved_used_and_forgotten(user, url, tab, monkeypatch):
    said, stored = tab.locator("#reader-said"), user.folder / "jiaodui" / "app" / "llm.json"
    tab.goto(url)
    tab.get_by_text("LLM settings").click()
    with MockLlm(lambda _: Raw(401)) as llm:
        for name, value in (("Address", llm.url), ("Model", "m"), ("Key", KEY)):
            tab.locator("#reader-form").get_by_label(name).fill(value)
        tab.get_by_text("Try it").click()
        expect(said).to_contain_text("It does not work: the key was refused")
        llm.answer = knowing(("增加了见识", "增长了见识"))
        tab.get_by_text("Try it").click()
        expect(said).to_contain_text("It works")
        assert not stored.exists()
        tab.get_by_role("button", name="Save").click()
        expect(said).to_have_text("Saved.")
        assert stored.parent.stat().st_mode & 0o777 == 0o700
        monkeypatch.setenv("XDG_STATE_HOME", str(user.folder))
        monkeypatch.setenv("XDG_CONFIG_HOME", str(user.folder))
        monkeypatch.delenv("JIAODUI_LLM")
        assert named_endpoint(None, None) is None, "the commands would send text to it"
        enter(tab, "我们增加了见识。", "Nothing found")
        tab.click("#ask-llm")
        says(tab, "1 suggestion")
        assert llm.headers[-1]["Authorization"] == f"Bearer {KEY}"
    with client(url) as own, MockLlm() as other:
        assert KEY not in own.get("app/state").text + own.get("page/setup").text
        own.post("app/llm/trial", json={"url": other.url, "model": "m", "key": "", "language": "en"})
        assert "Authorization" not in other.headers[0]
    tab.get_by_text("Forget this LLM").click()
    expect(tab.locator("#ask-llm")).to_be_hidden()
    assert not stored.exists()


def test_a_stored_key_goes_only_to_its_own_service():
    stored = SecondReader(url="https://a.example/v1", model="m", key=KEY)
    keys = [stored.key_for(f"{host}/v2") for host in ("https://a.example", "http://a.example", "https://b.example")]
    assert keys == [KEY, "", ""]


def test_work_outlasts_a_restart_and_a_taken_port_is_explained(tmp_path, tab):
    user = User(tmp_path)
    with user.app() as first:
        tab.goto(first.url)
        enter(tab, "祝你身体建康！", "1 suggestion")
        tab.click("#quit")
        expect(tab.locator("#notice")).to_contain_text("has quit")
        assert first.wait() == 0
    with socket.create_server(("127.0.0.1", urlsplit(first.url).port)), user.app() as moved:
        tab.goto(moved.url)
        expect(tab.locator("#notice")).to_contain_text("usual port")
    with user.app() as again:
        later = tab.context.new_page()
        later.goto(again.url)
        expect(later.locator("#text")).to_have_value("祝你身体建康！")
        assert (user.run("--quit").returncode, again.wait()) == (0, 0)
    assert user.run("--quit").returncode == 0


@pytest.mark.parametrize(
    ("failure", "cause", "shown"),
    [
        (SystemExit(2), FileNotFoundError(), "无.docx: 没有"),
        (SystemExit(2), ModuleNotFoundError("numpy"), "重新安装"),
        (ImportError("DLL load"), None, "DLL load"),
    ],
)
def test_without_a_console_a_failure_is_shown_in_a_box(monkeypatch, failure, cause, shown):
    def fail():
        print("jiaodui: 无.docx: 没有", file=sys.stderr)
        failure.__context__ = cause
        raise failure

    boxes = []
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    monkeypatch.setattr(windowless, "show_failure", lambda *box: boxes.append(box))
    monkeypatch.setattr(sys, "stderr", None)
    with pytest.raises(type(failure)), windowless.failing_visibly():
        fail()
    [(title, text)] = boxes
    assert (title, shown in text) == ("校对未能启动", True)
