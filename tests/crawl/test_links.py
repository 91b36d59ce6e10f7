"""Finding the pages of a site, and not getting lost in it."""

import gzip
from itertools import count

from tests.crawl.running import serving
from tests.crawl.web import answer, linked_pages, page, prose, redirect, text

OPTIONS = ("--max-pages", "40")


def needs_cookie(path):
    return lambda request: page("home", "/a") if "cookie" in request.headers else redirect(path, Set_Cookie="seen=1")


LOOP = {"/a": redirect("/b"), "/b": redirect("/a")}


@serving(
    LOOP | {"/": needs_cookie("/")},
    LOOP | {"/": needs_cookie("/gate"), "/gate": redirect("/")},
    {"/": page("home", "/a"), "*": lambda request: redirect(request.path + "x")},
)
def test_a_redirect_for_a_cookie_is_followed_and_a_loop_is_recorded(site):
    assert site.outcomes == [("/", "ok"), ("/a", "redirect_loop")]


def endless_site():
    sessions = count()

    def with_session(name, *links):
        return page(name, *(f"{link}{'&' if '?' in link else '?'}PHPSESSID={next(sessions):032x}" for link in links))

    def calendar(request):
        month = int(request.path.partition("month=")[2].partition("&")[0])
        return with_session(f"month {month}", f"/events?month={month + 1}", "/")

    return {
        "/": lambda _: with_session("home", "/events?month=1", "/x/", "/news"),
        "/events": calendar,
        "/news": lambda _: with_session("news", "/about", "/news;jsessionid=AB12", "/news?utm_source=x"),
        "/about": lambda _: with_session("about", "/about", "/"),
        "*": lambda request: page(request.path, "x/") if request.path.startswith("/x/") else answer(status=404),
    }


@serving(endless_site())
def test_traps_end_before_the_budget_and_session_ids_make_no_new_pages(site):
    assert "/about" in site.kept
    assert site.pages < 30
    assert site.reason == ""
    assert [path for path in site.server.paths if path.startswith(("/about", "/news"))] == ["/news", "/about"]


@serving({f"/step{n}" if n else "/": page(f"step {n}", f"/step{n + 1}") for n in range(35)})
def test_a_long_chain_of_real_pages_is_no_trap(site):
    assert site.pages == 35


@serving(
    {
        "/": page("home", "/a/b/p.html", "/c/r.html"),
        "/a/b/p.html": page("p", "q.html", head='<base href="/docs/">'),
        "/c/r.html": page("r", "s.html", head='<!-- <base href="/wrong/"> -->'),
        "/docs/q.html": page("q"),
        "/c/s.html": page("s"),
    }
)
def test_links_resolve_against_the_base_tag_unless_it_is_commented_out(site):
    assert site.kept == ["/", "/a/b/p.html", "/c/r.html", "/c/s.html", "/docs/q.html"]


FRAMED = {"/side.html": page("side", "deep.html"), "/main.html": page("main"), "/deep.html": page("deep")}


@serving(
    FRAMED | {"/": '<frameset><frame src="side.html"><frame src="main.html"><frame src="http://ads.test/"></frameset>'},
    FRAMED | {"/": '<script src="a.js"></script><iframe src="side.html"></iframe><iframe src="main.html"></iframe>'},
)
def test_the_text_of_frames_belongs_to_the_site(site):
    assert site.status == "ok"
    assert all(prose(name) in site.text for name in ("side", "main", "deep"))


@serving(
    *(
        {"/": f"<html><head>{tag}</head><body>One moment</body>", "/front": page("front", "/a"), "/a": page("a")}
        for tag in (
            '<meta content="0;url=/front" http-equiv="refresh">',
            "<META HTTP-EQUIV=Refresh CONTENT=\"2; URL='front'\">",
        )
    )
)
def test_a_refresh_is_followed(site):
    assert site.outcomes == [("/", "redirect"), ("/a", "ok"), ("/front", "ok")]


@serving(
    {"/": page("home", head='<noscript><meta http-equiv="refresh" content="0;url=/plain"></noscript>')},
    {"/": page("home", head='<meta http-equiv="refresh" content="5;url=/">')},
    {"/": page("home", head='<meta http-equiv="refresh" content="300">')},
)
def test_a_page_keeps_its_text_despite_a_refresh_in_noscript_or_to_itself(site):
    assert (site.status, site.kept) == ("ok", ["/"])
    assert "/plain" not in site.server.paths


UNUSABLE = ["http://[oops", "mailto:a", "javascript:x()", "file:///etc/hosts", "http://", "//:80", "/" + "x" * 3000]


@serving(
    {
        "/": page("home", *UNUSABLE, "  /story\n ", "/caf\u00e9 bar|1"),
        "/story": page("story"),
        "/caf%C3%A9%20bar|1": page("bar"),
    }
)
def test_unusable_links_are_skipped_one_by_one(site):
    assert site.outcomes == [("/", "ok"), ("/caf%C3%A9%20bar|1", "ok"), ("/story", "ok")]


@serving(
    {
        "/": page("home", "/a", "/a/", "/a#top", "/index.html", "/copy", "/old"),
        "/a": page("a"),
        "/copy": page("a"),
        "/old": redirect("/a"),
    }
)
def test_a_page_under_several_addresses_is_kept_once(site):
    assert site.pages == 2
    assert site.text.count(prose("a")) == 1


def with_sitemap(web):
    server = web.site({"/": page("home"), "/hidden?a=1&b=2": page("hidden")})
    listed = f"<urlset><url><loc>{server.url}hidden?a=1&amp;b=2</loc></url><url><loc>file:///etc/hosts</loc></url>"
    server.routes["/robots.txt"] = text(f"Sitemap: {server.url}maps.xml")
    server.routes["/maps.xml"] = text(f"<sitemapindex><sitemap><loc>{server.url}a.xml.gz</loc></sitemap>")
    server.routes["/a.xml.gz"] = answer(gzip.compress(listed.encode()), content_type="application/gzip")
    return server


@serving(with_sitemap)
def test_sitemaps_lead_to_pages_that_no_link_does(site):
    assert site.kept == ["/", "/hidden?a=1&b=2"]


@serving({"/": page("home"), "/sitemap.xml": text("".join(f"<loc>/gone-{n}</loc>" for n in range(500)))})
def test_a_stale_sitemap_is_given_up(site):
    assert 10 <= len(site.server.requests) < 30


@serving(linked_pages(201))
def test_the_page_budget_holds_and_is_named_as_the_reason(site):
    assert (site.status, site.pages, len(site.outcomes)) == ("ok", 40, 40)
    assert "budget of 40 pages" in site.reason


@serving({"/": page("home", *(f"/gone-{n}" for n in range(500)))})
def test_requests_have_a_budget_too(site):
    assert len(site.outcomes) == 3 * 40 + 20
    assert "--max-requests" in site.reason


LAST = ["/privacy-policy", "/login", "/tag/willow", "/blog/page/2", "/de/", "/?lang=fr", "/list?sort=price", "/anfang"]
GERMAN = '<link rel="alternate" hreflang="de" href="/anfang">'
SECTIONS = [f"/{section}/item-{n}" for section in ("blog", "shop", "courses") for n in range(60)]


@serving(
    {"/": page("home", *LAST, *SECTIONS, "/company/about-us", head=GERMAN), "*": lambda request: page(request.path)}
)
def test_the_best_pages_come_first_and_spread_over_sections(site):
    assert "/company/about-us" in site.server.paths[:4]
    assert not set(LAST) & set(site.server.paths)
    assert all(sum(path.startswith(section) for path in site.kept) >= 7 for section in ("/blog", "/shop", "/courses"))


CHAPTERS = "".join(f'<p><a href="/chapter-{n:03}">Chapter</a>' for n in range(400))


@serving({"/": page("home", body=CHAPTERS), "*": lambda request: page(request.path)})
def test_a_long_list_of_like_links_is_sampled_from_end_to_end(site):
    assert {path[:10] for path in site.kept[1:]} == {f"/chapter-{hundreds}" for hundreds in range(4)}


@serving({"/": page("home", *(f"/item/{n}" for n in range(20_000)), "/about"), "*": lambda request: page(request.path)})
def test_the_best_of_very_many_links_are_kept(site):
    assert site.pages == 40
    assert "/about" in site.kept
