from math import hypot, log2

import numpy as np
import pytest
from pytest import approx

import sitegist
from extraction.methods import kea
from extraction.methods.kea import KeaModel
from tests.methods.ranking import corpus_of, said, scores

ORCHARD = ["plum, plum, pear, tree", "pear, fig, tree", "fig, fig, fig, lime, tree", "pear, tree"]
RARE, FIG, PEAR = 2, 1, log2(4 / 3)  # IDF of a word on one, two and three of the four pages
PEAR_WEIGHTS = [PEAR / hypot(2 * RARE, PEAR), PEAR / hypot(PEAR, FIG), 1]


def test_tfidf_sums_each_pages_unit_length_weights():
    expected = {
        "pear": sum(PEAR_WEIGHTS),
        "fig": FIG / hypot(PEAR, FIG) + 3 * FIG / hypot(3 * FIG, RARE),
        "plum": 2 * RARE / hypot(2 * RARE, PEAR),
        "lime": RARE / hypot(3 * FIG, RARE),
    }
    assert scores("tfidf", *ORCHARD, aggregate="W") == approx(expected, rel=1e-5)
    assert scores("tfidf", *ORCHARD, aggregate="A")["pear"] == approx(sum(PEAR_WEIGHTS) / 3, rel=1e-5)


def test_tfidf_ranks_by_pages_then_weight_then_stem():
    assert list(scores("tfidf", *ORCHARD).items()) == [("pear", 3), ("fig", 2), ("plum", 1), ("lime", 1)]
    assert list(scores("tfidf", "quince, apple", "medlar, cherry")) == ["apple", "cherry", "medlar", "quince"]


def test_tfidf_takes_five_words_a_page_and_can_count_only_those():
    pages = ["ash, elm, oak, yew, fir, pine, birch", "birch", "larch"]
    assert "pine" not in scores("tfidf", *pages)
    assert scores("tfidf", *pages)["birch"] == 2
    assert scores("tfidf", *pages, pages_counted="top")["birch"] == 1


def test_tfidf_ranks_one_page_by_frequency_without_numbers_or_stop_words():
    expected = {"figs": 2 / 5**0.5, "lime": 1 / 5**0.5}
    assert scores("tfidf", "The lime and the figs, the 12 figs") == approx(expected, rel=1e-5)


def test_keas_candidates_are_up_to_three_words_with_no_stop_word_at_an_edge():
    found = scores("kea", "the price of brass bells rose", keep_fragments=True)
    assert set(found) == {
        *("price", "brass", "bells", "rose"),
        *("brass bells", "bells rose", "price of brass", "brass bells rose"),
    }


def test_keas_features_are_tfidf_and_the_share_of_words_before():
    counts = kea.count_candidates(corpus_of("lime", "the plum, the fig, fig"), "paper")
    tfidf, position = kea.features(counts, counts.idf)
    found = {
        counts.spans.surface_forms()[phrase]: pair
        for phrase, *pair in zip(counts.phrases, tfidf, position, strict=True)
    }
    assert found == {"lime": [1, 0], "plum": [1 / 5, 1 / 5], "fig": [2 / 5, 3 / 5]}


def test_kea_sums_probabilities_over_pages_and_renormalises(tmp_path):
    # A phrase in the first half of its page has the probability 3/4, a later one 1/4.
    arrays = ([], [0.0], [0.4], np.log([3, 1 / 3]), 0.0, 1, [], [], 0, False, False)
    KeaModel(*map(np.array, arrays)).save(model := tmp_path / "model.npz")
    assert scores("kea", "plum, fig", kea_model=model) == {"plum": 0.75, "fig": 0.25}
    length = hypot(1.5, 0.25, 0.25)
    expected = {"plum": 1.5 / length, "fig": 0.25 / length, "lime": 0.25 / length}
    assert scores("kea", "plum, fig", "plum, lime", kea_model=model) == approx(expected, rel=1e-5)


def test_c_value_discounts_nesting_by_whole_words():
    text = said("small church organ", 3) + said("large church organ", 5) + said("church organ", 2)
    assert scores("cvalue", text + said("church organist", 2), context=False) == approx(
        {
            "large church organ": log2(3) * 5,
            "church organ": log2(2) * (10 - 8 / 2),
            "small church organ": log2(3) * 3,
            "church organist": 2,
        },
        rel=1e-5,
    )


def test_nc_value_adds_the_weights_of_context_words():
    text = "We repair church organs. We repair church organs. We repair brass bells. They sell brass bells."
    # "repair" stands beside both terms, and "sell" beside one of the two.
    expected = {"church organs": 0.8 * 2 + 0.2 * (2 * 1), "brass bells": 0.8 * 2 + 0.2 * (1 + 1 / 2)}
    assert scores("cvalue", text) == approx(expected)


def test_sequitur_counts_a_phrase_inside_longer_ones_and_the_baseline_does_not():
    text = "Church organ pipes are here. We tune the small church organ for you. " * 2 + "It has a brass bell."
    assert scores("sequitur", text) == {"church organ": 4, "Church organ pipes": 2, "small church organ": 2}
    assert scores("frequency", text) == {"Church organ pipes": 2, "small church organ": 2, "brass bell": 1}
    assert scores("sequitur", text, min_frequency=3) == {"church organ": 4}
    assert scores("sequitur", text, max_words=2) == {"church organ": 4}
    assert list(scores("sequitur", text, min_words=3)) == ["Church organ pipes", "small church organ"]
    assert scores("sequitur", text, start_rule=True)["brass bell"] == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We sell large and heavy bells.", ["large and heavy bells"]),
        ("We sell brass bells and church organs.", ["brass bells and church organs"]),
        ("We sell bells and organs and church clocks.", ["bells and organs", "church clocks"]),
        ("The brass bell is large and the rope is long.", ["brass bell"]),
        ("We rang many bells on the last night.", ["many bells", "last night"]),
        ("It is a time-table for the tower.", ["time-table"]),
    ],
)
def test_noun_phrases_follow_lius_pattern(text, expected):
    assert [item.phrase for item in sitegist.noun_phrases(text)] == expected


def test_where_adjectives_follow_they_end_the_phrase():
    text = "Nous vendons une cloche ancienne. Il aime la salle de concert."
    found = sitegist.keyphrases(text, "frequency", language="fr")
    assert [item.phrase for item in found] == ["cloche ancienne", "salle de concert"]


def test_tfidf_counts_a_noun_group_by_the_words_that_it_covers():
    text = "We tune the church organ. It is a small church organ. We like the tower. It has a value of x."
    length = hypot(4, 3, 1, 1)
    expected = {"church organ": 4 / length, "small church organ": 3 / length, "tower": 1 / length, "value": 1 / length}
    assert scores("tfidf", text, candidates="nouns") == approx(expected, rel=1e-5)


def test_an_adjective_that_counts_or_points_is_no_part_of_a_term():
    found = scores("cvalue", said("other bronze bells", 3) + said("same day", 3) + said("last year", 3))
    assert list(found) == ["bronze bells"]
