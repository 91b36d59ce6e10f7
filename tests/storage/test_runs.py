from datetime import timedelta
from secrets import token_hex

import pytest

from storage.errors import UnknownSiteError
from storage.records import Coverage, CrawlResult, Fetch, Filter, Listing, Progress
from tests.storage.sample import begin, crawl, good_result, listing, sql


def test_the_same_key_resumes_until_the_run_has_finished(store):
    first = store.runs.begin("key")
    again = store.runs.begin("key")
    assert (first.resumed, again.resumed, again.id) == (False, True, first.id)
    assert store.runs.begin("other").id != first.id
    store.runs.finish(first.id)
    assert not store.runs.begin("key").resumed


def test_a_resumed_run_has_each_row_once_and_only_unfinished_sites_wait(store):
    rows = [listing(n, f"s{n}.example") for n in range(3)]
    run, sites = begin(store, *rows, key="key")
    store.crawls.finish(run, sites[1], good_result("s1.example"))
    assert begin(store, *rows, key="key") == (run, [sites[0], sites[2]])
    assert [row.status for row in store.rows.of_run(run)] == ["waiting", "ok", "waiting"]


def test_a_list_edited_before_resuming_is_taken_as_it_is_now(store):
    begin(store, *(listing(n, host) for n, host in enumerate(["a.example", "b.example", "c.example"])), key="key")
    run, _ = begin(store, listing(0, "c.example"), listing(1, "a.example"), key="key")
    assert [(site.key, site.url) for site in store.runs.waiting(run)] == [
        ("c.example", "https://c.example/"),
        ("a.example", "https://a.example/"),
    ]
    assert [row.id for row in store.rows.all()] == ["c.example", "a.example"]


def test_rows_for_one_site_share_a_crawl_and_all_get_its_result(store):
    run, [site] = begin(store, listing(0, "a.example", "1"), listing(1, "a.example", "2"), listing(2, "a.example", "2"))
    store.crawls.finish(run, site, good_result("a.example"))
    assert [(row.id, len(row.phrases)) for row in store.rows.of_run(run, site)] == [("1", 2), ("2", 2), ("2", 2)]
    assert sql(store, "SELECT count(*) FROM site_phrases WHERE id = '2' AND method = 'gist'") == [(2,)]


def test_two_lists_numbered_from_one_do_not_collide_even_under_one_name(store):
    crawl(store, "a.example", id="1", list="sites.csv")
    crawl(store, "b.example", id="1", list="sites.csv")
    assert [row.url for row in store.rows.all()] == ["https://a.example/", "https://b.example/"]
    with pytest.raises(UnknownSiteError, match=r"2 sites have the id 1.*a\.example.*b\.example"):
        store.rows.find("1")
    assert store.rows.find("b.example", "b.example").id == "1"


def test_listing_a_row_again_renews_it(store):
    crawl(store, "a.example", id="1", category="Old")
    crawl(store, "a.example", id="1", category="New", columns={"owner": "Ås"})
    assert [(row.category, row.columns) for row in store.rows.all()] == [("New", {"owner": "Ås"})]


def test_an_unusable_address_has_a_row_and_no_crawl(store):
    bad = Listing(0, "7", "http://[", None, problem="it has no host")
    for _ in range(2):
        run, sites = begin(store, bad, listing(1, "a.example"))
    assert len(sites) == 1
    assert store.runs.progress(run) == Progress(sites=1, done=0, ok=0, unusable=1)
    assert sql(store, "SELECT status, reason FROM site_summaries WHERE id = '7'") == [("bad_address", "it has no host")]


def test_max_age_leaves_failures_and_old_summaries_waiting(store):
    crawl(store, "good.example")
    crawl(store, "bad.example", CrawlResult("unreachable"))
    run, _ = begin(store, listing(0, "good.example"), listing(1, "bad.example"))
    assert store.runs.skip_recent(run, timedelta(0), Coverage()) == 0
    assert store.runs.skip_recent(run, timedelta(days=7), Coverage()) == 1
    assert [site.key for site in store.runs.waiting(run)] == ["bad.example"]


def test_waiting_sites_come_in_pages_in_list_order(store):
    run, _ = begin(store, *(listing(n, f"s{n}.example") for n in range(1200)))
    keys, after = [], -1
    while found := store.runs.waiting(run, after):
        keys += [site.key for site in found]
        after = found[-1].position
    assert keys == [f"s{n}.example" for n in range(1200)] == [row.id for row in store.rows.of_run(run)]


def test_odd_text_in_a_list_is_stored(store):
    long = token_hex(4000)
    begin(store, listing(0, "a.example", long, category="nul\0 and \udce9", columns={"note": "a\0b\udce9"}))
    assert store.rows.find(long).category == "nul and ?"
    assert sql(store, "SELECT other_columns ->> 'note' FROM site_summaries") == [("ab?",)]
    for field in Filter.__struct_fields__:
        assert list(store.rows.all(Filter(**{field: "\0\udcff"}))) == []


def test_an_address_of_any_length_is_stored(store):
    key = f"a.example/{token_hex(3000)}"
    crawl(store, key, id="long")
    assert store.rows.find("by its address", key).id == "long"


def test_an_unknown_name_is_answered_with_those_like_it(store):
    begin(store, listing(0, "osier.example/lab", "Withy"), listing(1, "elm.example"))
    for name, ending_of_message in {"with": "mean Withy?", "osier.example": "mean Withy?", "%": "address %."}.items():
        with pytest.raises(UnknownSiteError) as refusal:
            store.rows.find(name)
        assert str(refusal.value).endswith(ending_of_message)


def test_status_counts_each_page_once_as_it_comes_and_an_unusable_row_as_failed(store):
    rows = listing(0, "a.example", "1"), listing(1, "a.example", "2"), listing(2, "b.example")
    run, (first, second) = begin(store, *rows, Listing(3, "7", "http://[", None))
    store.crawls.finish(run, first, good_result("a.example"))
    store.crawls.save(run, [(second, [Fetch("/", "ok"), Fetch("/more", "ok"), Fetch("/gone", "not_found")])])
    status = store.overview.status()
    assert status.pages == 3
    assert [(each.sites, each.done, each.ok) for each in status.runs] == [(3, 2, 1)]


@pytest.mark.parametrize(
    ("category", "ids"),
    [
        ("Top/Art", ["a", "b"]),
        ("art/", ["a", "b"]),
        ("Art/wet clay", ["b"]),
        ("Top/Ar", []),
        ("Top/A_t", []),
        ("%", []),
        ("Top > Craft/wood", ["d"]),
        ("top", ["a", "b", "c", "d", "e"]),
        ("ÉCONOMIE", ["e"]),
        ("e\u0301conomie", ["e"]),
    ],
)
def test_a_category_is_matched_by_whole_levels(store, category, ids):
    paths = {"a": "Top/Art", "b": "Top/Art/Wet_Clay", "c": "Top/Artillery", "d": "Craft / Wood", "e": "économie"}
    begin(store, *(listing(n, id, category=path) for n, (id, path) in enumerate(paths.items())))
    assert [row.id for row in store.rows.all(Filter(category=category))] == ids


def test_repeated_runs_do_not_pile_up_rows(store, monkeypatch):
    monkeypatch.setattr("storage.runs.KEPT_FOR", timedelta(0))
    for _ in range(4):
        run, [site] = begin(store, listing(0, "a.example"), Listing(1, "x", "http://[", None))
        store.crawls.finish(run, site, good_result("a.example"))
        store.runs.finish(run)
    assert sql(store, "SELECT (SELECT count(*) FROM entries), (SELECT count(*) FROM crawls)") == [(2, 1)]


def test_resuming_with_another_list_loses_no_result_and_doubles_none(store):
    run, sites = begin(store, *(listing(n, host) for n, host in enumerate("abc")), key="standard input")
    for site in sites[:2]:
        store.crawls.finish(run, site, good_result("host"))
    for _ in range(2):
        begin(store, listing(0, "b"), listing(1, "d"), key="standard input")
        assert [(row.id, row.status) for row in store.rows.all()] == [("a", "ok"), ("b", "ok"), ("d", "waiting")]
    assert [row.id for row in store.rows.of_run(run)] == ["b", "d"]
