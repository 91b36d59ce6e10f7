"""The client's redirects and copies of robots.txt, over a session that only remembers what it is asked."""

import asyncio
from types import SimpleNamespace

import pytest
from scrapy.http import Response

from crawler.addresses import parse_seed
from crawler.fetching import client
from crawler.fetching.session import logins_of
from crawler.limits import ROBOTS_SECONDS

SITE = "http://osier.test"


class Remembering:
    network = SimpleNamespace(robot_names=frozenset())
    extend_deadline = None

    def __init__(self, redirect_status=0):
        self.asked, self._redirect_status = [], redirect_status

    async def get(self, url, headers=None, body=b"", **options):
        self.asked.append((url.removeprefix(SITE), body))
        if url.endswith("/old"):
            return Response(url, status=self._redirect_status, headers={"Location": "/new"})
        return Response(url)

    async def pace_of(self, url):
        return SimpleNamespace(slow_down=lambda delay: None)


@pytest.mark.parametrize(("status", "body"), [(302, b""), (303, b""), (307, b"query"), (308, b"query")])
def test_a_posted_body_follows_only_the_redirects_that_keep_the_method(status, body):
    session = Remembering(status)
    asyncio.run(client.Client(session).fetch(f"{SITE}/old", body=b"query"))
    assert session.asked[-1] == ("/new", body)


def test_robots_txt_is_asked_for_again_after_a_day(monkeypatch):
    session, clock = Remembering(), SimpleNamespace(now=0)
    monkeypatch.setattr(client, "monotonic", lambda: clock.now)

    async def crawl():
        fetching = client.Client(session)
        for clock.now in (0, ROBOTS_SECONDS - 1, ROBOTS_SECONDS + 1):
            await fetching.fetch(f"{SITE}/")

    asyncio.run(crawl())
    assert [path for path, _ in session.asked] == ["/robots.txt", "/", "/", "/robots.txt", "/"]


def test_a_password_follows_its_host_up_to_https_and_never_down():
    assert set(logins_of(parse_seed("http://ada:rods@osier.test/"))) == {"http://osier.test", "https://osier.test"}
    assert set(logins_of(parse_seed("https://ada:rods@osier.test/"))) == {"https://osier.test"}
