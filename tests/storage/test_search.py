import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from storage.records import CrawlResult, Filter
from storage.search import index
from storage.search.query import search
from tests.storage.sample import crawl, good_result

SITES = {
    "yard": (["wooden boats", "sail repair"], ["We repair wooden boats.", "Our café serves crêpes."]),
    "school": (["evening classes"], ["Pupils paint boats and repair wooden toys, in C++ and/or clay."]),
    "coders": (["C# training", "IT courses"], ["We teach C# to groups."]),
    "garage": (["自動車整備"], ["当社は車検と自動車整備を行います。"]),
}


@pytest.fixture
def found(store):
    for id, (phrases, prose) in SITES.items():
        crawl(store, id, good_result(id, phrases, prose), category=f"Top/{id}")
    return lambda query, **where: search(store.database, query, Filter(**where))


def ids(matches):
    return [match.row.id for match in matches]


def test_words_and_quoted_phrases_are_found_in_any_form(found):
    expected = {
        "repairing BOAT": ["yard", "school"],
        '"wooden boat"': ["yard"],
        "“wooden toys”": ["school"],
        "cafe crepe": ["yard"],
        "clay": ["school"],
        "c++": ["school"],
        "C#": ["coders"],
        "IT": ["coders"],
        '"repair and wooden"': [],
        "車検": ["garage"],
        "boats submarines": [],
        "menu": [],
    }
    assert {query: ids(found(query)) for query in expected} == expected


def test_the_snippet_is_the_matching_passage_or_else_the_summary(found):
    assert [(match.snippet, match.words) for match in found("crepe")] == [("Our café serves crêpes.", ["crêpes"])]
    assert [found(query)[0].snippet for query in ("evening", "c#", "車検")] == [
        "evening classes",
        SITES["coders"][1][0],
        SITES["garage"][1][0],
    ]


def test_filters_apply(found):
    assert ids(found("boats", category="Top/school")) == ["school"]
    assert ids(found("boats", language="en", status="ok")) == ["yard", "school"]
    assert found("boats", language="de") == found("boats", list="other.csv") == []


def test_the_index_follows_recrawls(store, found):
    crawl(store, "yard", good_result("yard", ["steel hulls"], ["We weld."]))
    crawl(store, "yard", CrawlResult("unreachable"))
    assert (ids(found("boats")), ids(found("weld hull"))) == (["school"], ["yard"])


def test_all_of_a_large_site_is_found_as_one_and_removed(store, monkeypatch):
    monkeypatch.setattr(index, "_FTS5_PART", 100_000)
    planks = [f"Plank number {n} of the hull is oak." for n in range(14_000)]
    crawl(
        store, "yard", good_result("yard", prose=["We caulk.", *planks, " ".join([*planks[:3000], "A copper rivet."])])
    )
    for query in ('"copper rivet"', "caulk rivet ladders", '"13999 of the hull"'):
        assert ids(search(store.database, query)) == ["yard"]
    crawl(store, "yard", good_result("yard"))
    assert search(store.database, "rivet") == search(store.database, "plank") == []


def test_what_sqlite_was_given_to_index_is_as_in_earlier_releases():
    """If this must change, a migration must rebuild the index: a site is removed by giving its text again."""
    pages = [("/", ["cMenu", "nC++, C# é", "n車検 +#", "nC++, C# é"]), ("/long", ["n" + "a" * 999_990])]
    assert list(index.fts5_rows(1, "F#; b", pages)) == [
        {"rowid": 65536, "phrases": "F\u2d4c; b", "prose": "C\u2d15\u2d15, C\u2d4c é\n\u200b車\u200b検\u200b +#"},
        {"rowid": 65537, "phrases": "", "prose": "a" * 999_990},
    ]


SYNTAX = st.sampled_from(
    ['"', "'", "AND", "OR", "NOT", "NEAR(", "*", "^", "-", ":", "prose:", "&", "|", "\\", "%", "\0", "\udcff", " "]
)


@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(SYNTAX | st.text(max_size=4)).map("".join))
def test_any_text_is_a_valid_query(found, text):
    assert set(ids(found(text))) <= set(SITES)
    assert set(ids(found(f"crepes {text}"))) <= {"yard"}


def test_a_very_long_query_is_answered(found):
    assert found(" ".join(f"word{n}" for n in range(5000))) == []
    assert ids(found("crepes" + " " * 2000 + "a(" * 150_000)) == ["yard"]  # only its start is read
