"""Real schedulers, crawling loopback sites."""

from base64 import b64encode
from datetime import UTC, datetime

import psutil
import pytest

from tests.crawl.running import QUICK, wait_until, write_list
from tests.crawl.web import linked_pages
from tests.queue.commands import Gate, eventually

on_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


def add(sitegist, name, *targets):
    sitegist.call("schedule", "add", name, *targets, "--cron", "@yearly", "--now", *QUICK, "--timeout", "600")


def outcomes(sitegist, *name):
    return [run["outcome"] for run in reversed(sitegist.json("schedule", "history", *name))]


def gated_site(web):
    server = web.site(linked_pages(3))
    server.routes["/p2"] = gate = Gate(server.routes["/p2"])
    return server, gate


@on_sqlite
def test_missed_times_make_one_run_from_any_folder_and_a_failure_stops_no_other(sitegist, web, tmp_path_factory):
    listed, locked = web.site(linked_pages(3)), web.site(linked_pages(3))
    lost = write_list(sitegist.folder, {"a": listed.url}).rename(sitegist.folder / "lost.csv")
    add(sitegist, "broken", lost)
    add(sitegist, "listed", write_list(sitegist.folder, {"a": listed.url}).name)
    add(sitegist, "locked", locked.url.replace("//", "//ann:withy@"), web.refusing_url())
    lost.unlink()
    sitegist.sql("UPDATE schedules SET next_at = '2001-01-01 00:00:00'")

    finished = sitegist.run("schedule", "run", "--once", "--jobs", "2", folder=tmp_path_factory.mktemp("elsewhere"))
    assert finished.exit_status == 3
    assert sitegist.run("schedule", "run", "--once").exit_status == 0
    history = sitegist.json("schedule", "history")
    assert sorted((run["name"], run["outcome"]) for run in history) == [
        ("broken", "failed"),
        ("listed", "ok"),
        ("locked", "partial"),
    ]
    assert "lost.csv" in str(history) and "withy" not in str(history) + finished.err
    assert listed.paths.count("/") == 1
    assert locked.requests[-1].headers["authorization"] == "Basic " + b64encode(b"ann:withy").decode()
    assert all(
        datetime.fromisoformat(each["next_at"]) > datetime.now(UTC) for each in sitegist.json("schedule", "list")
    )


def test_a_job_overlaps_itself_neither_under_two_schedulers_nor_after_they_are_killed(sitegist, web):
    server, gate = gated_site(web)
    add(sitegist, "job", server.url)
    schedulers = [sitegist.start("schedule", "run") for _ in range(2)]
    wait_until(lambda: gate.requests)
    sitegist.sql("UPDATE schedules SET next_at = '2001-01-01 00:00:00'")  # its next time comes while it runs
    for scheduler in schedulers:
        scheduler.kill()

    assert sitegist.run("schedule", "run", "--once").exit_status == 0
    assert (outcomes(sitegist), server.paths.count("/")) == (["running"], 1)
    sitegist.sql("UPDATE schedules SET next_at = '2999-01-01 00:00:00'")  # or a second run may rightly follow
    gate.is_open = True
    for scheduler in schedulers:
        sitegist.finish(scheduler)  # its job holds its pipes
    assert outcomes(sitegist) == ["ok"]


@on_sqlite
def test_a_job_that_is_killed_or_stopped_carries_on_by_itself(sitegist, web):
    server, gate = gated_site(web)
    add(sitegist, "job", server.url)
    scheduler = sitegist.start("schedule", "run")
    eventually(lambda: gate.requests and sitegist.sql("SELECT count(*) FROM site_pages") == [(2,)])
    (job,) = psutil.Process(scheduler.pid).children()
    job.kill()
    wait_until(lambda: gate.requests == 2)
    scheduler.terminate()
    assert sitegist.finish(scheduler).exit_status == 0

    gate.is_open = True
    assert sitegist.run("schedule", "run", "--once").exit_status == 0
    assert outcomes(sitegist) == ["killed", "stopped", "ok"]
    assert server.paths.count("/p1") == 1


@pytest.mark.parametrize("db", ["postgres"], indirect=True)
def test_a_job_stops_when_the_server_drops_its_lock(sitegist, web):
    server, gate = gated_site(web)
    add(sitegist, "job", server.url)
    scheduler = sitegist.start("schedule", "run", "--once")
    wait_until(lambda: gate.requests)
    sitegist.sql("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory'")
    sitegist.finish(scheduler)
    assert outcomes(sitegist) == ["stopped"]
