import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from extraction.results import Evidence, Phrase, Topic
from sitegist.report import write_report
from sitegist.report.rendering import marked, web_link
from storage.packing import pack_paragraphs
from storage.records import CrawlResult, Difference, EventKind, Listing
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
    assert [bar.get("style") for bar in page.cssselect("#phrases .bar")] == ["--width:100%", "--width:50%"]
    assert texts(page, "#phrases blockquote mark") == ["rope ladders", "sail repair"]
    assert "It weighs 50% as much as the best phrase. KEA ranks it 3rd." in texts(page, "#phrases li")[1]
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
    assert "no earlier crawl" in texts(page_of("a"), "#changes")[0]
    crawl(store, "a.example.org")
    assert "None since" in texts(page_of("a"), "#changes")[0]
    crawl(store, "a.example.org", good_result("a.example.org", ["rope ladders", "mast steps"]))
    page = page_of("a")
    assert texts(page, "#changes dl > *") == ["Entered the summary", "mast steps", "Left the summary", "sail repair"]
    assert "may still be on the site" in texts(page, "#changes")[0]
    crawl(store, "a.example.org", good_result("a.example.org", ["mast steps", "rope ladders"]))
    (moved,) = texts(page_of("a"), "#changes dd")
    assert moved in ("mast steps rose from 2nd to 1st", "rope ladders fell from 1st to 2nd")


def test_similar_sites_are_linked_with_what_they_share(store, page_of, tmp_path):
    crawl(store, "a.example.org")
    crawl(store, "b.example.org", good_result("b.example.org", ["sail repair", "mast steps"]))
    crawl(store, "c.example.org", good_result("c.example.org", ["goat cheese"]))
    page = page_of("a")
    (similar,) = texts(page, "#similar p")
    assert re.fullmatch(r"b\.example\.org [a-z ]+ subjectBoth have: sail repair", similar)
    assert not texts(page_of("c"), "#similar")
    assert (tmp_path / "out" / "sites" / page.cssselect("#similar a")[0].get("href")).is_file()


def test_a_failed_recrawl_shows_the_failure_and_the_last_good_summary(store, page_of):
    crawl(store, "a.example.org")
    crawl(store, "a.example.org", CrawlResult("timeout", "no answer in 20 s"))
    page = page_of("a")
    assert re.fullmatch(r"Timeout no answer in 20 s Tried on .* summary is old.*", texts(page, "header .trouble")[0])
    assert len(texts(page, "#phrases li")) == 2


def test_a_site_that_stopped_at_its_budget_says_so(store, page_of):
    crawl(store, "a.example.org", good_result("a.example.org", reason="stopped at the budget of 5 pages"))
    assert texts(page_of("a"), ".notice") == ["Read in part stopped at the budget of 5 pages"]


def test_a_page_leads_with_the_name_description_topic_and_place(store, page_of):
    result = good_result("a.example.org")
    vars(result.summary).update(name="Ashby Ropes", description="A ropewalk.", town="Hull", country="GB")
    result.summary.topics = [Topic("Business/Manufacturing", 0.9)]
    crawl(store, "a.example.org", result)
    lead = ["Ashby Ropes", "A ropewalk.", "Business › Manufacturing Hull, GB"]
    assert texts(page_of("a"), "main header > *")[:3] == lead


def test_a_phrase_opens_to_its_sentence_its_page_and_the_number_of_others(store, page_of):
    urls = tuple(f"https://a.example.org/{number}" for number in range(55))
    phrase = Phrase("sail repairs", 1, 55, Evidence(urls, "No sail-repair is too small.", {}, (3, 14)))
    crawl(store, "a.example.org", good_result("a.example.org", lists={"gist": [phrase]}))
    page = page_of("a")
    assert (texts(page, "blockquote mark"), texts(page, ".source")) == (["sail-repair"], ["From a.example.org/0"])
    assert texts(page, "details div p")[1].endswith("a.example.org/3 and 51 more pages")


def test_the_evidence_of_0_1_0_is_given_its_page_and_its_mark(store, page_of):
    urls = tuple(f"https://a.example.org/{number}" for number in range(12))
    pages = [(url, ["Sail repairs", "We love sail repair." * (url == urls[11])], ["content"] * 2) for url in urls]
    phrases = [
        Phrase("sail repairs", 1, 12, Evidence(urls[:10], "We love sail repair.")),
        Phrase("masts", 1, 2, Evidence(urls[:2], "Masts | Ashby")),
    ]
    result = good_result("a.example.org", lists={"gist": phrases}, paragraphs=pack_paragraphs(pages))
    crawl(store, "a.example.org", result)
    page = page_of("a")
    assert texts(page, "blockquote mark") == ["sail repair", "Masts"]
    assert texts(page, ".source") == ["From a.example.org/11", "From the title or hidden markup of one of its pages"]


def test_the_digest_lists_what_happened_to_the_reports_sites_most_serious_first(store, report, tmp_path):
    def digest(*options):
        assert report(*options).exit_code == 0
        return html.parse(tmp_path / "out" / "changes.html").getroot()

    for host in ("back", "gone", "other"):
        crawl(store, f"{host}.example.org", category=host.replace("back", "gone"))
    assert "Nothing" in texts(digest(), "main p")[0]
    for host in ("back", "gone", "other"):
        crawl(
            store, f"{host}.example.org", CrawlResult("parked", "it is for sale"), category=host.replace("back", "gone")
        )
    crawl(store, "back.example.org", category="gone")
    page = digest("--category", "gone")
    assert texts(page, "#totals span") == ["2 failed", "1 recovered"]
    assert texts(page, "h3 a") == ["gone.example.org", "back.example.org", "back.example.org"]
    assert re.search("Parked It is for sale Found on .* Now: it works again", texts(page, "#failed li")[1])
    site = html.parse(tmp_path / "out" / page.cssselect("#recovered a")[0].get("href")).getroot()
    assert texts(site, "#events h3") == ["Recovered", "Failed"]
    assert not texts(digest("--since", "0s"), "li")
    assert "neither a length" in report("--since", "soon").stderr


def test_a_new_subject_heads_the_sites_page_until_its_home_page_is_repaired(store, page_of):
    def recrawl(difference=None):
        crawl(store, "a.example.org", good_result("a.example.org", difference=difference))
        return page_of("a")

    recrawl()
    page = recrawl(Difference(EventKind.NEW_SUBJECT, "it now shows a casino"))
    assert texts(page, "header .trouble")[0].startswith("New subject it now shows a casino Found on")
    crawl(store, "a.example.org", CrawlResult("timeout", "no answer"))
    assert texts(recrawl(), "header .trouble b") == ["New subject"]  # to answer again is no repair
    page = recrawl(Difference(had_other_home=True))
    assert not texts(page, "header .notice")
    assert "Now: its home page fits the rest of the site again" in texts(page, "#events")[0]


def test_a_failed_site_that_comes_back_as_another_is_not_said_to_work_again(store, page_of):
    another = good_result("a.example.org", difference=Difference(EventKind.NEW_SUBJECT, "it now shows a casino"))
    for result in (None, CrawlResult("parked", "it is for sale"), another):
        crawl(store, "a.example.org", result)
    (events,) = texts(page_of("a"), "#events")
    assert "it has not recovered" in events and "works again" not in events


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
@given(st.text("ab İß<>&\"'"), st.text("ab<&", min_size=1))
def test_marking_a_phrase_changes_no_text(around, phrase):
    evidence = Evidence((), around + phrase + around, {}, (len(around), len(around + phrase)))
    paragraph = html.fragment_fromstring(f"<p>{marked(evidence)}</p>")
    assert paragraph.text_content() == evidence.sentence
    assert [(child.tag, child.text) for child in paragraph] == [("mark", phrase)]


@pytest.mark.parametrize("address", ["javascript:go()", " java\nscript:go()", "data:text/html,x", "file:///x", ""])
def test_only_web_addresses_become_links(address):
    assert web_link(address) == ""
