import shutil

import pytest
from click.testing import CliRunner

from sitegist.cli.main import main
from storage import Store

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture
def store(tmp_path):
    with Store.open(tmp_path / "sites.db") as store:
        yield store


@pytest.fixture
def report(store, tmp_path):
    """Run `sitegist report` into `tmp_path/out`."""
    arguments = ["report", str(tmp_path / "out"), "--db", str(tmp_path / "sites.db")]
    return lambda *more: CliRunner().invoke(main, [*arguments, *more], catch_exceptions=False)


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="needs the playwright package")
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program:
        pytest.skip("needs Chromium on the PATH")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Open a file, offline. The test fails if the page raises an error or asks for anything but a file."""
    troubles, contexts = [], []

    def visit(path, **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", troubles.append)
        page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
        page.on("request", lambda request: request.url.startswith("file:") or troubles.append(request.url))
        page.goto(path.as_uri())
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not troubles
