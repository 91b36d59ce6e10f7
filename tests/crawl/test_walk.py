"""Properties of the walk and its addresses, apart from any network."""

import asyncio
import random

from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.options import Options
from crawler.outcomes import Outcome
from crawler.walk.links import link_to
from crawler.walk.scope import Scope
from crawler.walk.site import walk_site
from crawler.walk.urls import page_key, resolve
from crawler.walk.visit import Visit

HOME = "http://osier.test/guild/"
PIECES = [
    *"/\\?#&=@:;.%[] \n\0é",
    "..",
    "//",
    "http:",
    "%2e",
    "%2F",
    "guild",
    "osier.test",
    "rival.test",
    "sid=" + "a" * 20,
]


class MadeUpSite:
    """Its pages depend on `shape`, and the order of its replies on `timing`."""

    def __init__(self, shape, timing):
        self.shape, self.timing, self.asked = shape, random.Random(timing), []

    async def visit(self, request):
        self.asked.append(url := request.url)
        for _ in range(self.timing.randrange(20)):
            await asyncio.sleep(0)
        chance = random.Random(f"{self.shape} {url}")
        if url != HOME and chance.random() < 0.2:
            return Visit(url, Outcome.NOT_FOUND)
        targets = [f"{chance.choice(['a', 'b', 'tag', '..'])}/{chance.randrange(30)}" for _ in range(6)]
        return Visit(url, Outcome.OK, fingerprint=chance.randbytes(1), links=[link_to(HOME, each) for each in targets])

    async def sitemap_links(self, folder_url):
        return []


@settings(derandomize=True, deadline=None, max_examples=60)
@given(shape=st.integers(), budget=st.integers(1, 70))
def test_the_pages_chosen_do_not_depend_on_the_order_of_replies(shape, budget):
    sites = [MadeUpSite(shape, timing) for timing in range(2)]

    async def walk(site):
        return await walk_site([HOME], site, Options(max_pages=budget), asyncio.timeout(None))

    first, second = (asyncio.run(walk(site)) for site in sites)
    assert first == second
    assert 1 <= len(first.pages) <= budget
    assert len(set(sites[0].asked)) == len(sites[0].asked)
    assert all(url.startswith(HOME) for url in sites[0].asked)


@settings(derandomize=True, deadline=None, max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_link_is_skipped_or_becomes_a_plain_url_that_scope_judges_rightly(target):
    if (url := resolve(HOME, target)) is None:
        return
    assert url.isascii()
    assert url.isprintable()
    assert not {" ", "#"} & set(url)
    assert "@" not in url.split("/")[2]
    if Scope(HOME, Options()).holds(page_key(url)):
        assert (url.partition("?")[0] + "/").startswith(HOME)
