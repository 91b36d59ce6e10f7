"""Array types and the NumPy helpers that the text analysis shares.

Where a function takes `groups` and `size`, `groups` gives each value's group as a number below `size`, and the result
has one entry for each group.
"""

from collections.abc import Sequence
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Array = TypeVar("Array", bound=NDArray[Any])

_MANY_KEYS = 300


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The concatenation of `range(start, start + length)` for each start and length."""
    indexes: Ints = (starts - offsets_of(lengths)).repeat(lengths)
    return indexes + np.arange(len(indexes))


def offsets_of(sizes: Ints) -> Ints:
    """Where each of several arrays of these sizes starts once they are concatenated."""
    offsets: Ints = sizes.cumsum() - sizes
    return offsets


def previous(values: Array) -> Array:
    """The values shifted so that each position holds the one before it, wrapping around."""
    return cast(Array, np.concatenate([values[-1:], values[:-1]]))


def following(values: Array) -> Array:
    """The values shifted so that each position holds the one after it, wrapping around."""
    return cast(Array, np.concatenate([values[1:], values[:1]]))


def last_before(flags: Bools) -> Ints:
    """For each position, the nearest flagged one at or before it, or -1."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), -1))


def sums_between(values: Floats | Ints | Bools, starts: Ints, ends: Ints) -> Floats:
    """The sum of `values[start:end]` for each start and end."""
    running = np.zeros((len(values) + 1, *values.shape[1:]))
    values.cumsum(axis=0, out=running[1:])
    sums: Floats = running.take(ends, axis=0) - running.take(starts, axis=0)
    return sums


def run_starts(values: NDArray[Any]) -> Bools:
    """True where a value differs from the one before."""
    starts = np.empty(len(values), dtype=bool)
    starts[:1] = True
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def group(values: Ints) -> tuple[Ints, Ints]:
    """The sorted distinct values, and each value's index among them. A faster `np.unique(return_inverse=True)`."""
    order = values.argsort()
    ordered = values[order]
    starts = run_starts(ordered)
    numbers = np.empty(len(values), dtype=np.intp)
    numbers[order] = starts.cumsum() - 1
    return ordered[starts], numbers


def distinct(values: Ints) -> Ints:
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def distinct_pairs(lefts: Ints, rights: Ints) -> tuple[Ints, Ints]:
    """The sorted distinct pairs. Values must be from 0 to 2**31, so that a pair fits one integer."""
    return _unpaired(distinct(lefts << 32 | rights))


def group_pairs(lefts: Ints, rights: Ints) -> tuple[Ints, Ints, Ints]:
    """As `distinct_pairs`, and each pair's index among them."""
    pairs, numbers = group(lefts << 32 | rights)
    return *_unpaired(pairs), numbers


def _unpaired(pairs: Ints) -> tuple[Ints, Ints]:
    return pairs >> 32, pairs & 0xFFFFFFFF


def totals(groups: Ints, size: int, weights: Floats | Ints | Bools | None = None) -> Floats:
    """The sum of the weights in each group, or the group's size."""
    if weights is not None and weights.dtype == bool:  # most flags are rare, so it is quicker to count those
        groups, weights = groups.take(weights.nonzero()[0]), None
    return np.bincount(groups, weights, minlength=size).astype(float, copy=False)


def maxima(groups: Ints, size: int, values: Floats | Ints | Bools) -> Floats:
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


def largest(values: Floats, count: int) -> Ints:
    """The indexes of up to `count` of the largest positive values, in ascending order. Ties go to the first."""
    positive = np.flatnonzero(values > 0)
    return np.sort(positive[np.argsort(-values[positive], kind="stable")[:count]])


def look_up(sorted_keys: Ints, keys: Ints) -> tuple[Ints, Bools]:
    """Each key's index in `sorted_keys`, and whether it is really there."""
    if not len(sorted_keys):
        return np.zeros(len(keys), dtype=np.intp), np.zeros(len(keys), dtype=bool)
    if min(len(keys), len(sorted_keys)) < _MANY_KEYS:
        indexes = sorted_keys[:-1].searchsorted(keys)
    else:  # in order, each search takes nearly the path of the one before, which is far quicker
        order, indexes = keys.argsort(), np.empty(len(keys), dtype=np.intp)
        indexes[order] = sorted_keys[:-1].searchsorted(keys[order])
    return indexes, sorted_keys[indexes] == keys


def values_of(sorted_keys: Ints, values: Floats | Ints, keys: Ints) -> Floats:
    """Look keys up in a table given as `sorted_keys` and `values`. A missing key gives zero."""
    indexes, found = look_up(sorted_keys, keys)
    result = np.zeros(len(keys))
    result[found] = values[indexes[found]]
    return result


def positions_in_groups(sorted_groups: Ints) -> Ints:
    """Each entry's position within its group: 0, 1, 2 and so on."""
    indexes = np.arange(len(sorted_groups))
    return indexes - np.maximum.accumulate(np.where(run_starts(sorted_groups), indexes, 0))


def unit_vectors(vectors: Floats) -> Floats:
    """The vectors scaled to length one. A zero vector stays zero."""
    scaled: Floats = vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors) + np.float32(1e-12))[..., None]
    return scaled


def pack_strings(strings: Sequence[str]) -> Ints:
    """Strings as one array of bytes, which loads far faster than an array of strings."""
    return np.frombuffer("\n".join(strings).encode(), dtype=np.uint8)


def unpack_strings(packed: Ints) -> list[str]:
    return packed.tobytes().decode().split("\n")
