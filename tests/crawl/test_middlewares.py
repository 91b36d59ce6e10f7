"""What is quicker to check on one middleware than in a whole crawl."""

import asyncio
from types import SimpleNamespace

import pytest
from scrapy import Request
from scrapy.http import Response
from scrapy.settings import Settings

from crawler.addresses import parse_seed
from crawler.limits import ROBOTS_SECONDS
from crawler.middlewares import robotstxt
from crawler.middlewares.headers import LoginMiddleware
from crawler.middlewares.redirect import RedirectMiddleware

CRAWLER = SimpleNamespace(settings=Settings(), spider=SimpleNamespace(default_session=None))


@pytest.mark.parametrize(("status", "body"), [(300, b""), (302, b""), (303, b""), (307, b"query"), (308, b"query")])
def test_a_posted_body_follows_only_the_redirects_that_keep_the_method(status, body):
    request = Request("http://osier.test/old", method="POST", body=b"query")
    response = Response(request.url, status, {"Location": "/new"})
    redirected = asyncio.run(RedirectMiddleware.from_crawler(CRAWLER).process_response(request, response))
    assert (redirected.url, redirected.body) == ("http://osier.test/new", body)


def test_robots_txt_is_asked_for_again_after_a_day(monkeypatch):
    clock, asked = SimpleNamespace(now=0), []
    monkeypatch.setattr(robotstxt, "monotonic", lambda: clock.now)

    async def download(url):
        asked.append(clock.now)
        return Response(url)

    async def crawl():
        site = SimpleNamespace(state={}, user_agent="sitegist", request=lambda url, **_: url, download=download)
        middleware = robotstxt.RobotsTxtMiddleware(CRAWLER)
        for clock.now in (0, ROBOTS_SECONDS - 1, ROBOTS_SECONDS + 1):
            await middleware.process_request(Request("http://osier.test/", meta={"site": site}))

    asyncio.run(crawl())
    assert asked == [0, ROBOTS_SECONDS + 1]


@pytest.mark.parametrize(
    ("given", "asked", "is_sent"),
    [
        ("http", "https://osier.test/", True),
        ("https", "http://osier.test/", False),
        ("https", "https://osier.test.rival.test/", False),
        ("https", "https://osier.test:8443/", False),
    ],
)
def test_a_password_follows_its_host_up_to_https_and_nowhere_else(given, asked, is_sent):
    request = Request(asked, meta={"site": SimpleNamespace(seed=parse_seed(f"{given}://ada:rods@osier.test/"))})
    LoginMiddleware(CRAWLER).process_request(request)
    assert ("Authorization" in request.headers) == is_sent
