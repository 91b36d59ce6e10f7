"""Correct the vectors of rare words of other languages, which the multilingual teacher often knows only by spelling."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from extraction.arrays import Floats, unit_vectors
from extraction.meaning.vectors import rarity
from training.topics.texts import topic_texts
from training.vectors.word_lists import Entry

GLOSSARY = Path(__file__).with_name("glossary.txt")
GLOSSARY_SHARE = 0.75
TOPIC_PULL = 0.7
COMMON = 4.5  # the teacher knows the words of this Zipf frequency
RARE_IN_ENGLISH = 2.7  # below it, a word that English shares takes the glossary's meaning
UNLISTED = 2.0  # the frequency given to words that no list has


def glossary() -> dict[str, list[str]]:
    """The English words for each word."""
    lines = [line.split(":") for line in GLOSSARY.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    return {word: english.split() for english, words in lines for word in words.casefold().split()}


def topic_words() -> dict[str, list[tuple[str, float]]]:
    """The words of each topic's texts, each with its share of its phrase. A last phrase, often a town, is left out."""
    found: dict[str, list[tuple[str, float]]] = defaultdict(list)
    for topic, texts in topic_texts().items():
        for phrase in (phrase for text in texts for phrase in text.casefold().split(", ")[:-1]):
            words = re.findall(r"[^\W\d_]+", phrase)
            found[topic] += [(word, 1 / len(words)) for word in words]
    return found


def with_corrected_words(entries: dict[str, Entry]) -> dict[str, Entry]:
    """The entries, with a vector of its own for each word of the glossary, and for each unlisted word of a topic."""
    unlisted = {word: Entry("", word, UNLISTED) for words in topic_words().values() for word, _ in words}
    entries = unlisted | entries
    for word in glossary():
        entries[word] = entries.get(word, Entry("", word, UNLISTED))._replace(source=word)
    return entries


def corrected(vectors: dict[str, Floats], entries: dict[str, Entry]) -> dict[str, Floats]:
    """Words of the glossary move towards their translations, and other words towards the topics that use them."""
    of_topics = list(topic_words().values())
    sums = [_weighted_sum([word for word, _ in words], vectors, entries) for words in of_topics]
    means = unit_vectors(np.array(sums))
    pulls = defaultdict(list)
    for centroid, words in zip(unit_vectors(means - means.mean(axis=0)), of_topics, strict=True):
        for word, share in words:
            if entries[word].language != "en":
                pulls[entries[word].source].append(centroid * share * rarity(np.array(entries[word].zipf + 0.7)))

    # A word that one text uses says less of its topic than a word that several use.
    moved = {word: vectors[word] + TOPIC_PULL * sum(pull) / (len(pull) + 0.5) for word, pull in pulls.items()}
    for word, english in glossary().items():
        if entries[word].zipf < (RARE_IN_ENGLISH if entries[word].language == "en" else COMMON):
            translation = unit_vectors(_weighted_sum([word for word in english if word in entries], vectors, entries))
            moved[word] = GLOSSARY_SHARE * translation + (1 - GLOSSARY_SHARE) * vectors[word]
    return vectors | {word: vector / max(1, float(np.linalg.norm(vector))) for word, vector in moved.items()}


def _weighted_sum(words: list[str], vectors: dict[str, Floats], entries: dict[str, Entry]) -> Floats:
    weights = rarity(np.array([entries[word].zipf for word in words]))
    total: Floats = weights @ np.array([vectors[entries[word].source] for word in words])
    return total
