"""A site's gist: candidates, their features, a learned rating, and a varied choice of the best."""

from collections.abc import Mapping

import numpy as np

from extraction.gist.site.choice import choose
from extraction.gist.site.evidence import with_evidence
from extraction.gist.site.features import describe
from extraction.gist.site.ranker import ranker_for
from extraction.gist.site.reading import Reading
from extraction.gist.site.sentences import Sentences
from extraction.methods.ranking import Ranking
from extraction.results import Phrase
from extraction.site_text import SiteText


def gist_of(site: SiteText, rankings: Mapping[str, Ranking], count: int) -> tuple[list[Phrase], list[str]]:
    """The key phrases and key sentences, given the site's rankings by TFIDF, KEA and C-value."""
    if not site.corpus.content_words.any():
        return [], []
    reading = Reading(site, rankings)
    if not len(reading.candidates):
        return [], []
    worth = ranker_for(site.language).worth(np.hstack(list(describe(reading).values())))
    choice = choose(reading, worth, count)
    if not len(choice.phrases):
        return [], []
    sentences = Sentences(reading)
    return with_evidence(reading, choice, sentences), sentences.key(choice)
