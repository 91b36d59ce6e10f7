"""A clock change neither skips nor doubles a run."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegist.schedules.timetable import ScheduleError, Timetable

MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)
# Changes of an hour each way, at midnight, of half an hour, of two hours, and of a whole day.
CHANGES = [
    ("Europe/Berlin", "2024-03-31T01:00Z"),
    ("Europe/Berlin", "2024-10-27T01:00Z"),
    ("America/New_York", "2024-03-10T07:00Z"),
    ("America/New_York", "2024-11-03T06:00Z"),
    ("America/Santiago", "2024-04-07T03:00Z"),
    ("America/Santiago", "2024-09-08T04:00Z"),
    ("America/Havana", "2024-11-03T05:00Z"),
    ("Australia/Lord_Howe", "2024-04-06T15:00Z"),
    ("Australia/Lord_Howe", "2024-10-05T15:30Z"),
    ("Antarctica/Troll", "2024-03-31T01:00Z"),
    ("Antarctica/Troll", "2024-10-27T01:00Z"),
    ("Pacific/Apia", "2011-12-30T10:00Z"),
]
changes = st.sampled_from(CHANGES).map(lambda pair: (pair[0], datetime.fromisoformat(pair[1])))
minutes = st.sets(st.sampled_from([0, 1, 15, 30, 45, 59]), min_size=1)
hours = st.sets(st.sampled_from([0, 1, 2, 3, 4, 12, 23]), min_size=1)
seeded = settings(derandomize=True, max_examples=80, deadline=None)


def field(values):
    return ",".join(map(str, sorted(values)))


def times(timetable, start, end):
    found = []
    while (start := timetable.after(start)) <= end:
        found.append(start)
    return found


def wall(moment, zone):
    return moment.astimezone(ZoneInfo(zone)).replace(tzinfo=None)


def each_minute(start, end):
    return [start + MINUTE * step for step in range(1, (end - start) // MINUTE + 1)]


@pytest.mark.parametrize(("zone", "moment"), CHANGES)
def test_the_clocks_do_change_at_these_moments(zone, moment):
    moment = datetime.fromisoformat(moment)
    assert wall(moment, zone) - wall(moment - MINUTE, zone) != MINUTE


@seeded
@given(changes, minutes, hours)
def test_a_set_time_comes_once_when_the_wall_clock_first_reaches_it(change, minutes, hours):
    zone, moment = change
    expected, reached = [], wall(moment - DAY, zone)
    for now in each_minute(moment - DAY, moment + DAY):
        if any(time.hour in hours and time.minute in minutes for time in each_minute(reached, wall(now, zone))):
            expected.append(now)
        reached = max(reached, wall(now, zone))
    assert times(Timetable(f"{field(minutes)} {field(hours)} * * *", zone), moment - DAY, moment + DAY) == expected


@seeded
@given(changes, minutes, st.sampled_from(["*", "0-23", "*/1"]))
def test_an_hourly_time_comes_in_every_real_hour(change, minutes, every_hour):
    zone, moment = change
    start, end = moment - DAY / 4, moment + DAY / 4
    found = times(Timetable(f"{field(minutes)} {every_hour} * * *", zone), start, end)
    assert found == [now for now in each_minute(start, end) if wall(now, zone).minute in minutes]


@seeded
@given(
    changes, st.sampled_from(["30 2 * * *", "*/20 1,2 * * *", "0 */2 * * *", "45 0,23 * * *", "5 * * * *"]), st.data()
)
def test_the_next_time_is_the_same_from_any_moment_before_it(change, cron, data):
    zone, moment = change
    timetable = Timetable(cron, zone)
    asked = moment + timedelta(seconds=data.draw(st.floats(-3 * 3600, 3 * 3600)))
    assert timetable.after(asked) == min(
        time for time in times(timetable, moment - DAY, moment + 3 * DAY) if time > asked
    )


def test_names_are_read_as_people_type_them():
    monday = Timetable(" 0  3 * * mon ", "america/new york").after(datetime(2024, 7, 4, tzinfo=UTC))
    assert monday == datetime(2024, 7, 8, 7, tzinfo=UTC)
    assert Timetable("@Monthly", "utc").after(monday) == datetime(2024, 8, 1, tzinfo=UTC)
    assert Timetable("weekly", "UTC").after(monday) == datetime(2024, 7, 14, tzinfo=UTC)


@pytest.mark.parametrize(
    "cron", ["", "often", "0 3 * *", "0 0 3 * * 1", "60 * * * *", "*/0 * * * *", "0 0 30 2 *", "@reboot", "0 0 * * ²L"]
)
def test_a_bad_expression_is_refused(cron):
    with pytest.raises(ScheduleError):
        Timetable(cron, "UTC")


@pytest.mark.parametrize("zone", ["Mars/Olympus", "Europe", "../UTC", "+02:00", "\0"])
def test_an_unknown_zone_is_refused(zone):
    with pytest.raises(ScheduleError, match="Europe/Berlin"):
        Timetable("@daily", zone)


@pytest.mark.parametrize(
    ("cron", "meaning"),
    [
        ("0 3 * * sat-sun", "0 3 * * 6,0"),
        ("0 3 * * FRI-Sun", "0 3 * * 5,6,0"),
        ("0 3 * * 6-0", "0 3 * * 6,0"),
        ("0 3 * * mon-sun", "0 3 * * *"),
        ("0 3 * * 7-2", "0 3 * * 0,1,2"),
        ("0 3 * * wed,fri-1", "0 3 * * 3,5,6,0,1"),
        ("0 3 * * fri-tue/2", "0 3 * * 5,0,2"),
        ("0 3 * * sat-wed/2", "0 3 * * 6,1,3"),
        ("0 3 15 * sat-sun", "0 3 15 * 6,0"),
        ("0 3 1 nov-feb *", "0 3 1 11,12,1,2 *"),
        ("0 3 1 10-Mar/2 *", "0 3 1 10,12,2 *"),
        ("0 3 30-2 * *", "0 3 30,31,1,2 * *"),
        ("50-10/10 22-1 1 * *", "50,0,10 22,23,0,1 1 * *"),
    ],
)
def test_a_range_may_wrap_around_the_end_of_its_field(cron, meaning):
    start = datetime(2024, 1, 1, tzinfo=UTC)
    found, expected = (times(Timetable(each, "UTC"), start, start + 366 * DAY) for each in (cron, meaning))
    assert found == expected


@pytest.mark.parametrize(
    "fields",
    ["* * sat-sun/0", "* * 8-1", "* * sat-sun#1", "* * sat-", "* 13-2 *", "* 3-0 *", "* sat-sun *", "28-3/2 * *"],
)
def test_a_range_with_no_clear_meaning_is_refused(fields):
    with pytest.raises(ScheduleError):
        Timetable(f"0 3 {fields}", "UTC")
