"""The evidence for each key phrase: a sentence, the pages that show the phrase, and its rank under each method."""

import re
from itertools import count
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints, look_up, minima
from extraction.gist.sentences import SentenceShortlist, SiteSentences
from extraction.results import Evidence, Phrase
from extraction.site_text import SiteText, TextSource
from extraction.text.spans import Spans

_MAX_QUOTED_TOKENS = 90
_CONTEXT_TOKENS = 30  # a longer sentence is cut to this many on each side of the phrase
_CONTEXT_CHARS = 150  # on each side of a name


class _Quotation(NamedTuple):
    text: int  # its index in `SiteText.texts`
    before: str
    phrase: str
    after: str


def with_evidence(shortlist: SentenceShortlist, sentence_relevance: Floats) -> list[Phrase]:
    analysis, selected, spans = shortlist.analysis, shortlist.selected, shortlist.phrases
    all_ranks = {name: dict(zip(keys.tolist(), count(1))) for name, keys in analysis.top_keys.items()}
    everywhere = _all_occurrences(spans)
    texts = analysis.corpus.paragraphs[everywhere.starts]
    phrases = []
    for number, (text, key, score, quotation) in enumerate(
        zip(
            spans.surface_forms(),
            spans.keys.tolist(),
            selected.scores.tolist(),
            _examples(shortlist, sentence_relevance),
            strict=True,
        )
    ):
        ranks = {name: by_key[key] for name, by_key in all_ranks.items() if key in by_key}
        evidence = _evidence(analysis.site, texts[everywhere.phrases == number], quotation, ranks)
        phrases.append(Phrase(text, score, len(evidence.page_urls), evidence))
    return phrases


def name_evidence(site: SiteText, name: str, source_url: str) -> Evidence:
    """The evidence for a name that is not among the phrases. One that is only a logo's text has only its source."""
    lower = name.lower()
    whole = re.compile(rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", re.IGNORECASE)
    found = {
        number: match
        for number, text in enumerate(site.texts)
        if lower in text.lower() and (match := whole.search(text))
    }
    if not found:
        return Evidence((source_url,), name, span=(0, len(name)), part="metadata")
    sources = _best_sources(site)
    text = min(found, key=lambda number: (sources[number], not site.texts[number].endswith(".")))
    before, after = site.texts[text][: found[text].start()], site.texts[text][found[text].end() :]
    if len(before) > _CONTEXT_CHARS:
        before = "… " + before[-_CONTEXT_CHARS:].split(" ", 1)[-1]
    if len(after) > _CONTEXT_CHARS:
        after = after[:_CONTEXT_CHARS].rsplit(" ", 1)[0] + " …"
    parts = (part.replace("\n", " ") for part in (before, found[text][0], after))
    return _evidence(site, np.array(list(found)), _Quotation(text, *parts), {})


def _evidence(site: SiteText, texts: Ints, quotation: _Quotation, ranks: dict[str, int]) -> Evidence:
    """From the texts that have a phrase. Pages with it in their prose come before those with it only in a menu.

    A page that has it only in its metadata, which visitors do not see, counts only if no page shows it.
    """
    has_phrase = np.zeros(len(site.texts), dtype=bool)
    has_phrase[texts] = True
    uses = np.flatnonzero(has_phrase[site.use_texts])
    if (is_shown := site.use_sources[uses] <= TextSource.TITLE).any():
        uses = uses[is_shown]
    uses = uses[np.lexsort((site.use_sources[uses], site.use_texts[uses] != quotation.text))]
    urls = tuple(site.pages[page].url for page in dict.fromkeys(site.use_pages[uses].tolist()))
    source = site.use_sources[uses[0]]
    _, before, phrase, after = quotation
    return Evidence(
        urls,
        before + phrase + after,
        ranks,
        span=(len(before), len(before + phrase)),
        part="" if source < TextSource.TITLE else "title" if source == TextSource.TITLE else "metadata",
    )


def _best_sources(site: SiteText) -> Ints:
    """For each text, the first `TextSource` among those of its uses."""
    return minima(site.use_texts, len(site.texts), site.use_sources, len(TextSource))


def _all_occurrences(spans: Spans) -> Spans:
    """The phrases wherever their words stand, even where the tagger did not take them for a noun phrase."""
    corpus, stems = spans.corpus, spans.corpus.vocabulary.stem_numbers
    opens_phrase = np.zeros(len(corpus.vocabulary), dtype=bool)
    opens_phrase[stems[corpus.ids[spans.starts]]] = True
    openings = np.flatnonzero(opens_phrase[stems][corpus.ids] & corpus.content_words)
    lengths = np.unique(spans.ends - spans.starts)
    starts = np.append(spans.starts, openings.repeat(len(lengths)))
    ends = np.append(spans.ends, (openings[:, None] + lengths).clip(max=len(corpus)))
    order = spans.keys.argsort()
    places, found = look_up(spans.keys[order], corpus.keys(starts, ends))
    return Spans(corpus, starts[found], ends[found], (spans.keys, order[places[found]]))


def _examples(shortlist: SentenceShortlist, relevance: Floats) -> list[_Quotation]:
    """Each phrase's best sentence.

    Most of all it should be one that visitors see, then a whole one, then one that writes the phrase as the summary
    does. After that, shortlisted ones go by their relevance and others by their prominence.
    """
    spans, sentences, analysis = shortlist.phrases, shortlist.sentences, shortlist.analysis
    merit = analysis.zones.prominence[sentences.texts] / (1 + analysis.zones.prominence[sentences.texts])
    merit[shortlist.numbers] = 1 + relevance.clip(min=0) / (1 + relevance.clip(min=0))
    sources = _best_sources(analysis.site)[sentences.texts]
    merit += 16 * (sources < TextSource.TITLE) + 8 * (sources <= TextSource.TITLE) + 4 * sentences.is_whole
    last_words = analysis.corpus.ids[spans.ends - 1]
    is_as_listed = last_words == last_words[spans.representatives][spans.phrases]
    containing = sentences.of_tokens(spans.starts)
    return [
        _excerpt(sentences, containing[occurrence], spans.starts[occurrence], spans.ends[occurrence])
        for occurrence in spans.best_occurrences(merit[containing] + 2 * is_as_listed).tolist()
    ]


def _excerpt(sentences: SiteSentences, sentence: int, phrase_start: int, phrase_end: int) -> _Quotation:
    corpus, start, end = sentences.corpus, sentences.starts[sentence], max(sentences.ends[sentence], phrase_end)
    context = _CONTEXT_TOKENS if end - start > _MAX_QUOTED_TOKENS else end - start
    cut_start, cut_end = max(start, phrase_start - context), min(end, phrase_end + context)
    phrase, with_before = corpus.text(phrase_start, phrase_end), corpus.text(cut_start, phrase_end)
    before, after = with_before.removesuffix(phrase), corpus.text(cut_start, cut_end).removeprefix(with_before)
    before, after = "… " + before if cut_start > start else before, after + " …" if cut_end < end else after
    return _Quotation(sentences.texts[sentence], before, phrase, after)
