"""Browsers for the page's tests, and the few things that every test does in them."""

import io
import shutil
from contextlib import contextmanager

import docx
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
# A busy machine may take long to start a browser.
PATIENCE_MS = 90_000
UNTIL_STORED = """(async () => {
  const { isWriting } = await import(new URL("stored-files.js", document.querySelector("script[type=module]").src));
  while (isWriting()) await new Promise((resolve) => setTimeout(resolve, 10));
})()"""
"""The browser stores a file in the background, and a test reloads sooner than any user."""
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def driver():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def chromium(driver):
    if not CHROMIUM:
        pytest.skip("needs Chromium on the PATH")
    return driver.chromium.launch(executable_path=CHROMIUM)


@contextmanager
def visiting(browser, url, **options):
    """The page in a new profile. It may throw nothing, and may ask no other server for anything."""
    with browser.new_context(**options) as context:
        context.set_default_timeout(PATIENCE_MS)
        page, problems = context.new_page(), []
        context.on("weberror", lambda error: problems.append(error.error))
        context.on("request", lambda request: url in request.url or problems.append(request.url))
        page.goto(url)
        yield page
        assert problems == []


@pytest.fixture
def page(chromium, scripted):
    scripted.script.go_on.clear()
    with visiting(chromium, scripted.url, locale="en-GB") as page:
        yield page


@pytest.fixture
def ruled_page(chromium, ruled):
    with visiting(chromium, ruled, locale="en-GB") as page:
        yield page


def another_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    return other


def reload_when_stored(page):
    page.evaluate(UNTIL_STORED)
    page.reload()


def word_file(*paragraphs):
    """A paragraph is a list of runs, every other one bold."""
    document, file = docx.Document(), io.BytesIO()
    for runs in paragraphs:
        paragraph = document.add_paragraph()
        for number, run in enumerate(runs):
            paragraph.add_run(run).bold = number % 2 == 1
    document.save(file)
    return file.getvalue()


def upload(page, files, field="#file"):
    page.set_input_files(field, [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()])


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return download.value.suggested_filename, io.BytesIO(download.value.path().read_bytes())


def says(page, status):
    expect(page.locator("#status")).to_have_text(status)


def enter(page, text, status):
    page.fill("#text", text)
    says(page, status)
    return page.locator("#text")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def click_underline(page, number=0):
    box = page.locator("mark:visible").nth(number).bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    return page.locator(".card.active")
