"""A site's gist: find candidate phrases, predict their relevance and select a varied few; then rank sentences."""

from extraction.gist.analysis import SiteAnalysis
from extraction.gist.evidence import with_evidence
from extraction.gist.phrase_features import phrase_features
from extraction.gist.ranker import Ranker, phrase_ranker, sentence_ranker
from extraction.gist.selection import select_phrases
from extraction.gist.sentence_features import sentence_features
from extraction.gist.sentences import RankedSentence, SentenceShortlist, SiteSentences, best_sentences
from extraction.results import Phrase


def site_gist(analysis: SiteAnalysis, count: int) -> tuple[list[Phrase], list[RankedSentence]]:
    """The key phrases, and the best candidates for key sentences."""
    if not len(analysis.candidates):
        return [], []
    shortlist = shortlist_sentences(analysis, phrase_ranker(analysis.site.language), count)
    if not len(shortlist.phrases):
        return [], []
    relevance = sentence_ranker().predict(sentence_features(shortlist))
    return with_evidence(shortlist, relevance), best_sentences(shortlist, relevance)


def shortlist_sentences(analysis: SiteAnalysis, ranker: Ranker, count: int) -> SentenceShortlist:
    """Select the key phrases, and shortlist the sentences that could go with them."""
    selected = select_phrases(analysis, ranker.predict(phrase_features(analysis)), count)
    return SentenceShortlist(SiteSentences(analysis), selected)
