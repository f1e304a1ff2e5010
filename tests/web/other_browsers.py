"""Start Safari's engine (WebKitGTK, on a screen of its own) or Firefox, under WebDriver."""

import os
import shutil
import subprocess
import zipfile
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.support.wait import WebDriverWait

WINDOW = (520, 900)  # as narrow as both will go, which is a phone's layout


def installed(*names):
    """Selenium would fetch a program that it is not given, so each is looked for here."""
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"Install {names[0]}, as .ci/run does."
    return found


@contextmanager
def _screen():
    """An X server, on a display that was free."""
    command = [installed("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0"]
    with subprocess.Popen([*command, "1024x1024x24"], stdout=-1, stderr=-3) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@contextmanager
def webkit(downloads):
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    folders = Path(os.environ["HOME"], ".config", "user-dirs.dirs")
    folders.parent.mkdir(parents=True, exist_ok=True)
    folders.write_text(f'XDG_DOWNLOAD_DIR="{downloads}"\n', encoding="utf-8")
    with _screen() as display:
        # With no graphics card, no desktop bus and no proxy.
        given = {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"}
        given |= {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "GIO_USE_PROXY_RESOLVER": "dummy"}
        service = webdriver.WebKitGTKService(installed("WebKitWebDriver"), env=os.environ | given)
        with webdriver.WebKitGTK(options, service) as driver:
            yield Browser(driver, downloads)


@contextmanager
def firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = installed("firefox-esr", "firefox")
    options.add_argument("--headless")
    for name, value in {
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        # It looks up no name and uses no proxy, so it can reach only the address that it is given.
        "network.dns.disabled": True,
        "network.proxy.type": 0,
    }.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(installed("geckodriver"))) as driver:
        yield Browser(driver, downloads)


class Browser:
    """What a player does, with the waiting that it takes."""

    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads
        driver.set_window_size(*WINDOW)

    def until(self, condition):
        waiting = WebDriverWait(self.driver, 60, 0.05, [StaleElementReferenceException])
        return waiting.until(lambda _: condition())

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def find(self, selector):
        return self.until(lambda: self.all(selector))[0]

    def open(self, address=None):
        """Go to an address, or reload, and wait for the page's scripts."""
        self.driver.get(address) if address else self.driver.refresh()
        self.find("html.scripts")

    def press(self, target):
        control = self.find(target) if isinstance(target, str) else target
        self.driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", control)
        control.click()

    def drag(self, element, *offsets):
        """Through some points, given in pixels from the element's middle."""
        first, *others = offsets
        hand = webdriver.ActionChains(self.driver, duration=20)
        hand.move_to_element_with_offset(element, *first).click_and_hold()
        for offset in others:
            hand.move_to_element_with_offset(element, *offset)
        hand.release().perform()

    def download(self, target):
        """Press a link to an EPUB, and give the file once it is whole."""
        self.press(target)
        return self.until(
            lambda: next(filter(zipfile.is_zipfile, self.downloads.glob("*.epub")), None)
        )
