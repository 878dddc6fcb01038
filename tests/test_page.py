"""The page with typed text. test_page_files.py has its files."""

import json

from axe_playwright_python.sync_playwright import Axe
from browsing import click_underline, enter, press, says, visiting
from playwright.sync_api import expect
from serving import serving_script

from jiaodui import Proofreader

TEXT = "🎂祝你身体建康！\n<img src=x>高数"
FIXED = "🎂祝你身体健康！\n<img src=x>高等数学"


def lines(count, every=1, slip="身体建康"):
    return "".join(f"第{n}行，{slip if n % every == 0 else '天气很好'}，我们一起出去走一走。\n" for n in range(count))


def stored(page):
    return json.loads(page.evaluate("localStorage.getItem('jiaodui.v1')"))


def test_the_main_flow(page):
    text = enter(page, TEXT, "2 suggestions")
    assert page.locator("img").count() == 0
    card = click_underline(page)
    expect(card).to_contain_text("jiàn")
    card.locator(".accept").click()
    expect(text).to_have_value(TEXT.replace("建", "健"))
    page.click("#undo")
    expect(text).to_have_value(TEXT)
    page.click("#accept-all")
    expect(text).to_have_value(FIXED)
    press(page, "Control+z")
    expect(text).to_have_value(TEXT)
    page.reload()
    says(page, "2 suggestions")
    # The third Enter has nothing left to accept.
    press(page, "F8", "Enter", "F8", "Shift+F8", "Enter", "Enter", "Escape")
    expect(text).to_have_value(FIXED)
    expect(text).to_be_focused()
    says(page, "All decided")


def test_the_draft_and_its_decisions_return_until_they_are_erased(page, scripted):
    text = enter(page, TEXT + "，问提", "3 suggestions")
    click_underline(page).locator(".ignore").click()
    press(page, "Enter")
    page.goto(f"{scripted.url}/health")
    page.go_back()
    expect(text).to_have_value(TEXT.replace("高数", "高等数学") + "，问提")
    page.reload()
    says(page, "1 suggestion")
    enter(page, "高数。" + text.input_value(), "2 suggestions")
    page.get_by_text("Decided 2").click()
    page.get_by_text("Accepted").click()
    page.get_by_text("Reopen").click()
    expect(text).to_have_value(f"高数。{TEXT}，问提")
    page.click("#erase")
    assert "建康" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    page.reload()
    says(page, "Ready")


def test_two_tabs_share_words_and_keep_their_own_drafts(page, scripted):
    enter(page, "问提", "1 suggestion")
    other = page.context.new_page()
    other.goto(scripted.url)
    enter(other, TEXT, "2 suggestions")
    click_underline(other).get_by_text("Add to my words: 建康").click()
    enter(page, "问提，建康", "1 suggestion")
    page.reload()
    assert stored(page) == {"words": ["建康"]}
    expect(page.locator("#text")).to_have_value("问提，建康")
    other.reload()
    expect(other.locator("#text")).to_have_value(TEXT)


def test_released_choices_are_read_and_my_words_has_limits(page):
    words = ["建康", *(f"词{n}" for n in range(997))]
    released = {"language": "zh", "sensitivity": "high", "words": words}
    page.evaluate("value => localStorage.setItem('jiaodui.v1', value)", json.dumps(released))
    page.reload()
    enter(page, "建康，平果，问提，高数", "3 处建议")
    page.click("#my-words summary")
    page.fill("#word", "，")
    press(page, "Enter")
    expect(page.locator("#notice")).to_be_empty()
    for given in ("问提，高数", "平果"):
        page.fill("#word", given)
        press(page, "Enter")
    expect(page.locator("#notice")).to_contain_text("最多存 1000 个词")
    says(page, "1 处建议")
    assert (stored(page), page.input_value("#word")) == (released | {"words": [*words, "问提", "高数"]}, "平果")


def test_undo_is_the_pages_own_and_leaves_my_words_alone(page):
    text = enter(page, TEXT, "2 suggestions")
    page.keyboard.type("a b c")
    press(page, *["Backspace"] * 5)
    page.get_by_text("High", exact=True).click()
    press(page, "Control+z")
    expect(text).to_have_value(TEXT + "a b c")
    press(page, "Control+z")
    page.click("#accept-all")
    page.click("#my-words summary")
    page.fill("#word", "问提")
    press(page, "Enter")
    page.click("#undo")
    expect(text).to_have_value(TEXT)
    page.click("#undo")
    assert stored(page)["words"] == ["问提"]


def test_a_paste_that_is_undone_by_mistake_can_be_redone(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", TEXT)
    page.locator("#text").press("Control+v")
    page.get_by_text("High", exact=True).click()
    press(page, "Control+z")
    says(page, "Ready")
    press(page, "Control+Shift+z")
    says(page, "2 suggestions")
    expect(page.locator("#text")).to_have_value(TEXT)


def test_copying_leaves_the_caret_and_a_double_click_decides_one_finding(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    text = enter(page, "建康，" * 4, "4 suggestions")
    page.click("#copy")
    press(page, "Space")
    assert (text.input_value(), page.evaluate("navigator.clipboard.readText()")) == ("建康，" * 4 + " ", "建康，" * 4)
    click_underline(page).locator(".accept").dblclick()
    page.locator(".card.active .ignore").dblclick()
    says(page, "2 suggestions")
    assert text.input_value() == "健康，" + "建康，" * 3 + " "


def test_findings_of_another_sensitivity_are_never_applied(page, scripted):
    page.get_by_text("High", exact=True).click()
    scripted.script.go_on.set()
    text = enter(page, "稍等，平果，建康", "2 suggestions")
    scripted.script.go_on.clear()
    page.get_by_text("Normal", exact=True).click()
    says(page, "Checking…")
    expect(page.locator("#accept-all")).to_be_disabled()
    scripted.script.go_on.set()
    page.click("#accept-all")
    expect(text).to_have_value("稍等，平果，健康")


def test_an_alternative_stands_and_enter_only_ever_accepts(page):
    text = enter(page, "孩子们高兴的跑，建康，问提，护保，高数，通过学习使人进步。", "6 suggestions")
    press(page, "F8", "Tab", "Tab", "Enter")
    expect(page.locator(".card.active del")).to_have_text("建")
    press(page, "Tab", "Enter", "Enter")
    says(page, "3 suggestions")
    click_underline(page, 1)
    # The second Enter is on the note.
    press(page, "Enter", "Enter")
    page.click("#accept-all")
    says(page, "1 suggestion")
    expect(text).to_have_value("孩子们高兴得跑，建康，问题，保护，高等数学，通过学习使人进步。")


def test_a_whole_word_is_shown_before_it_is_stored(page):
    enter(page, "人们生活水平不断提。这是个问提。", "2 suggestions")
    press(page, "F8")
    page.get_by_text("Add to my words: 不断提").click()
    says(page, "1 suggestion")
    assert stored(page)["words"] == ["不断提"]


def test_profiles_filters_notes_alike_findings_and_rules(page):
    text = enter(page, "其它人通过护保使建康好，问提少，建康多，护保好。", "6 suggestions")
    page.select_option("#profile", "publishing")
    expect(page.locator("#filters button")).to_have_text(["All 7", "Spelling 3", "Grammar 3", "Style 1", "Notes 1"])
    page.check("#grouped")
    expect(page.locator("#findings h3")).to_have_text(["Spelling 3", "Grammar 3", "Style 1"])
    press(page, "F8")
    page.get_by_text("Accept 2 alike").click()
    page.get_by_text("Grammar 3").first.click()
    expect(page.locator(".card")).to_have_count(3)
    page.locator(".headline").last.click()
    page.get_by_text("Ignore 2 alike").click()
    page.get_by_text("All 3").click()
    page.locator(".headline").last.click()
    page.get_by_text("Turn this rule off").click()
    page.reload()
    says(page, "2 suggestions")
    page.click("#my-rules summary")
    page.check("[name='style.disputed']")
    says(page, "3 suggestions")
    expect(text).to_have_value("其它人通过护保使健康好，问提少，健康多，护保好。")


def test_a_long_text_is_checked_from_the_visible_part_and_then_as_a_whole(page, scripted):
    sent, long = [], "稍等。" + lines(150, every=10)
    page.on("request", lambda request: request.post_data and sent.append(request.post_data_json["text"]))
    page.fill("#text", long)
    expect(page.locator("#progress")).to_be_visible()
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.dispatch_event("[value=high]", "click")
    expect(page.locator("mark").last).to_be_in_viewport()
    expect(page.locator("#status")).to_contain_text("Checking…")
    expect(page.locator("#accept-all")).to_be_disabled()
    scripted.script.go_on.set()
    says(page, "15 suggestions")
    assert (any("第140行" in text and "第100行" not in text for text in sent), sent[-1]) == (True, long)


def test_pieces_grow_and_start_short_again_where_the_user_scrolls(page):
    sent = []

    def scroll_at_the_fifth(route):
        sent.append(route.request.post_data_json)
        if len(sent) == 5:
            page.locator("#marks div").nth(1500).evaluate("line => line.scrollIntoView()")
        route.continue_()

    page.route("**/page/piece", scroll_at_the_fifth)
    page.locator("#text").evaluate(
        "(area, text) => { area.value = text; area.setSelectionRange(0, 0); area.dispatchEvent(new Event('input')) }",
        lines(1700, every=100),
    )
    says(page, "17 suggestions")
    assert [piece["seconds"] for piece in sent[:6]] == [0.5, 0.5, 0.5, 0.5, 1.5, 0.5]
    assert "第1500行" in sent[5]["text"][:50]


def test_mending_one_finding_hides_no_other(page):
    text = enter(page, "身体建康。他以经走了。", "2 suggestions")
    with page.expect_response("**/v1/check") as checked:
        press(page, "F8", "Enter")
    assert checked.value.json()["edits"] == []
    says(page, "1 suggestion")
    text.fill("身体健康。他以经走远了。")
    says(page, "All decided")


def test_in_a_long_text_the_window_and_the_caret_follow_the_review(page):
    text = enter(page, lines(120, every=20), "6 suggestions")
    assert text.evaluate("area => area.scrollHeight - area.clientHeight") == 0
    press(page, "F8", "Enter", "Enter")
    expect(page.locator("mark.active")).to_be_in_viewport()
    page.evaluate("scrollTo(0, 0)")
    press(page, "Enter")
    expect(page.locator("mark.active")).to_be_in_viewport()
    press(page, "Escape")
    assert text.evaluate("area => area.value.slice(0, area.selectionStart)").endswith("第40行，身体建")
    expect(page.locator("mark").first).to_be_in_viewport()
    press(page, "F8")
    expect(page.locator(".card.active")).to_contain_text("第60行")
    says(page, "4 suggestions")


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
    press(page, "Control+z")
    says(page, "Ready")


def test_on_a_phone_the_status_and_the_card_stay_with_their_text(page):
    page.set_viewport_size({"width": 390, "height": 700})
    enter(page, lines(40, every=13), "4 suggestions")
    for _ in range(3):
        page.click("#next")
    for shown in ("#status", "mark.active", ".card.active .accept"):
        expect(page.locator(shown)).to_be_in_viewport(ratio=1)
    assert page.locator("mark.active").bounding_box()["y"] + 30 < page.locator(".card.active").bounding_box()["y"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_server_that_hangs_or_is_busy_is_asked_again(page):
    page.clock.install()
    held = []
    page.route("**/v1/check", lambda route: held.append(route))
    with page.expect_request("**/v1/check"):
        page.fill("#text", TEXT)
    page.clock.run_for(15_500)
    expect(page.locator("#notice")).to_contain_text("did not answer in time")
    says(page, "Not checked")
    page.route("**/v1/check", lambda route: route.fulfill(status=503, body="<html>"), times=1)
    page.click("#retry")
    expect(page.locator("#notice")).to_contain_text("busy")
    page.unroute("**/v1/check")
    page.clock.run_for(5000)
    says(page, "2 suggestions")


def test_the_servers_defaults_limit_and_key(chromium):
    with (
        serving_script(Proofreader(checks=[], sensitivity="high"), api_key="密钥", max_characters=10) as server,
        visiting(chromium, server.url, locale="en-GB") as page,
    ):
        expect(page.locator("[value=high]")).to_be_checked()
        page.fill("#text", "我爱吃平果。" * 3)
        page.set_input_files("#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": "平果".encode()})
        expect(page.locator("#notice")).to_have_text("a.txt: This server needs its API key.")
        page.fill("#key", "钥匙")
        press(page, "Enter")
        expect(page.locator("#notice")).to_contain_text("That key is wrong")
        page.fill("#key", "密钥")
        press(page, "Enter")
        expect(page.locator("#documents small")).to_have_text(["3 suggestions", "1 suggestion"])


def test_a_new_key_restarts_a_check_that_is_under_way(chromium):
    with (
        serving_script(Proofreader(checks=[], sensitivity="high"), api_key="key") as server,
        visiting(chromium, server.url, locale="en-GB") as page,
    ):
        page.set_input_files("#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": "平果".encode()})
        expect(page.locator("#notice")).to_contain_text("needs its API key")
        page.get_by_text("Your text", exact=True).click()
        page.evaluate("() => { window.usual = fetch; window.fetch = () => new Promise(() => (window.held = true)); }")
        page.fill("#text", "我爱吃平果。")
        while not page.evaluate("window.held"):
            page.wait_for_timeout(50)
        page.evaluate("() => { window.fetch = window.usual; }")
        page.fill("#key", "key")
        press(page, "Enter")
        expect(page.locator("#documents small")).to_have_text(["1 suggestion"] * 2)


def test_axe_finds_nothing(page):
    enter(page, "孩子们高兴的跑，通过护保使人进步。", "3 suggestions")
    page.click("#my-rules summary")
    press(page, "F8")
    reports = [Axe().run(page)]
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 390, "height": 700})
    page.set_input_files("#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": TEXT.encode()})
    says(page, "2 suggestions")
    press(page, "F8", "Enter")
    reports.append(Axe().run(page))
    assert [report.generate_report() for report in reports if report.violations_count] == []
