"""What a keystroke costs Chromium on the page, in a text of 100,000 characters with 500 findings.

python benchmarks/page_typing.py
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

SENTENCE = "今天天气很好，我们和同学们一起到郊外去走一走。"
TEXT = "".join(f"第{n:03}段，祝你身体建康。{SENTENCE * 8}\n" for n in range(500))
KEYS = 40


def milliseconds_a_key(page: Page) -> float:
    """Of the main thread's own time, so that other work on the machine does not count."""
    browser = page.context.new_cdp_session(page)
    browser.send("Performance.enable", {"timeDomain": "threadTicks"})

    def seconds() -> float:
        return next(
            m["value"] for m in browser.send("Performance.getMetrics")["metrics"] if m["name"] == "TaskDuration"
        )

    page.locator("#text").evaluate("area => area.setSelectionRange(50_000, 50_000)")
    started = 0.0
    for number in range(KEYS + 1):
        page.keyboard.insert_text("好")
        page.evaluate("new Promise(requestAnimationFrame)")
        # The first key also scrolls to the caret.
        started = started if number else seconds()
    return 1000 * (seconds() - started) / KEYS


def main(folder: Path) -> None:
    (folder / "jiaodui.toml").write_text("checks = []")
    (folder / "jiaodui.glossary").write_text("建康 健康", encoding="utf-8")
    command = [sys.executable, "-m", "jiaodui", "serve", "--port", "0"]
    with (
        subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server,
        sync_playwright() as driver,
    ):
        try:
            page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(locale="en-GB")
            page.goto(next(found[0] for line in server.stderr if (found := re.search(r"http://127[\d.:]+", line))))
            page.context.grant_permissions(["clipboard-read", "clipboard-write"])
            page.evaluate("text => navigator.clipboard.writeText(text)", TEXT)
            page.locator("#text").press("ControlOrMeta+v", timeout=120_000)
            expect(page.locator("#status")).to_have_text("500 suggestions", timeout=120_000)
            print(f"{len(TEXT):,} characters: {milliseconds_a_key(page):.0f} ms a key")
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
