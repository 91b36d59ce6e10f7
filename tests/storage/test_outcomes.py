"""Each site's history of outcomes."""

from storage import Store, outcomes
from storage.copying import copy_database
from storage.records import CrawlResult, Difference, EventDetails, EventKind, Move
from tests.storage.sample import crawl, good_result, sql

HOST = "a.example"
DEAD, SLOW, PARKED = (CrawlResult(status, f"it is {status}") for status in ("unreachable", "timeout", "parked"))


def found(event, **details):
    return good_result(HOST, difference=Difference(event, "why", EventDetails(**details)))


def history(store, *results):
    for result in results:
        crawl(store, HOST, result)
    return sql(store, "SELECT event, status FROM site_history ORDER BY happened_at, event")


def test_only_what_is_new_is_kept(store):
    assert history(store, None, None, DEAD, DEAD, SLOW, PARKED, PARKED, None, None) == [
        (None, "ok"),
        ("failed", "unreachable"),
        (None, "timeout"),
        ("failed", "parked"),
        ("recovered", "ok"),
    ]


def test_a_site_that_never_worked_has_not_newly_failed_but_may_recover(store):
    assert [event for event, _ in history(store, DEAD, PARKED, None)] == [None, None, "recovered"]


def test_a_site_that_comes_back_with_another_subject_or_stays_small_has_not_recovered(store):
    small = good_result(HOST, difference=Difference(EventKind.CHANGED, stays_shrunk=True))
    results = None, DEAD, found(EventKind.NEW_SUBJECT), CrawlResult("shrunk"), small, DEAD, found(EventKind.MOVED)
    events = [event for event, _ in history(store, *results)]
    assert events == [None, "failed", "new_subject", "failed", "changed", "failed", "moved", "recovered"]


def test_the_history_is_bounded_and_common_events_push_out_no_rare_one(store, monkeypatch):
    monkeypatch.setattr(outcomes, "KEPT_PER_EVENT", 3)
    changes = [found(EventKind.CHANGED, came=[Move(f"news {day}", None, 1)]) for day in range(6)]
    history(store, None, found(EventKind.NEW_SUBJECT), *changes)
    kept = store.outcomes.of_site(1)
    assert [each.event for each in kept] == ["", "new_subject", "changed", "changed", "changed"]
    assert [each.came[0].phrase for each in kept[2:]] == ["news 3", "news 4", "news 5"]
    assert sql(store, "SELECT count(*) FROM history") == [(2,)]


def test_the_history_is_copied_and_removed_with_its_site(store, tmp_path):
    with Store.open(tmp_path / "source.db") as source:
        history(source, None, DEAD, found(EventKind.NEW_SUBJECT, new_name="Lucky\0 7", went=[Move("rope", 1, None)]))
        copy_database(source.database, store.database)
        assert store.outcomes.of_site(1) == source.outcomes.of_site(1)
    assert store.outcomes.of_site(1)[-1].new_name == "Lucky 7"
    store.sites.remove(1)
    assert sql(store, "SELECT count(*) FROM outcomes") == [(0,)]
