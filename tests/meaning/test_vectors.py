"""Every word of every language has a vector, and like meanings lie close together."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.arrays import unit_vectors
from extraction.meaning.vectors import DIMENSIONS, embed, pack_vector, unpack_vectors
from extraction.models import MODELS
from extraction.text.vector_table import vector_table
from extraction.text.vocabulary import FEATURE_DIMENSIONS
from extraction.text.word_classes import CLASSES, likely_classes

SUBJECTS = ["dentist", "hotel", "football", "lawyer", "bread", "software", "dog"]


def nearest(text):
    return SUBJECTS[(embed(SUBJECTS) @ embed([text])[0]).argmax()]


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("a room for the night", "hotel"),
        ("Zahnärzte", "dentist"),
        ("un avocat pour mon procès", "lawyer"),
        ("piłka nożna", "football"),
        ("свежий хлеб", "bread"),
        ("ΞΕΝΟΔΟΧΕΊΟ", "hotel"),
        ("歯科医院の予約", "dentist"),
        ("我们的律师事务所", "lawyer"),
    ],
)
def test_a_text_in_any_language_is_nearest_to_its_subject(text, subject):
    assert nearest(text) == subject


@pytest.mark.parametrize(
    ("word", "subject"),
    [("Kinderzahnarztzentrum", "dentist"), ("footballingest", "football"), ("Hundetrainingsplatz", "dog")],
)
def test_an_unlisted_word_takes_its_meaning_from_its_parts(word, subject):
    assert vector_table().zipf([word])[0] < 2
    assert nearest(word) == subject


def test_case_and_unicode_form_change_nothing():
    vectors = embed(["Straße café", "STRASSE CAFE\u0301", "ｓｔｒａｓｓｅ Café"])
    assert np.allclose(vectors, vectors[0])


def test_common_words_count_for_little():
    assert embed(["this is the dentist of"])[0] @ embed(["dentist"])[0] > 0.95


def test_a_text_without_words_has_zeros():
    assert not embed(["", " 12:30 — ?!", "\U0001f600"]).any()
    assert embed([]).shape == (0, DIMENSIONS)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(st.characters(), max_size=120), max_size=5))
def test_a_vector_has_unit_length_or_none_whatever_else_is_embedded(texts):
    vectors = embed(texts)
    assert np.isin(np.linalg.norm(vectors, axis=1).round(3), [0, 1]).all()
    assert all(np.allclose(vector, embed([text])[0], atol=1e-5) for text, vector in zip(texts, vectors, strict=True))


def test_many_texts_keep_their_order():
    assert np.allclose(embed(SUBJECTS * 200), np.tile(embed(SUBJECTS), (200, 1)), atol=1e-6)


def test_packing_keeps_the_direction():
    vectors = embed([*SUBJECTS, ""])
    packed = list(map(pack_vector, vectors))
    assert list(map(len, packed)) == [DIMENSIONS] * len(SUBJECTS) + [0]
    assert np.allclose(unpack_vectors(packed), vectors, atol=0.005)
    assert unpack_vectors([]).shape == (0, DIMENSIONS)


def test_word_classes_are_predicted_in_other_languages():
    vectors = unit_vectors(vector_table().vectors(["Dienstag", "excelente", "Giovanni", "?"], FEATURE_DIMENSIONS))
    likely = likely_classes(vectors)
    assert [CLASSES[column] for column in likely[:3].argmax(axis=1)] == ["time", "praise", "given"]
    assert not likely[3].any()


def test_the_names_of_topics_need_no_numpy():
    code = "import sys, extraction.meaning.topic_names; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=MODELS.parents[1], check=False).returncode == 0


def test_all_models_together_are_under_45_mb():
    assert sum(path.stat().st_size for path in MODELS.rglob("*") if path.is_file()) < 45_000_000
