from collections import Counter
from itertools import pairwise, product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import sitegist
from extraction.methods.grammar import infer_grammar

# Few symbols and repeated stretches, since the hard cases are runs and rules within rules.
stretches = st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=6), min_size=1, max_size=5)
sequences = stretches.flatmap(lambda parts: st.lists(st.sampled_from(parts), max_size=60)).map(
    lambda parts: [symbol for part in parts for symbol in part]
)


def check(sequence):
    grammar = infer_grammar(np.array(sequence, dtype=int))
    bodies = [grammar.body(rule) for rule in range(len(grammar.sizes))]
    derived = Counter()

    def expand(rule):
        derived[rule] += 1
        return [item for symbol in bodies[rule] for item in (expand(-symbol) if symbol < 0 else [symbol])]

    assert expand(0) == list(sequence)
    assert dict(enumerate(grammar.frequencies.tolist())) == derived
    for rule, start in zip(*grammar.derivation, strict=True):
        assert list(sequence[start : start + grammar.lengths[rule]]) == expand(rule)

    seen = {}
    for rule, body in enumerate(bodies):
        for place, pair in enumerate(pairwise(body)):
            assert seen.setdefault(pair, (rule, place)) in {(rule, place), (rule, place - 1)}  # "aaa" is one pair
    uses = Counter(symbol for body in bodies for symbol in body)
    assert all(uses[-rule] > 1 and len(bodies[rule]) > 1 for rule in range(1, len(bodies)))


def test_the_papers_worked_example():
    rules = sitegist.grammar("abcbabcbabcabc", "characters")
    assert [(rule.name, " ".join(rule.symbols), rule.frequency, "".join(rule.expansion)) for rule in rules] == [
        ("S", "<2> <2> <1> <1>", 1, "abcbabcbabcabc"),
        ("<1>", "a b c", 4, "abc"),
        ("<2>", "<1> b", 2, "abcb"),
    ]


def test_the_papers_example_on_the_way():
    def bodies(length):
        return sorted(" ".join(rule.symbols) for rule in sitegist.grammar("abcbabcbabcabc"[:length], "characters"))

    assert bodies(5) == ["a b c b a"]
    assert bodies(6) == ["<1> c b <1>", "a b"]
    assert bodies(8) == ["<1> <1>", "a b c b"]
    assert bodies(13) == ["<1> c", "<2> b", "<3> <3> <2> <1>", "a b"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(sequences)
def test_a_grammar_expands_to_its_input_repeats_no_pair_and_uses_each_rule_twice(sequence):
    check(sequence)


def test_so_does_that_of_every_short_sequence():
    for length in range(11):
        for sequence in product(range(2), repeat=length):
            check(sequence)


def test_a_long_run_takes_few_rules():
    assert len(infer_grammar(np.zeros(2**14, dtype=int)).sizes) == 14


def test_a_texts_symbols_are_the_stems_of_its_nouns_adjectives_and_conjunctions():
    start, *_ = sitegist.grammar("We sell brass bells and a bell.")
    assert start.expansion == ["|", "|", "brass", "bells", "and", "|", "bells", "|", "|"]
