"""A rated site's shortlisted sentences, each with its features and the relevance that the ranker should give it."""

from dataclasses import dataclass

import numpy as np

from extraction.gist.ranker import Ranker, phrase_ranker
from extraction.gist.sentence_features import sentence_features
from extraction.gist.sentences import SentenceShortlist
from extraction.gist.site import shortlist_sentences
from extraction.results import SUMMARY_SIZE
from training.paragraphs.corpus import digest_of
from training.site_gist.fitting import Example
from training.site_gist.sites import RatedSite

# By rating: not for a summary, a sound later sentence, says what the site is, and names it too. The last is for
# unrated sentences, which are weak evidence.
RELEVANCE = np.array([0.0, 0.3, 0.7, 1.0, 0.1])
UNRATED, UNRATED_WEIGHT = -1, 0.1
WHOLE_SITE_WEIGHT = 1.5  # most rated sites are single pages


@dataclass(frozen=True)
class SentenceExample(Example):
    shortlist: SentenceShortlist


def sentence_example(site: RatedSite, ranker: Ranker | None = None) -> SentenceExample:
    """`ranker` rates the site's phrases, in place of the shipped one."""
    analysis = site.analyse()
    shortlist = shortlist_sentences(analysis, ranker or phrase_ranker(analysis.site.language), SUMMARY_SIZE)
    digests = (digest_of(shortlist.text(sentence)) for sentence in range(len(shortlist)))
    ratings = np.array([site.sentences.get(digest, UNRATED) for digest in digests], dtype=int)
    is_rated = ratings != UNRATED
    weights = np.where(is_rated, 1, UNRATED_WEIGHT) * (WHOLE_SITE_WEIGHT if len(site.pages) > 1 else 1)
    return SentenceExample(site, sentence_features(shortlist), is_rated, RELEVANCE[ratings], weights, shortlist)
