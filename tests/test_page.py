import shutil

import docx
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
expect.set_options(timeout=30_000)

TEXT = "🎂祝你身体建康！\n<img src=x>高数"
FIXED = "🎂祝你身体健康！\n<img src=x>高等数学"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, server):
    with browser.new_context(locale="en-GB") as context:
        page, problems = context.new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: server in request.url or problems.append(request.url))
        page.goto(server)
        yield page
        assert problems == []


def typed(page):
    page.fill("#text", TEXT)
    expect(page.locator("mark")).to_have_text(["建", "高数"])
    return page.locator("#text")


def click_underline(page):
    box = page.locator("mark").first.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    return page.locator(".card.active")


def test_click_accept_accept_all_and_undo(page):
    text = typed(page)
    assert page.locator("img").count() == 0
    card = click_underline(page)
    expect(card).to_contain_text("jiàn")
    expect(card).to_contain_text("same sound")
    card.get_by_text("Accept").click()
    expect(text).to_have_value(TEXT.replace("建", "健"))
    page.click("#undo")
    expect(text).to_have_value(TEXT)
    page.click("#accept-all")
    expect(text).to_have_value(FIXED)
    page.keyboard.press("Control+z")
    expect(text).to_have_value(TEXT)


def test_an_ignored_finding_stays_away_as_the_text_moves(page):
    typed(page)
    click_underline(page).get_by_text("Ignore").click()
    page.fill("#text", "高数。" + TEXT)
    expect(page.locator("mark")).to_have_text(["高数", "高数"])


def test_my_words_language_and_sensitivity_outlast_a_reload(page):
    typed(page)
    click_underline(page).get_by_text("Add to my words").click()
    page.get_by_text("High", exact=True).click()
    page.click("#language")
    page.reload()
    with page.expect_request("**/v1/check") as asked:
        page.fill("#text", TEXT)
    assert asked.value.post_data_json == {"text": TEXT, "protect": ["建康"], "sensitivity": "high", "language": "zh"}
    expect(page.locator("#status")).to_have_text("1 处建议")


def test_by_keyboard_alone(page):
    text = typed(page)
    for key in ("F8", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(text).to_have_value(FIXED)
    page.keyboard.press("Escape")
    expect(text).to_be_focused()


def test_nothing_is_checked_in_the_middle_of_a_pinyin_word(page):
    sent = []
    page.on("request", lambda request: request.post_data and sent.append(request.post_data_json["text"]))
    page.clock.install()
    page.focus("#text")
    keyboard = page.context.new_cdp_session(page)
    for pinyin in ("gao", "gao'shu"):
        keyboard.send("Input.imeSetComposition", {"text": pinyin, "selectionStart": 3, "selectionEnd": 3})
        page.clock.run_for(5000)
    keyboard.send("Input.insertText", {"text": "高数"})
    expect(page.locator("mark")).to_have_text(["高数"])
    assert (sent, page.input_value("#text")) == (["高数"], "高数")


def test_a_dropped_word_file_comes_back(page, tmp_path):
    document = docx.Document()
    document.add_paragraph("祝你身体建康！")
    document.save(tmp_path / "作文.docx")
    files = page.evaluate_handle(
        "bytes => { const d = new DataTransfer(); d.items.add(new File([new Uint8Array(bytes)], '作文.docx')); return d }",
        list((tmp_path / "作文.docx").read_bytes()),
    )
    with page.expect_download() as download:
        page.dispatch_event("#text", "drop", {"dataTransfer": files})
    assert download.value.suggested_filename == "作文-checked.docx"
    assert docx.Document(str(download.value.path())).element.xpath("//w:delText/text()") == ["建"]


def test_on_a_phone_nothing_overflows_and_the_card_is_in_view(page):
    page.set_viewport_size({"width": 360, "height": 640})
    typed(page)
    expect(click_underline(page).get_by_text("Accept")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
