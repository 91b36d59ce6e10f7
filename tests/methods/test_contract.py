"""What holds for every method, on one document and on several."""

import math
import os
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sitegist
from extraction.methods import METHODS
from tests.methods.ranking import said

PAGES = [
    said("church organ", 4) + said("brass bell", 3) + said("tower clock", 2),
    said("brass bell", 2) + said("bell rope", 2) + said("oak frame", 2),
    said("tower clock", 3) + said("oak frame", 3),
]
WORDS = ["brass", "bell", "Bells", "old", "and", "the", "of", "rings", "ISO", "9001", "C++", ",", ".", "\n", "é", "'s"]
texts = st.lists(st.sampled_from(WORDS), max_size=40).map(" ".join) | st.text(max_size=30)

pytestmark = pytest.mark.parametrize("method", ["gist", *METHODS])


@pytest.mark.parametrize("text", [PAGES[0], PAGES], ids=["one", "several"])
def test_a_list_is_distinct_and_a_shorter_one_is_its_start(method, text):
    found = sitegist.keyphrases(text, method, 25)
    assert len({item.phrase.lower() for item in found}) == len(found) >= 3
    assert [item.phrase for item in sitegist.keyphrases(text, method, 2)] == [item.phrase for item in found[:2]]
    assert all(1 <= item.pages <= len(PAGES) for item in found)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(pages=st.lists(texts, max_size=3))
def test_any_text_gives_finite_scores_in_order(method, pages):
    found = [item.score for item in sitegist.keyphrases(pages, method, language="en")]
    assert all(map(math.isfinite, found))
    assert found == sorted(found, reverse=True)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(words=st.lists(st.sampled_from(WORDS), max_size=60))
def test_every_phrase_stands_unbroken_in_the_text(method, words):
    text = " ".join(words).replace("\n", "\n\n")
    for item in sitegist.keyphrases(text, method, language="en"):
        assert item.phrase in text
        assert not re.search(r",|^(and|the|of)\b|\b(and|the|of)$", item.phrase)


@pytest.mark.parametrize("text", ["", " \n", "it is of the", ["", "and so on"], []])
def test_a_text_without_content_gives_no_phrases(method, text):
    assert sitegist.keyphrases(text, method) == []


def test_a_users_stop_words_and_phrases_are_left_out(method):
    text = PAGES[0] + said("MIDI console", 5)
    found = sitegist.keyphrases(text, method, stop_list=["Church organ", "midi"])
    words = {word for item in found for word in item.phrase.split()}
    assert "bell" in words
    assert not words & {"church", "organ", "MIDI"}


def test_the_default_path_loads_no_slow_library_and_any_hash_seed_gives_one_list(method):
    script = (
        f"import sys, sitegist; print(sitegist.keyphrases({PAGES!r}, {method!r}));"
        "assert not {'nltk', 'sklearn', 'scipy', 'html2text', 'scrapy'} & set(sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": "7"})
    assert printed.decode().strip() == str(sitegist.keyphrases(PAGES, method))
