"""Select phrases that are relevant and unlike each other, the owner's name first."""

import re
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.gist.analysis import SiteAnalysis
from extraction.gist.owner import owner_name
from extraction.text.vocabulary import Trait, stems_of
from extraction.wordlists import words_of_all_languages

MIN_SCORE, _LOWEST_MIN_SCORE = 0.25, 0.05
NESTED_COST = 0.25  # for containing, or being contained in, a phrase that is already selected
OVERLAP_COST = 0.08  # for sharing two words with one
LINKED_COST = 0.05  # for joining two phrases that could each be listed
REUSE_COST = 0.08  # for a phrase made wholly of words that are already used
_REUSE_EXPONENT = 0.7  # how that cost grows with the number of their uses
_OWNER_MARGIN = 0.01  # the owner's name scores this much above the best other phrase
_MIN_CONSIDERED, _CONSIDERED_PER_PHRASE = 200, 8
_YEAR = re.compile(r"(?:19|20)\d\d")
_LEGAL_FORMS = words_of_all_languages("legal_forms")
_ROOT_CHARS = 6  # phrases whose words all begin alike are variants of one


class SelectedPhrases(NamedTuple):
    phrases: Ints  # the numbers of the candidates, best first
    scores: Floats  # each one's relevance, less its overlap with those before it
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


def select_phrases(analysis: SiteAnalysis, relevance: Floats, count: int) -> SelectedPhrases:
    """Greedily take the candidate with the highest relevance less its cost of overlap with those already taken."""
    owner, candidates = owner_name(analysis, relevance), analysis.candidates
    relevance = relevance - LINKED_COST * (candidates.sum_over_tokens(candidates.chunker.link[candidates.tokens]) > 0)
    if owner is not None:
        relevance[owner] = relevance.max() + _OWNER_MARGIN
    considered = np.argsort(-relevance, kind="stable")[: max(_MIN_CONSIDERED, _CONSIDERED_PER_PHRASE * count)]
    relevance, words = relevance[considered], _words(analysis, considered)
    stems = [[stem for word in phrase for stem in stems_of(word, analysis.site.language)] for phrase in words]
    has_stem = _stem_matrix(stems)
    sizes = has_stem.sum(axis=1)

    chosen: dict[int, float] = {}
    taken: set[object] = set()
    uses = np.zeros(has_stem.shape[1])  # of each stem, in the chosen phrases
    # A phrase with the same word twice is usually two labels run together.
    costs = np.where((sizes < list(map(len, stems))) & (considered != owner), np.inf, 0)
    floor = np.clip(relevance.max() / 2, _LOWEST_MIN_SCORE, MIN_SCORE)  # lower on a site where nothing is good
    while len(chosen) < count:
        gains = (relevance - costs - REUSE_COST * (has_stem @ uses**_REUSE_EXPONENT) / sizes).round(4)
        best = int(gains.argmax())
        if gains[best] < floor:
            break
        costs[best] = np.inf
        if taken.isdisjoint(keys := _variant_keys(words[best], stems[best])):
            taken |= keys
            chosen[best] = gains[best]
            uses += has_stem[best]
            shared = has_stem @ has_stem[best]
            nested = (shared == sizes) | (shared == sizes[best])
            costs = np.maximum(costs, np.where(nested, NESTED_COST, OVERLAP_COST * (shared > 1)))
    return SelectedPhrases(considered[list(chosen)], np.array(list(chosen.values())), owner)
