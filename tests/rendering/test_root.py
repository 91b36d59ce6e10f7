"""When a crawl by root gives up Chromium's sandbox."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from crawler.sources.rendering.unprivileged import without_root


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root starts the browser as another")
@pytest.mark.parametrize(
    ("complaint", "is_given_up"),
    [("No usable sandbox!", True), ("Failed to move to new namespace", True), ("Out of memory", False)],
)
def test_the_sandbox_is_given_up_only_if_it_is_what_failed(complaint, is_given_up):
    with TemporaryDirectory(dir="/tmp") as folder:  # `tmp_path` is closed to other users
        browser = Path(folder, "browser")
        browser.write_text(f'#!/bin/sh\necho "$@"\necho "{complaint}" >&2\nexit 1\n')
        for path in (browser, browser.parent):
            path.chmod(0o755)
        with without_root(str(browser)) as program:
            arguments = subprocess.run([program], capture_output=True, text=True, check=False).stdout
    assert "--user-data-dir" in arguments
    assert ("--no-sandbox" in arguments) == is_given_up
