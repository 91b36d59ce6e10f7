"""Small valid inputs that between them use each format's features. The addresses are only ever parsed."""

from tests.archives.warcs import packed, record
from tests.crawl.web import answer
from tests.lists.test_directories import CURLIE, dump
from tests.lists.test_directories import record as dmoz_record
from tests.lists.test_tables import CLEAN
from tests.lists.workbooks import sheet_xml
from tests.pages.sample import ABOUT, WORK, site_page


def _encoded(*texts):
    return [text.encode() for text in texts]


ADDRESSES = _encoded(
    "https://ann:hunter@www.bücher.example:8080/lab/../a%20b/index.html?id=7&utm_source=x#top",
    "<http://[::1]:81/>",
    "example.org/lab",
    "127.0.0.1:8443",
)
TABLES = _encoded(
    CLEAN,
    'Members\r\n\r\nurl;note\r\na.example;"two\r\nlines, ""quoted"""\r\nhttps://ann:hunter@b.example;\r\nTotal;2\r\n',
    "1\ta.example\tArts\n2\tb.example\tArts\n",
    "# mine\n- a.example\n2. http://b.example/0,,1.html  # new\n",
    "| id | url |\n|---|---|\n| 1 | a.example |\n",
    "a.example b.example\n",
)
SHEETS = _encoded(sheet_xml([["id", "url", "note"], [7, "a.example", "two\nlines"], [], [8.5, "b.example"]]))
DMOZ = _encoded(dump(dmoz_record("a.example"), "<!-- old -->", dmoz_record("b.example", "<![CDATA[R&D]]> &#233;")))
CURLIE_SITES = _encoded(CURLIE)
DIRECTORY_PAGES = _encoded(
    '<!DOCTYPE html><meta charset="utf-8"><title>DMOZ - Sports: Rowing</title>\n'
    '<div class="site-item"><a href="http://a.example/">Tarn</a><div>Sculling for all.</div></div>',
    '<!-- saved from url=(0023)https://guild.example/ --><html><base href="/x"><nav><a href="//s.example">S</a></nav>\n'
    '<h2>Clubs</h2><a href="http://a.example/">Tarn</a><h3><a href="http://b.example/">Fell</a></h3><footer></footer>',
)
PAGES = _encoded(
    site_page(f"<article class='post'><p>{ABOUT}<br><b>Oak</b>&nbsp;ribs</p>\n<h2>Winter</h2><p>{WORK}</p></article>"),
    '<html lang="en"><base href="http://a.example/docs/"><meta http-equiv="refresh" content="0;url=/home">\n'
    '<meta name="description" content="Boats"><link rel="alternate" hreflang="de" href="/de/">\n'
    '<link rel="canonical" href="http://a.example/"><script type="application/ld+json">{"name": "Harrow"}</script>\n'
    '<div style="display:none" role="dialog" id="cookies">We use cookies.</div><pre>a\n b</pre>\n'
    '<table><tr><td>larch<td><img alt="oak"></table><select><option>one</select><svg><text>x</text></svg>\n'
    '<a href="//b.example:81/a?b#c" rel="nofollow">Boats</a>\n'
    '<form><input type="password"></form><noscript>On</noscript>',
    '<frameset><frame src="menu.html"><noframes><p>Our boats</p></noframes></frameset><iframe src="a"></iframe>',
)
TEXTS = _encoded(
    f"Boats\n\n{ABOUT}\n{WORK}",
    "Dr. Tarn's C++ and .NET work isn't R&D: see www.a.example/x or ann@a.example (U.S., 3.5%, ISO 9001, X-ray).",
    "Nous fondons des cloches dans l'atelier de la vallée, et nous les livrons avec les cordes qu'il faut.",
)
RATING_SHEETS = _encoded(
    "\ufeffitem,site,phrase,rating\r\npa1,x,bell,4\r\npb2,x,rope,1\r\n",
    'Mine\nRating;Item;Note\n4,0;PA1;"two\nlines"\n;pb2;\n',
)
GOLD = _encoded(
    '{"id": 1, "title": "Bells", "text": "We cast church bells.", "keyphrases": ["church bells"], "stemmed": false}\n'
    '{"id": "b", "html": "<p>Oak frames</p>", "language": "en", "keyphrases": ["oak frame"], "other": [{"a": null}]}\n'
)
STOP_LISTS = _encoded("# ours\nchurch | a note\n“oak frame”, bell;rope\tloam\n")
SITEMAPS = _encoded(
    '<?xml version="1.0"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'
    "<url><loc>http://a.example/a?b=1&amp;c=&#50;</loc></url>\n<url><loc><![CDATA[http://a.example/b]]></loc></url></urlset>",
    "<sitemapindex><sitemap><loc> http://a.example/more.xml.gz </loc></sitemap></sitemapindex>",
    "http://a.example/a\nhttp://a.example/b\n",
)
QUERIES = _encoded('"fruit trees" apple', "C++ OR NEAR(a b) -pear* col:x “grafting” 果樹")

ANSWERS = [
    answer("<p>Osier baskets</p>"),
    b"HTTP/1.1 301 Moved\r\nLocation: /new\r\n\r\n",
    b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nTransfer-Encoding: chunked\r\n\r\n3\r\n<p>\r\n2\r\nHi\r\n0\r\n\r\n",
    b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n" + packed(b"<html><p>Osier baskets"),
]
_RECORDS = [
    *(record(f"http://a.example/{number}/", each) for number, each in enumerate(ANSWERS)),
    record("http://a.example/", ANSWERS[0], "revisit", WARC_Refers_To_Target_URI="<http://a.example/0/>"),
]
WARCS = [b"".join(_RECORDS), b"".join(map(packed, _RECORDS)), packed(b"".join(_RECORDS))]
