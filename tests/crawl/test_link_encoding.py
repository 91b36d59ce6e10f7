"""The query of a link is sent in the encoding of its page. The expected requests are those that Chromium makes."""

from tests.crawl.running import serving
from tests.crawl.web import answer, page

OPTIONS = ("--language", "en")


def encoded(html, charset="windows-1252", codec=None):
    return answer(html.encode(codec or charset), content_type=f"text/html; charset={charset}")


def linking(link, request, *encoding, head=""):
    return {"/": encoded(page("home", link, head=head), *encoding), request: page("target")}


def leading(html):
    return {"/": encoded(html), "/t?cat=T%F6pfe": page("target")}


@serving(
    linking("?cat=Töpfe", "/?cat=T%F6pfe"),
    linking("/töpfe?cat=T&ouml;pfe&amp;max=9€#ö", "/t%C3%B6pfe?cat=T%F6pfe&max=9%80", "iso-8859-1", "cp1252"),
    linking("t?cat=Töpfe%20groß", "/d%C3%B6/t?cat=T%F6pfe%20gro%DF", head='<base href="/dö/?x=ö">'),
    linking("/t?cat=ö&#x3042;&#x1f600;", "/t?cat=%F6%26%2312354%3B%26%23128512%3B"),
    linking("/t?cat=чай", "/t?cat=%F7%E0%E9", "windows-1251"),
    linking("/t?cat=籠&#x9ad9;", "/t?cat=%E2%C4%FB%FC", "Shift_JIS"),
    linking("/t?cat=籠&#x2460;", "/t?cat=%E4%C6%AD%A1", "EUC-JP"),
    linking("/t?cat=かご&#xf6;", "/t?cat=%1B$B$+$4%1B(B%26%23246%3B", "ISO-2022-JP"),
    linking("/t?cat=茶&#x20ac;", "/t?cat=%B2%E8%80", "GBK"),
    linking("/t?cat=十", "/t?cat=%A4Q", "Big5"),
    linking("/t?cat=Töpfe", "/t?cat=T%C3%B6pfe", "utf-16"),
    linking("/t?cat=Töpfe", "/t?cat=T%C3%B6pfe", "utf-8"),
    leading('<frameset><frame src="/t?cat=Töpfe"></frameset>'),
    leading('<meta http-equiv="refresh" content="0;url=/t?cat=Töpfe">'),
    leading('<script>location.href = "/t?cat=Töpfe"</script>'),
    leading('<html lang="de"><link rel="alternate" hreflang="en" href="/t?cat=Töpfe"><p>Willkommen'),
    leading('<a href="/t?cat=Krüge">Deutsch</a> <a href="/t?cat=Töpfe">English</a>'),
)
def test_a_query_is_sent_as_a_browser_sends_it(site):
    _, expected = site.server.routes
    assert expected in site.kept
