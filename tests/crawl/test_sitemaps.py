"""Sitemaps in each form of the protocol, and where they are looked for."""

import gzip

import pytest

from crawler.analysis.sitemaps import read_sitemap
from crawler.limits import MAX_LINKS
from tests.crawl.running import serving
from tests.crawl.web import answer, closing_after, endless, page, text

MAP, PAGE = "http://osier.test/sitemap.xml", "http://osier.test/rods?size[]=2&copy=1"
ESCAPED = PAGE.replace("&", "&amp;")


@pytest.mark.parametrize(
    "body",
    [
        f"<urlset><url><loc>\n  {ESCAPED}\n</loc></url></urlset>",
        f"<urlset><url><loc>{PAGE}</loc></url>",
        f"<urlset><url><loc><![CDATA[{PAGE}]]></loc></url></urlset>",
        f'<s:urlset xmlns:s="x"><s:url><s:loc>{ESCAPED}</s:loc><image:loc>/photo</image:loc></s:url></s:urlset>',
        f'<urlset><!-- <loc>/withdrawn</loc> --><url><loc xmlns="x">{ESCAPED}</loc></url></urlset>',
        f'<rss version="2.0"><channel><item><link>{ESCAPED}</link></item></channel></rss>',
        f'<feed><link href="/atom1" rel="self"/><entry><link rel="alternate" href="{ESCAPED}"/></entry></feed>',
        f"\r {PAGE} \rno address\r",
    ],
)
@pytest.mark.parametrize("encode", [str.encode, lambda body: gzip.compress(body.encode("utf-16"))])
def test_every_form_gives_its_pages(body, encode):
    pages, further, _ = read_sitemap(MAP, encode(body))
    assert ([link.url for link in pages], further) == ([PAGE], [])


def test_an_index_is_known_however_long_its_preamble():
    body = f"<!-- {'made by a plug-in ' * 500} --><sitemapindex><sitemap><loc>{MAP}?part=2</loc></sitemap>"
    assert read_sitemap(MAP, body.encode()) == ([], [f"{MAP}?part=2"], "")


def test_the_rest_of_a_large_host_does_not_crowd_out_a_folder():
    lines = [*(f"http://osier.test/news/{number}" for number in range(MAX_LINKS)), "http://osier.test/guild/rules"]
    pages, *_ = read_sitemap(MAP, "\n".join(lines).encode(), "http://osier.test/guild/")
    assert [link.url for link in pages] == lines[-1:]


def unlinked_site(web):
    return web.site({"/": page("home"), "/hidden": page("hidden")})


def with_sitemap(make_route):
    def case(web):
        server = unlinked_site(web)
        server.routes["/sitemap.xml"] = make_route(f"<url><loc>{server.url}hidden</loc></url>".encode())
        return server

    return case


def padded(before, megabytes, after=b""):
    return b"<urlset>%s%s%s</urlset>" % (before, b" " * megabytes * 2**20, after)


def deep_pages(count):
    return b"".join(b"<url><loc>/news/of/the/day/%d</loc></url>" % number for number in range(count))


@serving(
    with_sitemap(lambda entry: text(padded(b"", 22, entry))),
    with_sitemap(lambda entry: text(gzip.compress(padded(b"", 49, entry), 1))),
    with_sitemap(lambda entry: answer(gzip.compress(padded(b"", 22, entry), 1), Content_Encoding="gzip")),
    with_sitemap(lambda entry: text(padded(deep_pages(MAX_LINKS + 1), 0, entry))),
    with_sitemap(lambda entry: answer(padded(entry, 0), content_type="text/xml", Content_Encoding="gzip")),
    with_sitemap(lambda entry: closing_after(padded(entry, 0), content_type="text/xml", Content_Length=999)),
)
def test_a_large_or_mislabelled_sitemap_is_read_to_its_end(site):
    assert site.kept == ["/", "/hidden"]
    assert not any("sitemap" in note for note in site.notes)


@serving(
    with_sitemap(lambda entry: endless(b"HTTP/1.1 200 OK\r\n\r\n<urlset>" + entry, b" " * 100)),
    with_sitemap(lambda entry: text(gzip.compress(padded(entry, 51), 1))),
    with_sitemap(lambda entry: text(padded(entry, 0, deep_pages(50_000)))),
    with_sitemap(lambda entry: closing_after(b"<urlset>" + entry + entry[:-15], 200, "text/xml", Content_Length=999)),
)
def test_a_sitemap_that_is_past_a_limit_or_cut_off_is_read_in_part(site):
    assert site.kept == ["/", "/hidden"]
    assert any("/sitemap.xml" in note for note in site.notes)
    assert "/hid" not in site.server.paths


def kept_on_another_host(web):
    server, stranger = unlinked_site(web), web.site()
    store = web.site({"/pages.txt": text(f"{server.url}hidden\n{stranger.url}page")})
    index = "".join(f"<loc>{url}pages.txt</loc>" for url in (stranger.url, store.url))
    store.routes["/index.xml"] = text(f"<sitemapindex>{index}</sitemapindex>")
    server.routes["/robots.txt"] = text(f"Sitemap: {store.url}index.xml")
    server.strangers = stranger.requests
    return server


@serving(kept_on_another_host)
def test_robots_txt_may_name_a_sitemap_on_another_host_which_leads_to_no_third(site):
    assert site.kept == ["/", "/hidden"]
    assert site.server.strangers == []


def declared_wrongly(web):
    server = unlinked_site(web)
    server.routes["/robots.txt"] = text("Sitemap: http://missing.test/sitemap.xml\nSitemap: /circle.xml")
    server.routes["/circle.xml"] = text("<sitemapindex><loc>/circle.xml</loc></sitemapindex>")
    server.routes["/sitemap.xml"] = text(f"{server.url}hidden")
    return server


@serving(declared_wrongly)
def test_the_usual_place_is_tried_when_the_declared_sitemaps_give_nothing(site):
    assert site.kept == ["/", "/hidden"]
    assert site.server.paths.count("/circle.xml") == 1


def declared_on_a_busy_host(web):
    server, busy = unlinked_site(web), web.site({"*": answer(status=429, Retry_After=3600)})
    server.routes["/robots.txt"] = text(f"Sitemap: {busy.url}sitemap.xml")
    server.routes["/sitemap.xml"] = text(f"{server.url}hidden")
    return server


@serving(declared_on_a_busy_host)
def test_another_host_that_turns_the_crawl_away_does_not_end_the_site(site):
    assert (site.kept, site.reason) == (["/", "/hidden"], "")
