"""A run that is killed, interrupted or out of disk ends as an unbroken one would."""

import asyncio
import random
import resource
import signal
import time

from tests.crawl.running import QUICK, Finished, query, run, start, wait_until, write_list
from tests.crawl.web import page


def branching_site(web, name, **options):
    """Many more pages than any budget here, so that the order of replies could matter."""

    def route(request):
        chance = random.Random(request.path)
        links = [f"/{chance.choice('abcd')}/{chance.randrange(400)}" for _ in range(5)]
        return page(name + request.path, *links)

    return web.site({"*": route, "/robots.txt": ""}, **options)


def results(finished):
    return {
        name: (site.status, site.reason, site.phrases, site.sentences, site.outcomes)
        for name, site in finished.sites.items()
    }


def test_twenty_kills_end_in_the_summaries_of_an_unbroken_run(web, tmp_path):
    chance = random.Random(5)
    servers = [branching_site(web, str(n), latency=lambda: random.uniform(0, 0.02)) for n in range(16)]
    arguments = [write_list(tmp_path, dict(enumerate(server.url for server in servers))), *QUICK]
    arguments += ["--max-pages", "40", "--open-sites", "2"]
    (tmp_path / "unbroken").mkdir()
    expected = results(run(tmp_path / "unbroken", *arguments))

    def requests():
        return sum(len(server.requests) for server in servers)

    unbroken_requests = requests()
    for kill in range(20):
        process, goal = start("sitegist", "run", *arguments, folder=tmp_path), requests() + chance.randrange(1, 36)
        if kill < 3:  # while the database is being made
            wait_until((tmp_path / "sitegist.db").exists)
        else:
            wait_until(lambda goal=goal: requests() >= goal)
        time.sleep(chance.uniform(0, 0.03))
        process.kill()
        assert (
            Finished(process, tmp_path).exit_status == -signal.SIGKILL
        )  # its helpers are gone too: they hold its pipes
    before_the_last = requests()

    assert results(run(tmp_path, *arguments)) == expected
    assert requests() - before_the_last < unbroken_requests


def test_ctrl_c_stops_at_once_and_stored_pages_are_not_fetched_again(web, tmp_path):
    stalled = [f"/p{n}" for n in range(11, 30)]
    paths = [f"/p{n}" for n in range(1, 30)]
    server = web.site({"/": page("home", *paths)} | {path: page(path) for path in paths})
    working = dict(server.routes)
    server.routes.update(dict.fromkeys(stalled, lambda request: asyncio.sleep(600)))
    arguments = [server.url, *QUICK, "--timeout", "1000"]
    process = start("sitegist", "run", *arguments, folder=tmp_path)
    wait_until(lambda: "/p11" in server.paths and query(tmp_path, "SELECT count(*) FROM site_pages") == [(11,)])
    process.send_signal(signal.SIGINT)
    process.wait(timeout=20)
    interrupted = Finished(process, tmp_path)
    assert (interrupted.exit_status, interrupted.err.count("\n")) == (130, 1)

    server.routes.update(working)
    site = run(tmp_path, *arguments).site
    assert (site.pages, len(site.outcomes)) == (30, 30)
    assert all(server.paths.count(path) == 1 for path in ["/", *paths[:10]])


def test_a_full_disk_ends_the_run_with_one_line_and_loses_nothing(web, tmp_path):
    seeds = write_list(tmp_path, {n: branching_site(web, str(n)).url for n in range(6)})
    arguments = [seeds, *QUICK, "--max-pages", "80", "--open-sites", "2"]
    (tmp_path / "roomy").mkdir()
    expected = results(run(tmp_path / "roomy", *arguments))

    def shrink_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    full = run(tmp_path, *arguments, preexec_fn=shrink_the_disk)
    assert (full.exit_status, full.out, full.err.count("\n")) == (1, "", 1)
    assert "disk" in full.err
    assert query(tmp_path, "SELECT count(*) FROM site_pages")[0][0] > 0
    assert results(run(tmp_path, *arguments)) == expected


def test_the_same_command_started_twice_on_a_new_database_gives_both_the_same_results(web, tmp_path):
    seeds = write_list(tmp_path, {n: branching_site(web, str(n), latency=0.02).url for n in range(4)})
    both = [start("sitegist", "run", seeds, *QUICK, "--max-pages=30", "--format=jsonl", folder=tmp_path) for _ in "ab"]
    first, second = (Finished(process, tmp_path) for process in both)
    assert results(first) == results(second)
    assert (first.exit_status, second.exit_status) == (0, 0)
    assert query(tmp_path, "SELECT pages FROM site_summaries") == [(30,)] * 4
