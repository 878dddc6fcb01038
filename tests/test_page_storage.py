"""What the browser keeps: each tab's own work, and what a released page stored."""

import json
from pathlib import Path

import pytest
from browsing import UNTIL_STORED, another_tab, downloaded, enter, press, reload_when_stored, says, upload
from playwright.sync_api import expect

A, B = "甲：身体建康。", "乙：这是问提，要护保环境。"
FILE = {"稿.txt": "身体建康。这是问提。要护保环境。".encode()}
RELEASED = json.loads((Path(__file__).parent / "released/page-1.json").read_text(encoding="utf-8"))
"""What the first format's page stored after some work, but for the files' content, which was in blobs."""

STORE_AS_RELEASED = """async ({ files, decisions, ...areas }) => {
  for (const [area, items] of Object.entries(areas)) {
    window[area].clear();
    for (const [name, value] of Object.entries(items)) window[area].setItem(name, JSON.stringify(value));
  }
  indexedDB.deleteDatabase("jiaodui.files");
  const opening = indexedDB.open("jiaodui.files", 1);
  opening.onupgradeneeded = () => {
    const contents = opening.result.createObjectStore("files", { keyPath: "id" });
    const rows = opening.result.createObjectStore("decisions", { keyPath: ["file", "start", "end", "rule"] });
    for (const file of files) contents.put({ ...file, content: new Blob([file.content]) });
    for (const decision of decisions) rows.put(decision);
  };
  await new Promise((resolve) => (opening.onsuccess = resolve));
  opening.result.close();
}"""
STORED_FILES = """async () => {
  const answer = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await answer(indexedDB.open("jiaodui.files")), names = [...database.objectStoreNames];
  const counts = await Promise.all(names.map((name) => answer(database.transaction(name).objectStore(name).count())));
  return counts.reduce((sum, count) => sum + count);
}"""
HOLD_THE_STORE = """async () => {
  const answer = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await answer(indexedDB.open("jiaodui.files"));
  const reviews = database.transaction("reviews", "readwrite").objectStore("reviews");
  window.isHeld = true;
  (async () => { while (window.isHeld) await answer(reviews.count()); })();
}"""


def has_text(page, text):
    expect(page.locator("#text")).to_have_value(text)


def keeps_nothing(page):
    for _ in range(100):
        if not page.evaluate(STORED_FILES) and "建康" not in page.evaluate(
            "JSON.stringify([localStorage, sessionStorage])"
        ):
            return
        page.wait_for_timeout(50)
    pytest.fail("a text or a file is still stored")


def open_as_released(page, stored):
    url = page.url
    page.goto(f"{url}health")
    page.evaluate(STORE_AS_RELEASED, stored)
    page.goto(url)


def test_a_tab_owns_the_text_that_it_was_given_back(page):
    enter(page, A, "1 suggestion")
    page.reload()
    first = another_tab(page)
    page.close()
    has_text(first, A)
    second = another_tab(first)
    enter(second, B, "2 suggestions")
    for tab, text in ((second, B), (first, A)):
        tab.reload()
        has_text(tab, text)

    third = another_tab(first)
    has_text(third, B)
    third.click("#erase")
    second.reload()
    has_text(second, B)

    first.close()
    second.click("#my-store summary")
    second.locator("#kept li", has_text=A).get_by_text("Open").click()
    has_text(second, A)
    expect(second.locator("#kept li")).to_contain_text([B])


def test_a_tab_owns_a_file_that_another_has_closed(page):
    upload(page, FILE)
    says(page, "3 suggestions")
    press(page, "F8", "Delete")
    other = another_tab(page)
    other.get_by_label("Close 稿.txt").click()
    other.close()
    press(page, "Enter")
    says(page, "1 suggestion")
    assert downloaded(page, "#download")[1].read().decode() == "身体建康。这是问题。要护保环境。"
    reload_when_stored(page)
    expect(page.locator("#filters button").last).to_have_text("Decided 2")
    says(page, "1 suggestion")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Close 稿.txt").click()
    keeps_nothing(page)


def test_leaving_is_questioned_until_a_decision_is_stored(page):
    def may_leave():
        return page.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))")

    upload(page, FILE)
    says(page, "3 suggestions")
    page.evaluate(HOLD_THE_STORE)
    press(page, "F8", "Enter")
    says(page, "2 suggestions")
    assert not may_leave()
    page.evaluate("window.isHeld = false")
    page.evaluate(UNTIL_STORED)
    assert may_leave()
    page.reload()
    expect(page.locator("#download")).to_have_text("Download with 1 change")


def test_other_tabs_follow_a_choice_at_once(page):
    enter(page, "其它人来了。", "Nothing found")
    other = another_tab(page)
    other.select_option("#profile", "publishing")
    other.get_by_text("Thorough", exact=True).click()
    expect(page.locator("#profile")).to_have_value("publishing")
    expect(page.locator("[value=thorough]")).to_be_checked()
    says(page, "1 suggestion")


def test_on_a_shared_computer_nothing_is_kept(page):
    enter(page, A, "1 suggestion")
    upload(page, FILE)
    says(page, "3 suggestions")
    page.click("#my-store summary")
    page.uncheck("#keeps")
    page.locator(".headline").first.click()
    press(page, "Enter")
    page.get_by_text("Your text", exact=True).click()
    enter(page, A + B, "3 suggestions")
    keeps_nothing(page)
    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    page.reload()
    says(page, "Ready")
    keeps_nothing(page)
    assert (warnings, page.locator("#documents li").count()) == (["beforeunload"], 1)


def test_what_a_released_page_stored_opens_whole(page):
    open_as_released(page, RELEASED)
    for _ in ("migrated", "as migrated"):
        expect(page.locator("#documents small")).to_have_text(["1 suggestion", "1 suggestion"])
        expect(page.locator("#download")).to_have_text("Download with 1 change")
        page.reload()
    assert downloaded(page, "#download")[1].read().decode() == "🎂要保护好。\r\n这是问提。\r\n身体建康。"
    expect(page.locator("#profile")).to_have_value("publishing")
    page.get_by_text("Your text", exact=True).click()
    page.get_by_text("Decided 2").click()
    page.get_by_text("Accepted").click()
    page.get_by_text("Reopen").click()
    has_text(page, RELEASED["localStorage"]["jiaodui.draft.v1"]["text"].replace("健", "建"))


def test_released_texts_of_two_tabs_and_decisions_whose_offsets_have_moved(page):
    """A newer reader may find more text in a file than the one that the decisions were made with."""
    [file] = RELEASED["files"]
    own = RELEASED["sessionStorage"] | {"jiaodui.draft.v1": {"text": A, "decided": [], "caret": 0}}
    open_as_released(
        page, RELEASED | {"sessionStorage": own, "files": [file | {"content": "题目\n" + file["content"]}]}
    )
    says(page, "1 suggestion")
    assert downloaded(page, "#download")[1].read().decode().startswith("题目\n🎂要保护好。")
    page.get_by_text("Your text", exact=True).click()
    has_text(page, A)
    page.click("#my-store summary")
    expect(page.locator("#kept li")).to_contain_text(["祝你身体健康"])
