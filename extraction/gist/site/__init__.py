"""A site's gist: candidates, their features, a learned rating, and a varied choice of the best. Sentences likewise."""

from extraction.gist.site.choice import choose
from extraction.gist.site.evidence import with_evidence
from extraction.gist.site.features import describe_phrases
from extraction.gist.site.ranker import Ranker, phrase_ranker, sentence_ranker
from extraction.gist.site.reading import Reading
from extraction.gist.site.sentences.features import describe_sentences
from extraction.gist.site.sentences.key import key_sentences
from extraction.gist.site.sentences.shortlist import Shortlist
from extraction.gist.site.sentences.whole import Sentences
from extraction.methods.ranking import Leaders
from extraction.results import Phrase
from extraction.site_text import SiteText


def gist_of(site: SiteText, leaders: Leaders, count: int) -> tuple[list[Phrase], list[str]]:
    """The key phrases and key sentences, given the site's best phrases by TFIDF, KEA and C-value."""
    if not site.corpus.content_words.any():
        return [], []
    reading = Reading(site, leaders)
    if not len(reading.candidates):
        return [], []
    shortlist = shortlist_of(reading, phrase_ranker(site.language), count)
    if not len(shortlist.phrases):
        return [], []
    worth = sentence_ranker().worth(describe_sentences(shortlist))
    return with_evidence(shortlist, worth), key_sentences(shortlist, worth)


def shortlist_of(reading: Reading, ranker: Ranker, count: int) -> Shortlist:
    """The chosen phrases, and the sentences that could go with them."""
    return Shortlist(Sentences(reading), choose(reading, ranker.worth(describe_phrases(reading)), count))
