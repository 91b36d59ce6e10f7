"""What happened to sites: over real crawls, and at the end of a scheduled run."""

import csv
import io
import json
import shlex
import subprocess
import sys
from contextlib import closing
from datetime import UTC, date, datetime, timedelta

import psutil
import pytest

from sitegist import Library
from sitegist.queries.digest import start_of
from tests.crawl.running import QUICK, write_list
from tests.crawl.web import Web, answer, redirect
from tests.queue.commands import Sitegist
from tests.schedules.trades import BIKES, BIKES_REWORDED, CASINO, KAYAKS, page, routes

on_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)
DOWN = {"/": answer("gone", 404)}
PARKED = {"*": "<title>This domain is for sale</title><h1>This domain is for sale</h1><p>Buy this domain today."}


def serve(server, new_routes):
    server.routes.clear()
    server.routes.update(new_routes)


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    """Three crawls. The sites are altered after the first, and `status` is kept as it was after the second."""
    folder = tmp_path_factory.mktemp("digest")
    commands, bikes = Sitegist(folder, str(folder / "sitegist.db")), routes(*BIKES)
    with closing(Web()) as web:
        altered = {
            "same": bikes,
            "reworded": routes(*BIKES_REWORDED),
            "grown": routes(*BIKES, *KAYAKS),
            "dead": DOWN,
            "parked": PARKED,
            "sold": routes(*CASINO),
            "hijacked": bikes | {"/": page(*CASINO[:2], links=list(bikes)[1:])},
            "collapsed": routes(*CASINO[:2]),
            "moved": {"/": redirect(web.site(bikes).url, 301)},
            "blinked": DOWN,
            "mended": bikes,
            "never": DOWN,
        }
        servers = {name: web.site(dict(DOWN if name in ("mended", "never") else bikes)) for name in altered}
        listing = write_list(folder, {name: server.url for name, server in servers.items()})
        commands.run("run", listing, *QUICK)
        commands.first = commands.json("changes", "--since", "1d")
        for name, server in servers.items():
            serve(server, altered[name])
        commands.run("run", listing, *QUICK)
        commands.status = commands.json("status"), commands.call("status").stdout
        serve(servers["blinked"], bikes)
        serve(servers["hijacked"], bikes)
        commands.run("run", listing, *QUICK)
    return commands


def test_each_alteration_is_its_event_after_one_more_crawl_and_the_most_serious_are_first(watched):
    found = [(row["event"], row["id"]) for row in watched.json("changes", "--since", "30d")]
    assert watched.first == []
    assert sorted(found[:3]) == [("failed", "collapsed"), ("failed", "dead"), ("failed", "parked")]
    assert found[3] == ("failed", "blinked")
    assert sorted(found[4:6]) == [("new_subject", "hijacked"), ("new_subject", "sold")]
    assert found[6] == ("moved", "moved")
    assert sorted(found[7:10]) == [("recovered", "blinked"), ("recovered", "hijacked"), ("recovered", "mended")]
    assert found[10:] == [("changed", "grown")]


def test_events_say_what_was_and_what_is(watched):
    rows = {row["id"]: row for row in reversed(watched.json("changes", "--since", "1h"))}
    assert (rows["sold"]["old_name"], rows["sold"]["new_name"]) == (BIKES[0], CASINO[0])
    assert "Gambling" in rows["hijacked"]["new_topic"] and "home page now shows" in rows["hijacked"]["reason"]
    assert CASINO[0] in rows["collapsed"]["reason"] and "shrunk" in rows["collapsed"]["reason"]
    assert rows["moved"]["old_url"] == rows["moved"]["url"] != rows["moved"]["new_url"]
    assert (rows["blinked"]["status"], rows["blinked"]["current_status"]) == ("not_found", "ok")
    assert any("kayak" in move["phrase"].lower() for move in rows["grown"]["came"])


def test_a_new_subject_that_was_repaired_says_so_and_comes_after_one_that_stands(watched):
    with Library(watched.db) as library:
        events = [each for each in library.changes(since="1d") if each.event == "new_subject"]
    assert [(each.row.id, each.is_over) for each in events] == [("sold", False), ("hijacked", True)]
    assert events[0].reason.count(CASINO[0]) == 1
    assert "Now: its home page fits the rest" in watched.call("changes", "hijacked", "--since", "1d").stdout


def test_text_csv_python_and_sql_agree(watched):
    expected = [(row["id"], row["event"]) for row in watched.json("changes", "--since", "2w")]
    printed = watched.call("changes", "--since", "2w", "--format", "csv").stdout_bytes.decode("utf-8-sig")
    assert [(row["id"], row["event"]) for row in csv.DictReader(io.StringIO(printed))] == expected
    assert sorted(watched.sql("SELECT id, event FROM site_history WHERE event IS NOT NULL")) == sorted(expected)
    with Library(watched.db) as library:
        assert [(each.row.id, each.event) for each in library.changes(since=timedelta(days=1))] == expected
        assert [each.event for each in library.changes("blinked", since="1d")] == ["failed", "recovered"]
        assert [each.row.id for each in library.changes(since="1d", status="parked")] == ["parked"]
        assert library.changes(since=datetime.now(UTC)) == []
    text = watched.call("changes", "--since", "2w")
    assert "4 failed, 2 new subject, 1 moved, 3 recovered, 1 changed" in text.stdout
    assert "Entered the summary: " in text.stdout and "Now: it works again" in text.stdout
    assert "1 site that failed earlier or never worked" in text.stderr
    assert len(watched.json("changes", "--since", "2w", "--limit", "2")) == 2


def test_status_and_plain_changes_tell_of_failures(watched):
    record, text = watched.status
    assert [each["id"] for each in record["new_failures"]] == ["dead", "parked", "collapsed", "blinked"]
    assert "4 new failures" in text
    assert "No failure is new" in watched.call("status").stdout
    assert "failed (parked" in watched.call("changes", "parked").stderr
    assert "4 sites failed" in watched.call("changes").stderr
    assert "--since 30d" in watched.call("changes", "--category", "none").stderr
    heading = next(line for line in text.splitlines() if line.startswith("status"))
    assert len(heading) < 150  # though the collapsed site's reason is far longer


@pytest.mark.parametrize(
    ("typed", "hours"), [("12h", 12), ("30d", 720), ("2W", 336), (" 2 weeks ago", 336), ("1.5d", 36), ("90m", 1.5)]
)
def test_lengths_of_a_period(typed, hours):
    assert abs(datetime.now(UTC) - start_of(typed) - timedelta(hours=hours)) < timedelta(minutes=1)


@pytest.mark.parametrize(
    "given", ["2024-03-01", "2024-03-01 00:00 UTC", "2024-03-01T00:00:00Z", "2024-03-01T01:00+01:00", date(2024, 3, 1)]
)
def test_dates_are_in_utc_unless_they_name_a_zone(given):
    assert start_of(given) == datetime(2024, 3, 1, tzinfo=UTC)


def test_a_period_may_be_longer_than_any_history():
    assert {start_of(given).year for given in ("999999999y", "0001-01-01T00:00+05:00", timedelta.max)} == {1970}


@pytest.mark.parametrize(
    "typed", ["", "30", "-3d", "soon", "3 parsecs", "6M", "01/02/2024", "2024-02-30", "9999-01-01"]
)
def test_other_periods_are_refused_in_one_line(watched, typed):
    refusal = watched.call("changes", "--since", typed, status=2).stderr
    assert typed in refusal and refusal.count("\n") == 1


def python(code, *arguments):
    return shlex.join([sys.executable, "-c", code, *arguments])


def run_again(sitegist, *options):
    sitegist.sql("UPDATE schedules SET next_at = '2001-01-01 00:00:00'")
    return sitegist.run("schedule", "run", "--once", *options)


def test_a_scheduled_run_delivers_its_own_sites_events_once_and_a_bad_command_loses_none(sitegist, web):
    shop, steady, other = (web.site(routes(*BIKES)) for _ in range(3))
    listing = write_list(sitegist.folder, {"shop": shop.url, "steady": steady.url})
    sitegist.call("schedule", "add", "../a b", listing, "--cron", "@yearly", *QUICK)
    sitegist.run("run", listing, other.url, *QUICK)
    serve(shop, routes(*CASINO))

    hanging = python("import os, time; open('pid', 'w').write(str(os.getpid())); time.sleep(600)")
    hung = run_again(sitegist, "--pipe", hanging, "--pipe-timeout", "3", "--output", "out")
    assert (hung.exit_status, "1 new subject" in hung.out, "stopped after 3 seconds" in hung.err) == (3, True, True)
    assert not psutil.pid_exists(int((sitegist.folder / "pid").read_text()))
    assert [CASINO[0] in path.read_text("utf-8") for path in (sitegist.folder / "out").glob("*.txt")] == [True, True]
    assert (sitegist.folder / "out/report/index.html").exists()

    serve(other, DOWN)
    sitegist.run("run", other.url, *QUICK)
    assert run_again(sitegist, "--pipe", python("raise SystemExit(7)")).exit_status == 3
    assert "status 7" in sitegist.json("schedule", "history")[0]["message"]

    saving = python("import sys; open(sys.argv[1], 'ab').write(sys.stdin.buffer.read())", "$HOME;got")
    assert run_again(sitegist, "--pipe", saving, "--format", "json").exit_status == 0
    assert run_again(sitegist, "--pipe", saving, "--skip-empty").out == ""
    piped = json.loads((sitegist.folder / "$HOME;got").read_text("utf-8"))
    assert [(row["id"], row["event"]) for row in piped] == [("shop", "new_subject")]
    assert "sys.argv" not in str(sitegist.sql("SELECT * FROM schedules") + sitegist.sql("SELECT * FROM schedule_runs"))


@on_sqlite
def test_a_digest_is_not_headed_by_the_reason_of_one_failure_among_several(sitegist, web):
    urls = [web.site(own).url for own in (routes(*BIKES), DOWN, DOWN)]
    sitegist.call("schedule", "add", "weekly", *urls, "--cron", "@yearly", *QUICK)
    heading = run_again(sitegist).out.splitlines()[0]
    assert heading == "weekly: partial (1 of 3 sites summarised; 2 failed, and `sitegist status` says why)"


@on_sqlite
@pytest.mark.parametrize(
    ("command", "cause"),
    [("", "needs a"), ("no-such-program x", "not found"), ("cat > x", "no shell"), ("a 'b", "quot")],
)
def test_a_command_that_could_not_run_is_refused_at_once(sitegist, command, cause):
    assert cause in sitegist.call("schedule", "run", "--once", "--pipe", command, status=2).stderr


@on_sqlite
def test_the_outcome_is_shown_once_where_the_log_and_the_digest_meet(sitegist, web):
    sitegist.call("schedule", "add", "weekly", web.site(DOWN).url, "--cron", "@yearly", "--now", *QUICK)
    command = [sys.executable, "-m", "sitegist", "schedule", "run", "--once", "--db", sitegist.db, "--output", "out"]
    shown = subprocess.run(command, cwd=sitegist.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
    assert (shown.count(b"weekly: failed ("), shown.count(b"nothing has happened")) == (1, 1)
    assert (sitegist.folder / "out/weekly-latest.txt").read_text("utf-8").startswith("weekly: failed (")


@on_sqlite
def test_a_schedule_takes_named_columns_only_with_a_list(sitegist, web):
    url, options = web.site(routes(*BIKES)).url, ["--cron", "@yearly", "--category-column", "Sector", *QUICK]
    assert "only a list file" in sitegist.call("schedule", "add", "weekly", url, *options, status=2).stderr
    (sitegist.folder / "members.csv").write_text(f"Sector;Web site\nShops;{url} (new)\n")
    sitegist.call("schedule", "add", "weekly", "members.csv", web.site(DOWN).url, *options)
    run_again(sitegist)
    assert sitegist.sql("SELECT category FROM site_summaries WHERE status = 'ok'") == [("Shops",)]


@on_sqlite
def test_allowing_private_addresses_is_no_recovery(sitegist, web):
    listing = write_list(sitegist.folder, {"shop": web.site(routes(*BIKES)).url})
    assert "private_address" in sitegist.run("run", listing).out
    assert sitegist.run("run", listing, *QUICK).exit_status == 0
    assert sitegist.json("changes", "--since", "1d") == []
