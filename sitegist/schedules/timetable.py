"""The moments that a cron expression names in a time zone."""

import re
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError
from tzlocal import get_localzone_name

from crawler.outcomes import WRONG_CALL

_MINUTE = timedelta(minutes=1)
_LONGEST_REPEAT = timedelta(hours=3)  # no zone sets its clocks back further
_RANGE = re.compile(r"(\w+)-(\w+)(?:/(0*[1-9]\d*))?", re.ASCII)
_NICKNAMES = {
    "hourly": "0 * * * *",
    "daily": "0 0 * * *",
    "midnight": "0 0 * * *",
    "weekly": "0 0 * * 0",
    "monthly": "0 0 1 * *",
    "yearly": "0 0 1 1 *",
    "annually": "0 0 1 1 *",
}
_FORM = 'five fields (minute, hour, day of month, month, day of week) in quotes, such as "0 3 * * 1", or @weekly'


class ScheduleError(ValueError):
    """A schedule that cannot be used. The message is one line for the user."""

    exit_status = WRONG_CALL


class Timetable:
    """A cron expression in a time zone.

    When the clocks change, an expression for every hour follows real time. Any other follows the wall clock: a time
    that is repeated counts once, and one that is left out falls at the end of the gap.

    So cronsim is given only the wall clock. Given a zone it copies Debian's cron, where `*/20 2 * * *` skips one day a
    year and runs twice on another.
    """

    def __init__(self, cron: str, timezone: str) -> None:
        self.cron = " ".join(cron.split())
        self.zone = _zone(timezone)
        fields = _NICKNAMES.get(self.cron.lower().removeprefix("@"), self.cron).split()
        if len(fields) != 5:
            raise ScheduleError(f"{cron!r} is not a cron expression: it needs {_FORM}.")
        try:
            self._fields = " ".join(map(_expand_wrapping_ranges, fields, _CRON_FIELDS))
            self._times = CronSim(self._fields, datetime.now())
            next(self._times)
        except (CronSimError, ValueError) as error:
            raise ScheduleError(f"{cron!r} is not a cron expression: {str(error).lower()}. It needs {_FORM}.") from None
        except StopIteration:
            raise ScheduleError(f"{cron!r} names a day that never comes.") from None

    def after(self, moment: datetime) -> datetime:
        """The first time that is later than `moment`, in UTC."""
        place = self._every_occurrence if len(self._times.hours) == 24 else self._first_occurrence
        walls = CronSim(self._fields, self._wall(moment) - _LONGEST_REPEAT)
        later = (time for wall in walls for time in place(wall) if time > moment)
        first = next(later)  # in a repeated hour, the wall clock's order is not that of time
        return min([first, *takewhile(lambda time: time <= first + _LONGEST_REPEAT, later)])

    def explain(self) -> str:
        return self._times.explain()

    def _wall(self, moment: datetime) -> datetime:
        return moment.astimezone(self.zone).replace(tzinfo=None)

    def _every_occurrence(self, wall: datetime) -> list[datetime]:
        moments = (wall.replace(tzinfo=self.zone, fold=fold).astimezone(UTC) for fold in (0, 1))
        return [moment for moment in moments if self._wall(moment) == wall]

    def _first_occurrence(self, wall: datetime) -> list[datetime]:
        moment = wall.replace(tzinfo=self.zone, fold=0).astimezone(UTC)  # of a time that is left out: past the gap
        while self._wall(moment - _MINUTE) > wall:
            moment -= _MINUTE
        return [moment]


def local_timezone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError):
        raise ScheduleError("This machine's time zone has no name; give one with --timezone.") from None


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        spellings = {known.lower(): known for known in available_timezones()}
    if (typed := name.strip().lower().replace(" ", "_")) not in spellings:
        raise ScheduleError(f"There is no time zone {name!r}. Give a name such as Europe/Berlin or UTC.")
    return ZoneInfo(spellings[typed])


class CronField(NamedTuple):
    values: range
    names: dict[str, int]


def _numbered(names: str, first: int) -> dict[str, int]:
    return {name: number for number, name in enumerate(names.split(), first)}


_DAY_OF_MONTH = CronField(range(1, 32), {})
_CRON_FIELDS = (
    CronField(range(60), {}),
    CronField(range(24), {}),
    _DAY_OF_MONTH,
    CronField(range(1, 13), _numbered("jan feb mar apr may jun jul aug sep oct nov dec", 1)),
    CronField(range(8), _numbered("sun mon tue wed thu fri sat", 0)),  # 7 is Sunday too
)


def _expand_wrapping_ranges(text: str, field: CronField) -> str:
    """Write a range that wraps around, such as `sat-sun` or `22-2`, as a list of values, since cronsim refuses it."""
    return ",".join(_expanded(term, field) for term in text.split(","))


def _expanded(term: str, field: CronField) -> str:
    if not (found := _RANGE.fullmatch(term.lower())):
        return term
    first, last = (int(end) if end.isdigit() else field.names.get(end, -1) for end in found.group(1, 2))
    if first not in field.values or last not in field.values or first <= last:
        return term
    step = int(found[3] or 1)
    if field is _DAY_OF_MONTH and step > 1:
        raise ValueError(f"the step in {term} has no fixed meaning, as months differ in length")
    cycle = field.values[:-1] if field is _CRON_FIELDS[-1] else field.values
    values = [*range(first, cycle.stop), *range(cycle.start, last + 1)]
    return ",".join(map(str, values[::step]))
