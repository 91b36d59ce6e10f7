import json

import pytest

from storage.records import CrawlResult, Difference, EventDetails, EventKind, Move
from tests.queries.conftest import SITES, Sitegist
from tests.storage.sample import begin, crawl, good_result, listing


def test_a_site_is_shown_by_its_id_or_any_form_of_its_address(sitegist):
    shown = sitegist("show", "yard").stdout
    assert all(phrase in shown for phrase in [*SITES["yard"][1], "We are known for wooden boats.", "Trade/Boats"])
    assert sitegist("show", "http://ann:pw@WWW.yard.example/index.html").stdout == shown
    row = sitegist.json("show", "yard", "--method", "kea")
    assert row["phrases"][0] == {"phrase": "2×4 timber", "score": 0.2, "pages": 1}
    assert row.keys() >= {"id", "url", "status", "reason", "language", "pages", "sentences"}


def test_showing_what_is_not_there_says_why(sitegist):
    assert "unreachable: it refuses connections" in sitegist("show", "gone", status=1).stdout
    assert "summarize --method cvalue" in sitegist("show", "yard", "--method", "cvalue", status=1).stderr
    unknown = sitegist("show", "https://ann:s3cret@nowhere.example", status=1)
    assert unknown.stderr.count("\n") == 1
    assert "nowhere.example" in unknown.stderr
    assert "secret" not in unknown.output.replace("3", "e")
    assert "has no summary (unreachable" in sitegist("similar", "gone", status=1).stderr


def test_why_gives_ranks_pages_and_sentences(sitegist):
    why = sitegist.json("show", "yard", "--why", "Sail Repairs")
    assert (why["phrase"], why["ranks"], why["pages"]) == (
        "sail repair",
        {"gist": 2, "kea": 4},
        ["https://yard.example/"],
    )
    assert why["sentences"] == [{"page_url": "https://yard.example/", "sentence": "We are known for sail repair."}]
    assert "gist 2 · kea 4" in sitegist("show", "yard", "--why", "sail repair").stdout
    assert sitegist.json("show", "yard", "--why", "visit")["ranks"] == {}
    sitegist("show", "yard", "--why", "ail rep", status=1)


def test_csv_carries_the_users_columns_beside_ours(sitegist):
    rows = {row["id"]: row for row in sitegist.csv("export")}
    assert list(rows) == [*SITES, "gone", "typo"]
    assert (rows["mill"]["owner"], rows["mill"]["summary"]) == ("Mill", "rye flour; water wheel; wooden spoons")
    assert (rows["gone"]["status"], rows["gone"]["list_status"]) == ("unreachable", "lead")
    by_phrase = sitegist.csv("export", "--by", "phrase")
    assert [(row["id"], row["rank"], row["phrase"]) for row in by_phrase[-3:]] == [
        ("choir", "1", "evening rehearsals"),
        ("gone", "", ""),
        ("typo", "", ""),
    ]


def test_exports_are_filtered(sitegist):
    for option, value, ids in [
        ("--category", "Trade/Boats", ["yard", "loft"]),
        ("--list", "more.csv", ["gone", "typo"]),
        ("--status", "bad_address", ["typo"]),
        ("--language", "EN", list(SITES)),
        ("--language", "de", []),
    ]:
        assert [row["id"] for row in sitegist.json("export", option, value)] == ids


def test_an_export_file_has_the_format_of_its_name_and_never_replaces_a_database(sitegist, tmp_path):
    sitegist("export", "-o", str(out := tmp_path / "out.jsonl"))
    assert [json.loads(line) for line in out.read_text("utf-8").splitlines()] == sitegist.json("export")
    assert "or add --format" in sitegist("export", "-o", str(tmp_path / "out.ods"), status=2).stderr
    sitegist("copy", str(copy := tmp_path / "copy.db"))
    sitegist("export", "-o", str(copy), "--format", "csv", status=2)
    assert sitegist.json("export", "--db", str(copy)) == sitegist.json("export")


def test_status_counts_outcomes_and_follows_a_crawl(sitegist, store):
    run, sites = begin(store, listing(0, "yard.example", "yard", list="town.csv"), listing(1, "new.example"))
    store.crawls.finish(run, sites[0], CrawlResult("timeout", "no answer"))
    status = sitegist.json("status")
    assert status["statuses"] == {"ok": 3, "timeout": 1, "waiting": 1, "unreachable": 1, "bad_address": 1}
    assert {"status": "timeout", "reason": "no answer", "sites": 1, "example": "yard"} in status["reasons"]
    shown = sitegist("status").stdout
    assert "1 of 2 sites done: 0 summarised, 1 failed" in shown
    assert "it refuses connections" in shown
    assert sum(int(row["sites"]) for row in sitegist.csv("status")) == 7


def test_search_prints_ranked_sites_with_snippets(sitegist):
    [found] = sitegist.json("search", "wooden", "spoon")
    assert (found["id"], found["score"], found["snippet"]) == ("mill", 1, "We are known for wooden spoons. Do visit.")
    assert "mill.example" in sitegist("search", "spoon").stdout
    assert len(sitegist.csv("search", "wooden", "--limit", "2")) == 2
    assert sitegist.json("search", '"(') == []
    assert [row["id"] for row in sitegist.json("search", "-wheel*")] == ["mill"]
    sitegist("search", "wheel", "--limt", "5", status=2)


def test_similar_sites_come_nearest_first_with_what_they_share(sitegist):
    nearest = sitegist.json("similar", "yard")[0]
    assert (nearest["id"], nearest["shared"]) == ("loft", ["sail repair", "wooden"])
    assert sitegist.json("similar", "choir") == []


def test_compare_parts_shared_from_distinctive_phrases(sitegist):
    found = sitegist.json("compare", "yard", "loft")
    assert (found["shared"], found["only_b"], len(found["only_a"])) == (
        ["sail repair"],
        ["canvas covers", "wooden masts"],
        4,
    )
    assert "canvas covers; wooden masts" in sitegist("compare", "yard", "loft").stdout
    assert len(sitegist.csv("compare", "yard", "loft")) == 7


def test_a_category_is_summarised_from_its_sites(sitegist):
    phrases = sitegist.json("category", "Trade/Boats")
    assert phrases[0] == {"phrase": "sail repair", "score": 1, "sites": 2}
    assert "rye flour" not in [item["phrase"] for item in phrases]
    assert sitegist.json("category")[0] == {"category": "Arts", "sites": 1}
    sitegist("category", "Sport", status=1)


def test_categories_follow_the_filters(sitegist):
    assert [each["category"] for each in sitegist.json("category", "--category", "Trade/Food")] == ["Trade/Food"]
    assert sitegist.json("category", "Trade", "--list", "town.csv") == sitegist.json("category", "Trade")
    sitegist("category", "Trade", "--list", "more.csv", status=1)
    assert "No site has the language" in sitegist("category", "Trade", "--language", "fi", status=1).stderr


def test_changes_tell_what_came_went_and_moved(sitegist, store):
    assert "no earlier good crawl" in sitegist("changes", "yard").stderr
    again = {
        "yard": ["2×4 timber", "wooden boats", "oars", "sail repair", "rope ladders"],
        "mill": SITES["mill"][1],
        "choir": ["brass band"],
    }
    for id, phrases in again.items():
        crawl(store, f"{id}.example", good_result(f"{id}.example", phrases), id=id, list="town.csv")
    assert [tuple(row.values())[1:] for row in sitegist.csv("changes", "yard")] == [
        ("came", "oars", "", "3"),
        ("went", "Łódź depot", "4", ""),
        ("moved", "2×4 timber", "5", "1"),
    ]
    assert "+ oars" in sitegist("changes", "yard").stdout
    assert "no change" in sitegist("changes", "mill").stdout
    assert [(row["id"], row["amount"] == 1) for row in sitegist.json("changes")] == [("choir", True), ("yard", False)]
    assert "+ brass band" in sitegist("changes").stdout


def test_remove_deletes_all_the_named_sites_or_none(sitegist):
    sitegist("remove", "yard", "misspelt", status=1)
    assert len(sitegist.json("export")) == 6
    sitegist("remove", "yard", "typo", "gone.example")
    assert [row["id"] for row in sitegist.json("export")] == ["loft", "mill", "choir"]


@pytest.mark.parametrize("command", ["show x", "export", "status", "search x", "similar x", "changes", "remove x"])
def test_a_missing_database_is_one_line_and_is_not_created(tmp_path, command):
    result = Sitegist(str(tmp_path / "typo.db"))(*command.split(), status=1)
    assert result.stderr.startswith("Error: There is no database at")
    assert (result.stdout, list(tmp_path.iterdir())) == ("", [])


def test_a_digest_nets_off_repeated_changes_and_hides_no_subject_behind_a_later_one(sitegist, store):
    def recrawl(event, **details):
        found = Difference(event, "it\x1b[2J differs", EventDetails(**details))
        crawl(store, "yard.example", good_result("yard.example", difference=found), id="yard", list="town.csv")

    recrawl(EventKind.CHANGED, came=[Move("oars", None, 1), Move("sale", None, 2)])
    recrawl(EventKind.CHANGED, came=[Move("kayaks", None, 3)], went=[Move("Sale", 2, None)])
    recrawl(EventKind.NEW_SUBJECT, new_name="=Casino")
    recrawl(EventKind.NEW_SUBJECT, new_name="Yard")
    rows = sitegist.csv("changes", "--since", "1h", "--list", "town.csv")
    assert [(row["event"], row["times"], row["new_name"], row["came"], row["went"]) for row in rows] == [
        ("new_subject", "1", "Yard", "", ""),
        ("new_subject", "1", "'=Casino", "", ""),
        ("changed", "2", "", "oars; kayaks", ""),
    ]
    assert "\x1b" not in sitegist("changes", "--since", "1h").stdout
    assert sitegist.json("changes", "--since", "1h", "--list", "more.csv") == []
