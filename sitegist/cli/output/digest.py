"""The digest: what happened to sites in a period."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from typing import Any, TextIO

import click
from msgspec import to_builtins

from sitegist.cli.output.records import Record, write_records
from sitegist.cli.output.site import identity, write_text, write_title
from sitegist.queries.digest import HEADINGS, Event
from storage.records import OK, EventKind

_COLUMNS = ["id", "url", "name", "list", "category", "event", "status", "reason", "before", "after", "times"]
_COLUMNS += ["current_status", "old_name", "new_name", "old_topic", "new_topic", "old_url", "new_url", "came", "went"]
_OWN_COLUMNS = [name for name in _COLUMNS if name in Event.__dataclass_fields__]
_COLOURS = {EventKind.FAILED: "red", EventKind.NEW_SUBJECT: "yellow", EventKind.RECOVERED: "green"}


def write_digest(events: Sequence[Event], start: datetime, format: str, out: TextIO, limit: int | None = None) -> None:
    """In text, the first line counts all the events, however few of them `limit` lets through."""
    shown = events[:limit]
    if format != "table":
        write_records((_record(event, format) for event in shown), format, _COLUMNS, out)
        return
    counts = Counter(EventKind(event.event) for event in events)
    totals = ", ".join(f"{number:,} {HEADINGS[kind].lower()}" for kind, number in counts.items())
    write_text(f"Since {start:%Y-%m-%d %H:%M} UTC: {totals or 'nothing has happened to these sites'}.", out)
    for kind, group in groupby(shown, lambda event: EventKind(event.event)):
        click.secho(f"\n{HEADINGS[kind]}\n{'─' * len(HEADINGS[kind])}", out, bold=True, fg=_COLOURS.get(kind), nl=False)
        for event in group:
            _write_event(event, out)


def _write_event(event: Event, out: TextIO) -> None:
    out.write("\n")
    when = f"{event.after:%Y-%m-%d %H:%M} UTC"
    write_title(event.row, out, when if event.times == 1 else f"{event.times} times, last on {when}")
    write_text(event.reason if event.status == OK else f"{event.status}: {event.reason}", out, "  ")
    for lead, moves in (("Entered the summary", event.came), ("Left the summary", event.went)):
        if moves:
            write_text("; ".join(move.phrase for move in moves), out, f"  {lead}: ")
    if event.now:
        write_text(event.now, out, "  Now: ", dim=True)


def _record(event: Event, format: str) -> Record:
    record: dict[str, Any] = identity(event.row) | to_builtins({name: getattr(event, name) for name in _OWN_COLUMNS})
    if format == "csv":
        record |= {name: [move["phrase"] for move in record[name]] for name in ("came", "went")}
    return record | {"current_status": event.row.status}
