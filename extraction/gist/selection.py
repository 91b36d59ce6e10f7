"""Select phrases that are relevant and unlike each other, the owner's name first."""

import re
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.gist.analysis import SiteAnalysis
from extraction.gist.owner import owner_name
from extraction.results import SUMMARY_SIZE
from extraction.text.vocabulary import Trait, stems_of
from extraction.wordlists import words_of_all_languages

MIN_SCORE, _LOWEST_MIN_SCORE = 0.37, 0.05
LINKED_COST, CONJUNCTION_COST = 0.05, 0.1  # for joining two phrases that could each be listed; more if by "and"
OBLIQUE_COST = 0.15  # for a phrase that the site only has in a case that looks wrong alone
# The costs of overlap with a phrase that is already selected. Only the highest of these is paid.
PART_COST = 0.4  # for having no word that it lacks
EXTENSION_COST, WORD_EXTENSION_COST = 0.3, 0.05  # for having all its words, where it has several or one
OVERLAP_COST = 0.03  # for sharing two words with it
# These are paid as well.
SYNONYM_COST, _SYNONYM_COSINE = 0.1, 0.8  # for the same meaning; it starts at this similarity of the vectors
REUSE_COST = 0.04  # for a phrase made wholly of words that are already used
_REUSE_EXPONENT = 0.7  # how that cost grows with the number of their uses
NEW_WORD_GAIN, _GOOD_RELEVANCE = 0.3, 0.47  # for an unused word, times the lead of its best phrase over that relevance
_OWNER_MARGIN = 0.01  # the owner's name scores this much above the best other phrase
_MIN_CONSIDERED, _CONSIDERED_PER_PHRASE = 200, 8
_YEAR = re.compile(r"(?:19|20)\d\d")
_LEGAL_FORMS = words_of_all_languages("legal_forms")
_ROOT_CHARS = 6  # phrases whose words all begin alike are variants of one


class SelectedPhrases(NamedTuple):
    phrases: Ints  # the numbers of the candidates, best first
    scores: Floats  # each one's relevance, less its overlap with those taken before it
    owner: int | None  # the candidate that names the owner


def _words(analysis: SiteAnalysis, phrases: Ints) -> list[list[str]]:
    """Each phrase's content words and numbers, less a firm's legal form."""
    candidates, corpus = analysis.candidates, analysis.corpus
    tokens = [corpus.vocabulary.words[word] for word in candidates.words.tolist()]
    is_kept = (candidates.is_content | corpus.has(Trait.NUMBER)[candidates.tokens]).tolist()
    found = []
    for start, length in zip(candidates.offsets[phrases].tolist(), candidates.lengths[phrases].tolist(), strict=True):
        words = list(compress(tokens[start : start + length], is_kept[start : start + length]))
        while len(words) > 1 and words[-1].lower().replace(".", "") in _LEGAL_FORMS:
            words.pop()
        found.append(words)
    return found


def _variant_keys(words: list[str], stems: list[str]) -> set[object]:
    """Phrases that share a key differ only in order, spacing, endings or a year."""
    without_years = [stem for stem in stems if not _YEAR.fullmatch(stem)]
    roots = frozenset(stem[:_ROOT_CHARS] if len(without_years) > 1 else stem for stem in without_years)
    return {roots, "".join(without_years), "".join(words).lower().replace("-", "")}


def _stem_matrix(stems: list[list[str]]) -> Floats:
    """A row for each phrase and a column for each stem, with 1 where the phrase has the stem."""
    columns = {stem: column for column, stem in enumerate(dict.fromkeys(chain.from_iterable(stems)))}
    has_stem = np.zeros((len(stems), len(columns)))
    for row, phrase in enumerate(stems):
        has_stem[row, [columns[stem] for stem in phrase]] = 1
    return has_stem


def _form_costs(analysis: SiteAnalysis) -> Floats:
    candidates, corpus = analysis.candidates, analysis.corpus
    of_links = np.where(corpus.has(Trait.CONJUNCTION), CONJUNCTION_COST, LINKED_COST * candidates.chunker.link)
    costs: Floats = np.maximum.reduceat(of_links[candidates.tokens], candidates.offsets)
    return costs + OBLIQUE_COST * corpus.is_oblique[candidates.starts]


def _overlap_costs(has_stem: Floats, sizes: Floats, chosen: int) -> Floats:
    shared = has_stem @ has_stem[chosen]
    of_extension = EXTENSION_COST if sizes[chosen] > 1 else WORD_EXTENSION_COST
    return np.select([shared == sizes, shared == sizes[chosen], shared > 1], [PART_COST, of_extension, OVERLAP_COST])


def select_phrases(analysis: SiteAnalysis, relevance: Floats, count: int) -> SelectedPhrases:
    """Greedily take the candidate that adds most: its relevance, less its overlap, and the worth of its new words."""
    owner = owner_name(analysis, relevance)
    relevance = relevance - _form_costs(analysis)
    if owner is not None:
        relevance[owner] = relevance.max() + _OWNER_MARGIN
    considered = np.argsort(-relevance, kind="stable")[: max(_MIN_CONSIDERED, _CONSIDERED_PER_PHRASE * count)]
    relevance, vectors, words = relevance[considered], analysis.vectors[considered], _words(analysis, considered)
    stems = [[stem for word in phrase for stem in stems_of(word, analysis.site.language)] for phrase in words]
    has_stem = _stem_matrix(stems)
    sizes = has_stem.sum(axis=1)
    worth = (has_stem.T * (relevance - _GOOD_RELEVANCE).clip(0) / np.sqrt(sizes)).max(axis=1)  # of each stem

    chosen: dict[int, float] = {}
    taken: set[object] = set()
    uses = np.zeros(has_stem.shape[1])  # of each stem, in the chosen phrases
    likeness = np.zeros(len(considered))  # to the nearest chosen phrase: 1 for the same meaning
    # A phrase with the same word twice is usually two labels run together.
    costs = np.where((sizes < list(map(len, stems))) & (considered != owner), np.inf, 0)
    floor = np.clip(relevance.max() / 2, _LOWEST_MIN_SCORE, MIN_SCORE)  # lower on a site where nothing is good
    while len(chosen) < count:
        reuse = (has_stem @ uses**_REUSE_EXPONENT) / sizes
        scores = (relevance - costs - SYNONYM_COST * likeness - REUSE_COST * reuse).round(4)
        if scores.max() < floor:
            break
        gains = scores + NEW_WORD_GAIN * (has_stem @ (worth * (uses == 0))) * bool(chosen)
        best = int(np.where(scores < floor, -np.inf, gains.round(4)).argmax())
        costs[best] = np.inf
        if taken.isdisjoint(keys := _variant_keys(words[best], stems[best])):
            taken |= keys
            chosen[best] = scores[best]
            uses += has_stem[best]
            costs = np.maximum(costs, _overlap_costs(has_stem, sizes, best))
            likeness = np.maximum(likeness, (vectors @ vectors[best] - _SYNONYM_COSINE) / (1 - _SYNONYM_COSINE))
    # Each summary's worth is sorted apart, so that a longer list starts with the usual one.
    picks, scores = np.array(list(chosen), dtype=np.intp), np.array(list(chosen.values()))
    order = np.lexsort((-scores, np.arange(len(picks)) // SUMMARY_SIZE))
    return SelectedPhrases(considered[picks[order]], np.minimum.accumulate(scores[order]), owner)
