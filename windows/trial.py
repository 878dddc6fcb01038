"""Uses what is in dist/ as a newcomer would, under Wine and with a real browser. `.ci/windows` runs it."""

import io
import shutil
import tempfile
import time
import zipfile
from pathlib import Path

import docx
from assemble import DIST
from playwright.sync_api import expect, sync_playwright
from wine import USER, Wine

NAME = "会议 通知&附件.docx"
PATIENCE_SECONDS = 180


def is_corrected(file):
    xml = docx.Document(file).element.xml
    return "<w:ins " in xml and ">健<" in xml


def opened(wine, page, *command):
    """Runs the command, and shows in the page what that asks the browser to open."""
    wine.start(*command)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not wine.opened.exists():
        assert time.monotonic() < deadline, f"{command} opened no page"
        time.sleep(0.2)
    page.goto(wine.opened.read_text().strip())
    wine.opened.unlink()
    expect(page.locator("#quit")).to_have_text("退出")
    return page


def try_command(wine, documents):
    (documents / "改正.cmd").write_bytes(f'jiaodui fix "{NAME}" -o 校样.docx\r\n'.encode("gbk"))
    # A new Wine session reads the user's PATH afresh, as a new terminal would.
    wine.settle()
    assert "已修订 1 处" in wine.run("cmd", "/c", "改正.cmd", cwd=documents)
    assert is_corrected(str(documents / "校样.docx"))
    assert "用法" in wine.run("cmd", "/c", "jiaodui", "--help")


def try_app(wine, browser, installer):
    [shortcut] = wine.home.rglob("校对.lnk")
    page = opened(wine, browser.new_page(), "start", "/unix", shortcut)
    page.click("#my-words summary")
    page.fill("#word", "衣见钟情")
    page.press("#word", "Enter")
    expect(page.locator("#words")).to_contain_text("衣见钟情")

    verb = r"HKCU\Software\Classes\SystemFileAssociations\.docx\shell\jiaodui\command"
    assert '.exe" "%1"' in wine.run("reg", "query", verb)
    program = wine.home / "AppData" / "Local" / "Programs" / "jiaodui" / "校对.exe"
    second = opened(wine, browser.new_page(), program, rf"C:\users\{USER}\文稿\{NAME}")
    assert second.url == page.url
    expect(second.locator("#status")).to_have_text("1 处建议")
    second.click("#accept-all")
    with second.expect_download() as download:
        second.click("#download")
    assert is_corrected(io.BytesIO(download.value.path().read_bytes()))

    # An upgrade, while the app runs.
    wine.run(installer, "/S")
    later = opened(wine, browser.new_page(), "start", "/unix", shortcut)
    expect(later.locator("#word-count")).to_contain_text("1")
    expect(later.locator("#documents")).to_contain_text(NAME)
    return program.parent


def try_uninstalling(wine, folder):
    wine.run(folder / "卸载校对.exe", "/S")
    assert "jiaodui" not in wine.registry()
    left = [path for path in wine.home.rglob("*") if "jiaodui" in path.name or "校对" in path.name]
    assert not left, left


def try_portable(wine, browser):
    [archive] = DIST.glob("*.zip")
    with zipfile.ZipFile(archive) as files:
        files.extractall(wine.drive / "我的 工具")
    page = opened(wine, browser.new_page(), r"C:\我的 工具\jiaodui\校对.exe")
    page.click("#quit")
    wine.settle()


def main():
    [installer] = DIST.glob("*.exe")
    expect.set_options(timeout=1000 * PATIENCE_SECONDS)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        wine = Wine(Path(scratch))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_context(locale="zh-CN")
        try:
            wine.set_up()
            wine.run(installer, "/S")
            (documents := wine.home / "文稿").mkdir()
            document = docx.Document()
            document.add_paragraph("祝你身体建康！")
            document.save(str(documents / NAME))
            try_command(wine, documents)
            try_uninstalling(wine, try_app(wine, browser, installer))
            try_portable(wine, browser)
        finally:
            wine.settle("--kill")
    print("The installer and the zip work under Wine.")


if __name__ == "__main__":
    main()
