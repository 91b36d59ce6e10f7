"""Adding, listing and removing schedules."""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from sitegist.cli.commands.run import run
from sitegist.cli.commands.schedule import add
from sitegist.schedules.scheduler import Scheduler
from storage import Store
from storage.schedules import RunOutcome, Schedules

on_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


def test_a_schedule_is_added_listed_replaced_and_removed(sitegist):
    adding = "schedule", "add", "weekly", "osier.test", "--cron", "0 3 * * 1", "--timezone", "Asia/Tokyo"
    sitegist.call(*adding, "--max-pages", "7", "--exclude", "a b", "--subdomains")
    (listed,) = sitegist.json("schedule", "list")
    assert listed["command"] == "run osier.test --max-pages 7 --exclude 'a b' --subdomains"
    assert f"{datetime.fromisoformat(listed['next_at']).astimezone(ZoneInfo('Asia/Tokyo')):%w %H:%M}" == "1 03:00"
    assert "03:00 JST" in sitegist.call("schedule", "list").stdout

    assert "--replace" in sitegist.call(*adding, status=1).stderr
    sitegist.call(*adding, "--replace")
    assert [each["command"] for each in sitegist.json("schedule", "list")] == ["run osier.test"]
    sitegist.call("schedule", "remove", "weekly")
    assert sitegist.json("schedule", "list") == []
    for command in ("remove", "history"):
        assert "no schedule named weekly" in sitegist.call("schedule", command, "weekly", status=1).stderr


def test_every_option_of_run_can_be_scheduled():
    assert {each.name for each in run.params} - {each.name for each in add.params} == {"format", "top"}


@on_sqlite
@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["osier.test", "--cron", "0 25 * * *"], 2, "bad hour"),
        (["osier.test", "--timezone", "Nowhere"], 2, "no time zone"),
        (["osier.test", "--max-pages", "0"], 2, "max_pages"),
        (["http://[oops"], 2, "oops"),
        (["-"], 2, "name a file"),
        (["absent.csv"], 1, "absent.csv"),
        (["osier.test", "--enqueue"], 1, "needs PostgreSQL"),
    ],
)
def test_what_would_fail_later_is_refused_now(sitegist, arguments, status, cause):
    refusal = sitegist.call("schedule", "add", "job", "--cron", "@daily", *arguments, status=status).stderr
    assert cause in refusal and refusal.count("\n") == 1
    assert not Path(sitegist.db).exists()


@on_sqlite
@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_list_whose_name_cannot_be_stored_is_refused(sitegist):
    (sitegist.folder / "caf\udce9.csv").write_text("osier.test")
    refusal = sitegist.call("schedule", "add", "job", "caf\udce9.csv", "--cron", "@daily", status=2)
    assert "not in UTF-8" in refusal.stderr


@on_sqlite
def test_passwords_are_kept_out_of_the_database_and_go_with_their_schedule(sitegist):
    secrets = "https://ann:withy1@osier.test/", "--proxy", "http://bob:withy2@proxy.test:3128"
    said = sitegist.call("schedule", "add", "job", *secrets, "--cron", "@daily").output
    assert "withy" not in said + str(sitegist.sql("SELECT * FROM schedules"))
    (file,) = (sitegist.folder / "logins").iterdir()
    assert file.stat().st_mode & 0o077 == 0
    sitegist.call("schedule", "remove", "job")
    assert not file.exists()


@pytest.fixture
def schedules(sitegist):
    sitegist.call("schedule", "add", "job", "osier.test", "--cron", "@daily", "--now")
    with Store.open(sitegist.db) as store:
        yield Schedules(store.database)


def test_a_job_that_keeps_being_killed_waits_for_its_next_time(schedules):
    now, tries = datetime.now(UTC), 0
    while schedules.begin("job", now, lambda _: now + timedelta(days=1)):
        tries += 1
        assert schedules.record_if_killed("job", now) and tries <= 3
    assert [run.outcome for run in schedules.history("job", 9)] == [RunOutcome.KILLED] * 3


@pytest.mark.parametrize(("days_back", "is_believed"), [(2, False), (400, True)])
def test_a_clock_that_is_set_back_repeats_no_run_unless_it_was_far_out(sitegist, schedules, days_back, is_believed):
    now = datetime.now(UTC)
    schedules.move("job", planned := now + timedelta(days=days_back))
    assert Scheduler(schedules, sitegist.db, 1, []).due() == []
    ((schedule, _),) = schedules.all()
    assert schedule.next_at <= now + timedelta(hours=25) if is_believed else schedule.next_at == planned
