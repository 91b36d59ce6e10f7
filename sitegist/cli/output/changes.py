"""Changes between crawls."""

import sys
from collections.abc import Sequence
from typing import Any

import click
from msgspec import to_builtins

from sitegist.cli.output.records import write_object, write_records
from sitegist.cli.output.site import identity, write_text, write_title
from sitegist.messages import plain, say
from sitegist.queries.changes import Changes
from storage.records import Row

_KINDS = ("came", "went", "moved")
_NONE_YET: dict[str, Any] = {"before": None, "after": None, "amount": 0.0, "came": [], "went": [], "moved": []}


def write_changes(row: Row, changes: Changes | None, format: str) -> None:
    if changes is None:
        say(f"{row.url} has no earlier good crawl with like options, so there is nothing to compare.")
    record = _record(row, changes)
    if format == "csv":
        moves = ({"id": row.id, "change": kind, **move} for kind in _KINDS for move in record[kind])
        write_records(moves, format, ["id", "change", "phrase", "before", "after"])
    elif format != "table":
        write_object(record)
    elif changes:
        _write_heading(row, changes)
        for move in changes.came:
            click.secho(f"  + {plain(move.phrase)}  (entered the summary, in place {move.after})", fg="green")
        for move in changes.went:
            click.secho(f"  - {plain(move.phrase)}  (left the summary, from place {move.before})", fg="red")
        for move in changes.moved:
            click.echo(f"  ~ {plain(move.phrase)}  (moved from place {move.before} to {move.after})")


def write_most_changed(most: Sequence[tuple[Row, Changes]], format: str) -> None:
    if format == "table":
        for row, changes in most:
            _write_heading(row, changes)
            for sign, moves, what, colour in (
                ("+", changes.came, "entered the summary", "green"),
                ("-", changes.went, "left the summary", "red"),
                ("~", changes.moved, "changed place", None),
            ):
                if moves:
                    phrases = "; ".join(move.phrase for move in moves)
                    write_text(f"{phrases} ({what})", sys.stdout, f"  {sign} ", colour=colour)
            click.echo()
        return
    records = [_record(row, changes) for row, changes in most]
    if format == "csv":
        records = [record | {kind: [move["phrase"] for move in record[kind]] for kind in _KINDS} for record in records]
    write_records(records, format, ["id", "url", "before", "after", "amount", *_KINDS])


def _record(row: Row, changes: Changes | None) -> dict[str, Any]:
    return {**identity(row), **(to_builtins(changes) if changes else _NONE_YET)}


def _write_heading(row: Row, changes: Changes) -> None:
    amount = "changed" if changes.amount else "no change"
    write_title(row, sys.stdout, f"{amount} from {changes.before:%Y-%m-%d %H:%M} to {changes.after:%Y-%m-%d %H:%M} UTC")
