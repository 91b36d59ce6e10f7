"""What a recrawl is taken to have found."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.run import difference
from extraction.results import Phrase, Summary
from storage.packing import pack_paragraphs, unpack_paragraphs
from storage.records import GIST, OK, Coverage, CrawlResult, StoredCrawl, StoredPage
from tests.schedules.trades import BIKES, CASINO, KAYAKS

BIKE_PHRASES = ["bike shop", "road bikes", "used bikes", "bike hire"]


def crawled(pages, phrases=BIKE_PHRASES, url="https://a.example/", name=None, **more):
    """It has no vector, as in a database of 0.1.0."""
    packed = pack_paragraphs((str(number), texts, ["narrative"] * len(texts)) for number, texts in enumerate(pages))
    summary = Summary(name=name, lists={GIST: [Phrase(phrase, 1, 1) for phrase in phrases]})
    return CrawlResult(OK, final_url=url, summary=summary, paragraphs=packed, **more)


def between(old, new, status=OK, has_left_scope=False):
    pages = [StoredPage(url, 0, texts) for url, texts in unpack_paragraphs(old.paragraphs)]
    stored = StoredCrawl(pages, old.coverage, None, None, status, old.final_url, old.summary)
    return difference.between(stored, new, has_left_scope=has_left_scope)


@pytest.mark.parametrize(
    ("url", "has_left_scope", "event"),
    [
        ("http://www.a.example/shop/", False, None),
        ("https://a.example/shop/index.php?id=7/8", True, None),
        ("https://a.example/shop/en/", False, None),
        ("https://a.example/store/", True, "moved"),
        ("https://b.example/shop/", True, "moved"),
    ],
)
def test_only_another_host_or_folder_is_a_move(url, has_left_scope, event):
    old, new = crawled([BIKES], url="https://a.example/shop/"), crawled([BIKES], url=url)
    assert between(old, new, has_left_scope=has_left_scope).event == event


def test_a_redirect_to_another_subject_is_no_move():
    found = between(crawled([BIKES]), crawled([CASINO], ["online casino", "slots"], "https://b.example/"))
    assert (found.event, found.details.new_url) == ("new_subject", "https://b.example/")


def test_phrases_that_were_on_the_site_already_are_no_change():
    assert between(crawled([BIKES, KAYAKS]), crawled([BIKES, [*KAYAKS, "2031"]], ["sea kayaks"])).event is None
    assert between(crawled([BIKES]), crawled([BIKES, KAYAKS], ["sea kayaks", *BIKE_PHRASES])).event == "changed"


@pytest.mark.parametrize("coverage", [Coverage(scope={"include": ["/p"]}), Coverage(max_depth=0)])
def test_other_options_are_no_change(coverage):
    whole, pages = crawled([[text] for text in BIKES[1:]]), [[BIKES[1]]]
    assert between(whole, crawled(pages, coverage=coverage)).event is None
    assert between(whole, crawled(pages)).reason == "it has shrunk from 6 pages to 1"
    assert between(whole, crawled(pages), "shrunk").stays_shrunk


texts = st.lists(st.one_of(st.text(max_size=40), st.sampled_from([*BIKES, *CASINO, "自転車の修理。"])), max_size=3)
crawls = st.builds(crawled, st.lists(texts, min_size=1, max_size=3), texts, name=st.none() | st.text(max_size=5))


@given(crawls, crawls)
def test_any_text_can_be_compared_and_none_differs_from_itself(old, new):
    found = between(old, new)
    assert bool(found.reason) == bool(found.event)
    assert between(new, new).event is None
