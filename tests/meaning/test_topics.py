"""A summary has the site's vector and its topics."""

import numpy as np
import pytest

from extraction.meaning.topic_names import TOP_LEVELS, TOPICS
from extraction.meaning.topics import topic_probabilities
from extraction.meaning.vectors import DIMENSIONS, embed, unpack_vectors
from extraction.summary import summarize_pages
from tests.gist.sites import nursery, page, summary_of
from training.topics.texts import topic_texts

SITES = {
    "en": (
        "Health/Dentistry",
        "Alder House",
        "We look after the teeth of the whole family, with check-ups, fillings and crowns, and our hygienist "
        "will help you to keep your gums healthy.",
    ),
    "de": (
        "Business/Legal Services",
        "Kanzlei Erlenhof",
        "Unsere Anwälte beraten Sie im Arbeitsrecht, im Mietrecht und bei einer Scheidung, und sie vertreten "
        "Sie vor jedem Gericht.",
    ),
    "it": (
        "Recreation/Lodging",
        "Albergo degli Ontani",
        "Il nostro albergo ha dodici camere con vista sul lago, e la colazione è sempre compresa nel prezzo "
        "del vostro soggiorno.",
    ),
    "es": (
        "Health/Dentistry",
        "Clínica Los Alisos",
        "Cuidamos los dientes de toda la familia, con empastes, implantes y ortodoncia, y nuestros dentistas "
        "le atienden también los sábados.",
    ),
}


def summary_in(language):
    return summary_of({"/": page(*SITES[language][1:])})


@pytest.mark.parametrize("language", SITES)
def test_one_paragraph_is_enough_for_a_topic(language):
    summary = summary_in(language)
    scores = [topic.score for topic in summary.topics]
    assert (summary.language, summary.topics[0].topic) == (language, SITES[language][0])
    assert len(scores) <= 3 and scores == sorted(scores, reverse=True) and 0.5 < scores[0] <= 1


def test_sites_are_alike_by_subject_and_not_by_language():
    similarity = unpack_vectors([summary_in(language).vector for language in ("en", "es", "de", "it")])
    to_the_dentist = similarity[1:] @ similarity[0]
    assert to_the_dentist[0] > to_the_dentist[1:].max() + 0.3


def test_a_query_finds_the_site_that_answers_it():
    vectors = unpack_vectors([summary_in(language).vector for language in ("en", "de", "it")])
    assert (embed(["toothache", "solicitor", "bed and breakfast"]) @ vectors.T).argmax(axis=1).tolist() == [0, 1, 2]


def test_a_site_that_says_nothing_has_no_topic():
    text = "Welcome to our new website. There is more to come on this page, so please check back soon."
    summary = summary_of({"/": page("Welcome", text)})
    assert summary.vector and summary.topics == []


def test_a_site_of_filler_has_no_phrases_or_topic():
    text = "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt."
    summary = summary_of({"/": page("Lorem ipsum", text)})
    assert (summary.lists["gist"], summary.topics) == ([], [])


def test_a_site_without_words_has_no_vector():
    summary = summary_of({"/": page("1", "2 3")})
    assert (summary.vector, summary.topics) == (b"", [])


def test_the_order_of_pages_changes_nothing():
    home, *others = nursery()
    first, second = summarize_pages([home, *others]), summarize_pages([home, *reversed(others)])
    assert (first.vector, first.topics) == (second.vector, second.topics)


def test_a_stored_vector_gives_the_same_probabilities():
    summary = summarize_pages(nursery())
    probabilities, of_nothing = topic_probabilities(unpack_vectors([summary.vector, b""]))
    found = [probabilities[TOPICS.index(topic.topic)] for topic in summary.topics]
    assert found and found == pytest.approx([topic.score for topic in summary.topics], abs=0.02)
    assert not of_nothing.any()
    assert topic_probabilities(np.zeros((0, DIMENSIONS))).shape == (0, len(TOPICS))


def test_every_topic_has_texts_to_learn_from():
    assert (len(TOP_LEVELS), len(set(TOPICS))) == (14, 110)
    assert min(map(len, topic_texts().values())) >= 5
