"""Running a method on a few pages, each given as its text."""

from extraction.methods import METHODS
from extraction.methods.base import MethodOptions
from extraction.text.corpus import Corpus
from extraction.text.language import load_language

PAPER_METHODS = ["tfidf", "kea", "cvalue", "sequitur"]
FRAMES = ["We like the {}.", "They sold a {} to us.", "Is it your {}?", "Without this {}, we wait.", "Our {} is here."]


def corpus_of(*pages, language="en"):
    return Corpus.of([page.split("\n\n") for page in pages], load_language(language))


def scores(method, *pages, top=1000, **options):
    ranking = METHODS[method](corpus_of(*pages), MethodOptions(**options))
    return {item.phrase: item.score for item in ranking.top(top)}


def said(phrase, times):
    """Sentences that hold the phrase, with no noun or adjective beside it."""
    return " ".join(FRAMES[number % len(FRAMES)].format(phrase) for number in range(times)) + " "
