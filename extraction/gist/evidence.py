"""The evidence for each key phrase: the pages that use it, a sentence, and its rank under each method."""

from itertools import count

import numpy as np

from extraction.arrays import Floats, distinct_pairs, offsets_of, ranges
from extraction.gist.analysis import SiteAnalysis
from extraction.gist.sentences import SentenceShortlist, SiteSentences
from extraction.results import Evidence, Phrase
from extraction.text.spans import Spans

MAX_PAGE_URLS = 10
_MAX_QUOTED_TOKENS = 90
_CONTEXT_TOKENS = 30  # a longer sentence is cut to this many on each side of the phrase


def with_evidence(shortlist: SentenceShortlist, sentence_relevance: Floats) -> list[Phrase]:
    analysis, selected, spans = shortlist.analysis, shortlist.selected, shortlist.phrases
    all_ranks = {name: dict(zip(keys.tolist(), count(1))) for name, keys in analysis.top_keys.items()}
    phrases = []
    for text, key, score, pages, sentence in zip(
        spans.surface_forms(),
        spans.keys.tolist(),
        selected.scores.tolist(),
        _pages(analysis, spans),
        _examples(shortlist, sentence_relevance),
        strict=True,
    ):
        ranks = {name: by_key[key] for name, by_key in all_ranks.items() if key in by_key}
        urls = tuple(analysis.site.pages[page].url for page in pages[:MAX_PAGE_URLS])
        phrases.append(Phrase(text, score, len(pages), Evidence(urls, sentence, ranks)))
    return phrases


def _pages(analysis: SiteAnalysis, spans: Spans) -> list[list[int]]:
    """For each phrase, the numbers of the pages on which it occurs."""
    site = analysis.site
    phrases, texts = distinct_pairs(spans.phrases, analysis.corpus.paragraphs[spans.starts])
    repeats = analysis.zones.repeats.astype(np.intp)
    uses = site.use_texts.argsort(kind="stable")[ranges(offsets_of(repeats)[texts], repeats[texts])]
    phrases, pages = distinct_pairs(phrases.repeat(repeats[texts]), site.use_pages[uses])
    return [pages[phrases == phrase].tolist() for phrase in range(len(spans))]


def _examples(shortlist: SentenceShortlist, relevance: Floats) -> list[str]:
    """Each phrase's best sentence: a shortlisted one by its relevance, else a whole one, else a prominent line."""
    spans, sentences = shortlist.phrases, shortlist.sentences
    prominence = shortlist.analysis.zones.prominence[sentences.texts]
    preference = sentences.is_whole + prominence / (1 + prominence)
    preference[shortlist.numbers] = 2 + relevance.clip(min=0)
    containing = sentences.of_tokens(spans.starts)
    return [
        _excerpt(sentences, containing[occurrence], spans.starts[occurrence], spans.ends[occurrence])
        for occurrence in spans.best_occurrences(preference[containing]).tolist()
    ]


def _excerpt(sentences: SiteSentences, sentence: int, phrase_start: int, phrase_end: int) -> str:
    start, end = sentences.starts[sentence], sentences.ends[sentence]
    if end - start <= _MAX_QUOTED_TOKENS:
        return sentences.corpus.text(start, end)
    cut_start, cut_end = max(start, phrase_start - _CONTEXT_TOKENS), min(end, phrase_end + _CONTEXT_TOKENS)
    before, after = "… " if cut_start > start else "", " …" if cut_end < end else ""
    return before + sentences.corpus.text(cut_start, cut_end) + after
