"""Sequitur (Nevill-Manning and Witten): a grammar for a sequence, in linear time.

No pair of adjacent symbols occurs twice in the grammar, and every rule is used at least twice.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from extraction.arrays import Ints, offsets_of, ranges


@dataclass(frozen=True)
class Grammar:
    """Rule 0 is the start rule. In a rule's body, `-n` stands for rule `n`; other symbols are the input's."""

    symbols: Ints  # the bodies, end to end
    sizes: Ints  # of each rule's body
    lengths: Ints  # of each rule's expansion

    @cached_property
    def offsets(self) -> Ints:
        return offsets_of(self.sizes)

    def body(self, rule: int) -> list[int]:
        symbols: list[int] = self.symbols[self.offsets[rule] : self.offsets[rule] + self.sizes[rule]].tolist()
        return symbols

    @cached_property
    def derivation(self) -> tuple[Ints, Ints]:
        """Each use of a rule in deriving the input: the rule, and where in the input its expansion starts."""
        widths = np.where(self.symbols < 0, self.lengths[np.maximum(-self.symbols, 0)], 1)
        within = offsets_of(widths) - offsets_of(self.lengths).repeat(self.sizes)
        rules: list[Ints] = [np.zeros(1, dtype=np.intp)]
        starts = rules.copy()
        while len(level := rules[-1]):
            members = ranges(self.offsets[level], self.sizes[level])
            is_rule = self.symbols[members] < 0
            starts.append((np.repeat(starts[-1], self.sizes[level]) + within[members])[is_rule])
            rules.append(-self.symbols[members[is_rule]])
        return np.concatenate(rules), np.concatenate(starts)

    @cached_property
    def frequencies(self) -> Ints:
        """How often each rule's expansion occurs in the derivation."""
        return np.bincount(self.derivation[0])


def infer_grammar(sequence: Ints) -> Grammar:
    """The grammar of a sequence of numbers from 0 to 2**31."""
    values, after, lengths = _build_linked_rules((-1 - sequence.astype(np.int64)).tolist())
    guards = [0, *lengths]
    flat, ends = [], []
    for guard in guards:
        node = after[guard]
        while value := values[node]:
            flat.append(value)
            node = after[node]
        ends.append(len(flat))
    linked = np.array(flat, dtype=np.intp)
    symbols = np.where(linked < 0, -1 - linked, -np.searchsorted(guards, linked))
    return Grammar(symbols, np.diff(ends, prepend=0), np.array([len(sequence), *lengths.values()]))


def _build_linked_rules(terminals: list[int]) -> tuple[list[int], list[int], dict[int, int]]:
    """Build the rules as linked lists. Return each node's value and successor, and each rule's length.

    A value is a terminal if negative and a rule if positive. A rule is a ring that is named by its guard, a node of
    value 0. The start rule is a chain from node 0, linked in advance, so that it grows and shrinks by moving `last`.
    The steps stand in one loop because calls would cost more than the steps do.
    """
    nodes = list(range(-1, len(terminals) + 3))
    values, before, after = [0] * (len(terminals) + 2), nodes[:-2], nodes[2:]
    base = 2**33 + 0x9E3779B1  # the pair (a, b) has the key a * base + b
    pairs: dict[int, int] = {}  # the first node of each pair; in "aaa", of the first pair
    uses: dict[int, int] = {}
    lengths: dict[int, int] = {}
    find_pair, length_of = pairs.setdefault, lengths.get
    last = 0
    for b in terminals:
        # While the last symbol and the new one make a known pair, a rule for the pair becomes the new symbol.
        while (first := find_pair((a := values[last]) * base + b, last)) != last and (second := after[first]) != last:
            values[last] = 0
            last = before[last]
            if (x := values[last]) and not x == a == values[before[last]]:
                del pairs[x * base + a]

            rule, right = before[first], after[second]
            if rule != right:  # the pair is not yet a whole rule, so its two nodes move to a new one
                left, rule = rule, len(values)
                values += (0, rule)
                before += (second, left)
                after += (first, right)
                before[first] = after[second] = rule
                after[left] = before[right] = use = rule + 1
                if x := values[left]:
                    if not x == a == values[before[left]]:
                        del pairs[x * base + a]
                    pairs[x * base + rule] = left
                if y := values[right]:
                    if y == b == values[after[right]]:
                        pairs[b * base + y] = right
                    elif not a == b == y:
                        del pairs[b * base + y]
                    pairs[rule * base + y] = use
                if last == second:
                    last = use
                uses[rule] = 1
                lengths[rule] = length_of(a, 1) + length_of(b, 1)

            if b > 0:
                uses[b] -= 1
            if a > 0:
                if uses[a] > 2:
                    uses[a] -= 1
                else:  # its one remaining use opens this rule, and gives way to its body
                    head, tail = after[a], before[a]
                    after[rule], before[head] = head, rule
                    after[tail], before[second] = second, tail
                    del pairs[a * base + b], uses[a], lengths[a]
                    find_pair(values[tail] * base + b, tail)
            uses[rule] += 1
            b = rule
        last = after[last]
        values[last] = b
    return values, after, lengths
