"""robots.txt, the pace, and waits that a server asks for."""

import asyncio
import gzip
import time
from email.utils import formatdate
from itertools import pairwise

from tests.crawl.running import QUICK, run, serving, write_list
from tests.crawl.web import answer, closing_after, endless, in_turn, linked_pages, page, redirect, text

SITE = {
    "/": page("home", "/open", "/staff/pay", "/side-door"),
    "/open": page("open"),
    "/staff/pay": page("pay"),
    "/side-door": redirect("/staff/pay"),
}
RULES = "User-agent: *\nDisallow: /staff"
PADDING = b"\n# padding" * 110_000


def with_rules_elsewhere(path):
    def case(web):
        elsewhere = web.site({"/robots.txt": text(RULES)})
        return web.site(SITE | {"/robots.txt": redirect(elsewhere.url.rstrip("/") + path)})

    return case


def gaps(requests):
    return [later.time - earlier.time for earlier, later in pairwise(requests)]


@serving(
    SITE | {"/robots.txt": text("\ufeff" + RULES)},
    SITE | {"/robots.txt": answer(RULES.replace("\n", "\r"))},
    SITE | {"/robots.txt": text("User-agent: *\nDisallow: /\n\nUser-agent: SiteGist\nDisallow: /*/pay$")},
    SITE | {"/robots.txt": text("User-agent: *\nDisallow: /\nAllow: /$\nAllow: /open")},
    SITE | {"/robots.txt": text("User-agent: site\nAllow: /\n\n" + RULES)},
    SITE | {"/robots.txt": text(RULES.replace("*", "sitegist/0.1"))},
    SITE | {"/robots.txt": redirect("/rules.txt"), "/rules.txt": text(RULES)},
    SITE | {"/robots.txt": text(RULES + "\n# padding" * 100_000)},
    SITE | {"/robots.txt": in_turn(answer(status=503), text(RULES))},
    SITE | {"/robots.txt": text(RULES.replace("\n", "\r") + "\r# padding" * 100_000)},
    SITE | {"/robots.txt": text("User-agent: *\nContent-Signal: search=yes\nUser-agent: other\nDisallow: /staff")},
    SITE | {"/robots.txt": text(RULES + "\n# once:\u2028Disallow: /open")},
    SITE | {"/robots.txt": text("User-agent site\nAllow: /\n\n" + RULES.replace("Disallow", "dissallow"))},
    SITE | {"/robots.txt": text(RULES.replace("staff", "st%61ff") + "\nDisallow: /open\nAllow: /open")},
    *(SITE | {"/robots.txt": answer(RULES, Content_Encoding=coding)} for coding in ("gzip", "deflate", "br", "zstd")),
    SITE | {"/robots.txt": closing_after(RULES, Content_Length=999)},
    SITE | {"/robots.txt": closing_after(gzip.compress(RULES.encode())[:-8], Content_Encoding="gzip")},
    SITE | {"/robots.txt": in_turn(closing_after(RULES[:14], Content_Length=len(RULES)), text(RULES))},
    SITE | {"/robots.txt": text(RULES.encode() + PADDING * 18 + b"\nDisallow: /open")},
    SITE | {"/robots.txt": answer(gzip.compress(RULES.encode() + PADDING * 18, 1), Content_Encoding="gzip")},
    SITE | {"/robots.txt": endless(b"HTTP/1.1 200 OK\r\n\r\n" + RULES.encode(), b"\n# padding")},
    SITE | {"/robots.txt": f"<html><pre>{RULES}</pre></html>"},
    SITE
    | {"/robots.txt": f"<!DOCTYPE html><title>Rules</title><style>{'p {margin: 0} ' * 9}</style><h1>Rules</h1>{RULES}"},
    SITE | {"/robots.txt": "<p><b>User-agent:</b>&nbsp;*<br><b>Disallow:</b> &#47;staff</p>"},
    SITE | {"/robots.txt": RULES.replace("\n", "<br />") + "<br />"},
    with_rules_elsewhere("/robots.txt"),
    with_rules_elsewhere("robots.txt"),  # the slash that a careless redirect of a whole host leaves out
)
def test_a_disallowed_page_is_never_requested(site):
    assert site.kept == ["/", "/open"]
    assert ("/staff/pay", "robots_disallowed") in site.outcomes
    assert "/staff/pay" not in site.server.paths


@serving(
    SITE | {"/robots.txt": page("home", body="<p>Allow two weeks.</p><p>Sitemap | Contact</p>")},
    SITE | {"/robots.txt": page("advice", body="<pre>\nUser-agent: *\nDisallow: /\n</pre>")},
    SITE | {"/robots.txt": answer(PADDING * 18, 404)},
    SITE | {"/robots.txt": text("User-agent: *\nCrawl-delay: inf\nCrawl-delay: nan\nCrawl-delay: -1")},
    SITE | {"/robots.txt": text("User-agent: *\nDisallow: /", 404)},
    SITE | {"/robots.txt": answer(status=403)},
    SITE | {"/robots.txt": redirect("/robots.txt")},
)
def test_no_rules_apply_without_a_real_robots_txt(site):
    assert site.pages == 3


@serving(
    SITE | {"/robots.txt": answer(status=503)},
    SITE | {"/robots.txt": lambda request: None},
    SITE | {"/robots.txt": answer(status=10**20)},
    SITE | {"/robots.txt": answer(gzip.compress(RULES.encode())[:25], Content_Encoding="gzip")},
    SITE | {"/robots.txt": answer(RULES[:14], 206, Content_Range=f"bytes 0-13/{len(RULES)}")},
    SITE | {"/robots.txt": redirect("http://missing.test/robots.txt")},
    SITE | {"/robots.txt": text("User-agent: *\nDisallow: /")},
    SITE | {"/robots.txt": text("User-agent: *\nCrawl-delay: 86400")},
)
def test_nothing_is_fetched_if_robots_txt_fails_or_forbids_it(site):
    assert set(site.server.paths) == {"/robots.txt"}
    assert site.status in ("robots_unreachable", "robots_disallowed", "unreachable", "rate_limited")
    assert "robots.txt" in site.reason or site.status == "unreachable"


@serving({"/": page("home", head='<meta name="robots" content="noindex">')})
def test_noindex_does_not_empty_a_summary(site):
    assert site.summary


@serving(linked_pages(3) | {"/robots.txt": text("User-agent: *\nCrawl-delay: 0.8")})
def test_crawl_delay_is_honoured(site):
    assert site.pages == 3
    assert min(gaps(site.server.requests[1:])) > 0.5
    assert site.server.requests[-1].time - site.server.requests[1].time > 0.8 * (len(site.server.requests) - 2) - 0.3


def busy_at_first(status, retry_after):
    return {"/": in_turn(lambda request: answer(status=status, Retry_After=retry_after()), page("home"))}


@serving(
    busy_at_first(429, lambda: "2"),
    busy_at_first(503, lambda: "2"),
    busy_at_first(429, lambda: formatdate(time.time() + 3.5, usegmt=True)),
)
def test_retry_after_is_honoured(site):
    assert site.status == "ok"
    assert gaps([request for request in site.server.requests if request.path == "/"])[0] >= 2


def redirecting_elsewhere(web):
    target = web.site({"/": page("home")})
    server = web.site({"/": redirect(target.url, Retry_After=2)})
    target.requests = server.requests
    return server


@serving({"/": redirect("/start", Retry_After=2), "/start": page("home")}, redirecting_elsewhere)
def test_retry_after_on_a_redirect_is_honoured(site):
    assert site.status == "ok"
    assert gaps(site.server.requests)[1] >= 2


@serving(
    {"/": redirect("/start", Retry_After=7200)},
    {"/": answer(status=429, Retry_After=7200)},
    {"/": answer(status=429, Retry_After="9" * 400)},
)
def test_a_wait_too_long_ends_the_site(site):
    assert (site.status, site.server.paths) == ("rate_limited", ["/robots.txt", "/"])
    assert "wait" in site.reason


@serving(linked_pages(50) | {"/p5": answer(status=429, Retry_After=7200)})
def test_a_wait_too_long_keeps_the_pages_so_far(site):
    assert site.status == "ok"
    assert "7200 seconds" in site.reason
    assert len(site.server.requests) < 16


def test_rules_count_if_a_server_overstates_their_length_and_then_keeps_the_connection_open(web, tmp_path):
    server = web.site(SITE | {"/robots.txt": text(RULES + "\n" * 9)[:-9]})
    assert run(tmp_path, server.url, *QUICK, "--timeout", "2").site.kept == ["/", "/open"]


def test_the_default_pace_and_the_user_agent(web, tmp_path):
    server = web.site(linked_pages(7), latency=0.7)
    run(tmp_path, server.url, "--contact", "crawls@osier.test")
    assert server.most_in_flight == 2
    assert server.requests[-1].time - server.requests[0].time > 0.25 * (len(server.requests) - 1)
    (agent,) = {request.headers["user-agent"] for request in server.requests}
    assert agent.startswith("sitegist/")
    assert "crawls@osier.test" in agent


def test_hosts_on_one_server_share_a_cap(web, tmp_path):
    server = web.site(linked_pages(5), latency=0.1)
    seeds = write_list(tmp_path, {n: f"http://shop{n}.test:{server.port}/" for n in range(8)})
    assert run(tmp_path, seeds, *QUICK, "--per-server", "3").exit_status == 0
    assert server.most_in_flight == 3


def test_time_spent_behind_other_sites_is_not_counted(web, tmp_path):
    server = web.site(linked_pages(3), latency=0.1)
    seeds = write_list(tmp_path, {n: f"http://shop{n}.test:{server.port}/" for n in range(12)})
    finished = run(tmp_path, seeds, *QUICK, "--per-server", "1", "--per-host", "1", "--max-time", "4")
    assert {(row["pages"], row["reason"]) for row in finished.rows} == {(3, "")}


def test_a_stalled_or_slow_site_holds_up_no_other(web, tmp_path):
    quick = [web.site(linked_pages(5)) for _ in range(6)]

    async def until_the_others_are_done(request):
        while not all("/p4" in server.paths for server in quick):
            await asyncio.sleep(0.02)
        return page("home")

    stalled = web.site({"/": until_the_others_are_done})
    seeds = write_list(tmp_path, dict(enumerate(server.url for server in [stalled, *quick])))
    assert run(tmp_path, seeds, *QUICK, "--open-sites", "2", "--timeout", "100").exit_status == 0
    assert stalled.paths.count("/") == 1


def test_a_site_ends_at_its_time_limit_with_the_pages_so_far(web, tmp_path):
    server = web.site(linked_pages(100) | {"/p9": lambda request: asyncio.sleep(600)})
    site = run(tmp_path, server.url, *QUICK, "--max-time", "5s").site
    assert (site.status, site.pages, len(site.kept)) == ("ok", 9, 9)
    assert "--max-time" in site.reason
