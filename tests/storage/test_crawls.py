import multiprocessing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.results import Phrase
from storage import Store
from storage.packing import KINDS, decompress, pack_paragraphs, unpack_paragraphs
from storage.records import CrawlResult, Fetch
from storage.schema.tables import metadata
from storage.search.query import search
from tests.storage.sample import begin, crawl, good_result, listing, page, sql

HOST, HOME = "boats.example", "https://boats.example/"


def test_fetches_come_back_once_each_for_a_resumed_crawl(store):
    run, [site] = begin(store, listing(0, HOST))
    missing = Fetch(HOME + "gone", "not_found", "HTTP 404", 404)
    store.crawls.save(run, [(site, [page(HOME, "first"), missing, Fetch(HOME + "made-up", "probe")])])
    store.crawls.save(run, [(site, [page(HOME, "second")])])
    found = {fetch.url: fetch for fetch in store.crawls.so_far(run, site)}
    assert len(found) == 3
    assert found[missing.url] == missing
    assert store.crawls.body(site, found[HOME].digest) == b"<p>second</p>"
    assert sql(store, "SELECT page_url FROM site_pages ORDER BY 1") == [(HOME,), (missing.url,)]


def test_the_views_show_a_finished_site(store):
    run, [site] = begin(store, listing(0, HOST, "7", list="ports.csv", category="Boats"))
    menu = "Home, moorings, chandlery and contact"
    texts = {HOME: [menu, "Rope", 'We say "1".'], HOME + "b": ["12", menu]}
    kinds = {HOME: ["boilerplate", "content", "narrative"], HOME + "b": ["content", "boilerplate"]}
    store.crawls.save(run, [(site, [page(HOME), page(HOME + "b"), page(HOME + "c")])])
    paragraphs = pack_paragraphs((url, texts[url], kinds[url]) for url in texts)
    store.crawls.finish(run, site, good_result(HOST, paragraphs=paragraphs, outcomes={HOME + "c": "duplicate"}))

    assert sql(
        store, "SELECT id, list, url, category, status, reason, language, pages, summary FROM site_summaries"
    ) == [("7", "ports.csv", HOME, "Boats", "ok", "", "en", 2, "rope ladders; sail repair")]
    assert sql(
        store, "SELECT id, url, text, rank, phrase, score, pages FROM site_phrases WHERE method = 'gist' ORDER BY rank"
    ) == [
        ("7", HOME, "narrative", 1, "rope ladders", 1.0, 1),
        ("7", HOME, "narrative", 2, "sail repair", 0.5, 1),
    ]
    assert sql(store, "SELECT id, page_url, title, outcome FROM site_pages ORDER BY 2")[-1] == (
        "7",
        HOME + "c",
        "Title",
        "duplicate",
    )
    assert sql(store, "SELECT page_url, position, kind, text FROM page_paragraphs WHERE id = '7' ORDER BY 1, 2") == [
        (url, position, kind, text)
        for url in texts
        for position, (kind, text) in enumerate(zip(kinds[url], texts[url], strict=True), 1)
    ]
    assert sql(store, "SELECT (SELECT count(*) FROM bodies), (SELECT count(*) FROM repeated_texts)") == [(1, 1)]
    assert [(found.url, decompress(found.html)) for found in store.crawls.pages(site, html=True)] == [
        (url, b"<p>A page.</p>") for url in texts
    ]


def test_a_failed_site_is_retried_and_a_fresh_crawl_leaves_no_doubled_rows(store):
    crawl(store, HOST, CrawlResult("http_error", "HTTP 503"))
    crawl(store, HOST, body="old")
    site = crawl(store, HOST, good_result(HOST, ["oars"]), body="new")
    counts = [
        sql(store, f"SELECT count(*) FROM {name}")[0][0]
        for name in ("site_summaries", "site_pages", "fetches", "bodies", "site_phrases", "page_paragraphs")
    ]
    assert counts == [1, 1, 1, 1, 2, 2]
    assert [phrases for _, phrases in store.sites.history(site)] == [["oars"], ["rope ladders", "sail repair"]]


@pytest.mark.parametrize(("first", "revised"), [("oars", "rope"), ("sails", "sails")])
def test_summarising_again_makes_no_change_between_two_crawls_that_agreed(store, first, revised):
    crawl(store, HOST, good_result(HOST, [first]))
    site = crawl(store, HOST, good_result(HOST, ["oars"]))
    store.sites.save_list(site, "gist", "narrative", good_result(HOST, ["rope"]).summary.lists["gist"])
    assert [phrases for _, phrases in store.sites.history(site)] == [["rope"], [revised]]


def test_a_failed_recrawl_keeps_the_last_good_summary_and_its_pages(store):
    site = crawl(store, HOST, body="good")
    before = store.rows.find(HOST)
    crawl(store, HOST, CrawlResult("parked", "for sale"), body="for sale")
    after = store.rows.find(HOST)
    assert (after.status, after.reason) == ("parked", "for sale")
    assert (after.phrases, after.crawled_at, after.pages) == (before.phrases, before.crawled_at, 1)
    assert after.checked_at > before.checked_at
    [kept] = store.crawls.last_good(site)
    assert store.crawls.body(site, kept.digest) == b"<p>good</p>"
    assert sql(store, "SELECT count(*) FROM bodies") == [(1,)]


def test_an_unchanged_page_keeps_its_body_without_sending_it_again(store):
    site = crawl(store, HOST, body="same")
    run, _ = begin(store, listing(0, HOST))
    store.crawls.save(run, [(site, store.crawls.last_good(site))])
    store.crawls.finish(run, site, good_result(HOST))
    assert [decompress(found.html) for found in store.crawls.pages(site, html=True)] == [b"<p>same</p>"]


def test_finishing_a_site_spares_another_runs_crawl_of_it(store):
    slow, [site] = begin(store, listing(0, HOST))
    store.crawls.save(slow, [(site, [page(HOME, "slow")])])
    crawl(store, HOST, body="quick")
    store.crawls.finish(slow, site, good_result(HOST))
    assert [decompress(found.html) for found in store.crawls.pages(site, html=True)] == [b"<p>slow</p>"]
    assert [row.status for row in store.rows.of_run(slow)] == ["ok"]


def test_an_ending_that_fails_halfway_changes_nothing(store):
    crawl(store, HOST)
    before = sql(store, "SELECT * FROM page_paragraphs"), store.rows.find(HOST)
    run, [site] = begin(store, listing(0, HOST))
    with pytest.raises(TypeError):
        store.crawls.finish(run, site, good_result(HOST, prose=["New."], lists={"gist": [Phrase("oars", None, 1)]}))
    assert (sql(store, "SELECT * FROM page_paragraphs"), store.rows.find(HOST)) == before
    assert len(search(store.database, "splice")) == 1


def test_a_list_is_stored_under_its_method_and_text(store):
    site = crawl(store, HOST)
    store.sites.save_list(site, "kea", "all", [Phrase("menu", 2.0, 1)])
    assert list(store.sites.lists(site)) == [("gist", "narrative"), ("kea", "all"), ("kea", "narrative")]
    assert store.sites.lists(site)["gist", "narrative"][1].evidence.ranks == {"gist": 2, "kea": 3}
    store.sites.save_list(site, "gist", "narrative", [Phrase("anchors", 1.0, 1)])
    assert sql(store, "SELECT summary FROM site_summaries") == [("anchors",)]
    assert [len(search(store.database, word)) for word in ("anchors", "ladders", "splice")] == [1, 0, 1]


def test_a_site_of_40_000_paragraphs_is_stored_and_removed(store):
    other = crawl(store, "other.example")
    before = {name: sql(store, f"SELECT count(*) FROM {name}") for name in metadata.tables if name != "runs"}
    site = crawl(
        store, HOST, good_result(HOST, prose=[f"This is plank number {n % 35_000} of the hull." for n in range(40_000)])
    )
    assert sql(store, f"SELECT count(*) FROM page_paragraphs WHERE id = '{HOST}' AND kind = 'narrative'") == [(40_000,)]
    store.sites.remove(site)
    assert {name: sql(store, f"SELECT count(*) FROM {name}") for name in before} == before
    assert search(store.database, "plank") == []
    assert [match.row.site for match in search(store.database, "rope")] == [other]


def test_the_paragraphs_of_many_pages_come_back_in_order(store):
    urls = [f"/{n}" for n in range(1000)]
    site = crawl(store, HOST, good_result(HOST, paragraphs=pack_paragraphs((url, [url], ["content"]) for url in urls)))
    assert list(store.sites.paragraphs(site).items()) == [(url, [("content", url)]) for url in urls]


def test_a_site_removed_during_its_crawl_leaves_nothing(store):
    run, [site] = begin(store, listing(0, HOST))
    store.sites.remove(site)
    store.crawls.save(run, [(site, [page(HOME)])])
    store.crawls.finish(run, site, good_result(HOST))
    assert [sql(store, f"SELECT * FROM {name}") for name in ("fetches", "bodies", "templates", "phrases")] == [[]] * 4


def _crawl_many(db, name, start):
    start.wait()
    with Store.open(db) as store:
        for n in range(15):
            crawl(store, f"{name}{n}.example")
            crawl(store, "shared.example", id=name)


def test_crawls_that_start_together_on_a_new_database_lose_nothing(db):
    context = multiprocessing.get_context("spawn")
    start = context.Barrier(3)
    writers = [context.Process(target=_crawl_many, args=(db, name, start)) for name in "ab"]
    for writer in writers:
        writer.start()
    start.wait(60)
    with Store.open(db) as store:
        while any(writer.is_alive() for writer in writers):
            assert all(len(row.phrases) == 2 for row in store.rows.all() if row.status == "ok")
        assert [writer.exitcode for writer in writers] == [0, 0]
        assert sql(store, "SELECT count(*) FROM site_pages") == [(32,)]


def test_a_long_read_does_not_hold_up_a_writer(store):
    crawl(store, HOST)
    reading = store.rows.all()
    next(reading)
    crawl(store, "other.example")
    assert list(reading) == []
    assert len(list(store.rows.all())) == 2


PARAGRAPH = st.tuples(
    st.sampled_from(list(KINDS.values())), st.text(st.characters(codec="utf-8", min_codepoint=1)) | st.just("x" * 40)
)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(PARAGRAPH, max_size=6), max_size=4))
def test_packed_paragraphs_unpack_to_the_same(pages):
    packed = pack_paragraphs(
        (str(n), [text for _, text in own], [kind for kind, _ in own]) for n, own in enumerate(pages)
    )
    assert [[(KINDS[item[0]], item[1:]) for item in items] for _, items in unpack_paragraphs(packed)] == pages


def test_values_that_no_column_could_hold_do_not_fail_a_write(store):
    site = crawl(store, HOST, good_result(HOST))
    odd = Fetch("http://odd.test/", "http_error", http_status=10**20, title="a\0\ud800")
    store.crawls.save(1, [(site, [odd])])
    assert Fetch(odd.url, odd.outcome, title="a?") in store.crawls.so_far(1, site)
