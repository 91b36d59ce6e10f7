"""For each chosen phrase: the pages that use it, a sentence, and its rank under each method."""

from itertools import count

import numpy as np

from extraction.arrays import Floats, distinct_pairs, offsets_of, ranges
from extraction.gist.site.reading import Reading
from extraction.gist.site.sentences.shortlist import Shortlist
from extraction.gist.site.sentences.whole import Sentences
from extraction.results import Evidence, Phrase
from extraction.text.spans import Spans

PAGES_KEPT = 10
_LONGEST, _AROUND = 90, 30  # tokens: of a sentence that is shown whole, and on each side of the phrase in any other


def with_evidence(shortlist: Shortlist, sentence_worth: Floats) -> list[Phrase]:
    reading, choice, spans = shortlist.reading, shortlist.choice, shortlist.phrases
    all_ranks = {name: dict(zip(keys.tolist(), count(1))) for name, keys in reading.leaders.items()}
    phrases = []
    for text, key, score, pages, sentence in zip(
        spans.written(),
        spans.keys.tolist(),
        choice.scores.tolist(),
        _pages(reading, spans),
        _examples(shortlist, sentence_worth),
        strict=True,
    ):
        ranks = {name: by_key[key] for name, by_key in all_ranks.items() if key in by_key}
        urls = tuple(reading.site.pages[page].url for page in pages[:PAGES_KEPT])
        phrases.append(Phrase(text, score, len(pages), Evidence(urls, sentence, ranks)))
    return phrases


def _pages(reading: Reading, spans: Spans) -> list[list[int]]:
    """For each phrase, every page that uses a text that holds it."""
    site = reading.site
    phrases, texts = distinct_pairs(spans.phrases, reading.corpus.paragraphs[spans.starts])
    repeats = reading.zones.repeats.astype(np.intp)
    uses = site.use_texts.argsort(kind="stable")[ranges(offsets_of(repeats)[texts], repeats[texts])]
    phrases, pages = distinct_pairs(phrases.repeat(repeats[texts]), site.use_pages[uses])
    return [pages[phrases == phrase].tolist() for phrase in range(len(spans))]


def _examples(shortlist: Shortlist, worth: Floats) -> list[str]:
    """Each phrase's best sentence: a shortlisted one by its worth, else a whole one, else a prominent line."""
    spans, sentences = shortlist.phrases, shortlist.sentences
    prominence = shortlist.reading.zones.prominence[sentences.texts]
    fitness = sentences.whole + prominence / (1 + prominence)
    fitness[shortlist.numbers] = 2 + worth.clip(min=0)
    holders = sentences.of_tokens(spans.starts)
    return [
        _excerpt(sentences, holders[occurrence], spans.starts[occurrence], spans.ends[occurrence])
        for occurrence in spans.best_occurrences(fitness[holders]).tolist()
    ]


def _excerpt(sentences: Sentences, sentence: int, phrase_start: int, phrase_end: int) -> str:
    start, end = sentences.starts[sentence], sentences.ends[sentence]
    if end - start <= _LONGEST:
        return sentences.corpus.text(start, end)
    cut_start, cut_end = max(start, phrase_start - _AROUND), min(end, phrase_end + _AROUND)
    before, after = "… " if cut_start > start else "", " …" if cut_end < end else ""
    return before + sentences.corpus.text(cut_start, cut_end) + after
