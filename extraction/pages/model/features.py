"""The features of each paragraph, in named groups. An array has a row for each feature."""

from collections.abc import Callable

import numpy as np

from extraction.arrays import Bools, Floats, Ints, offsets_of, ranges, totals
from extraction.pages.length import LONG_WORDS
from extraction.pages.model.batch import SEEN_AGAIN, SEEN_BEFORE, ParagraphBatch, running_sums
from extraction.pages.model.hashing import CharClass
from extraction.pages.model.lexicon import LexiconScores
from extraction.pages.model.service_wording import count_service_terms
from extraction.pages.page import Place

_PLACE_BITS = np.array([place.value for place in Place])[:, None]
_SENTENCE_MARKS = [CharClass.STOP, CharClass.COMMA, CharClass.COLON, CharClass.DIGIT]
_OTHER_MARKS = [char for char in CharClass if char > CharClass.SPACE and char not in _SENTENCE_MARKS] + [
    CharClass.UPPER
]
_OTHER_ENDINGS = np.array(
    [CharClass.QUESTION, CharClass.COLON, CharClass.ELLIPSIS, CharClass.DIGIT, CharClass.QUOTE, CharClass.BRACKET]
)[:, None]
_TOPIC_SLOTS = 4096
_BOX_SHARES = (0.03, 0.15, 0.5)
_WINDOWS = (1, 4, 15)


Rows = list[Floats | Bools]
FeatureFunction = Callable[[ParagraphBatch, LexiconScores], Floats]


def all_features(batch: ParagraphBatch, scores: LexiconScores) -> Floats:
    return np.vstack([rows for group in feature_groups(batch, scores).values() for rows in group])


def feature_groups(batch: ParagraphBatch, scores: LexiconScores) -> dict[str, Rows]:
    """Each group is in parts, so that the features are copied only once."""
    shape = np.vstack([_shape(batch), _style(batch)]).take(batch.texts, axis=1)
    names = scores.names
    is_prose = (batch.words >= LONG_WORDS) * (1 - batch.link_shares)
    # `traits` are the features that are also averaged over the paragraph's surroundings. Scores are bounded, so
    # that one obvious cookie notice does not make its neighbours boilerplate.
    main, service = np.tanh(scores.main / 2), np.tanh(scores.service)
    traits = np.array([batch.link_shares, is_prose, shape[0], main, service, names])
    running = running_sums(np.vstack([traits * batch.words, batch.words]))
    page_means = _means(running, batch.page_starts, batch.page_ends)
    return {
        "shape": [shape],
        "words": [scores.main, scores.narrative, scores.service, scores.known, *_topic(batch)],
        "service": _service(batch),
        "place": [batch.places & _PLACE_BITS != 0, batch.link_shares, batch.copies == [[SEEN_AGAIN], [SEEN_BEFORE]]],
        "names": [names, names - page_means[-1], scores.own_names],
        "boxes": [*_boxes(batch, running), page_means],
        "neighbours": _neighbours(batch, running),
        "peers": _peers(batch, [main, scores.narrative, batch.link_shares, np.log(batch.words)]),
    }


def _shape(batch: ParagraphBatch) -> Floats:
    """For each distinct text: its length, script, rarer punctuation, and how it starts and ends."""
    text, words = batch.distinct, batch.distinct_words
    first, last = text.chars[text.starts], text.starts + text.sizes - 1
    return np.vstack(
        [
            np.log(words),
            words >= LONG_WORDS,
            np.log(text.sizes / words),
            text.char_counts[[CharClass.CASELESS, CharClass.UNSPACED]].sum(axis=0) / text.sizes,
            _rates(batch, _OTHER_MARKS),
            text.chars[last] == _OTHER_ENDINGS,
            text.chars[last - 1] == CharClass.STOP.value,
            first == CharClass.LOWER.value,
            first > CharClass.UNSPACED.value,
        ]
    )


def _style(batch: ParagraphBatch) -> Floats:
    """For each distinct text, the features that best tell sentences from fragments, in any language."""
    text = batch.distinct
    runs = np.maximum(text.word_counts, 1)
    return np.vstack(
        [
            totals(text.word_texts, text.count, text.chars[text.word_starts] == CharClass.UPPER.value) / runs,
            totals(text.word_texts, text.count, text.word_sizes <= 3) / runs,
            np.minimum(text.word_counts / batch.distinct_words, 2),
            _rates(batch, _SENTENCE_MARKS),
            text.chars[text.starts + text.sizes - 1] == CharClass.STOP.value,
        ]
    )


def _rates(batch: ParagraphBatch, chars: list[CharClass]) -> Floats:
    rates: Floats = np.sqrt(np.minimum(batch.distinct.char_counts[chars] / batch.distinct_words, 4))
    return rates


def _topic(batch: ParagraphBatch) -> list[Floats]:
    """How much of a paragraph's vocabulary is in the page's title, and in the rest of the page."""
    text, titles = batch.distinct, batch.titles
    is_long = text.word_sizes > 3
    counts = np.bincount(text.word_texts[is_long], minlength=text.count)
    paragraphs = np.arange(batch.size).repeat(counts[batch.texts])
    words = (text.words[is_long] % _TOPIC_SLOTS)[ranges(offsets_of(counts)[batch.texts], counts[batch.texts])]
    slots = batch.pages[paragraphs] * _TOPIC_SLOTS + words
    in_title = np.zeros(batch.page_count * _TOPIC_SLOTS, np.bool_)
    in_title[titles.word_texts * _TOPIC_SLOTS + titles.words % _TOPIC_SLOTS] = True
    sizes = counts[batch.texts] + 1
    return [totals(paragraphs, batch.size, found) / sizes for found in (in_title[slots], np.bincount(slots)[slots] > 2)]


def _service(batch: ParagraphBatch) -> Rows:
    """The rate of service terms in the paragraph and in its page, and whether the page's title is a legal one."""
    counts = count_service_terms(batch.distinct)[batch.texts]
    in_page = totals(batch.pages, batch.page_count, counts * batch.long)[batch.pages]
    return [
        np.sqrt(counts / (batch.words + LONG_WORDS)),
        np.sqrt(in_page / (batch.page_words + 100)),
        batch.on_legal_page,
    ]


def _boxes(batch: ParagraphBatch, running: Floats) -> Rows:
    """The traits, averaged over ever larger boxes around the paragraph."""
    sizes = batch.box_ends - batch.box_starts
    boxes = np.vstack([_means(running, batch.box_starts, batch.box_ends), np.sqrt(batch.box_shares), np.log(sizes)])
    levels = [sizes > 1, *((sizes > 2) & (batch.box_shares >= share) for share in _BOX_SHARES)]
    chosen = [batch.innermost(level) for level in levels]
    depths = batch.depths - (totals(batch.pages, 0, batch.depths * batch.words)[batch.pages] / batch.page_words)
    return [*(boxes.take(box, axis=1) for box in chosen), np.arcsinh(depths)]


def _neighbours(batch: ParagraphBatch, running: Floats) -> Rows:
    """The traits, averaged over ever more paragraphs before and after."""
    here = np.arange(batch.size)
    rows: Rows = []
    for width in _WINDOWS:
        rows.append(_means(running, np.maximum(here - width, batch.page_starts), here))
        rows.append(_means(running, here + 1, np.minimum(here + 1 + width, batch.page_ends)))
    return rows


def _peers(batch: ParagraphBatch, traits: list[Floats]) -> Rows:
    """Averages over the page's paragraphs with the same markup and depth, such as all its comments or teasers."""
    markups = batch.box_labels[batch.boxes] * (batch.depths.max() + 1) + batch.depths
    _, groups, counts = np.unique(markups * batch.page_count + batch.pages, return_inverse=True, return_counts=True)
    words = totals(groups, len(counts), batch.words)
    means = [totals(groups, len(counts), trait * batch.words) / words for trait in traits]
    return [np.array([np.log(counts), *means]).take(groups, axis=1), np.sqrt(words[groups] / batch.page_words)]


def _means(running: Floats, starts: Ints, ends: Ints) -> Floats:
    """Average each trait over ranges of paragraphs, by their words. An empty range gives zeros."""
    sums = running.take(ends, axis=1) - running.take(starts, axis=1)
    means: Floats = sums[:-1] / np.maximum(sums[-1], 1)
    return means
