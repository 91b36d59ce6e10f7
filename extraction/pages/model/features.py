"""What the networks are told of each paragraph, in named groups. Each feature is a row of an array."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints, totals
from extraction.pages.length import LONG_WORDS
from extraction.pages.model.batch import SEEN_AGAIN, SEEN_BEFORE, Batch, running_sums
from extraction.pages.model.spelling import Char
from extraction.pages.page import Place

_PLACE_BITS = np.array([place.value for place in Place])[:, None]
_SENTENCE_MARKS = [Char.STOP, Char.COMMA, Char.COLON, Char.DIGIT]
_OTHER_MARKS = [char for char in Char if char > Char.SPACE and char not in _SENTENCE_MARKS] + [Char.UPPER]
_OTHER_ENDINGS = np.array([Char.QUESTION, Char.COLON, Char.ELLIPSIS, Char.DIGIT, Char.QUOTE, Char.BRACKET])[:, None]
_TOPIC_SLOTS = 4096
_BOX_SHARES = (0.03, 0.15, 0.5)
_WINDOWS = (1, 4, 15)


class Wording(NamedTuple):
    """What the lexicons make of a batch."""

    main: Floats  # for each paragraph: its words suggest main text
    narrative: Floats
    service: Floats
    known: Floats  # the share of its words that the lexicon has
    names: Floats  # the tags, ids and classes around it suggest main text
    own_names: Floats  # those of its innermost box do


Describer = Callable[[Batch, Wording], Floats]


def all_features(batch: Batch, wording: Wording) -> Floats:
    return np.vstack(list(feature_groups(batch, wording).values()))


def feature_groups(batch: Batch, wording: Wording) -> dict[str, Floats]:
    shape, style = _shape(batch), _style(batch)
    names = wording.names
    is_prose = (batch.words >= LONG_WORDS) * (1 - batch.link_shares)
    # The traits that are also averaged over the paragraph's surroundings. Scores are bounded, so that one blatant
    # notice does not condemn its neighbours.
    main, service = np.tanh(wording.main / 2), np.tanh(wording.service)
    traits = np.array([batch.link_shares, is_prose, shape[0], main, service, names])
    running = running_sums(np.vstack([traits * batch.words, batch.words]))
    page_means = _means(running, batch.page_starts, batch.page_ends)
    return {
        "shape": np.vstack([shape, style]),
        "words": np.array([wording.main, wording.narrative, wording.service, wording.known, *_topic(batch)]),
        "place": np.vstack(
            [batch.places & _PLACE_BITS != 0, batch.link_shares, batch.copies == [[SEEN_AGAIN], [SEEN_BEFORE]]]
        ),
        "names": np.array([names, names - page_means[-1], wording.own_names]),
        "boxes": np.vstack([_boxes(batch, running), page_means]),
        "neighbours": _neighbours(batch, running),
        "peers": _peers(batch, [main, wording.narrative, batch.link_shares, np.log(batch.words)]),
    }


def _shape(batch: Batch) -> Floats:
    """Length, script, rarer punctuation, and how the paragraph starts and ends."""
    text, words = batch.text, batch.words
    first, last = text.chars[text.starts], text.starts + text.sizes - 1
    return np.vstack(
        [
            np.log(words),
            words >= LONG_WORDS,
            np.log(text.sizes / words),
            text.char_counts[[Char.CASELESS, Char.UNSPACED]].sum(axis=0) / text.sizes,
            _rates(batch, _OTHER_MARKS),
            text.chars[last] == _OTHER_ENDINGS,
            text.chars[last - 1] == Char.STOP.value,
            first == Char.LOWER.value,
            first > Char.UNSPACED.value,
        ]
    )


def _style(batch: Batch) -> Floats:
    """What best tells sentences from fragments, in any language."""
    text = batch.text
    runs = np.maximum(text.word_counts, 1)
    return np.vstack(
        [
            totals(text.word_texts, batch.size, text.chars[text.word_starts] == Char.UPPER.value) / runs,
            totals(text.word_texts, batch.size, text.word_sizes <= 3) / runs,
            np.minimum(text.word_counts / batch.words, 2),
            _rates(batch, _SENTENCE_MARKS),
            text.chars[text.starts + text.sizes - 1] == Char.STOP.value,
        ]
    )


def _rates(batch: Batch, chars: list[Char]) -> Floats:
    rates: Floats = np.sqrt(np.minimum(batch.text.char_counts[chars] / batch.words, 4))
    return rates


def _topic(batch: Batch) -> list[Floats]:
    """How much of a paragraph's vocabulary is in the page's title, and in the rest of the page."""
    text, titles = batch.text, batch.titles
    telling = text.word_sizes > 3
    paragraphs = text.word_texts[telling]
    slots = batch.pages[paragraphs] * _TOPIC_SLOTS + text.words[telling] % _TOPIC_SLOTS
    in_title = np.zeros(batch.page_count * _TOPIC_SLOTS, np.bool_)
    in_title[titles.word_texts * _TOPIC_SLOTS + titles.words % _TOPIC_SLOTS] = True
    sizes = np.bincount(paragraphs, minlength=batch.size) + 1
    return [totals(paragraphs, batch.size, found) / sizes for found in (in_title[slots], np.bincount(slots)[slots] > 2)]


def _boxes(batch: Batch, running: Floats) -> Floats:
    """The traits of ever larger boxes around the paragraph."""
    sizes = batch.box_ends - batch.box_starts
    boxes = np.vstack([_means(running, batch.box_starts, batch.box_ends), np.sqrt(batch.box_shares), np.log(sizes)])
    levels = [sizes > 1, *((sizes > 2) & (batch.box_shares >= share) for share in _BOX_SHARES)]
    chosen = [batch.innermost(level) for level in levels]
    depths = batch.depths - (totals(batch.pages, 0, batch.depths * batch.words)[batch.pages] / batch.page_words)
    return np.vstack([*(boxes[:, box] for box in chosen), np.arcsinh(depths)])


def _neighbours(batch: Batch, running: Floats) -> Floats:
    """The traits of ever more paragraphs before and after."""
    here = np.arange(batch.size)
    rows = []
    for width in _WINDOWS:
        rows.append(_means(running, np.maximum(here - width, batch.page_starts), here))
        rows.append(_means(running, here + 1, np.minimum(here + 1 + width, batch.page_ends)))
    return np.vstack(rows)


def _peers(batch: Batch, traits: list[Floats]) -> Floats:
    """The paragraphs of a page that have the same markup and depth, as all its comments or teasers do."""
    markups = batch.box_labels[batch.boxes] * (batch.depths.max() + 1) + batch.depths
    _, groups, counts = np.unique(markups * batch.page_count + batch.pages, return_inverse=True, return_counts=True)
    words = totals(groups, len(counts), batch.words)
    means = [totals(groups, len(counts), trait * batch.words) / words for trait in traits]
    return np.vstack([np.array([np.log(counts), *means])[:, groups], np.sqrt(words[groups] / batch.page_words)])


def _means(running: Floats, starts: Ints, ends: Ints) -> Floats:
    """Average each trait over ranges of paragraphs, by their words. An empty range gives zeros."""
    sums = running.take(ends, axis=1) - running.take(starts, axis=1)
    means: Floats = sums[:-1] / np.maximum(sums[-1], 1)
    return means
