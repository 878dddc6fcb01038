"""Files on the page."""

import io
import re

import docx
import openpyxl
import xlsxwriter
from browsing import click_underline, downloaded, press, reload_when_stored, says, upload, word_file
from PIL import Image
from playwright.sync_api import expect
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas


def word_picture():
    document, picture, file = docx.Document(), io.BytesIO(), io.BytesIO()
    Image.new("1", (1, 1)).save(picture, "png")
    document.add_picture(picture)
    document.save(file)
    return file.getvalue()


def test_a_dropped_word_file_comes_back_with_just_what_was_accepted(page):
    content = word_file(["🎂祝你身体建康！"], ["这是问提。"], ["要护", "保环境。"], ["通过学习使人进步。"])
    files = page.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new File([Uint8Array.from(text, c => c.charCodeAt())], '作文.docx')); return d }",
        content.decode("latin-1"),
    )
    page.dispatch_event("#text", "drop", {"dataTransfer": files})
    says(page, "4 suggestions")
    expect(click_underline(page)).to_contain_text("祝你身体建健康！")
    press(page, "Enter", "Tab", "Enter")
    expect(page.locator(".card.active")).to_contain_text("Left for you")
    press(page, "F8")
    page.get_by_text("Add as a comment").click()
    expect(page.locator("#download")).to_have_text("Download with 1 tracked change and 2 comments")
    reload_when_stored(page)
    says(page, "1 suggestion")

    name, file = downloaded(page, "#download")
    document = docx.Document(file)
    assert (name, document.element.xpath("//w:delText/text()")) == ("作文-checked.docx", ["建"])
    assert len(document.comments) == 2
    name, file = downloaded(page, "#errata")
    cells = " ".join(str(cell) for sheet in openpyxl.load_workbook(file) for row in sheet.values for cell in row)
    assert (name, "身体" in cells, "保护" in cells, "问提" in cells) == ("作文-errata.xlsx", True, True, False)

    page.click("#accept-all")
    document = docx.Document(downloaded(page, "#download")[1])
    assert (document.paragraphs[2].text, len(document.comments)) == ("要护保环境。", 3)


def test_each_file_has_its_own_progress_and_result(page, scripted):
    page.get_by_text("High", exact=True).click()
    slow = "建康。\n" + "天气很好。\n" * 200 + "稍等。"
    upload(
        page,
        {"a.txt": "问提。我很喜欢吃平果。\r\n".encode("gbk") * 2, "slow.md": slow.encode(), "empty.docx": b"", "picture.docx": word_picture()},
    )  # fmt: skip
    results = page.locator("#documents small")
    expect(results).to_contain_text(["Ready", "4 suggestions", "1 suggestion · Checking… 99%", "Not checked", "No text to check"])  # fmt: skip
    press(page, "F8", "F8", "Enter")
    assert (
        downloaded(page, "#download")[1].read().decode("gbk") == "问提。我很喜欢吃苹果。\r\n问提。我很喜欢吃平果。\r\n"
    )
    scripted.script.go_on.set()
    expect(results.nth(2)).to_have_text("1 suggestion")

    press(page, "F8", "Enter")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Close a.txt").click()
    expect(results).to_have_count(4)
    reload_when_stored(page)
    expect(page.locator("#documents b")).to_have_text(["Your text", "slow.md", "picture.docx"])


def test_the_download_button_says_what_is_written(page):
    with xlsxwriter.Workbook(workbook := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet("名单").write_column(0, 0, ["身体建康"] * 3)
        hidden = book.add_worksheet("底稿")
        hidden.write(1, 1, "身体建康")
        hidden.hide()
    upload(page, {"a.xlsx": workbook.getvalue()})
    says(page, "1 suggestion")
    press(page, "F8")
    expect(page.locator(".place")).to_contain_text("名单!A1, 名单!A2, 名单!A3, 底稿!B2")
    press(page, "Enter")
    expect(page.locator("#download")).to_have_text("Download with 4 changes")
    rows = [row for sheet in openpyxl.load_workbook(downloaded(page, "#errata")[1]) for row in sheet.values]
    assert next(row[1] for row in rows if "haracters" in str(row[0])) == 16

    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("STSong-Light"))
    canvas = Canvas(None, initialFontName="STSong-Light")
    canvas.drawString(72, 720, "身体建康，这是问提。")
    upload(page, {"a.pdf": canvas.getpdfdata()})
    says(page, "2 suggestions")
    press(page, "F8")
    expect(page.locator(".place")).to_have_text("Page 1")
    page.click("#accept-all")
    expect(page.locator("#download")).to_have_text("Download with 2 highlights")


def test_places_and_comments_are_in_the_pages_present_language(ruled_page):
    page, document, file = ruled_page, docx.Document(), io.BytesIO()
    document.add_paragraph("请于6月31日前报名。")
    document.sections[0].header.add_paragraph("身体建康")
    document.save(file)
    upload(page, {"a.docx": file.getvalue()})
    says(page, "2 suggestions")
    press(page, "F8", "Enter")
    page.click("#language")
    expect(page.locator(".place")).to_contain_text("页眉")
    [comment] = docx.Document(downloaded(page, "#download")[1]).comments
    assert not re.search("[a-z]{3} [a-z]", comment.text), comment.text
    upload(page, {"空.docx": b""})
    expect(page.locator("#notice")).to_have_text("空.docx：这是一个空文件。")


def test_the_tab_of_the_shown_file_is_in_view(page):
    page.set_viewport_size({"width": 390, "height": 700})
    for number in range(4):
        upload(page, {f"第{number}章.txt": "天气很好。".encode()})
        expect(page.get_by_label(f"Close 第{number}章.txt")).to_be_in_viewport()
    upload(page, {"a.docx": word_file(["身体建康，这是问提。"])})
    page.click("#accept-all")
    expect(page.locator("#download")).to_have_text("Download with 2 tracked changes and 2 comments")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_file_that_cannot_be_checked_gets_advice_in_chinese(page, tmp_path):
    page.click("#language")
    for name, content, advice in (
        ("旧.doc", b"\xd0\xcf\x11\xe0", ".docx"),
        ("坏.docx", word_file(["好"])[:900], "损坏"),
        ("图.xyz", b"abc", ".xyz"),
    ):
        upload(page, {name: content})
        expect(page.locator("#notice")).to_contain_text(name)
        notice = page.inner_text("#notice").removeprefix(name)
        assert (advice in notice, "--" in notice, " the " in notice or " it " in notice) == (True, False, False), notice
        says(page, "未能校对")
    with (tmp_path / "大.txt").open("wb") as file:
        file.truncate(33 << 20)
    page.set_input_files("#file", tmp_path / "大.txt")
    expect(page.locator("#notice")).to_contain_text("大.txt：文件超过了 32 MB 的上限")

    (tmp_path / "稿件").mkdir()
    dragged = {"items": [], "files": [str(tmp_path / "稿件")], "dragOperationsMask": 1}
    mouse = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        mouse.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 400, "data": dragged})
    expect(page.locator("#notice")).to_contain_text("稿件：这是文件夹")
