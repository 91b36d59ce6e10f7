"""The state of a database."""

import sys
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

import click
from msgspec import to_builtins

from sitegist.cli.output.records import Record, write_object, write_records
from sitegist.cli.output.site import bar, write_text
from sitegist.messages import count, plain
from storage.overview import RunState, Status
from storage.queue import QueueState
from storage.records import OK, UNLISTED, WAITING

QUIET_FOR = timedelta(minutes=2)  # a run that stores nothing for this long has probably been stopped
NEW_FAILURES_SHOWN = 10


def write_status(status: Status, format: str, queue: QueueState | None = None) -> None:
    if format in ("json", "jsonl"):
        write_object(to_builtins(status) | ({"queue": to_builtins(queue)} if queue else {}))
    elif format == "csv":
        write_records(_by_reason(status), format, ["status", "sites", "reason", "example", "new"])
    else:
        for run in status.runs:
            _write_run(run)
        if queue:
            _write_queue(queue)
        click.secho(f"{count(status.sites, 'site')}, {count(status.pages, 'page')}\n", bold=True)
        write_records(_by_status(status), format, out=sys.stdout)
        _write_new_failures(status)


def _write_new_failures(status: Status) -> None:
    if new := status.new_failures:
        click.secho(f"\n{count(len(new), 'new failure')} at the latest crawl", bold=True)
        for failure in new[:NEW_FAILURES_SHOWN]:
            write_text(f"{failure.id}  {failure.status}: {failure.reason}", sys.stdout, "  ")
        if len(new) > NEW_FAILURES_SHOWN:
            since = min(failure.checked_at for failure in new)
            click.echo(f"  `sitegist changes --since {since:%Y-%m-%dT%H:%M}` lists them all.")
    elif status.statuses.keys() - {OK, WAITING, UNLISTED}:
        click.echo("\nNo failure is new: these sites failed at the crawl before too, or have never worked.")


def _write_run(run: RunState) -> None:
    active = run.last_active_at or run.started_at
    if run.finished_at:
        state = f"finished {run.finished_at:%Y-%m-%d %H:%M} UTC after {_span(run.finished_at - run.started_at)}"
    elif (quiet := datetime.now(UTC) - active) > QUIET_FOR:
        state = f"unfinished, and quiet for {_span(quiet)}; the same command resumes it"
    else:
        state = f"unfinished; started {_span(datetime.now(UTC) - run.started_at)} ago, last active {_span(quiet)} ago"
    click.echo(click.style(plain(f"Run {run.targets}"[:100]), bold=True) + click.style(f"  {state}", dim=True))
    done = f"{run.done:,} of {count(run.sites, 'site')} done: {run.ok:,} summarised, {run.done - run.ok:,} failed"
    click.echo(f"  {bar(run.done / (run.sites or 1), rest='·')}  {done}\n")


def _write_queue(queue: QueueState) -> None:
    left, alive = queue.waiting + queue.crawling, sum(worker.alive for worker in queue.workers)
    counts = f"{queue.waiting:,} waiting, {queue.crawling:,} being crawled"
    if queue.retried:
        counts += f", {queue.retried:,} retried"
    click.echo(click.style("Queue", bold=True) + f"  {counts}")
    pace = f"{count(alive, 'worker')}, {queue.sites_per_minute:,g} sites a minute"
    if left and not alive:
        pace += "; `sitegist worker` starts one"
    elif left and queue.sites_per_minute:
        pace += f"; about {_span(timedelta(minutes=left / queue.sites_per_minute))} to go"
    click.echo(f"  {pace}")
    for worker in queue.workers:
        seen = f"{'seen' if worker.alive else 'lost; last seen'} {_span(datetime.now(UTC) - worker.last_seen_at)} ago"
        click.secho(f"  worker {worker.id}: {count(worker.open_sites, 'site')} open, {seen}", dim=True)
    click.echo()


def _by_reason(status: Status) -> Iterator[Record]:
    """The commonest reasons under each status, then the rest as one record, so that the counts add up."""
    for name, sites in status.statuses.items():
        reasons = [reason for reason in status.reasons if reason.status == name]
        new = Counter(failure.reason for failure in status.new_failures if failure.status == name)
        yield from (to_builtins(reason) | {"new": new.pop(reason.reason, 0)} for reason in reasons)
        if rest := sites - sum(reason.sites for reason in reasons):
            yield {"status": name, "sites": rest, "new": new.total()}


def _by_status(status: Status) -> Iterator[Record]:
    for name, sites in status.statuses.items():
        head = {"status": name, "sites": sites, "share": f"{sites / status.sites:.0%}"}
        reasons = [reason for reason in status.reasons if reason.status == name]
        for reason in reasons:
            yield head | {"reasons": f"{reason.sites:,} × {reason.reason}", "example": reason.example}
            head = {}
        if not reasons:
            yield head | {"reasons": "", "example": ""}


def _span(time: timedelta) -> str:
    seconds = max(0, time.total_seconds())
    for unit, size in (("days", 86400), ("hours", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} s"
