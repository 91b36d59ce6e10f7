import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.text.corpus import Corpus
from extraction.text.language import load_language
from extraction.text.tokens import tokenize


def corpus_of(*paragraphs):
    return Corpus.of([paragraphs], load_language("en"))


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("C++, C# and .NET.", "C++ , C# and .NET ."),
        ("We’ll go; don't wait, we can't.", "We ’ll go ; do n't wait , we can't ."),
        ("(R&D) X-ray TCP/IP and/or 1,000.5", "( R&D ) X-ray TCP/IP and / or 1,000.5"),
        ("Dr. O'Hara, U.S. larch.Oak", "Dr. O'Hara , U.S. larch . Oak"),
        ("l'eau d’été", "l' eau d’ été"),
        ("see https://example.org/a?b=c, or a@example.org.", "see https://example.org/a?b=c , or a@example.org ."),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
    ],
)
def test_tokens(text, tokens):
    words, ids, *_ = tokenize([text])
    assert [words[number] for number in ids[:-1]] == tokens.split()


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.text() | st.text("aZn't’.-&/+#@: \n\x00\x01é1"), max_size=4))
def test_any_text_is_written_back_whole_and_can_be_tagged(paragraphs):
    corpus = corpus_of(*paragraphs)
    spans = zip(corpus.paragraph_starts, corpus.paragraph_starts + corpus.paragraph_sizes, strict=True)
    expected = [" ".join(text.replace("\x00", " ").replace("\x01", " ").split()) for text in paragraphs]
    assert [corpus.text(start, end) for start, end in spans] == expected
    assert len(corpus.pos) == len(corpus.opens_sentence) == len(corpus)


def test_variants_share_a_key_and_other_orders_do_not():
    corpus = corpus_of("open-source tools", "Open Source Tool", "tools open source", "oak & ash", "oak and ash")
    keys = corpus.keys(corpus.paragraph_starts, corpus.paragraph_starts + corpus.paragraph_sizes - 1)
    assert keys[0] == keys[1] != keys[2]
    assert keys[3] == keys[4]


def test_sentences_end_at_full_stops_but_not_at_titles_or_initials():
    corpus = corpus_of('Dr. Ada B. Cole said "sail." Boats left at 3.5 knots! Why\nnot?')
    assert [corpus.text(n, n + 1) for n in np.flatnonzero(corpus.opens_sentence)] == ["Dr.", "Boats", "Why", "not"]


def test_an_acronym_is_no_stop_word_unless_the_sentence_is_shouted():
    corpus = corpus_of("We run IT for schools, and YOU MUST SEE it.")
    assert [corpus.text(n, n + 1) for n in np.flatnonzero(corpus.content_words)] == ["run", "IT", "schools", "SEE"]


def test_the_tagger_reads_a_word_by_its_neighbours():
    tagger = load_language("en").tagger
    assert tagger.tag_sentences([["We", "will", "paint", "the", "hulls"], ["The", "paint", "is", "dry"]]) == [
        ["PRP", "MD", "VB", "DT", "NNS"],
        ["DT", "NN", "VBZ", "JJ"],
    ]


def test_an_abbreviation_before_a_small_letter_ends_no_sentence():
    corpus = corpus_of("Oxbeck Boats, Inc. is approx. ten years old. iPads are welcome.")
    assert [corpus.text(n, n + 1) for n in np.flatnonzero(corpus.opens_sentence)] == ["Oxbeck", "iPads"]
