"""Chromium and Firefox behind one small interface. Playwright cannot drive a stock Firefox, so Marionette does."""

import json
import shutil
import time

import pytest

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
DESKTOP = 1280, 1000


class Tab:
    """`run` evaluates a JavaScript expression. Clicks, keys and the pointer are real input."""

    def open(self, path, filters=""):
        self.go("about:blank")  # or else a new fragment would not load the page anew
        self.go(path.as_uri() + (f"#{filters}" if filters else ""))
        return self

    def texts(self, selector):
        """The text of each visible element."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})].filter(each => each.checkVisibility())"
        return [" ".join(text.split()) for text in self.run(f"{found}.map(each => each.textContent)")]

    def follow(self, selector=None):
        """Click a link, or else press Enter, and wait for the next page."""
        page = self.run("location.pathname")
        self.click(selector) if selector else self.press("Enter")
        self.wait_to_leave(page)

    def wait_to_leave(self, page):
        wait_for(lambda: self.run(f"location.pathname !== {json.dumps(page)} && document.readyState === 'complete'"))


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page = page
        self.go, self.run, self.click, self.back = page.goto, self._run, page.click, page.go_back
        self.press, self.type = page.keyboard.press, page.keyboard.type

    def _run(self, expression):
        from playwright.sync_api import Error

        try:
            return self.page.evaluate(expression)
        except Error as error:
            if "context was destroyed" not in str(error):  # as it is when a link is followed
                raise
            return None

    def choose(self, name, value):
        self.page.select_option(f"[name={name}]", value)

    def point(self, x, y, *, click=False):
        (self.page.mouse.click if click else self.page.mouse.move)(x, y)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def download(self, selector):
        with self.page.expect_download() as started:
            self.click(selector)
        return started.value.path().read_bytes()


class FirefoxTab(Tab):
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads
        self.go, self.back = driver.navigate, driver.go_back

    def run(self, expression):
        return self.driver.execute_script(f"return {expression}", sandbox=None)

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()

    def type(self, text):
        self.driver.actions.sequence("key", "keyboard").send_keys(text).perform()

    def press(self, key):
        from marionette_driver.keys import Keys

        self.type(getattr(Keys, key.upper()))

    def choose(self, name, value):
        self.click(f"[name={name}] [value='{value}']")

    def point(self, x, y, *, click=False):
        pointer = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        pointer.pointer_move(round(x), round(y))
        (pointer.click() if click else pointer).perform()

    def resize(self, width, height):
        self.driver.set_window_rect(width=width, height=height)

    def download(self, selector):
        self.click(selector)
        wait_for(lambda: [(path.suffix, path.stat().st_size > 0) for path in self.downloads.iterdir()] == [(".csv", 1)])
        return next(self.downloads.iterdir()).read_bytes()


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]} on the PATH")


@pytest.fixture(scope="module")
def chromium():
    api = pytest.importorskip("playwright.sync_api", reason="needs the playwright package")
    path = program("chromium", "chromium-browser", "google-chrome")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    api = pytest.importorskip("marionette_driver.marionette", reason="needs the marionette-driver package")
    workspace, downloads = tmp_path_factory.mktemp("firefox"), tmp_path_factory.mktemp("downloads")
    preferences = {
        "browser.download.folderList": 2,  # the folder below
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
        "network.dns.disabled": True,
    }
    driver = api.Marionette(
        bin=program("firefox-esr", "firefox"),
        port=0,
        headless=True,
        prefs=preferences,
        workspace=str(workspace),
        gecko_log=str(workspace / "firefox.log"),
    )
    driver.start_session()
    yield FirefoxTab(driver, downloads)
    driver.quit(in_app=False)
    driver.cleanup()


@pytest.fixture
def visit(chromium):
    """A Chromium tab with these options, offline. The test fails if a page has an error or asks for more than files."""
    troubles, contexts = [], []

    def visit(**options):
        contexts.append(chromium.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", troubles.append)
        page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
        page.on("request", lambda request: request.url.startswith(("file:", "blob:")) or troubles.append(request.url))
        return ChromiumTab(page)

    yield visit
    for context in contexts:
        context.close()
    assert not troubles


@pytest.fixture(params=["chromium", "firefox"])
def tab(request):
    tab = request.getfixturevalue("firefox") if request.param == "firefox" else request.getfixturevalue("visit")()
    tab.resize(*DESKTOP)
    return tab
