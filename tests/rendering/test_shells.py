"""Which pages are worth rendering, though they have some text of their own."""

import pytest

from crawler.analysis.shells import awaits_scripts
from extraction.pages.parse import parse_page
from tests.crawl.web import prose


def awaits(body, is_home=False, script="<script src=/app.js></script>"):
    html = f"<header>Osier Works</header>{body}{script}"
    return awaits_scripts(parse_page(html), html.encode(), is_home)


@pytest.mark.parametrize(
    "body",
    [
        '<div id="root"></div>',
        '<div id="root"><div class="spinner"></div><h1>Osier Works</h1></div>',
        "<app-root></app-root>",
        "<osier-app></osier-app>",
        "<div ng-view></div>",
        '<div id="content">\n</div>',
        "<main></main>",
        '<p v-for="basket in baskets">{{ basket.name }}</p>',
    ],
)
def test_a_page_with_a_place_for_scripts_to_fill_is_a_shell(body):
    assert awaits(body)
    assert not awaits(body, script="")
    assert not awaits(body + f"<p>{prose('home')}</p>" * 5)


def test_a_bare_page_with_no_such_place_is_one_only_as_the_home_page():
    gallery = "<h1>Baskets</h1><img src=basket.jpg>"
    assert (awaits(gallery), awaits(gallery, is_home=True)) == (False, True)


def test_a_short_page_that_its_server_has_filled_is_none():
    assert not awaits(f'<div id="root"><p>{prose("home")}</p></div>', is_home=True)
