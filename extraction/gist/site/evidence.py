"""For each chosen phrase: the pages that use it, a sentence, and its rank under each method."""

import numpy as np

from extraction.arrays import distinct_pairs, offsets_of, ranges
from extraction.gist.site.choice import Choice
from extraction.gist.site.reading import Reading
from extraction.gist.site.sentences import Sentences
from extraction.results import Evidence, Phrase
from extraction.text.spans import Spans

PAGES_KEPT = 10
_AROUND = 30  # tokens kept on each side of a phrase, in a sentence that is longer


def with_evidence(reading: Reading, choice: Choice, sentences: Sentences) -> list[Phrase]:
    spans = reading.spans.only(choice.phrases)
    phrases = []
    for text, key, score, pages, sentence in zip(
        spans.written(),
        spans.keys.tolist(),
        choice.scores.tolist(),
        _pages(reading, spans),
        _examples(spans, sentences),
        strict=True,
    ):
        ranks = {name: ranking.ranks[key] for name, ranking in reading.rankings.items() if key in ranking.ranks}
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


def _examples(spans: Spans, sentences: Sentences) -> list[str]:
    holding = sentences.of_tokens(spans.starts)
    fitness = sentences.fitness[holding] - sentences.fitness.min()
    examples = []
    for occurrence in spans.best_occurrences(fitness).tolist():
        sentence = holding[occurrence]
        start, end = sentences.starts[sentence], sentences.ends[sentence]
        if end - start > 3 * _AROUND:
            start, end = max(start, spans.starts[occurrence] - _AROUND), min(end, spans.ends[occurrence] + _AROUND)
        text = spans.corpus.text(start, end)
        examples.append(
            "… " * bool(start > sentences.starts[sentence]) + text + " …" * bool(end < sentences.ends[sentence])
        )
    return examples
