import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from sitegist.report import write_report
from sitegist.report.rendering import marked, web_link
from storage.packing import pack_paragraphs
from storage.records import CrawlResult, Listing
from tests.storage.sample import begin, crawl, good_result


@pytest.fixture
def page_of(store, tmp_path):
    def page_of(prefix):
        write_report(store, tmp_path / "out")
        (path,) = (tmp_path / "out" / "sites").glob(f"{prefix}-*")
        return html.parse(path).getroot()

    return page_of


def texts(page, selector):
    return [" ".join(element.text_content().split()) for element in page.cssselect(selector)]


def test_a_site_page_has_weights_evidence_methods_and_marked_narrative(store, page_of):
    crawl(store, "a.example.org")
    page = page_of("a")
    assert texts(page, ".lead p") == texts(page, "#page mark") == ["We splice rope for old boats."]
    assert [bar.get("style") for bar in page.cssselect("#phrases .bar")] == ["--width:100%", "--width:50.0%"]
    assert texts(page, "#phrases blockquote mark") == ["rope ladders", "sail repair"]
    assert "KEA rank 3" in texts(page, "#phrases li")[1]
    assert texts(page, "#methods th, #methods tr:first-child td") == [
        *("#", "Summary", "KEA"),
        *("1", "rope ladders", "sail repair"),
    ]


def test_a_column_of_the_list_is_in_the_report_only_if_it_is_named(store, report, tmp_path):
    crawl(store, "a.example.org", columns={"town": "Tarnmouth", "remark": "pays late"})

    def pages_with(text):
        return sum(text in path.read_text("utf-8") for path in (tmp_path / "out").rglob("*.html"))

    report()
    assert (pages_with("Tarnmouth"), pages_with("pays late")) == (0, 0)
    report("--column", "town")
    assert (pages_with("Tarnmouth"), pages_with("pays late")) == (2, 0)
    assert "Their own columns: town, remark." in report("--column", "twon").stderr


def test_changes_since_the_last_crawl(store, page_of):
    crawl(store, "a.example.org")
    assert "first summary" in texts(page_of("a"), "#changes")[0]
    crawl(store, "a.example.org")
    assert "None since" in texts(page_of("a"), "#changes")[0]
    crawl(store, "a.example.org", good_result("a.example.org", ["rope ladders", "mast steps"]))
    page = page_of("a")
    assert (texts(page, "ins"), texts(page, "del")) == (["mast steps"], ["sail repair"])


def test_similar_sites_are_linked_with_what_they_share(store, page_of, tmp_path):
    crawl(store, "a.example.org")
    crawl(store, "b.example.org", good_result("b.example.org", ["sail repair", "mast steps"]))
    crawl(store, "c.example.org", good_result("c.example.org", ["goat cheese"]))
    page = page_of("a")
    (similar,) = texts(page, "#similar p")
    assert re.fullmatch(r"b\.example\.org \d\d% alike ?sail repair", similar)
    assert (tmp_path / "out" / "sites" / page.cssselect("#similar a")[0].get("href")).is_file()


def test_a_failed_recrawl_shows_the_failure_and_the_last_good_summary(store, page_of):
    crawl(store, "a.example.org")
    crawl(store, "a.example.org", CrawlResult("timeout", "no answer in 20 s"))
    page = page_of("a")
    assert texts(page, ".trouble")[0].startswith("Timeout no answer in 20 s")
    assert len(texts(page, "#phrases li")) == 2


def test_an_unusable_address_has_a_page_with_its_reason_and_no_link(store, page_of):
    begin(store, Listing(0, "odd", "javascript:go()", None, problem="not a web address"))
    page = page_of("odd")
    assert texts(page, ".trouble") == ["Bad address not a web address"]
    assert not page.cssselect("main a")


def test_the_marked_page_is_the_first_with_narrative_and_is_cut_to_size(store, page_of):
    home = ("https://a.example.org/", ["Enter"], ["content"])
    story = ("https://a.example.org/story", ["Long tale. " * 9000] * 3, ["narrative"] * 3)
    crawl(store, "a.example.org", good_result("a.example.org", paragraphs=pack_paragraphs([home, story])))
    (shown,) = texts(page_of("a"), "#page")
    assert "a.example.org/story" in shown and "Only the start" in shown
    assert len(shown) < 21_000


@settings(derandomize=True, deadline=None)
@given(st.text("ab İß<>&\"'"), st.text("ab<&", max_size=2))
def test_marking_a_phrase_changes_no_text(sentence, phrase):
    paragraph = html.fragment_fromstring(f"<p>{marked(sentence, phrase)}</p>")
    assert paragraph.text_content() == sentence
    assert [(child.tag, child.text) for child in paragraph] in ([], [("mark", phrase)])


@pytest.mark.parametrize("address", ["javascript:go()", " java\nscript:go()", "data:text/html,x", "file:///x", ""])
def test_only_web_addresses_become_links(address):
    assert web_link(address) == ""
