"""The lists below the cards: the user's words, the rules, and a file of the user's own rules."""

import pytest
from browsing import downloaded, enter, press, says, upload
from playwright.sync_api import expect

HOUSE = """version = 1
[[rule]]
name = "superlative"
words = ["最佳"]
replacement = "优良"
message = "<b>广告用语</b>"
[[protect]]
pattern = '【.+?】'
"""


def test_pasted_words_are_one_a_line(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", "腾讯云\r\nAPI网关\r\n5G基站\r\n\r\nVisual Studio\r\n")
    page.click("#my-words summary")
    page.locator("#word").press("Control+v")
    press(page, "Enter")
    expect(page.locator("#words li")).to_have_text(["腾讯云 ×", "API网关 ×", "5G基站 ×", "Visual Studio ×"])


def test_rules_are_searched_the_changed_come_first_and_turning_back_leaves_them_to_the_profile(ruled_page):
    page, rule = ruled_page, ruled_page.locator("[name='punctuation.emphasis']")
    page.select_option("#profile", "official")
    enter(page, "快跑！！！！", "1 suggestion")
    press(page, "F8")
    page.get_by_text("Turn this rule off").click()
    page.click("#my-rules summary")
    expect(page.locator("#rules fieldset").first).to_contain_text("Changed by youMore than three")
    page.fill("#rule-search", "叹号 叠用")
    expect(page.locator("#rules label")).to_have_count(1)
    rule.check()
    says(page, "1 suggestion")
    page.select_option("#profile", "general")
    expect(rule).not_to_be_checked()


@pytest.mark.parametrize(("width", "height"), [(1366, 625), (844, 390)])
def test_in_a_short_window_the_open_card_can_be_read_and_used(ruled_page, width, height):
    page = ruled_page
    page.set_viewport_size({"width": width, "height": height})
    enter(page, "身体建康，这是问提，要护保环境。" * 3, "9 suggestions")
    page.click("#my-rules summary")
    for _ in range(2):
        page.click("#next")
        for shown in ("mark.active", ".active .headline", ".active .reason", ".active .accept"):
            expect(page.locator(shown)).to_be_in_viewport(ratio=1)


def test_a_file_of_the_users_own_rules(page):
    enter(page, "这是最佳产品。【建康】", "1 suggestion")
    page.click("#my-rules summary")
    upload(page, {"house.toml": HOUSE.replace("\n", "\r\n").encode("gbk")}, "#own-file")
    expect(page.locator("#notice")).to_have_text("Loaded house.toml: 1 rule and 1 protection.")
    expect(page.locator("mark")).to_have_text(["最佳"])

    upload(page, {"bad.toml": HOUSE.replace("【", "(").encode()}, "#own-file")
    expect(page.locator("#notice")).to_contain_text("The rules were not loaded. bad.toml:8: not a valid pattern")
    page.reload()
    upload(page, {"a.txt": "最佳产品".encode()})
    expect(page.locator("#documents small")).to_have_text(["1 suggestion"] * 2)
    press(page, "F8")
    expect(page.locator(".reason")).to_have_text("<b>广告用语</b>")
    press(page, "Enter")
    assert downloaded(page, "#download")[1].read().decode() == "优良产品"

    page.get_by_text("Your text", exact=True).click()
    page.click("#my-rules summary")
    page.get_by_text("Stop using it").click()
    expect(page.locator("mark:visible")).to_have_text(["建"])
