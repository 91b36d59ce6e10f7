"""Script-built sites without a browser, and `--render` without what it needs."""

import sys

import pytest

from crawler.options import OptionError
from crawler.sources.rendering.program import find_browser
from tests.crawl.running import QUICK, run, serving
from tests.crawl.web import linked_pages
from tests.rendering.apps import RENDER, shell, single_page_app

ABOUT = "Hand-woven willow baskets, rush seats and hazel hurdles, with weekend weaving courses for beginners."
STRUCTURED = f'{{"@type": "LocalBusiness", "name": "Osier Works", "description": "{ABOUT}"}}'


@serving(
    {"/": shell(head=f'<meta name="description" content="{ABOUT}">')},
    {"/": shell(head=f'<script type="application/ld+json">{STRUCTURED}</script>')},
)
def test_a_shell_that_describes_itself_is_summarised_from_that(site):
    assert site.status == "ok"
    assert "willow baskets" in " ".join(site.summary).lower()
    assert "javascript" not in " ".join(site.summary).lower()
    assert "--render" in site.reason
    assert "/app.js" not in site.server.paths


@serving(
    single_page_app(),
    {"/": shell(head='<meta name="description" content="A new web site, created using the quick app starter kit">')},
)
def test_a_shell_that_says_too_little_names_the_option(site):
    assert (site.status, site.phrases) == ("needs_scripts", [])
    assert "--render" in site.reason


@pytest.mark.parametrize("env", [{"PATH": "", "SITEGIST_BROWSER": ""}, {"SITEGIST_BROWSER": "no-such-browser"}])
def test_a_missing_browser_is_one_line_before_any_work(chromium, web, tmp_path, env):
    server = web.site(single_page_app())
    finished = run(tmp_path, server.url, *RENDER, env=env)
    (line,) = finished.err.splitlines()
    assert "needs Chromium" in line
    assert "SITEGIST_BROWSER" in line
    assert (finished.exit_status, server.paths, list(tmp_path.iterdir())) == (2, [], [])


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "scrapy_playwright", None)
    with pytest.raises(OptionError, match=r"\[browser\]"):
        find_browser()


def test_a_browser_that_cannot_start_is_the_reason(chromium, web, tmp_path):
    site = run(tmp_path, web.site(single_page_app()).url, *RENDER, env={"SITEGIST_BROWSER": "false"}).site
    assert site.status == "needs_scripts"
    assert "the browser did not start" in site.reason


def test_an_ordinary_site_never_loads_playwright(chromium, web, tmp_path):
    finished = run(tmp_path, web.site(linked_pages(3)).url, *RENDER, *QUICK, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert finished.site.pages == 3
    assert "crawler.sources.rendering.renderer" in finished.err
    assert "playwright" not in finished.err
