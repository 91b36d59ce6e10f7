"""Chromium runs without its sandbox only if `--no-sandbox` says so."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.crawl.running import QUICK, Finished, run, start
from tests.crawl.web import prose
from tests.rendering.apps import single_page_app, view
from tests.rendering.test_limits import browsers_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems always allow the sandbox")

REFUSING = 'case "$*" in *--no-sandbox*) exec {0} "$@";; esac\necho "No usable sandbox!" >&2\nexit 1'
SWITCHING_IT_OFF = 'exec {0} --no-sandbox "$@"'


@pytest.fixture(params=[REFUSING, SWITCHING_IT_OFF], ids=["forbidden", "switched off"])
def without_sandbox(request, chromium):
    with TemporaryDirectory(dir="/tmp") as folder:  # `tmp_path` is closed to other users
        browser = Path(folder, "browser")
        browser.write_text(f"#!/bin/sh\n{request.param.format(chromium)}\n")
        for path in (browser, browser.parent):
            path.chmod(0o755)
        yield {"SITEGIST_BROWSER": str(browser)}


def test_a_browser_without_its_sandbox_is_refused_before_any_work_unless_allowed(without_sandbox, web, tmp_path):
    server = web.site(single_page_app())
    refused = run(tmp_path, server.url, "--render", *QUICK, env=without_sandbox)
    (line,) = refused.err.splitlines()
    assert "--no-sandbox" in line
    assert (refused.exit_status, server.paths, list(tmp_path.iterdir())) == (2, [], [])

    allowed = run(tmp_path, server.url, "--render", "--no-sandbox", "--max-pages", "1", *QUICK, env=without_sandbox)
    assert prose("home") in allowed.site.text


def test_the_sandbox_is_on_by_default(chromium, web, tmp_path):
    arguments = []

    def note_arguments(request):
        arguments.extend(word for browser in browsers_of(process) for word in browser.cmdline())
        return view("home")

    server = web.site(single_page_app() | {"/api/": note_arguments})
    process = start("sitegist", "run", server.url, "--render", "--format", "jsonl", *QUICK, folder=tmp_path)
    finished = Finished(process, tmp_path)
    if "--no-sandbox" in finished.err:
        pytest.skip("this machine forbids the sandbox")
    assert prose("home") in finished.site.text
    assert arguments and "--no-sandbox" not in " ".join(arguments)
