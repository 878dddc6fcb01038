"""The page in Chromium with a text of 99,000 characters: what a keystroke costs and, given sentences, how soon after
a paste the shipped model's first finding is underlined.

python benchmarks/page_typing.py [PAIRS.tsv]
"""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

from jiaodui.scoring.pairs import read_pairs

SENTENCE = "今天天气很好，我们和同学们一起到郊外去走一走。"
TEXT = "".join(f"第{n:03}段，祝你身体建康。{SENTENCE * 8}\n" for n in range(500))
KEYS, PASTES = 40, 5
PATIENCE_MS = 120_000
# By the page's own clock, up to the end of the frame that draws the underline.
STOPWATCH = """() => addEventListener("paste", ({ timeStamp }) => {
  const stop = () => (window.waitedMs ??= performance.now() - timeStamp);
  new MutationObserver(() => document.querySelector("mark") && requestAnimationFrame(() => setTimeout(stop)))
    .observe(document.getElementById("marks"), { childList: true });
})"""


@contextmanager
def new_page(browser: Browser, files: dict[str, str]) -> Iterator[Page]:
    """Of a new server, which remembers no sentence, in a folder with these files."""
    command = [sys.executable, "-m", "jiaodui", "serve", "--port", "0"]
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_text(content, encoding="utf-8")
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
            try:
                with browser.new_page(locale="en-GB", permissions=["clipboard-read", "clipboard-write"]) as page:
                    page.goto(next(url[0] for line in server.stderr if (url := re.search(r"http://127[\d.:]+", line))))
                    expect(page.locator("[value=normal]")).to_be_checked(timeout=PATIENCE_MS)
                    yield page
            finally:
                server.terminate()


def paste(page: Page, text: str) -> None:
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.locator("#text").press("ControlOrMeta+v", timeout=PATIENCE_MS)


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


def manuscripts(pairs: Path) -> Iterator[str]:
    """Distinct sentences in their own order, each time from another start."""
    sentences = list(dict.fromkeys(pair.source for pair in read_pairs(pairs)))
    for number in range(PASTES):
        first = number * len(sentences) // PASTES
        text = "\n".join(sentences[first:] + sentences[:first])
        if len(text) < len(TEXT):
            sys.exit(f"{pairs} has fewer than {len(TEXT):,} characters")
        yield text[: len(TEXT)]


def seconds_to_first_underline(browser: Browser, text: str) -> float:
    """Anywhere in the text: the visible part may have nothing to find."""
    with new_page(browser, {}) as page:
        page.evaluate(STOPWATCH)
        paste(page, text)
        return page.wait_for_function("() => window.waitedMs", polling=200, timeout=PATIENCE_MS).json_value() / 1000


def main(pairs: str | None = None) -> None:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        with new_page(browser, {"jiaodui.toml": "checks = []", "jiaodui.glossary": "建康 健康"}) as page:
            paste(page, TEXT)
            expect(page.locator("#status")).to_have_text("500 suggestions", timeout=PATIENCE_MS)
            print(f"{len(TEXT):,} characters with 500 findings: {milliseconds_a_key(page):.0f} ms a key")
        if pairs:
            waits = [seconds_to_first_underline(browser, text) for text in manuscripts(Path(pairs))]
            each = ", ".join(f"{wait:.1f}" for wait in waits)
            print(f"from paste to first underline: median {statistics.median(waits):.1f} seconds ({each})")


if __name__ == "__main__":
    main(*sys.argv[1:])
