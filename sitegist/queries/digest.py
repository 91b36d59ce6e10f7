"""The digest: what happened to sites in a period, the most serious first."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from crawler.outcomes import WRONG_CALL
from sitegist.queries.wording import weight
from storage.outcomes import HOME_REPAIRED, PARKED
from storage.records import OK, EventKind, Filter, Move, Row, SiteOutcome
from storage.store import Store

Since = str | date | timedelta  # a `datetime` is a `date`

HEADINGS = {
    EventKind.FAILED: "Failed",
    EventKind.NEW_SUBJECT: "New subject",
    EventKind.MOVED: "Moved",
    EventKind.RECOVERED: "Recovered",
    EventKind.CHANGED: "Changed",
}

_SERIOUSNESS = {kind: place for place, kind in enumerate(EventKind)}
_EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)
_LENGTH = re.compile(r"(\d{1,9}(?:\.\d+)?) *([a-z]+)(?: +ago)?")
_UNIT_SECONDS = {
    name: seconds
    for names, seconds in (
        ("s sec secs second seconds", 1),
        ("m min mins minute minutes", 60),
        ("h hr hrs hour hours", 3600),
        ("d day days", 86400),
        ("w wk wks week weeks", 7 * 86400),
        ("mo month months", 31 * 86400),
        ("y yr yrs year years", 366 * 86400),
    )
    for name in names.split()
}
_DAYS_BACK = {"today": 0, "yesterday": 1}


class PeriodError(ValueError):
    """The start of a period cannot be understood."""

    exit_status = WRONG_CALL


@dataclass(frozen=True)
class Event:
    """Something that happened to a site. If it failed, recovered or changed several times, this stands for them all."""

    row: Row  # the site as it is now
    event: str  # an `EventKind`
    status: str  # how the crawl that found it ended
    reason: str  # in words; the phrases of a change are in `came` and `went`
    before: datetime | None  # when the good crawl that it was compared with was made
    after: datetime  # when it last happened
    times: int
    old_name: str | None
    new_name: str | None
    old_topic: str | None
    new_topic: str | None
    old_url: str | None
    new_url: str | None
    came: list[Move]  # phrases that entered the summary, and are new to the site
    went: list[Move]  # phrases that left the summary, and the site
    is_over: bool  # whether a later crawl has undone this failure, new subject or recovery
    now: str  # in words, how the site stands if that is not as this event left it; otherwise empty


def start_of(since: Since) -> datetime:
    """The start of a period, from its length or its first day. A time that names no zone is in UTC, as output is."""
    now = datetime.now(UTC)
    start = _parse(since, now) if isinstance(since, str) else since
    if isinstance(start, timedelta):
        start = now - min(max(start, -timedelta(days=1)), now - _EARLIEST)
    elif not isinstance(start, date):
        raise PeriodError(f"A period starts at a date, or is given as text or a timedelta, not as {since!r}.")
    elif not isinstance(start, datetime):
        start = datetime.combine(start, time())
    start = start if start.tzinfo else start.replace(tzinfo=UTC)
    if start > now:
        raise PeriodError(f"The period cannot start at {since}, which is in the future; it is {now:%F %R} UTC.")
    return max(start, _EARLIEST).astimezone(UTC)


def events_since(
    store: Store, start: datetime, where: Filter, *, site: int | None = None, run: int | None = None
) -> list[Event]:
    """The events of the sites that pass the filter; if given, only of one site, or of those that a run listed."""
    histories = defaultdict[int, list[SiteOutcome]](list)
    for outcome in store.outcomes.events(start, where, site=site, run=run):
        histories[outcome.site_id].append(outcome)
    events = [
        _event(row, repeats, histories[site])
        for site, row in store.rows.of_sites(set(histories), where).items()
        for repeats in _grouped_repeats(histories[site])
    ]
    return sorted(events, key=_order)


def _parse(text: str, now: datetime) -> date | timedelta:
    typed = text.strip().lower()
    if (length := _LENGTH.fullmatch(typed)) and length[2] in _UNIT_SECONDS:
        if text.strip().endswith("M"):
            raise PeriodError(f"{text} may mean minutes or months: write {length[1]}min or {length[1]}mo.")
        return timedelta(seconds=min(float(length[1]) * _UNIT_SECONDS[length[2]], now.timestamp()))
    if typed in _DAYS_BACK:
        return now.date() - timedelta(days=_DAYS_BACK[typed])
    with suppress(ValueError):
        return datetime.fromisoformat(typed.removesuffix("utc").strip().upper())
    raise PeriodError(f"The period {text!r} is neither a length, such as 12h, 30d or 2w, nor a date, such as {now:%F}.")


def _grouped_repeats(history: Sequence[SiteOutcome]) -> Iterable[list[SiteOutcome]]:
    """A site's outcomes by event. What it showed, or where it went, is never hidden behind a later event."""
    repeats = defaultdict[tuple[str, object], list[SiteOutcome]](list)
    for outcome in history:
        shown = (outcome.new_name, outcome.new_topic, outcome.new_url, outcome.status == PARKED)
        is_told_apart = outcome.event in (EventKind.FAILED, EventKind.NEW_SUBJECT, EventKind.MOVED)
        repeats[outcome.event, is_told_apart and shown].append(outcome)
    return repeats.values()


def _event(row: Row, repeats: Sequence[SiteOutcome], history: Sequence[SiteOutcome]) -> Event:
    last = repeats[-1]
    reason, came, went = last.reason, last.came, last.went
    if last.event == EventKind.CHANGED and len(repeats) > 1:
        reason, (came, went) = "; ".join(dict.fromkeys(each.reason for each in repeats)), _net_moves(repeats)
    when = repeats[0].compared_with, last.happened_at, len(repeats)
    sides = last.old_name, last.new_name, last.old_topic, last.new_topic, last.old_url, last.new_url
    later = [each for each in history if each.happened_at > last.happened_at]
    return Event(row, last.event, last.status, reason, *when, *sides, came, went, *_sequel(row, last, later))


def _sequel(row: Row, outcome: SiteOutcome, later: Sequence[SiteOutcome]) -> tuple[bool, str]:
    """An event's `is_over` and `now`."""
    if outcome.event == EventKind.FAILED and row.status == OK:
        if any(each.event == EventKind.RECOVERED for each in later):
            return True, "it works again"
        return False, "it has not recovered, and its summary is of what it now shows"
    failure = row.state if row.status != outcome.status else ""
    if outcome.event == EventKind.NEW_SUBJECT:
        for each in reversed(later):
            if each.event == EventKind.NEW_SUBJECT or each.reason == HOME_REPAIRED:
                return True, failure or each.reason
    return outcome.event == EventKind.RECOVERED and bool(failure), failure


def _net_moves(changes: Sequence[SiteOutcome]) -> tuple[list[Move], list[Move]]:
    """The phrases that came and stayed, and those that went and stayed away. If none did, those of the last change."""
    came, went = dict[str, Move](), dict[str, Move]()
    for change in changes:
        for moves, same, opposite in ((change.came, came, went), (change.went, went, came)):
            for move in moves:
                if not opposite.pop(key := move.phrase.casefold(), None):
                    same[key] = move
    if not (came or went):
        return changes[-1].came, changes[-1].went
    return sorted(came.values(), key=_rank), sorted(went.values(), key=_rank)


def _rank(move: Move) -> int:
    return move.after or move.before or 1


def _order(event: Event) -> tuple[int, bool, float, float]:
    size = sum(weight(_rank(move)) for move in event.came + event.went) if event.event == EventKind.CHANGED else 0
    return _SERIOUSNESS[EventKind(event.event)], event.is_over, -size, -event.after.timestamp()
