"""Measure the queue on a throwaway PostgreSQL server, with its default settings: workers, `enqueue`, and the database.

    python -m benchmarks.workers SHARED_FOLDER

1. Workers that are already up crawl small, slow sites, each with the same number open and the same number to do. The
   clock runs from `enqueue` until the queue is empty. `run` on SQLite gets the same sites as one worker.
2. One worker, from its start to its exit, against `run`: on many small sites, and on the saved sites at full pace.
   The latter also gives the work and bytes of a site.
3. `enqueue` takes a long list. Nothing crawls it.
"""

import argparse
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import psutil
import psycopg

from benchmarks.postgres import Server, running_server
from benchmarks.scale import FIRST_ADDRESS, start_serving
from training.serving import FULL_PACE, SITEGIST, served_sites

OPEN_SITES = ("--open-sites", "4")
SITES_A_WORKER = 40
SMALL_SITES = 600
LATENCY = 0.25


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float  # with that of its helpers
    peak_megabytes: float


class Database:
    def __init__(self, server: Server, connection: psycopg.Connection, url: str) -> None:
        self._server, self._connection, self.url = server, connection, url

    def ask(self, query: str) -> Any:
        return self._connection.execute(query.encode()).fetchall()[0][0]

    def wait_for(self, condition: str) -> None:
        while not self.ask(f"SELECT {condition}"):
            time.sleep(0.05)

    def counters(self) -> dict[str, float]:
        self.wait_for("count(*) = 1 FROM pg_stat_activity WHERE datname = current_database()")
        postmaster = psutil.Process(int((self._server.folder / "data/postmaster.pid").read_text().split()[0]))
        return {
            "server CPU, ms": 1000 * sum(sum(each.cpu_times()[:4]) for each in [postmaster, *postmaster.children()]),
            "writing transactions": float(self.ask("SELECT txid_current()")),
            "write-ahead log, kB": float(self.ask("SELECT pg_current_wal_lsn() - '0/0'")) / 1000,
            "disk, kB": self.ask("SELECT pg_database_size(current_database())") / 1000,
        }


@contextmanager
def new_database(server: Server) -> Iterator[Database]:
    name = f"bench_{uuid4().hex}"
    with psycopg.connect(f"{server.url}/postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}".encode())
        sitegist("worker", "--until-empty", "--db", url := f"{server.url}/{name}")  # makes the tables
        with psycopg.connect(url, autocommit=True) as connection:
            yield Database(server, connection, url)
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)".encode())


def start(*arguments: object) -> subprocess.Popen[bytes]:
    return subprocess.Popen([SITEGIST, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def sitegist(*arguments: object) -> Usage:
    started = time.monotonic()
    _, status, usage = os.wait4(start(*arguments).pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 3):
        raise RuntimeError(f"sitegist {arguments[0]} failed")
    return Usage(time.monotonic() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure_speed_up(server: Server, counts: list[int]) -> None:
    port, sites, rates = start_serving(LATENCY), server.folder / "slow.txt", {}

    def write_list(first: int, number: int) -> Path:
        sites.write_text("".join(f"http://{FIRST_ADDRESS + site}:{port}/\n" for site in range(first, first + number)))
        return sites

    def crawl(database: Database, listed: Path) -> None:
        sitegist("enqueue", listed, *FULL_PACE, "--db", database.url)
        database.wait_for("NOT EXISTS (SELECT FROM procrastinate_jobs)")

    print("workers  sites  summarised  seconds  sites a second  of linear")
    for count in counts:
        with new_database(server) as database:
            workers = [start("worker", *OPEN_SITES, "--workers", "1", "--db", database.url) for _ in range(count)]
            try:
                database.wait_for(f"count(*) = {count} FROM procrastinate_workers")
                crawl(database, write_list(10_000, warm := 4 * count))
                started = time.monotonic()
                crawl(database, write_list(2, SITES_A_WORKER * count))  # the server's first two sites are its odd ones
                seconds = time.monotonic() - started
            finally:
                for worker in workers:
                    worker.terminate()
                    worker.wait()
            done = database.ask("SELECT count(*) FROM sites WHERE status = 'ok'") - warm
        rates[count] = done / seconds
        linear = rates[count] / count / (rates[counts[0]] / counts[0])
        print(f"{count:7}  {SITES_A_WORKER * count:5}  {done:10}  {seconds:7.1f}  {rates[count]:14.2f}  {linear:9.0%}")
    alone = sitegist("run", write_list(2, SITES_A_WORKER), *FULL_PACE, *OPEN_SITES, "--db", server.folder / "slow.db")
    ratio = SITES_A_WORKER / (rates[counts[0]] / counts[0]) / alone.seconds
    print(f"run on SQLite: {alone.seconds:.1f} s; one worker takes {ratio:.2f} times as long\n")


def measure_small_sites(server: Server) -> None:
    port, listed = start_serving(0.1), server.folder / "small.txt"
    listed.write_text("".join(f"http://{FIRST_ADDRESS + site}:{port}/\n" for site in range(2, 2 + SMALL_SITES)))
    with new_database(server) as database:
        alone = sitegist("run", listed, "--allow-private", "--db", server.folder / "small.db")
        sitegist("enqueue", listed, "--allow-private", "--db", database.url)
        worker = sitegist("worker", "--until-empty", "--db", database.url)
    compare(f"{SMALL_SITES} sites of five pages, at the default pace", alone, worker)


def compare(title: str, alone: Usage, worker: Usage) -> None:
    print(title)
    for name, usage in (("run on SQLite", alone), ("one worker", worker)):
        print(f"{name}: {usage.seconds:.1f} s, {usage.cpu_seconds:.1f} s of CPU")
    print(f"one worker takes {worker.seconds / alone.seconds:.2f} times as long\n")


def measure_full_pace(server: Server, shared: Path) -> None:
    with served_sites(shared) as listed, new_database(server) as database:
        alone = sitegist("run", listed, *FULL_PACE, "--db", server.folder / "saved.db")
        before = database.counters()
        sitegist("enqueue", listed, *FULL_PACE, "--db", database.url)
        worker = sitegist("worker", "--until-empty", "--db", database.url)
        spent = {name: value - before[name] for name, value in database.counters().items()}
        sites, pages = database.ask("SELECT count(*) FROM sites"), database.ask("SELECT sum(pages) FROM sites")
    compare(f"{sites} saved sites, {pages:,} pages, at full pace", alone, worker)
    print(f"{'':22}{'a site':>9}{'a page':>9}")
    for name, value in ({"worker CPU, ms": 1000 * worker.cpu_seconds} | spent).items():
        print(f"{name:22}{value / sites:9.1f}{value / pages:9.2f}")


def measure_enqueue(server: Server, lengths: list[int]) -> None:
    print("\n     rows  seconds  CPU s  server CPU s  peak MB  bytes a row")
    for rows in lengths:
        with (listed := server.folder / "long.csv").open("w") as file:
            file.write("id,url\n")
            file.writelines(f"{row},http://site-{row}.test/\n" for row in range(rows))
        with new_database(server) as database:
            before = database.counters()
            seconds, cpu, peak = sitegist("enqueue", listed, "--db", database.url)
            spent = {name: value - before[name] for name, value in database.counters().items()}
        of_server, size = spent["server CPU, ms"] / 1000, 1000 * spent["disk, kB"] / rows
        print(f"{rows:9}  {seconds:7.1f}  {cpu:5.1f}  {of_server:12.1f}  {peak:7.0f}  {size:11.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds sites/ and tools/")
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2, 4])
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 50_000], help="lengths of the long list")
    parser.add_argument("--only", type=int, choices=[1, 2, 3], help="one of the three parts")
    arguments = parser.parse_args()
    with running_server(fsync=True) as server:
        if arguments.only in (None, 1):
            measure_speed_up(server, arguments.workers)
        if arguments.only in (None, 2):
            measure_small_sites(server)
            measure_full_pace(server, arguments.shared)
        if arguments.only in (None, 3):
            measure_enqueue(server, arguments.rows)
    print(f"\nload average: {os.getloadavg()[0]:.1f}, on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
