"""Finding what `--render` needs, without loading any of it."""

import os
import shutil
from importlib.util import find_spec

from crawler.options import OptionError

SETTING = "SITEGIST_BROWSER"
NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    # These systems do not put it on the PATH.
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)


def find_browser() -> str:
    """The path of Chromium. Raises `OptionError` if it or the `browser` extra is missing."""
    if not find_spec("scrapy_playwright"):
        raise OptionError('--render needs the browser extra; in sitegist\'s folder, run: pip install ".[browser]"')
    if chosen := os.environ.get(SETTING):
        if path := shutil.which(os.path.expanduser(chosen)):  # noqa: PTH111 (Path's raises for an unknown user)
            return path
        raise OptionError(f"--render needs Chromium, but {SETTING} names no program: {chosen}")
    if path := next(filter(None, map(shutil.which, NAMES)), None):
        return path
    raise OptionError(f"--render needs Chromium or Chrome: install one, or give its path in {SETTING}")
