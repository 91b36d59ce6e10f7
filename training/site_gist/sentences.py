"""A rated site's shortlisted sentences, each with its features and the worth that the ranker should give it."""

from dataclasses import dataclass

import numpy as np

from extraction.gist.site import shortlist_of
from extraction.gist.site.ranker import Ranker, phrase_ranker
from extraction.gist.site.sentences.features import describe_sentences
from extraction.gist.site.sentences.shortlist import Shortlist
from extraction.summary import SUMMARY_SIZE
from training.paragraphs.corpus import digest_of
from training.site_gist.fitting import Example
from training.site_gist.sites import RatedSite

# By rating: not for a summary, a sound later sentence, says what the site is, and names it too. The last is for
# unrated sentences, which are weak evidence.
WORTH = np.array([0.0, 0.3, 0.7, 1.0, 0.1])
UNRATED, UNRATED_WEIGHT = -1, 0.1
WHOLE_SITE_WEIGHT = 1.5  # most rated sites are single pages


@dataclass(frozen=True)
class SentenceExample(Example):
    shortlist: Shortlist


def sentence_example(site: RatedSite, ranker: Ranker | None = None) -> SentenceExample:
    """`ranker` rates the site's phrases, in place of the shipped one."""
    reading = site.read()
    shortlist = shortlist_of(reading, ranker or phrase_ranker(reading.site.language), SUMMARY_SIZE)
    digests = (digest_of(shortlist.text(sentence)) for sentence in range(len(shortlist)))
    ratings = np.array([site.sentences.get(digest, UNRATED) for digest in digests], dtype=int)
    is_rated = ratings != UNRATED
    weights = np.where(is_rated, 1, UNRATED_WEIGHT) * (WHOLE_SITE_WEIGHT if len(site.pages) > 1 else 1)
    return SentenceExample(site, describe_sentences(shortlist), is_rated, WORTH[ratings], weights, shortlist)
