import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from storage.records import Ending, Filter
from storage.search.query import search
from tests.storage.sample import crawl, ending

SITES = {
    "yard": (["wooden boats", "sail repair"], ["We repair wooden boats.", "Our café serves crêpes."]),
    "school": (["evening classes"], ["Pupils paint boats and repair wooden toys, in C++ and/or clay."]),
    "coders": (["C# training"], ["We teach C# to groups."]),
    "garage": (["自動車整備"], ["当社は車検と自動車整備を行います。"]),
}


@pytest.fixture
def found(store):
    for id, (phrases, prose) in SITES.items():
        crawl(store, id, ending(id, phrases, prose), category=f"Top/{id}")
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
    crawl(store, "yard", ending("yard", ["steel hulls"], ["We weld."]))
    crawl(store, "yard", Ending("unreachable"))
    assert (ids(found("boats")), ids(found("weld hull"))) == (["school"], ["yard"])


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
