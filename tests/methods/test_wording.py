"""Faults of wording that phrase extractors are known for, tried on each of the papers' methods."""

import math
import random
import re
import subprocess
import sys

import pytest

from extraction.pages.page import Page, ParagraphKind
from extraction.summary import rank_pages
from tests.methods.ranking import PAPER_METHODS, said, scores

pytestmark = pytest.mark.parametrize("method", PAPER_METHODS)


def words_of(found):
    return {word for phrase in found for word in phrase.split()}


def test_technical_words_keep_their_spelling_and_stay_apart(method):
    terms = ["C++ compiler", "C# compiler", ".NET library", "R&D budget", "B2B market", "3D printer", "X-ray tube"]
    terms += ["AI model", "ISO 9001"]
    found = scores(method, "".join(said(term, 3) for term in terms))
    assert set(found) >= ({term.split()[0] for term in terms} if method == "tfidf" else set(terms))


def test_no_phrase_crosses_a_sentence_a_line_or_a_small_word(method):
    text = "We cast bronze. Bells ring daily.\n\nrope\n\nleather\n\nWe make clocks for the tower.\n\n" * 3
    text += said("church organ", 2)
    found = scores(method, text)
    assert found
    assert all(phrase in text for phrase in found)


def test_variants_share_one_place(method):
    found = scores(method, said("tower clock", 3) + said("tower clocks", 2) + said("Tower Clock", 1))
    assert [phrase for phrase in found if "clock" in phrase.lower() and " " in phrase] == (
        [] if method == "tfidf" else ["tower clock"]
    )
    assert not words_of(found) & {"clocks", "Clock"}


def test_fragments_take_no_place(method):
    text = said("water wheel axle oil", 4) + said("paddle wheel axle oil", 2) + said("axle oil", 3)
    found = scores(method, text)
    assert ("axle" if method == "tfidf" else "axle oil") in found
    assert not {"wheel axle", "water wheel", "water wheel axle"} & set(found)


def test_words_are_shown_and_not_stems(method):
    found = scores(method, said("musical instruments", 10))
    assert {"musical", "instruments"} <= words_of(found)
    assert not {"music", "instrument"} & words_of(found)


def test_the_form_in_prose_outweighs_headings(method):
    headings = "BRASS TOWER BELLS\n\nBrass Tower Bells\n\n" * 3
    words = words_of(scores(method, headings + said("brass tower bells", 2) + said("MIDI console", 2)))
    assert {"brass", "tower", "bells", "MIDI"} <= words
    assert not {"BRASS", "Tower", "Bells", "midi"} & words


def test_the_order_of_arrival_changes_nothing(method):
    terms = ["church organ", "brass bell", "tower clock", "oak frame", "bell rope", "iron gate"]
    home, *pages = (
        Page(url=f"https://bells.example/{number}", texts=[said(term, 3)], places=[0], kinds=[ParagraphKind.NARRATIVE])
        for number, term in enumerate(terms)
    )
    assert rank_pages([home, *pages], method) == rank_pages([home, *reversed(pages)], method) != []


def test_one_page_favours_what_it_repeats(method):
    found = scores(method, said("church organ", 2) + said("brass bell", 6))
    assert next(iter(found)) in ("brass", "bell", "brass bell")
    assert all(map(math.isfinite, found.values()))
    assert list(scores(method, "bells")) == (["bells"] if method in ("tfidf", "kea") else [])
    assert scores(method, "of the and", "it is") == {}


def test_contractions_and_possessives_leave_no_scraps(method):
    text = "We'll ring. We don't stop. We sell Ombrey's brass bells. " * 3
    straight, curly = scores(method, text), scores(method, text.replace("'", "’"))
    assert straight == {phrase.replace("’", "'"): score for phrase, score in curly.items()} != {}
    assert not [phrase for phrase in straight if re.search(r"\b(ll|don)\b|n't|(^| )'?s\b|'s$", phrase)]


def test_three_million_characters_take_bounded_memory(method):
    chance, nouns = random.Random(0), ["bell", "rope", "tower", "clock", "organ", "frame", "gate", "oak", "iron"]
    paragraphs = [said(" ".join(chance.sample(nouns, 2)), 5) for _ in range(200)]
    text = "\n\n".join(chance.choices(paragraphs, k=23_000))
    assert len(text) > 3_000_000
    script = "import sys, sitegist; print(len(sitegist.keyphrases(sys.stdin.read(), sys.argv[1], 5)))"
    # A process inherits its parent's peak, so a small one must start and measure it.
    meter = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    meter += (
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // (1024 if sys.platform == 'darwin' else 1))"
    )
    command = [sys.executable, "-c", meter, sys.executable, "-c", script, method]
    count, kilobytes = map(int, subprocess.check_output(command, input=text.encode()).split())
    assert count == 5
    assert kilobytes < 1_000_000
