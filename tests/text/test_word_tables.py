"""The caches and indexes through which words are looked up."""

import numpy as np
import pytest

from extraction.arrays import look_up
from extraction.entry.wording import count_wording
from extraction.text import cache
from extraction.text.cache import WordCache
from extraction.text.word_index import WordIndex
from extraction.text.word_table import RARE, WordTable


def test_an_index_numbers_its_words_from_one_and_others_zero():
    assert WordIndex(["oak", "ash", "elm"]).numbers(["elm", "fir", "oak", ""]).tolist() == [3, 0, 1, 0]
    assert WordIndex([]).numbers(["oak"]).tolist() == [0]


def test_an_index_tells_apart_words_whose_bytes_are_alike():
    assert WordIndex(["to", "潴"]).numbers(["潴", "to"]).tolist() == [2, 1]
    assert WordIndex(["to"]).numbers(["潴"]).tolist() == [0]


@pytest.mark.parametrize("size", [5, 5000])
def test_keys_are_found_in_any_order(size):
    keys = np.random.default_rng(0).permutation(2 * size + 3)
    places, found = look_up(np.arange(0, 2 * size, 2), keys)
    assert (found == (keys % 2 == 0) & (keys < 2 * size)).all()
    assert (places[found] == keys[found] // 2).all()


def test_a_word_cache_asks_only_about_new_words_and_stays_within_its_bounds(monkeypatch):
    monkeypatch.setattr(cache, "MAX_WORDS", 3)
    asked = []
    words = WordCache(lambda new: [asked.append(word) or word[0].encode() for word in new])
    assert words.records(["oak", "ash"]) == b"oa"
    assert words.records(["ash", "y" * 1000, "oak"]) == b"ayo"
    assert asked == ["oak", "ash", "y" * 1000]
    assert list(words) == ["oak", "ash"]
    assert words.records(["box", "oak", "elm", "fir", "yew"]) == b"boefy"
    assert len(words) == 3


def test_unlisted_words_take_their_frequency_from_their_parts():
    table = WordTable.of(["open", "source", "学生", "学"], np.array([RARE, 5.5, 5, 4.5, 6]))
    assert table.zipf_of_compounds(["open-source", "open-ended"]).tolist() == [5, RARE]
    assert table.zipf_with_affix(["学生会", "学会", "音楽会"]).tolist() == [3.5, RARE, RARE]


@pytest.mark.parametrize("text", ["Founded in 1901", "FOUNDED IN 1901", "SİNCE 1901", "GEGRÜNDET 1901"])
def test_wording_is_found_in_any_case(text):
    assert count_wording("founding", text) == 1
