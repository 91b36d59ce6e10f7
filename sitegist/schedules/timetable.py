"""The moments that a cron expression names in a time zone."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_FORM = 'five fields (minute, hour, day of month, month, day of week), such as "0 3 * * 1"'


class ScheduleError(ValueError):
    """A schedule that cannot be used. The message is one line for the user."""

    exit_status = 2


class Timetable:
    """When the clocks change, an expression for every hour follows real time. Any other follows the wall clock:
    a time that is repeated counts once, and one that is left out falls at the end of the gap.
    """

    def __init__(self, cron: str, timezone: str) -> None:
        self.cron = " ".join(cron.split())
        self.zone = _zone(timezone)
        self._fields = _NICKNAMES.get(self.cron.lower(), self.cron)
        if len(self._fields.split()) != 5:
            raise ScheduleError(f"{cron!r} is not a cron expression: it needs {_FORM}.")
        try:
            self._times = CronSim(self._fields, datetime.now())
            next(self._times)
        except (CronSimError, ValueError) as error:
            raise ScheduleError(f"{cron!r} is not a cron expression: {str(error).lower()}. It needs {_FORM}.") from None
        except StopIteration:
            raise ScheduleError(f"{cron!r} names a day that never comes.") from None

    def after(self, moment: datetime) -> datetime:
        """The first time that is later than `moment`, in UTC."""
        local = moment.astimezone(self.zone)
        if len(self._times.hours) == 24:
            minute, _, days = self._fields.split(maxsplit=2)  # cronsim follows real time only if it sees a star
            times = (time.astimezone(UTC) for time in CronSim(f"{minute} * {days}", local))
        else:
            times = (self._first_reached(time) for time in CronSim(self._fields, local.replace(tzinfo=None)))
        return next(time for time in times if time > moment)

    def explain(self) -> str:
        return self._times.explain()

    def _first_reached(self, wall: datetime) -> datetime:
        moment = wall.replace(tzinfo=self.zone, fold=0).astimezone(UTC)
        is_left_out = moment.astimezone(self.zone).replace(tzinfo=None) != wall
        while is_left_out and (moment - timedelta(minutes=1)).astimezone(self.zone).replace(tzinfo=None) > wall:
            moment -= timedelta(minutes=1)
        return moment


def local_timezone() -> str:
    from tzlocal import get_localzone_name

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
