"""A small crawl reaches the pages that say where the owner is."""

import asyncio

import pytest

from crawler.options import Options
from crawler.outcomes import Outcome
from crawler.walk.links import links_of
from crawler.walk.site import walk_site
from crawler.walk.visit import Visit
from extraction.pages.parse import parse_page

HOME = "http://osier.test/"
MENU = "".join(f'<a href="/services/{n}">Service {n}</a><a href="/basket-{n}">Basket {n}</a>' for n in range(30))


class Site:
    """Every page has a long menu and this footer."""

    def __init__(self, footer):
        self.html, self.asked = f"<nav>{MENU}</nav><footer>{footer}</footer>", []

    async def visit(self, request):
        self.asked.append(url := request.url)
        return Visit(url, Outcome.OK, fingerprint=url.encode(), links=links_of(parse_page(self.html, url)))

    async def sitemap_links(self, folder_url):
        return []


@pytest.mark.parametrize(
    ("path", "label", "is_reached"),
    [
        ("pages/contact-us", "Say hello", True),
        ("?p=5", "Kontakt", True),
        ("legal/impressum.html", "Impressum", True),
        ("about", "About us", True),
        ("contact-lenses", "Contact lenses", False),
        ("privacy-policy", "Privacy policy", False),
    ],
)
def test_ten_pages_include_the_contact_imprint_and_about_pages(path, label, is_reached):
    site = Site(f'<a href="/{path}">{label}</a>')

    async def walk():
        await walk_site([HOME], site, Options(max_pages=10), asyncio.timeout(None))

    asyncio.run(walk())
    assert (HOME + path in site.asked) is is_reached
