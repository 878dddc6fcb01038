"""A decision belongs to its sentence and its correction, and "All decided" is never said over an error."""

import pytest
from browsing import downloaded, enter, press, says, upload
from playwright.sync_api import expect

QUOTED = '开展"回头看"活动，推行"双随机"检查。'
HALF_MENDED = '开展“回头看”活动，推行"双随机"检查。'


def settles_on(page, text, status):
    """The status once this text has been checked."""
    with page.expect_response("**/v1/check"):
        page.fill("#text", text)
    says(page, status)


def test_a_pair_of_marks_is_one_finding(ruled_page):
    page = ruled_page
    page.select_option("#profile", "publishing")
    text = enter(page, QUOTED, "2 suggestions")
    with page.expect_response("**/v1/check"):
        press(page, "F8", "Enter")
    expect(text).to_have_value(HALF_MENDED)
    says(page, "1 suggestion")
    press(page, "Delete")
    says(page, "All decided")
    page.get_by_text("Decided 2").click()
    page.get_by_text("Accepted").click()
    page.get_by_text("Reopen").click()
    expect(text).to_have_value(QUOTED)

    upload(page, {"a.txt": QUOTED.encode()})
    says(page, "2 suggestions")
    press(page, "F8", "Enter")
    assert downloaded(page, "#download")[1].read().decode() == HALF_MENDED


def test_the_findings_that_are_left_outlast_a_reload(page):
    enter(page, "身体建康。他以经走了。", "2 suggestions")
    with page.expect_response("**/v1/check"):
        press(page, "F8", "Enter")
    says(page, "1 suggestion")
    with page.expect_response("**/v1/check") as checked:
        page.reload()
    assert checked.value.json()["edits"] == []
    says(page, "1 suggestion")


@pytest.mark.parametrize(
    ("text", "key", "rewritten"),
    [
        ("今天的天汽很好。", "Enter", "他开着一辆气车去上班。"),
        ("请于6月31日前报名。", "Delete", "请于6月39日前报名。"),
        ("祝你身体建康。", "Delete", "他们都很建康。"),
    ],
)
def test_a_decision_hides_no_error_in_another_sentence(ruled_page, text, key, rewritten):
    enter(ruled_page, text, "1 suggestion")
    press(ruled_page, "F8", key)
    says(ruled_page, "All decided")
    settles_on(ruled_page, rewritten, "1 suggestion")
    expect(ruled_page.locator("#filters")).not_to_contain_text("Decided")


def test_a_decision_goes_with_its_sentence_when_that_is_cut_and_pasted(page):
    enter(page, "身体建康。这是问提。", "2 suggestions")
    press(page, "F8", "Delete")
    settles_on(page, "这是问提。", "1 suggestion")
    settles_on(page, "这是问提。\n身体建康。", "1 suggestion")
    expect(page.locator("mark")).to_have_text(["提"])


def test_undoing_a_decision_keeps_what_was_found_since(page, scripted):
    enter(page, "身体建康。", "1 suggestion")
    page.fill("#text", "身体建康。稍等，这是问提。")
    says(page, "1 suggestion · Checking…")
    press(page, "F8", "Delete")
    says(page, "Checking…")
    scripted.script.go_on.set()
    says(page, "1 suggestion")
    page.click("#undo")
    says(page, "2 suggestions")


def test_a_stale_card_cannot_be_accepted(page, scripted):
    scripted.script.go_on.set()
    text = enter(page, "稍等。我们明天去图书馆看看书书。", "1 suggestion")
    scripted.script.go_on.clear()
    press(page, "ArrowLeft", "ArrowLeft", "Backspace", "F8")
    expect(page.locator(".card.active")).to_contain_text("This sentence has changed")
    expect(page.locator("#accept-all")).to_be_disabled()
    press(page, "Enter")
    scripted.script.go_on.set()
    says(page, "Nothing found")
    expect(text).to_have_value("稍等。我们明天去图书馆看看书。")


def test_accepting_all_gives_one_cure_for_one_fault(ruled_page):
    ruled_page.select_option("#profile", "publishing")
    text = enter(ruled_page, "对于如何分配的问题上，大家意见不一。", "1 suggestion")
    ruled_page.click("#accept-all")
    says(ruled_page, "All decided")
    assert text.input_value().partition("，")[0] in ("在如何分配的问题上", "对于如何分配的问题")


def test_f8_goes_on_from_an_insertion(page):
    enter(page, "水平不断提。这是问提。", "2 suggestions")
    press(page, "F8", "Escape", "F8")
    expect(page.locator(".card.active del")).to_have_text("提")


def test_a_card_shows_the_sentence_of_a_stray_mark(ruled_page):
    ruled_page.select_option("#profile", "publishing")
    enter(ruled_page, "天亮了。他说：“走吧。”。", "1 suggestion")
    press(ruled_page, "F8")
    expect(ruled_page.locator(".active .change")).to_have_text("他说：“走吧。”。")


WORK_AT_RANDOM = """async () => {
  const { Draft } = await import("./static/scripts/draft.js");
  let seed = 1, decisions = 0;
  const below = (count) => (seed = (seed * 48271) % 2147483647) % count, oneOf = (items) => items[below(items.length)];
  const CURES = { 建: "健", 书书: "书", 提: "提高", 了: "", 通过: "通过" };
  const words = (count) => Array.from({ length: count }, () => oneOf([...Object.keys(CURES), ..."。。\\n好天人"])).join("");
  const found = (text) => [...text.matchAll(/建|书书|提(?!高)|了|通过/g)].map(({ 0: original, index: start }) => ({
    start, end: start + original.length, original, replacement: CURES[original], alternatives: [],
    rule: original === "了" ? "llm.extra" : "spelling.character", stands: original === "提" ? undefined : "low",
  }));
  for (let run = 0; run < 150; run++) {
    const draft = new Draft();
    draft.type(words(20), 0, true);
    for (let step = 0; step < 40; step++) {
      const { text } = draft, at = below(text.length + 1), added = words(below(3)), one = oneOf([...draft.open, null]);
      oneOf([
        () => draft.type(text.slice(0, at) + added + text.slice(at + below(4)), at + added.length, true),
        () => draft.type(text.slice(at) + text.slice(0, at), 0, true),
        () => draft.receive(found(text), () => true),
        () => one && draft.canAccept(one) && draft.accept([{ ...one, chosen: one.replacement }]),
        () => one && draft.ignore([one]),
        () => draft.decided.length && draft.reopen(oneOf(draft.decided)),
        () => draft.undo(),
        () => draft.redo(),
        () => below(4) || draft.load(JSON.parse(JSON.stringify(draft.stored))),
      ])();
      decisions += draft.decided.length;
      const astray = [...draft.findings, ...draft.decided].find(({ start, end, chosen, original }) =>
        end > draft.text.length || draft.text.slice(start, end) !== (chosen ?? original));
      if (astray) return { run, step, before: text, after: draft.text, astray };
    }
  }
  return decisions > 1000;
}"""


def test_whatever_the_user_does_each_card_stays_on_its_own_words(page):
    assert page.evaluate(WORK_AT_RANDOM) is True
