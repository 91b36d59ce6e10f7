import pytest

from storage import Store, StoreError
from storage.copying import copy_database
from storage.records import CrawlResult
from storage.search.query import search
from tests.storage.sample import begin, crawl, listing, sql


def contents(store, site):
    views = [
        sql(store, f"SELECT * FROM {view} ORDER BY 1, 2, 3, 4, 5")
        for view in ("site_phrases", "site_pages", "page_paragraphs")
    ]
    own = store.sites.lists(site), store.sites.history(site), store.crawls.pages(site, html=True)
    return list(store.rows.all()), store.overview.status(), views, own, [m.row for m in search(store.database, "rope")]


def test_a_copy_holds_the_same_and_can_be_crawled_into(store, tmp_path):
    with Store.open(tmp_path / "source.db") as source:
        site = crawl(source, "a.example", columns={"owner": "Ås"})
        crawl(source, "b.example", CrawlResult("timeout", "no answer"))
        unfinished = begin(source, listing(0, "c.example"), key="key")
        assert copy_database(source.database, store.database) == 3
        assert contents(store, site) == contents(source, site)
    assert begin(store, listing(0, "c.example"), key="key") == unfinished
    assert crawl(store, "d.example") == 4


def test_a_database_in_use_is_never_overwritten(store, tmp_path):
    crawl(store, "kept.example")
    with Store.open(tmp_path / "source.db") as source, pytest.raises(StoreError, match="not empty"):
        copy_database(source.database, store.database)
    assert [row.id for row in store.rows.all()] == ["kept.example"]
