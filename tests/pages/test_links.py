import pytest

from extraction.pages.page import Place
from extraction.pages.parse import parse_page

URL = "https://yard.test/one/two/page.html"


@pytest.mark.parametrize(
    ("head", "base"),
    [
        ("", URL),
        ("<base href=/manual/><base href=/second/>", "https://yard.test/manual/"),
        ("<base target=_top><BASE HREF=' ../ '>", "https://yard.test/one/"),
        ("<!-- <base href=/old/> -->", URL),
        ("<script>'<base href=/old/>'</script>", URL),
        ("<base href='http://[bad'>", URL),
        ("<base href='javascript:x'>", URL),
    ],
)
def test_the_first_real_base_counts(head, base):
    assert parse_page(f"<head>{head}</head><a href=next.html>Next</a>", URL).base == base


def test_unusable_links_are_skipped_one_by_one():
    hrefs = [
        "http://[bad",
        "MAILTO:a@b.test",
        " java\nscript:run()",
        "tel:1",
        "#top",
        "",
        "/" + "x" * 5000,
        " /cr\new \n#a",
    ]
    assert parse_page("".join(f'<a href="{href}">x</a> ' for href in hrefs)).link_targets == ["/crew"]


def test_a_link_has_its_text_and_all_its_places():
    page = parse_page(
        "<header><a href=/><img alt='Yard logo'></a></header><div class=navbar><a href=/boats></a></div>"
        "<footer><a href=/boats#all>Our <b>boats</b></a></footer><map><area href=/map alt=Chart></map>"
        "<a href=/card><h2>Skiffs</h2><p>From oak</p></a><a href='/q?a=1&amp;b=2&copy=3' aria-label=Find></a>"
    )
    assert list(zip(page.link_targets, page.link_texts, page.link_places, strict=True)) == [
        ("/", "Yard logo", Place.HEADER),
        ("/boats", "Our boats", Place.MENU | Place.FOOTER),
        ("/map", "Chart", 0),
        ("/card", "Skiffs From oak", 0),
        ("/q?a=1&b=2&copy=3", "Find", 0),
    ]


def test_a_frameset_gives_its_frames_and_its_fallback_text():
    page = parse_page(
        "<frameset><frame src=left.htm><frame src=right.htm><NOFRAMES><body><p>We build <a href=b.htm>boats</a></p>"
        "</body></NOFRAMES></frameset>"
    )
    assert (page.frames, page.texts, page.link_targets) == (["left.htm", "right.htm"], ["We build boats"], ["b.htm"])


def test_an_inline_frame_counts_unless_it_is_for_visitors_without_scripts():
    html = "<iframe src=/tour><p>no</p></iframe><noscript><iframe src=/tracker></iframe></noscript>"
    assert parse_page(html).frames == ["/tour"]


@pytest.mark.parametrize(
    ("tag", "refresh"),
    [
        ('<meta http-equiv="refresh" content="0;url=/start">', "/start"),
        ("<meta content=\"3 ; URL = '/start' \" http-equiv=Refresh>", "/start"),
        ('<meta http-equiv=refresh content="0.5, /start">', "/start"),
        ('<meta http-equiv=refresh content="300">', ""),
        ('<meta http-equiv=refresh content="60;url=/start">', "/start"),
        ('<meta http-equiv=refresh content="61;url=/signed-out">', ""),
        ('<meta http-equiv=refresh content="0;url=javascript:run()">', ""),
        ('<noscript><meta http-equiv=refresh content="0;url=/basic"></noscript>', ""),
        ('<!-- <meta http-equiv=refresh content="0;url=/old"> -->', ""),
    ],
)
def test_a_refresh_is_read_outside_noscript(tag, refresh):
    page = parse_page(f"<head>{tag}</head><body><p>Welcome aboard</p>")
    assert (page.refresh, page.texts) == (refresh, ["Welcome aboard"])
