import os
import random
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction import site_text
from extraction.pages.page import Page, ParagraphKind
from extraction.summary import rank_pages, summarize_pages
from extraction.text.language import load_language
from tests.gist.sites import nursery, page, pages_of, phrases_of, summary_of
from tests.methods.ranking import said

FIRM = (
    "Harrow Point Boatyard is a family boatyard that builds wooden dinghies and restores classic yachts, with "
    "winter storage and mast repairs for sailors on the estuary."
)


@pytest.fixture(scope="module")
def summary():
    return summarize_pages(nursery())


def lower(phrases):
    return [phrase.lower() for phrase in phrases]


def test_the_gist_names_the_owner_first_and_says_what_it_does(summary):
    phrases = [item.phrase for item in summary.lists["gist"]]
    assert phrases[0] == "Tollowmere Nursery"
    assert {"fruit tree nursery", "grafting courses"} <= set(lower(phrases))
    assert len(set(lower(phrases))) == 25
    assert not {"cookies", "privacy", "contact", "home", "newsletter"} & set(" ".join(lower(phrases)).split())


def test_scores_fall_down_every_list(summary):
    assert set(summary.lists) == {"gist", "tfidf", "kea", "cvalue"}
    for ranked in summary.lists.values():
        scores = [item.score for item in ranked]
        assert scores == sorted(scores, reverse=True)


def test_key_sentences_are_whole_distinct_and_begin_with_the_introduction(summary):
    assert summary.sentences[0].startswith("Tollowmere Nursery is a")
    assert len(set(summary.sentences)) == 5
    texts = [text for page in nursery() for text in (*page.texts, page.description)]
    for sentence in summary.sentences:
        assert sentence.endswith(".") and any(sentence in text for text in texts)


def test_evidence_points_at_pages_a_sentence_and_the_other_methods(summary):
    by_url = {page.url: page for page in nursery()}
    for item in summary.lists["gist"]:
        root = item.phrase.lower().replace("-", " ").split()[0][:4]
        assert item.evidence.sentence[slice(*item.evidence.span)].lower().startswith(root)
        assert len(set(item.evidence.page_urls)) == item.pages > 0
        cited = by_url[item.evidence.sentence_url]
        parts = {"": cited.texts, "title": [cited.title], "metadata": [cited.description, *cited.owner_facts]}
        assert any(item.evidence.sentence.strip("… ") in text for text in parts[item.evidence.part])
        for page_ in map(by_url.get, item.evidence.page_urls):
            assert root in " ".join([page_.title, page_.description, *page_.owner_facts, *page_.texts]).lower()
    ranks = {item.phrase: item.evidence.ranks for item in summary.lists["gist"]}
    shared = [(rank, item.phrase) for rank, item in enumerate(summary.lists["cvalue"], 1) if item.phrase in ranks]
    assert shared and all(ranks[phrase]["cvalue"] == rank for rank, phrase in shared)


def test_ranking_stored_pages_gives_the_crawls_lists(summary):
    assert {method: rank_pages(nursery(), method) for method in summary.lists} == summary.lists


def test_the_order_of_arrival_changes_nothing(summary):
    home, *rest = nursery()
    random.Random(1).shuffle(rest)
    assert summarize_pages([home, *rest]) == summary


@pytest.mark.parametrize("seed", ["1", "2"])
def test_the_hash_seed_changes_nothing_and_no_slow_library_loads(summary, seed):
    code = (
        "import sys; from tests.gist.sites import *; print(ascii(summarize_pages(nursery())));"
        "assert not {'nltk', 'sklearn', 'scipy', 'py3langid'} & set(sys.modules)"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed}, text=True
    )
    assert printed.strip() == ascii(summary)


def test_a_brochure_gets_phrases_and_a_note():
    summary = summary_of(
        {
            "/": page("Oxbeck Roofing", "<h2>Slate roofing</h2><ul><li>Roof repairs<li>Chimney repairs</ul>"),
            "/services": page("Services", "<h2>Flat roofs</h2><ul><li>Lead flashing<li>Gutter cleaning</ul>"),
            "/contact": page("Contact", "Call us today", "Open Monday to Friday"),
        }
    )
    phrases = lower(item.phrase for item in summary.lists["gist"])
    assert phrases[0] == "oxbeck roofing"
    assert {"slate roofing", "roof repairs", "lead flashing"} <= set(phrases)
    assert len(phrases) < 15
    assert "little prose" in summary.notes[0]


def test_a_short_site_that_is_all_prose_is_not_said_to_rest_on_titles():
    prose = (
        "Oxbeck Roofing is a family firm that repairs slate roofs and chimneys on old houses and barns in the valley, "
        "and we have done so for over forty years with stone from the local quarry."
    )
    assert summary_of({"/": page("Oxbeck Roofing", prose)}).notes == []


def test_notices_and_legal_pages_give_no_phrases():
    invitation = (
        "Join our mailing list today and receive the Tideline Bulletin every month, full of seasonal discounts, "
        "special giveaways and reader competitions, delivered straight to your inbox, and leave whenever you like."
    )
    site = {f"/{n or ''}": page(f"Boat {n}", FIRM if n == 0 else f"Hull {n} is larch.", invitation) for n in range(20)}
    site["/privacy-policy"] = page("Privacy", said("supervisory authority", 12))
    phrases = " ".join(lower(phrases_of(site)))
    assert "wooden dinghies" in phrases
    assert not any(word in phrases for word in ("tideline", "giveaways", "supervisory"))


@pytest.mark.parametrize("term", ["C++", "C#", ".NET", "ISO 9001", "R&D", "B2B", "3D printing", "X-ray", "AI"])
def test_technical_words_keep_their_spelling(term):
    prose = f"We teach {term} to engineers. Our clients depend on {term}, and we write about {term} in the evening. "
    assert term in phrases_of({"/": page("Oxbeck Training", prose * 3, "We also teach C++ and C#.")})


def test_variants_share_a_place_in_their_prose_form_and_fragments_have_none():
    prose = said("air source heat pump", 5) + said("solar panels", 4) + said("solar panel", 1) + said("HVAC", 3)
    phrases = phrases_of({"/": page("Oxbeck Energy", "<h2>SOLAR PANELS</h2>", "<h2>Solar Panels</h2>", prose)})
    assert [phrase for phrase in phrases if "solar" in phrase.lower()] == ["solar panels"]
    assert {"air source heat pump", "HVAC"} <= set(phrases)
    assert not {"source heat", "source heat pump", "air source", "air source heat"} & set(phrases)


def test_labels_that_run_together_are_no_phrase():
    labels = "<h2>Hull surveys Hull repairs</h2>"
    phrases = phrases_of({"/": page("Harrow Point Boatyard", FIRM, labels)})
    assert "wooden dinghies" in phrases
    assert not any(phrase.lower().count("hull") > 1 for phrase in phrases)


@pytest.mark.parametrize("mark", ["'", "’"])
def test_contractions_leave_no_scraps(mark):
    prose = "We'll visit the boatyard. We don't rush, and we can't. The workers' union sells Oxbeck's oars. " * 3
    phrases = phrases_of({"/": page("Oxbeck", prose.replace("'", mark))})
    assert f"workers{mark} union" in phrases
    assert not {"ll", "don", "n't", "s", "ca", "'s"} & set(" ".join(phrases).replace("’", "'").split())


@pytest.mark.parametrize("text", ["", "the and of", "...", "12 34"])
def test_a_page_that_says_nothing_gives_nothing(text):
    summary = summary_of({"/": f"<p>{text}</p>"})
    assert summary.lists["gist"] == summary.sentences == []


def test_a_page_of_one_word_gives_that_word():
    assert phrases_of({"/": "<p>Boatbuilding</p>"}) == ["Boatbuilding"]


WORDS = ["oak", "hull", "Sail", "varnish", "wooden", "restores", "ISO", "1952", "船"]
WORDS += ["of", "the", "and", "we", "is", "a", "l'", "'s", *",.-&\n“”"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=25).map(" ".join), min_size=1, max_size=4))
def test_every_phrase_stands_unbroken_in_one_line(texts):
    page_ = Page(
        url="https://example.org/", texts=texts, places=[0] * len(texts), kinds=[ParagraphKind.NARRATIVE] * len(texts)
    )
    for item in rank_pages([page_], "gist", language=load_language("en")):
        assert any(item.phrase in line for text in texts for line in text.split("\n"))
        assert item.score > 0


def test_three_million_characters_take_bounded_memory():
    choose = random.Random(0).choices
    nouns = [a + b for a in ("oak", "sail", "mast", "keel", "rope") for b in ("wood", "line", "head", "yard", "work")]
    texts = [said(" ".join(choose(nouns, k=3)), 5) + str(number) for number in range(15_000)]
    assert sum(map(len, texts)) > 3_000_000
    site = [
        Page(
            url="https://example.org/",
            texts=texts,
            places=[0] * len(texts),
            kinds=[ParagraphKind.NARRATIVE] * len(texts),
        )
    ]
    tracemalloc.start()
    phrases = summarize_pages(site).lists["gist"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert phrases and peak < 300e6


def test_text_past_the_cap_is_left_out_with_a_note(monkeypatch):
    monkeypatch.setattr(site_text, "MAX_CHARACTERS", 100)
    summary = summarize_pages(pages_of({"/": page("Boats", FIRM), "/more": page("Kayaks", said("sea kayak", 9))}))
    assert not any("kayak" in item.phrase.lower() for ranked in summary.lists.values() for item in ranked)
    assert any(note.startswith("Only the first") for note in summary.notes)


def test_the_name_with_its_legal_form_takes_no_second_place():
    story = "Harrow Point Boatyard Ltd opened on the estuary. Sailors trust Harrow Point Boatyard Ltd with their boats."
    phrases = phrases_of({"/": page("Harrow Point Boatyard", FIRM, story)})
    assert len([phrase for phrase in phrases if phrase.startswith("Harrow Point Boatyard")]) == 1


def test_the_first_sentence_says_what_the_owner_is_though_news_and_offers_come_before_it():
    news = "Last Saturday the crew of Harrow Point Boatyard won the regatta, and we thank everyone who came to watch."
    offer = "Call us today to book your winter storage, and ask about our prices for mast repairs while you do."
    summary = summary_of({"/": page("Harrow Point Boatyard", news, offer), "/about": page("About", FIRM)})
    assert summary.sentences[0] == FIRM
