"""The gist of a lone document."""

import math
import os
import random
import re
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.gist.document import rank
from extraction.methods.base import MethodOptions
from extraction.text.corpus import Corpus
from extraction.text.language import load_language

ABSTRACT = [
    "Tidal turbines and harbour seals",
    "We study how harbour seals behave near tidal turbines. In this paper, acoustic tags were fitted to twelve animals "
    "in a narrow channel. The results show that harbour seals avoid the tidal turbines while the blades turn, which "
    "lowers the collision risk. Several other factors are discussed, and a new estimate of collision risk is given.",
]


def ranked(*paragraphs, top=25, language="en"):
    return rank(Corpus.of([paragraphs], load_language(language)), MethodOptions()).top(top)


def phrases(*paragraphs, top=25):
    return [item.phrase for item in ranked(*paragraphs, top=top)]


def about(term):
    return f"We are known for {term}. Many people ask about {term}, and we have written on {term} before."


def test_the_subjects_come_before_the_words_of_any_paper():
    assert set(phrases(*ABSTRACT, top=3)) == {"tidal turbines", "harbour seals", "collision risk"}


def test_a_word_that_only_stands_in_a_listed_phrase_is_not_listed():
    assert not {"seals", "harbour", "turbines", "risk", "collision"} & set(phrases(*ABSTRACT))


@pytest.mark.parametrize("term", ["C++", "F#", ".NET", "ISO 14001", "M&A", "P2P", "3D scanning", "X-ray", "AI"])
def test_technical_terms_are_spelt_as_written(term):
    assert phrases(about(term))[0] == term


def test_terms_that_differ_only_in_signs_stay_apart():
    assert set(phrases(about("C++"), about("C#"), top=2)) == {"C++", "C#"}


@pytest.mark.parametrize("name", ["Bank of Tarnmouth", "Ada B. Quill", "Holt & Marrow", "quality of service"])
def test_names_and_set_phrases_stay_whole(name):
    found = phrases(about(name))
    assert found[0] == name
    assert not [phrase for phrase in found[1:] if phrase in name]


def test_an_activity_may_end_in_a_gerund():
    assert phrases("We are known for glass blowing. Our glass blowing is famous.") == ["glass blowing"]


def test_words_that_count_or_point_are_left_off():
    assert sorted(phrases("Many beekeepers have several hives and other tools.")) == ["beekeepers", "hives", "tools"]


def test_a_name_seen_once_is_not_cut_at_its_joiner():
    assert phrases("It was sold to the Bank of Tarnmouth.") == ["Bank of Tarnmouth"]


def test_phrases_do_not_cross_sentences_paragraphs_or_stop_words():
    paragraphs = ["We have wool. Blankets sell quickly.", "linen", "cotton", "We weave rugs if the hallway is cold."]
    paragraphs *= 3
    found = phrases(*paragraphs)
    assert {"wool", "linen", "cotton", "rugs", "hallway"} <= set(found)
    assert all(" " not in phrase for phrase in found)


def test_variants_share_one_place():
    found = phrases(about("water filters"), about("a water filter"), "Water Filter", about("water-filters"))
    assert len([phrase for phrase in found if "filter" in phrase.lower()]) == 1


def test_fragments_of_a_longer_term_take_no_place():
    found = phrases(about("carbon block water filters"), about("water filters"))
    kept = {phrase for phrase in found if phrase in "carbon block water filters"}
    assert kept == {"carbon block water filters", "water filters"}


def test_a_phrase_seen_once_is_cut_in_one_way():
    assert len(phrases("They built a small portable solar oven.")) == 1


def test_phrases_are_shown_as_words_not_stems():
    assert phrases(*["We offer geological surveys."] * 10) == ["geological surveys"]


def test_the_form_in_prose_beats_that_of_headings_and_acronyms_keep_their_capitals():
    headings = ["TIMBER SASH WINDOWS", "Timber Sash Windows"] * 3
    found = phrases(*headings, "We make timber sash windows, and never use PVC.")
    assert sorted(found) == ["PVC", "timber sash windows"]


def test_ties_fall_the_same_way_under_any_hash_seed():
    script = f"from {__name__} import ranked; print(ranked('plum, pear, quince, fig, lime, date, sloe.', *{ABSTRACT}))"
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in ("1", "2")
    }
    assert len(outputs) == 1
    assert b"quince" in outputs.pop()


def test_repeated_terms_are_favoured():
    assert phrases("We sell barley, oats and rye. The rye is local. People like the rye.")[0] == "rye"


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        ([], []),
        ([""], []),
        (["and the of it"], []),
        (["12 ... 7 ?"], []),
        (["beekeeping"], ["beekeeping"]),
        (["wonderful"], ["wonderful"]),
        (["honey " * 40], ["honey"]),
    ],
)
def test_a_text_with_little_in_it_gives_little(paragraphs, expected):
    assert phrases(*paragraphs) == expected


def test_contractions_leave_no_pieces_and_both_apostrophes_behave_alike():
    text = "They'll mend nets. We don't hurry, and you won't wait. It's true that Orla's boats float."
    straight, curly = phrases(text), phrases(text.replace("'", "’"))
    assert "nets" in straight
    assert straight == [phrase.replace("’", "'") for phrase in curly]
    assert not {"ll", "'ll", "don", "won", "n't", "s", "'s"} & {word for phrase in straight for word in phrase.split()}


@pytest.mark.parametrize(
    "text",
    [
        "Die Imkerei liegt am Waldrand. Unsere Imkerei verkauft Honig und Kerzen.",
        "Наша пасека продаёт мёд. Пасека стоит у леса.",
        "私たちは蜂蜜を売っています。蜂蜜は甘いです。",
        "نبيع العسل والشمع في القرية",
    ],
)
def test_text_in_another_language_gives_phrases_from_it(text):
    found = phrases(text)
    assert found
    assert all(phrase in text for phrase in found)


def test_a_french_phrase_may_end_in_an_adjective_or_hold_a_preposition():
    text = (
        "Nous installons une pompe à chaleur et un panneau solaire. La pompe à chaleur est posée en un jour. "
        "Le panneau solaire est garanti."
    )
    assert {item.phrase for item in ranked(text, top=2, language="fr")} == {"pompe à chaleur", "panneau solaire"}


PIECES = "the of and & 's ’s . , ( ) - \n 9001 ISO B. C++ Quill Tarn rope ropes tarred splicing strong is 蜂蜜 🐝 \x00"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES.split(" "))).map(" ".join) | st.text(), max_size=4))
def test_any_text_gives_distinct_unbroken_phrases_with_falling_scores(paragraphs):
    found = ranked(*paragraphs)
    scores = [item.score for item in found]
    assert all(math.isfinite(score) and score > 0 for score in scores)
    assert scores == sorted(scores, reverse=True)
    assert len({item.phrase.lower() for item in found}) == len(found)
    lines = [re.sub(r"[\s\x00\x01]+", " ", line) for paragraph in paragraphs for line in paragraph.split("\n")]
    assert all(any(item.phrase in line for line in lines) for item in found)


def test_three_million_characters_are_read_to_the_end_in_bounded_memory():
    draw = random.Random(0)
    nouns = [f"{a}{b}{c}ite" for a in ("bar", "cal", "dol") for b in "aeiou" for c in "lmnrstvz"]
    filler = [f"The {' '.join(draw.choices(nouns, k=3))} was found in the {draw.choice(nouns)}." for _ in range(55_000)]
    paragraphs = [*filler, *["We polish the granite worktops."] * 2000]
    assert sum(map(len, paragraphs)) > 3_000_000
    tracemalloc.start()
    try:
        found = phrases(*paragraphs, top=1000)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "granite worktops" in found
    assert peak < 300e6
