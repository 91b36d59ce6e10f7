"""Real workers on a real server: killed, stopped and cut off, they end with the summaries of `run` on SQLite."""

import time
from base64 import b64encode
from itertools import groupby

import pytest

from benchmarks.postgres import running_server
from tests.crawl.running import QUICK, run, wait_until, write_list
from tests.crawl.web import linked_pages, page
from tests.queue.commands import Gate, Sitegist, eventually
from tests.storage.databases import skip_without_postgres

PATIENT = (*QUICK, "--timeout", "600")
SMALL = ("worker", "--workers", "1")
HASTY = (*SMALL, "--lost-after", "3")


def gated_sites(web, folder, number):
    """A list of sites whose last page waits at one gate."""
    gate = Gate(page("last"))
    servers = [web.site(linked_pages(4, f"/s{n}p") | {f"/s{n}p3": gate}) for n in range(number)]
    return write_list(folder, dict(enumerate(server.url for server in servers))), servers, gate


def wait_at_the_gate(sitegist, gate, sites):
    eventually(lambda: gate.requests >= sites and sitegist.sql("SELECT count(*) FROM site_pages") == [(3 * sites,)])


def assert_as_on_sqlite(sitegist, sites):
    def results(rows):
        return [[row[name] for name in ("id", "status", "pages", "phrases", "sentences")] for row in rows]

    expected = run(sitegist.folder, sites, *QUICK).rows
    assert all(row["phrases"] for row in expected)
    assert results(sitegist.json("export")) == results(expected)
    assert sitegist.sql("SELECT count(*) FROM history") == [(len(expected),)]
    assert sitegist.sql("SELECT count(*) FROM procrastinate_jobs") == [(0,)]
    assert all(each["finished_at"] for each in sitegist.json("status")["runs"])


def test_a_killed_workers_sites_are_redone_by_another_from_their_stored_pages(sitegist, web):
    sites, servers, gate = gated_sites(web, sitegist.folder, 4)
    sitegist.call("enqueue", sites, *PATIENT)
    doomed = sitegist.start(*HASTY)
    wait_at_the_gate(sitegist, gate, 4)
    heir = sitegist.start(*HASTY, "--until-empty")
    doomed.kill()
    gate.is_open = True
    assert sitegist.finish(heir).exit_status == 0
    assert [server.paths.count("/") for server in servers] == [1] * 4
    assert_as_on_sqlite(sitegist, sites)


def test_a_worker_that_has_been_asleep_does_not_take_itself_for_lost(sitegist, web):
    sites, _, gate = gated_sites(web, sitegist.folder, 1)
    sitegist.call("enqueue", sites, *PATIENT)
    worker = sitegist.start(*HASTY, "--until-empty")
    wait_at_the_gate(sitegist, gate, 1)
    # Each heartbeat seems to have come before the sleep.
    late = "BEGIN NEW.last_heartbeat = now() - make_interval(hours => 1); RETURN NEW; END"
    sitegist.sql(f"CREATE FUNCTION late() RETURNS trigger AS '{late}' LANGUAGE plpgsql")
    sitegist.sql("CREATE TRIGGER late BEFORE UPDATE ON procrastinate_workers FOR EACH ROW EXECUTE FUNCTION late()")
    time.sleep(1.5)  # three of its looks for lost workers
    sitegist.sql("DROP TRIGGER late ON procrastinate_workers")
    gate.is_open = True
    assert "lost worker" not in sitegist.finish(worker).err
    assert gate.requests == 1


def test_a_site_that_kills_its_worker_is_given_up_and_its_neighbours_are_not(sitegist, web):
    sites, _, gate = gated_sites(web, sitegist.folder, 3)
    deadly = web.site({"/": lambda request: sitegist.processes[-1].kill()})
    sitegist.call("enqueue", deadly.url, sites, *PATIENT)
    deaths = 0
    while sitegist.run(*HASTY, "--until-empty").exit_status != 0:
        deaths += 1
        gate.is_open = deaths >= 2  # so the others are lost twice as well
        assert deaths <= 4
        sitegist.sql("UPDATE procrastinate_workers SET last_heartbeat = now() - interval '1 minute'")  # saves waiting
    killer, *others = sitegist.json("export")
    assert (deaths, killer["status"]) == (4, "error") and "given up after 4 tries" in killer["reason"]
    assert [row["status"] for row in others] == ["ok"] * 3


def test_a_site_that_cannot_be_stored_is_given_up_alone(sitegist, web):
    refused, other = web.site(linked_pages(2, "/refused")), web.site(linked_pages(2))
    sitegist.call("enqueue", refused.url, other.url, *QUICK)
    sitegist.sql("ALTER TABLE fetches ADD CHECK (position('refused' IN url) = 0)")
    assert "check constraint" in sitegist.run(*HASTY, "--until-empty").err
    assert [row["status"] for row in sitegist.json("export")] == ["error", "ok"]


def test_a_full_disk_on_the_server_costs_the_sites_no_tries(sitegist, web):
    sitegist.call("enqueue", web.site(linked_pages(2)).url, *QUICK)
    sitegist.sql("CREATE FUNCTION no_room() RETURNS trigger AS 'BEGIN RAISE disk_full; END' LANGUAGE plpgsql")
    sitegist.sql("CREATE TRIGGER no_room BEFORE INSERT ON fetches EXECUTE FUNCTION no_room()")
    worker = sitegist.start(*HASTY, "--until-empty")
    eventually(lambda: sitegist.sql("SELECT attempts >= 2 FROM procrastinate_jobs") == [(True,)])
    assert sitegist.json("status")["queue"]["retried"] == 0
    sitegist.sql("DROP TRIGGER no_room ON fetches")
    assert "disk_full" in sitegist.finish(worker).err
    assert [row["status"] for row in sitegist.json("export")] == ["ok"]


@pytest.mark.parametrize("seconds_down", [0, 4])
def test_a_crash_of_the_database_loses_nothing(web, tmp_path, seconds_down):
    skip_without_postgres()
    pytest.importorskip("procrastinate", reason="the queue's tests need the postgres extra")
    sites, _, gate = gated_sites(web, tmp_path, 6)
    with running_server() as server:
        sitegist = Sitegist(tmp_path, f"{server.url}/postgres")
        sitegist.call("enqueue", sites, *PATIENT)
        worker = sitegist.start(*HASTY, "--until-empty", "--open-sites", "4")
        try:
            wait_at_the_gate(sitegist, gate, 4)
            server.stop()
            gate.is_open = True
            time.sleep(seconds_down)
            server.start()
        finally:
            finished = sitegist.finish(worker)
        assert finished.exit_status == 0 and "hunter2" not in finished.err
        assert_as_on_sqlite(sitegist, sites)


def test_sigterm_hands_open_sites_back_at_once_and_costs_them_no_try(sitegist, web):
    sites, _, gate = gated_sites(web, sitegist.folder, 3)
    sitegist.call("enqueue", sites, *PATIENT)
    worker = sitegist.start(*SMALL, "--open-sites", "2")
    wait_at_the_gate(sitegist, gate, 2)
    queue = sitegist.json("status")["queue"]
    assert (queue["waiting"], queue["crawling"], [each["open_sites"] for each in queue["workers"]]) == (1, 2, [2])
    worker.terminate()
    assert sitegist.finish(worker).exit_status == 0
    assert (
        sitegist.json("status")["queue"].items() >= {"waiting": 3, "crawling": 0, "retried": 0, "workers": []}.items()
    )

    gate.is_open = True
    sitegist.run(*SMALL, "--until-empty")
    assert sitegist.json("status")["queue"]["sites_per_minute"] > 0
    assert_as_on_sqlite(sitegist, sites)
    assert "3 sites queued" in sitegist.call("enqueue", sites, *PATIENT).stderr


def test_two_workers_never_crawl_one_host_together(sitegist, web):
    routes = {f"/{name}/": page(name, "more") for name in "abcd"} | {f"/{name}/more": page(name * 2) for name in "abcd"}
    host = web.site(routes, latency=0.05)
    workers = [sitegist.start(*SMALL) for _ in range(2)]
    for worker in workers:
        assert "Working on" in worker.stderr.readline()
    sitegist.call("enqueue", *(f"{host.url}{name}/" for name in "abcd"), *QUICK)
    eventually(lambda: sitegist.json("status")["statuses"] == {"ok": 4})
    assert [name for name, _ in groupby(path[1] for path in host.paths if path != "/robots.txt")] == list("abcd")


def test_each_site_keeps_its_own_options_login_and_leave_to_be_private(sitegist, web):
    typed, listed, locked, removed = (web.site(linked_pages(6)) for _ in range(4))
    sitegist.call("enqueue", typed.url, write_list(sitegist.folder, {"listed": listed.url}), "--max-pages", "2")
    sitegist.call("enqueue", locked.url.replace("//", "//ann:withy@"), removed.url, *QUICK)
    sitegist.call("remove", removed.url)
    assert "withy" not in str(sitegist.sql("SELECT * FROM procrastinate_jobs"))
    sitegist.run(*SMALL, "--until-empty")
    found = [(row["status"], row["pages"]) for row in sitegist.json("export")]
    assert found == [("ok", 2), ("private_address", 0), ("ok", 6)]
    assert listed.paths == removed.paths == []
    assert locked.requests[-1].headers["authorization"] == "Basic " + b64encode(b"ann:withy").decode()


def test_a_worker_without_the_proxys_password_stops_rather_than_fail_every_site(sitegist, web):
    proxy = web.site({"*": page("home")})
    sitegist.call("enqueue", "http://osier.test/", "--proxy", proxy.url.replace("//", "//bob:withy@"), *QUICK)
    (sitegist.folder / "logins").rename(sitegist.folder / "away")
    finished = sitegist.run(*SMALL, "--until-empty")
    assert finished.exit_status == 1 and "Cannot use the proxy" in finished.err
    (sitegist.folder / "away").rename(sitegist.folder / "logins")
    sitegist.start(*SMALL, "--until-empty")
    wait_until(lambda: proxy.requests)
    assert proxy.requests[0].headers["proxy-authorization"] == "Basic " + b64encode(b"bob:withy").decode()


def test_a_password_for_https_is_not_sent_to_another_rows_plain_address(sitegist, web):
    plain = web.site({"/": page("home")})
    rows = {"open": plain.url, "locked": plain.url.replace("http://", "https://ann:withy@")}
    sitegist.call("enqueue", write_list(sitegist.folder, rows), *QUICK)
    assert sitegist.run(*SMALL, "--until-empty").exit_status == 0
    assert [request.path for request in plain.requests if "authorization" in request.headers] == []
    assert {row["status"] for row in sitegist.json("export")} == {"tls_error"}  # as under `run`
