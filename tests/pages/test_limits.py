import pytest

from extraction.pages.builder import MAX_DEPTH
from extraction.pages.classify import classify_pages
from extraction.pages.links import MAX_LINKS
from extraction.pages.paragraphs import MAX_PARAGRAPHS
from extraction.pages.parse import parse_page
from sitegist.documents.web_page import paragraphs


@pytest.mark.parametrize("tag", ["div", "span", "font", "blockquote"])
def test_deeply_nested_text_is_kept(tag):
    page = parse_page(f"<{tag}>" * 3000 + "<p>Bilge pump</p>" + f"</{tag}>" * 3000 + "<p>After</p>")
    assert (page.texts, page.cut_short) == (["Bilge pump", "After"], False)


@pytest.mark.parametrize("wrapper", ["<script>{}</script>", "<!--{}-->", "<img src='{}'>"])
def test_text_after_a_huge_piece_is_kept(wrapper):
    page = parse_page(wrapper.format("x" * 11_000_000) + "<p>Bilge pump</p>")
    assert (page.texts, page.cut_short) == (["Bilge pump"], False)


def test_nesting_past_the_limit_cuts_the_page_short_and_keeps_its_start():
    (page,) = classify_pages([parse_page("<p>Before</p>" + "<div>" * (MAX_DEPTH + 1) + "Lost")])
    assert (page.texts, len(page.kinds), page.cut_short) == (["Before"], 1, True)


@pytest.mark.parametrize("extra", [0, 1])
@pytest.mark.parametrize("last", ["<p>x</p>", "x"])
def test_paragraphs_past_the_limit_cut_the_page_short(extra, last):
    page = parse_page("<p>x</p>" * (MAX_PARAGRAPHS - 1 + extra) + last)
    assert (len(page.texts), page.cut_short) == (MAX_PARAGRAPHS, bool(extra))


def test_links_past_the_limit_cut_the_page_short_but_its_text_is_read():
    page = parse_page("".join(f"<area href=/{n}>" for n in range(MAX_LINKS + 1)) + "<p>End</p>")
    assert (len(page.link_targets), page.texts, page.cut_short) == (MAX_LINKS, ["End"], True)


def test_a_pile_of_combining_marks_is_broken_up():
    (text,) = parse_page("x" + "\u0301\u0316" * 1000).texts
    assert (max(map(len, text.split())), len(text.replace(" ", ""))) == (31, 2001)


def test_a_python_user_is_told_of_a_page_cut_short():
    with pytest.warns(UserWarning, match="only in part"):
        paragraphs("<div>" * (MAX_DEPTH + 1))


def test_a_limit_met_while_mending_markup_keeps_the_start_of_the_page():
    html = "<p>Before</p><noframes>" + "<div>" * (MAX_DEPTH + 1) + "</br>Lost</noframes>"
    (page,) = classify_pages([parse_page(html)])
    assert (page.texts, len(page.kinds), page.cut_short) == (["Before"], 1, True)
