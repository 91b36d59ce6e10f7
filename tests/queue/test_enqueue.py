"""What `enqueue` puts in the queue."""

from pathlib import Path

import pytest

from sitegist.queue import enqueue
from storage.queue import Queue
from tests.crawl.running import write_list


def queued(sitegist):
    return [key for (key,) in sitegist.sql("SELECT args ->> 'key' FROM procrastinate_jobs ORDER BY priority DESC, id")]


def test_a_site_that_waits_is_not_queued_again(sitegist):
    sites = write_list(sitegist.folder, {1: "ash.test", 2: "elm.test", 3: "https://www.ash.test/", 4: "http://[oops"})
    assert "2 sites queued; 1 with no usable address" in sitegist.call("enqueue", sites).stderr
    assert "0 sites queued; 2 already in the queue" in sitegist.call("enqueue", sites).stderr
    sitegist.sql("UPDATE procrastinate_jobs SET status = 'doing' WHERE args ->> 'key' = 'elm.test'")
    assert "1 site queued; 2 already" in sitegist.call("enqueue", "yew.test", sites, "--max-pages", "3").stderr
    assert queued(sitegist) == ["ash.test", "elm.test", "yew.test"]
    assert sitegist.json("status")["queue"].items() >= {"waiting": 2, "crawling": 1, "workers": []}.items()
    assert "`sitegist worker` starts one" in sitegist.call("status").stdout


def test_a_file_that_is_filled_again_loses_none_of_its_earlier_sites(sitegist):
    for sites in ({1: "ash.test", 2: "elm.test"}, {3: "hornbeam.test"}):
        said = sitegist.call("enqueue", write_list(sitegist.folder, sites)).stderr
    assert "2 rows have gone from the list" in said
    assert [row["id"] for row in sitegist.json("export", "--status", "unlisted")] == ["1", "2"]
    assert queued(sitegist) == ["ash.test", "elm.test", "hornbeam.test"]
    assert sitegist.sql("SELECT count(*) FROM crawls WHERE status = 'waiting'") == [(3,)]


def test_the_same_command_completes_one_that_was_interrupted(sitegist, monkeypatch):
    sites = write_list(sitegist.folder, {n: f"s{n}.test" for n in range(7)})
    whole = Queue.without_a_job

    def interrupted(queue, run, batch):
        yield next(whole(queue, run, 3))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Queue, "without_a_job", interrupted)
        sitegist.call("enqueue", sites, status=130)
    assert "4 sites queued; 3 already" in sitegist.call("enqueue", sites).stderr
    assert queued(sitegist) == [f"s{n}.test" for n in range(7)]


def test_the_later_sites_of_a_crowded_host_go_behind_the_others(sitegist, monkeypatch):
    monkeypatch.setattr(enqueue, "SITES_OF_A_HOST_IN_ORDER", 2)
    sitegist.call("enqueue", "inn.test/a/", "inn.test/b/", "www.inn.test/c/", "ash.test")
    assert queued(sitegist) == ["inn.test/a", "inn.test/b", "ash.test", "inn.test/c"]


@pytest.mark.parametrize("command", [["enqueue"], ["schedule", "add", "job", "--cron", "@daily", "--enqueue"]])
def test_an_archive_is_refused_rather_than_crawled_from_the_web(sitegist, command):
    (sitegist.folder / "old.warc").write_bytes(b"WARC/1.1\r\n")
    assert "is an archive" in sitegist.call(*command, "old.warc", status=2).stderr


def test_a_schedule_can_enqueue(sitegist):
    sitegist.call("schedule", "add", "job", "ash.test", "--cron", "@daily", "--now", "--enqueue")
    assert sitegist.run("schedule", "run", "--once").exit_status == 0
    assert [run["message"] for run in sitegist.json("schedule", "history")] == ["1 site queued"]
    assert queued(sitegist) == ["ash.test"]


def test_a_queue_of_another_version_is_refused(sitegist):
    sitegist.call("enqueue", "ash.test")
    sitegist.sql("DROP FUNCTION procrastinate_retry_job_v2")
    assert "another version of procrastinate" in sitegist.call("enqueue", "ash.test", status=1).stderr


def test_procrastinates_schema_is_the_one_that_released_databases_have(sitegist):
    """If it is not, a migration of ours must run procrastinate's newer ones, where there is a queue."""
    from procrastinate.schema import SchemaManager

    newest = max(Path(SchemaManager.get_migrations_path()).glob("*.sql"))
    assert newest.name.startswith("03.04.00_50")


@pytest.mark.parametrize("db", ["sites.db"])
@pytest.mark.parametrize("command", [["enqueue", "ash.test"], ["worker"]])
def test_sqlite_is_refused_and_no_file_is_made(sitegist, command):
    finished = sitegist.run(*command)
    assert (finished.exit_status, finished.err.count("\n")) == (1, 1) and "needs PostgreSQL" in finished.err
    assert not list(sitegist.folder.iterdir())
