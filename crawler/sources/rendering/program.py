"""Finding and checking what `--render` needs, without loading Playwright."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from tempfile import TemporaryDirectory

from crawler.options import OptionError, Options
from crawler.sources.rendering.unprivileged import without_root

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

# Whatever is not relayed, such as a WebSocket, goes to a proxy whose name, like every other, cannot be resolved.
NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
THRIFT = ("--disable-gpu", "--blink-settings=imagesEnabled=false", "--js-flags=--max-old-space-size=512")

_TRIAL_SECONDS = 60
_SANDBOX_REFUSED = re.compile(rb"sandbox|namespace", re.IGNORECASE)
_SANDBOX_OFF = b"NOT adequately sandboxed"  # on the page chrome://sandbox, which is always in English


def check_browser(options: Options) -> None:
    """Raises `OptionError` if Chromium is missing, or cannot have its sandbox and may not go without."""
    browser = find_browser()
    if not options.no_sandbox and _lacks_sandbox(browser):
        raise OptionError(
            "--render needs Chromium's sandbox, which does not work on this system. "
            "To run the scripts of sites that you trust without it, add --no-sandbox"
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


@cache
def _lacks_sandbox(browser: str) -> bool:
    """Start Chromium once to see. Many Linux containers forbid the namespaces that the sandbox is made of."""
    if sys.platform != "linux":
        return False
    with without_root(browser) as program, TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [program, "--headless", *NO_NETWORK, *THRIFT, f"--user-data-dir={profile}"]
        command += ["--allow-chrome-scheme-url", "--dump-dom", "chrome://sandbox"]
        try:
            trial = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TRIAL_SECONDS, check=False
            )
        except (OSError, subprocess.TimeoutExpired):
            return False  # the pages that need it will say why it does not start
    return bool(_SANDBOX_REFUSED.search(trial.stderr)) if trial.returncode else _SANDBOX_OFF in trial.stdout
