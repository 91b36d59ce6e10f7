import pytest
from sqlalchemy import update

import sitegist
from sitegist.ranking import stored as stored_ranking
from storage.schema.tables import sites
from tests.documents.samples import write


def listed(stored, *arguments):
    [row] = stored.json("summarize", *arguments)
    return [item["phrase"] for item in row["phrases"]]


def stored_lists(site="bells"):
    with sitegist.Library() as library:
        return library.store.sites.lists(library.site(site).site)


@pytest.mark.parametrize("method", ["gist", "tfidf", "kea", "cvalue"])
def test_stored_pages_give_the_lists_of_the_crawl_also_when_parsed_again(stored, method, monkeypatch):
    before = stored_lists("baskets")
    assert listed(stored, "baskets", "--method", method) == [item.phrase for item in before[method, "narrative"]]
    monkeypatch.setattr(stored_ranking, "is_current", lambda analysis: False)
    monkeypatch.setattr(stored_ranking, "unpack_site", None)
    stored("summarize", "baskets", "--method", method)
    assert stored_lists("baskets") == before


@pytest.mark.parametrize("method", ["tfidf", "kea", "cvalue", "sequitur"])
def test_a_list_is_stored_under_its_method_and_text(stored, method):
    phrases = listed(stored, "bells", "--method", method, "--text", "all")
    assert [item.phrase for item in stored_lists()[method, "all"]] == phrases
    assert "shop" in " ".join(phrases)
    assert "shop" not in " ".join(listed(stored, "bells", "--method", method))


@pytest.mark.parametrize(
    "option",
    [("--top", 2), ("--profile", "paper"), ("--stop-list", "stop.txt"), ("--drop-web-phrases",), ("--no-context",)],
)
def test_an_experiment_overwrites_nothing(stored, option):
    write("stop.txt", "oak")
    before = stored_lists()
    assert listed(stored, "bells", "--method", "cvalue", "--text", "all", *option)[0] == "church bells"
    assert stored_lists() == before


def test_only_the_default_list_renews_the_fields_of_a_summary_and_the_notes_of_the_crawl_stay(stored):
    with sitegist.Library() as library:
        sentences = library.site("baskets").sentences
        with library.store.database.write() as connection:
            connection.execute(update(sites).values(sentences=[], notes=["The site has moved."]))
        for options in (["--method", "kea"], ["--top", 3], ["--text", "all"]):
            stored("summarize", "baskets", *options)
        assert library.site("baskets").sentences == []
        [printed] = stored.json("summarize", "baskets")
        row = library.site("baskets")
    assert printed["sentences"] == row.sentences == sentences != []
    assert row.notes == ["The site has moved."]


def test_python_gives_the_same_list(stored):
    row = sitegist.rank_stored("bells", "kea", profile="paper", top=3)
    assert [item.phrase for item in row.phrases] == listed(stored, "bells", "--method", "kea", "--profile", "paper")[:3]


def test_workers_give_the_same_rows_and_a_dead_site_has_its_status(stored, monkeypatch):
    rows = stored.json("summarize", "--method", "sequitur", status=3)
    assert [(row["id"], bool(row["phrases"])) for row in rows] == [("bells", True), ("baskets", True), ("gone", False)]
    monkeypatch.setattr(stored_ranking, "IN_PROCESS_PAGES", 2)
    assert stored.json("summarize", "--method", "sequitur", status=3) == rows
