"""The results follow a list's file as it is edited, and nothing that was crawled is lost."""

from msgspec.structs import replace

from storage import Store
from storage.records import CrawlResult, Filter, Listing, Progress
from storage.search.query import search
from tests.crawl import running
from tests.storage.sample import begin, good_result, sql

FILE = "/lists/sites.csv"


def row(host, id=None, category="", file=FILE):
    """A host that starts with [ is unusable."""
    return Listing(0, id or host, host, None if host[0] == "[" else host, "sites.csv", category, file=file)


def numbered(rows):
    return [replace(each, position=number) for number, each in enumerate(rows)]


def crawl_list(store, *rows, whole=True):
    """Returns how many rows the run found to have gone."""
    run = store.runs.begin("the command").id
    store.runs.add(run, numbered(rows))
    gone = store.runs.trim(run, len(rows), [rows[0].file] if whole else [])
    for waiting in store.runs.waiting(run):
        store.crawls.finish(run, waiting.site, good_result(waiting.key))
    store.runs.finish(run)
    return gone


def ids(store, **where):
    return sorted(each.id for each in store.rows.all(Filter(**where)))


def test_a_deleted_row_leaves_the_results_but_can_still_be_had(store):
    crawl_list(store, row("ash"), row("elm"))
    assert [crawl_list(store, row("elm")) for _ in range(2)] == [1, 0]

    for view in ("site_summaries", "site_phrases", "page_paragraphs"):
        assert sql(store, f"SELECT DISTINCT id FROM {view}") == [("elm",)]
    assert [match.row.id for match in search(store.database, "rope", limit=1)] == ids(store) == ["elm"]
    assert store.overview.status().statuses == {"ok": 1}

    assert ids(store, status="unlisted") == ["ash"]
    kept = store.rows.find("ash")
    assert (kept.status, len(kept.phrases)) == ("unlisted", 2)


def test_a_list_that_was_cut_short_gets_everything_back_when_it_is_mended(store):
    crawl_list(store, row("ash"), row("elm"), row("yew"))
    crawl_list(store, row("ash"))
    begin(store, *numbered([row("ash"), row("elm"), row("yew")]), whole=[FILE])
    assert (ids(store, status="ok"), ids(store, status="unlisted")) == (["ash", "elm", "yew"], [])


def test_a_run_of_part_of_a_list_leaves_the_rest(store):
    crawl_list(store, row("ash"), row("elm"), row("[oops"))
    assert crawl_list(store, row("elm"), whole=False) == 0
    assert ids(store) == ["[oops", "ash", "elm"]


def test_a_site_in_two_categories_keeps_both_rows_when_they_are_run_in_turn(store):
    for category in ("Boats", "Timber", "Boats"):
        crawl_list(store, row("ash", category=category), whole=False)
    assert store.overview.categories() == {"Boats": 1, "Timber": 1}


def test_another_file_of_the_same_name_is_another_list(store):
    crawl_list(store, row("ash", "1"))
    crawl_list(store, row("elm", "1", file="/elsewhere/sites.csv"))
    assert [each.url for each in store.rows.all()] == ["ash", "elm"]


def test_a_bad_row_outlasts_a_row_of_its_id_in_another_file_of_the_same_name(store):
    crawl_list(store, row("[oops", "1"))
    crawl_list(store, row("elm", "1", file="/elsewhere/sites.csv"))
    assert [each.url for each in store.rows.all()] == ["[oops", "elm"]


def test_a_row_that_is_renumbered_moved_or_corrected_is_there_once(store):
    crawl_list(store, row("ash", "1"), row("elm", category="Old"), row("[oops"), row("yoo", "4"))
    assert crawl_list(store, row("ash", "2"), row("elm", category="New"), row("oak"), row("yew", "4")) == 1
    assert [(each.id, each.url) for each in store.rows.all()] == [
        ("2", "ash"),
        ("elm", "elm"),
        ("oak", "oak"),
        ("4", "yew"),
    ]
    assert [each.url for each in store.rows.all(Filter(status="unlisted"))] == ["yoo"]


def test_a_row_deleted_before_a_run_is_resumed_is_unlisted(store):
    run, (ash, _) = begin(store, *numbered([row("ash"), row("elm")]), key="the command", whole=[FILE])
    store.crawls.finish(run, ash, good_result("ash"))
    assert crawl_list(store, row("elm")) == 1
    assert (ids(store), ids(store, status="unlisted")) == (["elm"], ["ash"])


def test_a_failed_row_deleted_before_a_run_is_resumed_no_longer_counts_against_it(store):
    run, (ash, elm) = begin(store, *numbered([row("ash"), row("elm")]), key="the command", whole=[FILE])
    store.crawls.finish(run, ash, CrawlResult("unreachable"))
    store.crawls.finish(run, elm, good_result("elm"))
    crawl_list(store, row("elm"))
    assert store.runs.progress(run) == Progress(sites=1, done=1, ok=1, unusable=0)


def test_two_runs_that_read_one_file_together_leave_each_row_once(store):
    rows = numbered([row("ash"), row("[oops")])
    runs = [store.runs.begin(key).id for key in ("one command", "another")]
    for run in runs:
        store.runs.add(run, rows)
    assert [store.runs.trim(run, len(rows), [FILE]) for run in runs] == [0, 0]
    assert ids(store) == ["[oops", "ash"]


def test_the_command_unlists_rows_only_when_it_reads_a_file_whole(tmp_path):
    sites = {name: f"http://missing.{name}.test/" for name in ("ash", "elm", "yew")}
    running.run(tmp_path, running.write_list(tmp_path, sites))
    del sites["yew"]
    edited = running.write_list(tmp_path, sites)
    assert "gone" not in running.run(tmp_path, edited, "--limit", "1").err
    assert "1 row has gone from the list" in running.run(tmp_path, edited.name).err
    with Store.open(tmp_path / "sitegist.db") as store:
        assert (ids(store), ids(store, status="unlisted")) == (["ash", "elm"], ["yew"])
