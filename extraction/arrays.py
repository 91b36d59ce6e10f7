"""Array types and the few NumPy idioms that the text analysis shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start, ..., start + length - 1`, end to end."""
    ends = lengths.cumsum()
    indexes: Ints = (starts - ends + lengths).repeat(lengths)
    return indexes + np.arange(len(indexes))


def run_starts(values: NDArray[Any]) -> Flags:
    """True where a value differs from the one before."""
    starts = np.empty(len(values), dtype=bool)
    starts[:1] = True
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def group(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values in order, and for each value its number among them."""
    order = values.argsort()
    ordered = values[order]
    starts = run_starts(ordered)
    numbers = np.empty(len(values), dtype=np.intp)
    numbers[order] = starts.cumsum() - 1
    return ordered[starts], numbers


def distinct(values: Ints) -> Ints:
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def totals(groups: Ints, size: int, weights: Floats | Ints | Flags | None = None) -> Floats:
    """The sum of the weights in each group, or the group's size."""
    return np.bincount(groups, weights, minlength=size).astype(float, copy=False)


def maxima(groups: Ints, size: int, values: Floats | Ints) -> Floats:
    """The largest value in each group, and at least zero."""
    result = np.zeros(size)
    np.maximum.at(result, groups, values.astype(float, copy=False))
    return result


def minima(groups: Ints, size: int, values: Ints, ceiling: int) -> Ints:
    """The smallest value in each group, and at most `ceiling`."""
    result = np.full(size, ceiling)
    np.minimum.at(result, groups, values)
    return result


def firsts(groups: Ints, size: int) -> Ints:
    """The index of each group's first member."""
    return minima(groups, size, np.arange(len(groups)), len(groups))


def look_up(sorted_keys: Ints, keys: Ints) -> tuple[Ints, Flags]:
    """Each key's index in `sorted_keys`, and whether it is really there."""
    if not len(sorted_keys):
        return np.zeros(len(keys), dtype=np.intp), np.zeros(len(keys), dtype=bool)
    indexes = np.minimum(sorted_keys.searchsorted(keys), len(sorted_keys) - 1)
    return indexes, sorted_keys[indexes] == keys


def values_of(sorted_keys: Ints, values: Floats | Ints, keys: Ints) -> Floats:
    """Each key's value, or zero."""
    indexes, found = look_up(sorted_keys, keys)
    result = np.zeros(len(keys))
    result[found] = values[indexes[found]]
    return result


def places_within(sorted_groups: Ints) -> Ints:
    """0, 1, 2, ... afresh for each group."""
    indexes = np.arange(len(sorted_groups))
    return indexes - np.maximum.accumulate(np.where(run_starts(sorted_groups), indexes, 0))
