"""The page's button for the LLM, which is a mock on loopback."""

import json
import threading

import docx
import httpx
import pytest
from browsing import downloaded, enter, press, says, upload, visiting, word_file
from llm_server import MockLlm, Raw, knowing
from playwright.sync_api import expect
from serving import serving, serving_script

from jiaodui import Proofreader

TEXT = "🎂这是个问提，双方商量之后都要反还定金，并且大家一起改善工作效率。"
KNOWING = knowing(
    ("都要反还", "都要返还", "<b>“反”应为“返”</b>"), ("改善工作效率", "提高工作效率"), ("个问提", "个问题")
)


@pytest.fixture
def mock():
    with MockLlm(KNOWING) as mock:
        yield mock


@pytest.fixture
def url(mock, monkeypatch):
    monkeypatch.setenv("JIAODUI_LLM_KEY", "a-secret-key")
    proofreader = Proofreader(checks=[], llm=mock.url, llm_model="tiny")
    with serving_script(proofreader, origins=["*", "http://school.example"]) as server:
        yield server.url


@pytest.fixture
def llm_page(chromium, url):
    with visiting(chromium, url, locale="en-GB") as page:
        yield page


def test_without_an_llm_there_is_no_button(page, scripted):
    enter(page, TEXT, "1 suggestion")
    expect(page.locator("#llm")).to_be_hidden()
    assert page.request.post(f"{scripted.url}/page/llm", data="{}\n" + TEXT).status == 404


def test_it_reads_only_at_the_button_and_its_findings_outlast_the_users_work(llm_page, mock):
    page, may_answer = llm_page, threading.Event()
    mock.answer = lambda prose: may_answer.wait(60) and KNOWING(prose)
    text = enter(page, TEXT, "1 suggestion")
    expect(page.locator("#llm-hint")).to_have_text("Sends the text to tiny on the server's own machine.")
    assert mock.requests == []
    page.click("#ask-llm")
    press(page, "F8", "Enter", "Escape", "Control+Home", "a")
    says(page, "The LLM is reading…")
    may_answer.set()
    says(page, "2 suggestions")
    expect(page.locator("#accept-all")).to_be_disabled()
    page.reload()
    says(page, "2 suggestions")
    page.locator(".headline").first.click()
    expect(page.locator(".reason")).to_have_text("<b>“反”应为“返”</b>")
    press(page, "Enter")
    page.get_by_text("Your LLM 1").click()
    page.click("#accept-all")
    expect(text).to_have_value("a🎂这是个问题，双方商量之后都要返还定金，并且大家一起提高工作效率。")
    says(page, "All decided")
    assert mock.prose == [TEXT]


def test_a_files_corrections_are_tracked_and_a_second_reading_costs_nothing(llm_page, mock):
    page = llm_page
    mock.answer = knowing(("都要反还", "都要返还", "应为返"), ("个问提", "个问号"))
    upload(page, {"a.docx": word_file([TEXT])})
    says(page, "1 suggestion")
    for tokens in ("100 in, 20 out", "0 in, 0 out"):
        page.click("#ask-llm")
        expect(page.locator("#llm-account")).to_have_text(f"Tokens: {tokens}.")
    page.get_by_text("Thorough", exact=True).click()
    says(page, "2 suggestions")
    page.locator(".headline").first.click()
    page.get_by_text("号 hào").click()
    press(page, "Enter")
    document = docx.Document(downloaded(page, "#download")[1])
    assert (document.element.xpath("//w:ins//w:t/text()"), len(mock.requests)) == (["号", "返"], 1)
    assert "应为返" in [*document.comments][-1].text


def test_a_text_that_it_did_not_read_is_not_called_clean(llm_page, mock):
    page, may_answer = llm_page, threading.Event()
    mock.answer = lambda _: may_answer.wait(60) and Raw(401, "wrong key a-secret-key")
    enter(page, "今天天气很好，我们出去走一走。", "Nothing found")
    page.click("#ask-llm")
    page.get_by_text("Stop", exact=True).click()
    says(page, "Nothing found · The LLM did not read it all")
    may_answer.set()
    page.click("#ask-llm")
    expect(page.locator("#llm-unread")).to_contain_text("the key was refused")
    says(page, "Nothing found · The LLM did not read it all")
    assert "a-secret-key" not in page.content()


def test_only_the_servers_own_page_reaches_only_the_servers_own_llm(url, mock):
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:

        def status(order=None, **headers):
            return client.post("/page/llm", content=f"{json.dumps(order or {})}\n{TEXT}", headers=headers).status_code

        assert client.post("/v1/check", json={"text": TEXT}).is_success
        assert client.post("/v2/check", data={"text": TEXT, "language": "zh"}).is_success
        assert status({"llm": mock.url}) == 422
        assert (
            status(origin="http://other.example") == status(origin="http://other.example", host="other.example") == 403
        )
        assert (mock.requests, "a-secret-key" in client.get("/page/setup").text) == ([], False)
        assert status(origin=url) == status(origin="http://school.example", host="school.example") == 200


def test_the_command_says_where_text_would_go_and_sends_none_as_it_starts(tmp_path, mock):
    with serving(tmp_path, "--checks", "rules", "--llm", mock.url, "--llm-model", "tiny") as process:
        assert httpx.get(f"{process.url}/page/setup", trust_env=False).json()["llm"]["model"] == "tiny"
        process.terminate()
        assert "sent to tiny" in process.stdout.read()
    assert mock.requests == []
