"""Cron ranges that wrap around the end of their field, such as `sat-sun` and `22-2`, which cronsim refuses."""

import re
from typing import NamedTuple

_RANGE = re.compile(r"(\w+)-(\w+)(?:/(0*[1-9]\d*))?", re.ASCII)


class Field(NamedTuple):
    values: range
    names: dict[str, int]


def _numbered(names: str, first: int) -> dict[str, int]:
    return {name: number for number, name in enumerate(names.split(), first)}


_DAY_OF_MONTH = Field(range(1, 32), {})
FIELDS = (
    Field(range(60), {}),
    Field(range(24), {}),
    _DAY_OF_MONTH,
    Field(range(1, 13), _numbered("jan feb mar apr may jun jul aug sep oct nov dec", 1)),
    Field(range(8), _numbered("sun mon tue wed thu fri sat", 0)),  # 7 is Sunday too
)


def expand_wrapping_ranges(text: str, field: Field) -> str:
    """Write each such range as a list of its values. All else is left for cronsim to read or refuse."""
    return ",".join(_expanded(term, field) for term in text.split(","))


def _expanded(term: str, field: Field) -> str:
    if not (found := _RANGE.fullmatch(term.lower())):
        return term
    first, last = (int(end) if end.isdigit() else field.names.get(end, -1) for end in found.group(1, 2))
    if first not in field.values or last not in field.values or first <= last:
        return term
    step = int(found[3] or 1)
    if field is _DAY_OF_MONTH and step > 1:
        raise ValueError(f"the step in {term} has no fixed meaning, as months differ in length")
    cycle = field.values[:-1] if field is FIELDS[-1] else field.values
    values = [*range(first, cycle.stop), *range(cycle.start, last + 1)]
    return ",".join(map(str, values[::step]))
