from math import log1p

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.entry.name import described_names
from extraction.entry.name_candidates import has_legal_form, name_key
from extraction.pages.classify import classify_pages
from extraction.pages.parse import parse_page
from extraction.site_text import SiteText
from extraction.summary import rank_pages, summarize_pages
from extraction.text.language import load_language
from tests.gist.sites import nursery, page, pages_of, summary_of

WORK = "We repair slate roofs and chimneys, and we fit lead flashing and gutters on old houses across the valley."


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Home | Oxbeck Roofing", "Oxbeck Roofing"),
        ("Welcome to Oxbeck Roofing", "Oxbeck Roofing"),
        ("Oxbeck Roofing – roofs that last for a lifetime", "Oxbeck Roofing"),
        ("Startseite - Dachdeckerei Öxbeck", "Dachdeckerei Öxbeck"),
        ("3rd Oxbeck Sea Cadets :: Home", "3rd Oxbeck Sea Cadets"),
        ("Slate & Sons Ltd. | Home", "Slate & Sons Ltd."),
    ],
)
def test_the_name_is_cut_out_of_the_title(title, name):
    summary = summary_of({"/": f"<title>{title}</title><p>{WORK}</p><p>Ask {name} for a quote.</p>"})
    assert (summary.name, summary.sources["name"]) == (name, "https://example.org/")


def test_the_logo_and_copyright_line_outweigh_a_title_written_for_search_engines():
    html = (
        '<title>Cheap roof repairs near you</title><header><a href="/"><img alt="Quill and Marrow logo"></a></header>'
        f"<p>{WORK}</p><footer>© 2019-2024 Quill and Marrow. All rights reserved. Designed by Pixel Forge</footer>"
    )
    assert summary_of({"/": html}).name == "Quill and Marrow"


@pytest.mark.parametrize(
    ("host", "name"), [("www.quillmarrow.example", "Quill Marrow"), ("tarnfell.example", "Tarn Fell")]
)
def test_the_host_name_decides_between_two_parts_of_a_title(host, name):
    pages = classify_pages([parse_page(f"<title>Quill Marrow | Tarn Fell</title><p>{WORK}</p>", f"https://{host}/")])
    assert summarize_pages(pages).name == name


def test_a_name_in_capitals_is_written_as_in_the_prose():
    assert summary_of({"/": page("OXBECK ROOFING", WORK, "Call Oxbeck Roofing.")}).name == "Oxbeck Roofing"


def test_a_site_that_names_nobody_has_no_name():
    summary = summary_of({"/": f"<title>Home</title><p>{WORK}</p>"})
    assert summary.lists["gist"] and summary.name is None and "name" not in summary.sources


def test_the_name_leads_the_phrases_with_its_own_pages_and_no_variant():
    name = "The Slate and Lead Company"
    site = {
        "/": page(name, WORK, "Slate and Lead Company Ltd has a yard by the river."),
        "/about": page(f"About | {name}", f"{name} was founded by two roofers."),
        "/prices": page("Prices", "A new slate roof costs less than you think."),
    }
    summary = summary_of(site)
    first, *others = summary.lists["gist"]
    assert first.phrase == summary.name == name
    assert (first.pages, first.evidence.page_urls) == (2, ("https://example.org/about", "https://example.org/"))
    assert first.evidence.sentence == f"{name} was founded by two roofers."
    assert name_key(name) not in [name_key(other.phrase) for other in others]
    assert rank_pages(pages_of(site), "gist") == summary.lists["gist"]


def test_a_shorter_list_is_the_start_of_the_summarys():
    assert rank_pages(nursery(), "gist", top=3) == summarize_pages(nursery()).lists["gist"][:3]


PIECES = ["Oxbeck", "roofing", "Home", "©", "2020", "Ltd.", "İ", "船", "the", *"|-:,.(!", "Welcome to", "<br>"]
LINES = st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(LINES, LINES)
def test_a_name_is_always_written_on_the_site(title, line):
    pages = pages_of({"/": f"<title>{title}</title><h1>{line}</h1><p>{WORK}</p><footer>{line}</footer>"})
    summary = summarize_pages(pages, "en")
    if summary.name:
        assert any(summary.name in text for text in (pages[0].title, *pages[0].texts))
        assert summary.lists["gist"][0].phrase == summary.name


@pytest.mark.parametrize(
    ("name", "has_one"), [("Oxbeck Ltd.", True), ("ООО «Оксбек»", True), ("Limited Edition Prints", False)]
)
def test_a_legal_form_ends_a_name_or_opens_it_in_capitals(name, has_one):
    assert has_legal_form(name) == has_one


def test_a_short_name_is_not_counted_inside_other_words():
    html = f'<title>Oxbeck Roofing</title><a href="/">Up</a><p>{WORK} We supply support and updates up here.</p>'
    site = SiteText(pages_of({"/": html}), load_language("en"))
    uses = {name.text: features["uses"] for name, features in described_names(site, [])}
    assert uses["Up"] == pytest.approx(log1p(2))
