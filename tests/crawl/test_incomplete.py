"""A page that comes only in part is asked for again, and is never stored as whole."""

import gzip
import zlib

import brotli
import zstandard

from tests.archives.warcs import record, write
from tests.crawl.running import QUICK, query, run, scrapy_crawl, serving
from tests.crawl.web import answer, closing_after, in_turn, page, prose

# It has no `</html>`, so only its framing or its compression can show that it is whole.
PAGE = ("<html><body>" + "".join(f"<p>{prose(f'part {n}')}</p>" for n in range(30)) + f"<p>{prose('end')}</p>").encode()
CLOSED = PAGE + b"</body></html>"
HALF = PAGE[: PAGE.index(b"apprentices", len(PAGE) // 2)]
WHOLE_PARAGRAPHS = HALF[: HALF.rindex(b"<p>")]
COMPRESSED = {
    "gzip": gzip.compress(PAGE),
    "deflate": zlib.compress(PAGE),
    "br": brotli.compress(PAGE),
    "zstd": zstandard.compress(PAGE),
}


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


def unfinished_gzip(data):
    compressor = zlib.compressobj(wbits=31)
    return compressor.compress(data) + compressor.flush(zlib.Z_SYNC_FLUSH)


def in_range(first, end):
    return answer(CLOSED[first:end], 206, Content_Range=f"bytes {first}-{end - 1}/{len(CLOSED)}")


def beside_home(route):
    return {"/": page("home", "/odd"), "/odd": route}


PARTS = [
    *(closing_after(body[: len(body) // 2], Content_Encoding=coding) for coding, body in COMPRESSED.items()),
    *(answer(body[: len(body) // 2], Content_Encoding=coding) for coding, body in COMPRESSED.items()),
    answer(gzip.compress(COMPRESSED["gzip"][:300]), Content_Encoding="gzip, gzip"),
    answer(gzip.compress(HALF) + COMPRESSED["gzip"][:40], Content_Encoding="gzip"),
    closing_after(unfinished_gzip(WHOLE_PARAGRAPHS), Content_Encoding="gzip"),
    closing_after(chunk(WHOLE_PARAGRAPHS), Transfer_Encoding="chunked"),
    closing_after(b"<script>end = '</html>'</script>" + WHOLE_PARAGRAPHS, Content_Length=len(PAGE)),
    closing_after(b"<html><div><html>a widget</html></div>" + WHOLE_PARAGRAPHS, Content_Length=len(PAGE)),
    closing_after(HALF),
    closing_after(WHOLE_PARAGRAPHS + b'<a href="/ab'),
    closing_after(WHOLE_PARAGRAPHS + b"<script>if (a > b"),
    in_range(0, len(WHOLE_PARAGRAPHS)),
    in_range(len(WHOLE_PARAGRAPHS), len(CLOSED)),
    answer(WHOLE_PARAGRAPHS, 206),
]


@serving(*map(beside_home, PARTS))
def test_a_page_that_stays_incomplete_fails_with_a_reason(site):
    assert site.outcomes == [("/", "ok"), ("/odd", "unreachable")]
    assert site.server.paths.count("/odd") == 3


@serving({"/": PARTS[0]}, {"/": PARTS[-1]})
def test_the_reason_says_that_it_is_incomplete(site):
    assert (site.status, site.pages) == ("unreachable", 0)
    assert "incomplete" in site.reason


@serving(*(beside_home(in_turn(part, answer(PAGE))) for part in [*PARTS, closing_after(WHOLE_PARAGRAPHS)]))
def test_an_incomplete_page_is_asked_for_again(site):
    assert prose("end") in site.text
    assert prose("part 0") in site.text


@serving(
    *(beside_home(closing_after(body, Content_Encoding=coding)) for coding, body in COMPRESSED.items()),
    *(beside_home(answer(PAGE, Content_Encoding=coding)) for coding in (*COMPRESSED, "none")),
    beside_home(closing_after(COMPRESSED["gzip"][:-8], Content_Encoding="gzip")),
    beside_home(answer(COMPRESSED["gzip"][:-8] + bytes(8) + b"<!-- 0.2 s -->", Content_Encoding="gzip")),
    beside_home(answer(COMPRESSED["gzip"], Content_Encoding="gzip, gzip")),
    beside_home(
        answer(b"\x1f\x8b\x08\x1e\0\0\0\0\0\3\2\0abname\0note\0cs" + COMPRESSED["gzip"][10:], Content_Encoding="gzip")
    ),
    beside_home(answer(COMPRESSED["deflate"][2:-4], Content_Encoding="deflate")),
    beside_home(answer(gzip.compress(HALF) + gzip.compress(PAGE[len(HALF) :]), Content_Encoding="gzip")),
    beside_home(answer(zstandard.compress(HALF) + zstandard.compress(PAGE[len(HALF) :]), Content_Encoding="zstd")),
    beside_home(closing_after(unfinished_gzip(CLOSED), Content_Encoding="gzip")),
    beside_home(closing_after(CLOSED + b"Made in 0.2 seconds")),
    beside_home(closing_after(CLOSED.decode().encode("utf-16"), Content_Length=99999)),
    beside_home(in_range(0, len(CLOSED))),
    beside_home(answer(CLOSED, 206)),
)
def test_a_page_that_is_really_whole_is_read_at_once(site):
    assert prose("end") in site.text
    assert site.server.paths.count("/odd") == 1


@serving(
    beside_home(closing_after(PAGE)),
    beside_home(closing_after(f"<p>{prose('end')}")),
    beside_home(in_turn(closing_after(PAGE), closing_after(WHOLE_PARAGRAPHS))),
    beside_home(closing_after(COMPRESSED["gzip"], Content_Encoding="gzip", Content_Length=len(PAGE))),
)
def test_of_a_page_that_shows_no_end_the_longer_of_two_answers_is_kept(site):
    assert prose("end") in site.text
    assert site.server.paths.count("/odd") == 2


@serving(
    beside_home(page("odd"))
    | {"/robots.txt": answer(unfinished_gzip(b"User-agent: *\nDisallow: /odd"), Content_Encoding="gzip")}
)
def test_a_robots_txt_whose_compression_is_flushed_but_never_closed_is_read(site):
    assert site.outcomes == [("/", "ok"), ("/odd", "robots_disallowed")]


def test_no_304_keeps_a_part_of_a_page(web, tmp_path):
    def unless_known(route):
        return lambda request: answer(status=304) if "if-none-match" in request.headers else in_turn(route)(request)

    parts = {
        "/packed": closing_after(COMPRESSED["gzip"][:300], Content_Encoding="gzip", ETag='"1"'),
        "/plain": closing_after(WHOLE_PARAGRAPHS, ETag='"1"'),
        "/range": answer(HALF, 206, Content_Range=f"bytes 0-{len(HALF) - 1}/{len(PAGE)}", ETag='"1"'),
    }
    server = web.site({"/": page("home", *parts)} | {path: unless_known(part) for path, part in parts.items()})
    run(tmp_path, server.url, *QUICK)
    server.routes |= {path: unless_known(answer(page(path), ETag='"1"')) for path in parts}
    text = run(tmp_path, server.url, *QUICK).site.text
    assert all(prose(path) in text for path in parts)


def test_scrapys_cache_keeps_only_whole_pages(web, tmp_path):
    server = web.site({"/": in_turn(PARTS[0], closing_after(HALF), answer(COMPRESSED["br"], Content_Encoding="br"))})
    cache = "-sHTTPCACHE_ENABLED=1", f"-sHTTPCACHE_DIR={tmp_path / 'cache'}"
    for _ in range(2):
        assert scrapy_crawl(tmp_path, *cache, url=server.url, delay=0).exit_status == 0
        assert (prose("end"),) in query(tmp_path, "SELECT text FROM page_paragraphs")
    assert server.paths.count("/") == 3


def test_an_incomplete_capture_does_not_displace_a_whole_one(tmp_path):
    chunked = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nTransfer-Encoding: chunked\r\n\r\n"
    parts = [answer(body[:200], Content_Encoding=coding) for coding, body in COMPRESSED.items()]
    parts.append(chunked + chunk(HALF))
    whole = [
        answer(COMPRESSED["gzip"][:-8], Content_Encoding="gzip"),
        chunked + chunk(PAGE) + b"0\r\nExpires: 0\r\n\r\n",
        chunked + PAGE,
    ]
    records = []
    for number, later in enumerate(parts + whole):
        url = f"http://site{number}.test/"
        records += [record(url, page("earlier"), date="2025-01-01"), record(url, later, date="2025-02-01")]
    sites = run(tmp_path, write(tmp_path / "sites.warc", records)).sites.values()
    assert [prose("earlier") in site.text for site in sites] == [True] * len(parts) + [False] * len(whole)
