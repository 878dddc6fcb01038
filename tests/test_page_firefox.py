"""The main flow in Firefox. Playwright drives only its own build of it, so this uses Mozilla's driver."""

import shutil
import socket
from contextlib import suppress

import pytest
from browsing import UNTIL_STORED
from marionette_driver import By, Wait
from marionette_driver.errors import TimeoutException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
TEXT = "🎂祝你身体建康！\n高数很难。"
FIXED = "🎂祝你身体健康！\n高等数学很难。"

pytestmark = pytest.mark.skipif(not FIREFOX, reason="needs Firefox on the PATH")


@pytest.fixture
def firefox(tmp_path, scripted):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    downloads = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    browser = Marionette(
        bin=FIREFOX, port=port, headless=True, prefs=downloads, workspace=str(tmp_path), gecko_log=str(tmp_path / "log")
    )
    try:
        browser.start_session({"strictFileInteractability": False})
        browser.navigate(scripted.url)
        yield browser
    finally:
        browser.quit(clean=True, in_app=False)
        browser.cleanup()


def test_the_main_flow(firefox, tmp_path):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def shows(selector, wanted, name="textContent"):
        with suppress(TimeoutException):
            Wait(firefox, 30).until(lambda _: find(selector).get_property(name) == wanted)
        assert find(selector).get_property(name) == wanted

    def press(*chords):
        keys = firefox.actions.sequence("key", "keyboard")
        for chord in chords:
            for key in chord:
                keys.key_down(key)
            for key in reversed(chord):
                keys.key_up(key)
        keys.perform()

    find("#text").send_keys(TEXT)
    shows("#status", "2 suggestions")
    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(0, 0, origin=find("mark")).click().perform()
    shows(".active .meant rt", "jiàn")
    find(".active .accept").click()
    shows("#text", TEXT.replace("建", "健"), "value")
    find("#accept-all").click()
    shows("#text", FIXED, "value")
    press(Keys.CONTROL + "z", Keys.CONTROL + "z")
    shows("#text", TEXT, "value")

    firefox.refresh()
    shows("#status", "2 suggestions")
    press(Keys.CONTROL + Keys.HOME, Keys.F8, Keys.RETURN, Keys.RETURN, Keys.RETURN, Keys.ESCAPE, "x")
    shows("#text", FIXED.replace("数学", "数学x"), "value")

    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    find("#file").send_keys(str(tmp_path / "a.txt"))
    shows("#status", "2 suggestions")
    press(Keys.F8, Keys.RETURN)
    shows("#status", "1 suggestion")
    firefox.execute_async_script(f"{UNTIL_STORED}.then(arguments[0])", sandbox=None)
    firefox.refresh()
    shows("#download", "Download with 1 change")
    shows("#status", "1 suggestion")
    find("#download").click()
    saved = tmp_path / "a-checked.txt"
    Wait(firefox, 30).until(lambda _: saved.exists() and saved.stat().st_size, message="nothing was downloaded")
    assert saved.read_text(encoding="utf-8") == TEXT.replace("建", "健")
