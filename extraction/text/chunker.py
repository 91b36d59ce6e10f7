"""The grammar of noun phrases, from which both gists and the papers' methods take their candidates."""

from functools import cached_property

import numpy as np

from extraction.arrays import Bools, Ints, firsts, following, last_before, previous, sums_between, totals
from extraction.text.corpus import Corpus
from extraction.text.pos import NOUNS, POS, VERB_FORMS
from extraction.text.spans import Spans, find_spans
from extraction.text.vocabulary import Trait

MAX_TOKENS, MAX_LINKING_WORDS = 7, 3
_MAX_PART_TOKENS = 5  # of a phrase that ends before its run does
_USES_OF_A_TERM = 3  # an adjective that always comes before a phrase this often is part of it
_HABIT = 0.75  # the share of a word's uses that shows it to need a neighbour


class Chunker:
    """Each property says of each token what it may be in a noun phrase.

    The papers' patterns are written in `nouns` and `adjectives`, which trust the tagger. The gists' `phrases` add
    names, verb forms and linking words. A run is a sequence of `member` tokens.
    """

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus

    @cached_property
    def all_adjectives(self) -> Bools:
        found: Bools = (self.corpus.pos == POS.ADJECTIVE) & self.corpus.content_words
        return found

    @cached_property
    def adjectives(self) -> Bools:
        """Less those that only count or point, as in "many lenders"."""
        return self.all_adjectives & self._describes

    @cached_property
    def nouns(self) -> Bools:
        """What may end a noun group. Where adjectives follow the noun, they may too."""
        corpus = self.corpus
        nouns = corpus.has_pos(NOUNS) & corpus.content_words
        nouns |= previous(nouns) & self.numbers_of_names
        if corpus.language.adjectives_follow:
            nouns |= self.adjectives & nouns[last_before(~self.adjectives)]
        return nouns

    @cached_property
    def in_group(self) -> Bools:
        """Nouns and adjectives. Where adjectives follow the noun, also a linking preposition, as in "four à bois"."""
        corpus, found = self.corpus, self.nouns | self.adjectives
        if corpus.language.adjectives_follow:
            links = corpus.has(Trait.LINKING) & (corpus.pos == POS.PREPOSITION)
            found |= previous(self.nouns) & links & following(self.nouns)
        return found

    @cached_property
    def numbers_of_names(self) -> Bools:
        """The whole numbers that complete a name or an acronym, as in "Troop 58" and "ISO 9001"."""
        corpus = self.corpus
        found = corpus.has(Trait.NUMBER) & previous(self.named | corpus.has(Trait.UPPER) & corpus.content_words)
        found[found] = [corpus.vocabulary.words[word].isdigit() for word in corpus.ids[found].tolist()]
        return found

    @cached_property
    def named(self) -> Bools:
        """The words whose capitals are not due to their position. The tagger is least sure of these."""
        corpus = self.corpus
        capital = corpus.has(Trait.CAPITAL) & (corpus.in_title_case | ~corpus.opens_sentence)
        return corpus.content_words & (capital | corpus.has(Trait.MIXED) & ~corpus.has(Trait.HYPHEN))

    @cached_property
    def _describes(self) -> Bools:
        return self.corpus.content_words & ~self.corpus.is_cue("pointer")

    @cached_property
    def modifier(self) -> Bools:
        """A noun, name, adjective or verb form."""
        found: Bools = self.named | self.nouns & self.corpus.content_words
        return found | self._describes & (self.corpus.pos <= POS.PARTICIPLE)

    @cached_property
    def head(self) -> Bools:
        """What may be a phrase's last word. A gerund may, as in "glass blowing", unless it has an object."""
        pos = self.corpus.pos
        has_object = following((pos <= POS.ADJECTIVE) | (pos == POS.DETERMINER))
        is_gerund = self.modifier & (pos == POS.GERUND)
        found: Bools = self.nouns | self.named | self.numbers_of_names | is_gerund & ~has_object
        if self.corpus.language.adjectives_follow:
            found |= self.modifier & previous(self.modifier)
        return found

    @cached_property
    def member(self) -> Bools:
        found: Bools = self.modifier | self.head | (self.corpus.pos == POS.JOINER)
        return found

    @cached_property
    def link(self) -> Bools:
        """What may stand between two runs of one phrase, as in "Friends of the River"."""
        linking = self.corpus.has(Trait.LINKING)
        return linking & previous(self.head | linking) | self.corpus.has(Trait.CONJUNCTION)

    @cached_property
    def _firm(self) -> Bools:
        """A verb form beside a noun is as often outside the phrase as in it."""
        return self.member & (self.named | ~self.corpus.has_pos(VERB_FORMS))

    @cached_property
    def opens(self) -> Bools:
        """Whether no word before it belongs to its phrase."""
        return ~previous(self._firm)

    @cached_property
    def closes(self) -> Bools:
        """Whether no word after it belongs to its phrase."""
        return ~following(self._firm & (self.head | following(self.member)))

    def phrases(self) -> Spans:
        """Any part of a run that ends in a head, and runs joined by linking words."""
        first = self.modifier
        if self.corpus.language.adjectives_follow:
            is_noun = self.named | self.corpus.has_pos(NOUNS)
            first = first & (is_noun | following(is_noun))
        starts, ends = find_spans(first, self.member | self.link, self.head, 1, MAX_TOKENS)
        links = sums_between(self.link, starts, ends)
        kept = np.where(
            self.closes[ends - 1], links <= MAX_LINKING_WORDS, (links == 0) & (ends - starts <= _MAX_PART_TOKENS)
        )
        repeats_word = (self.corpus.ids == np.roll(self.corpus.ids, 1)) & ~self.named
        kept &= sums_between(repeats_word, starts + 1, ends) == 0
        return Spans(self.corpus, starts[kept], ends[kept])

    def is_not_fragment(self, spans: Spans) -> Bools:
        """False for a phrase that is always in one longer group, as "source heat" in "ground source heat pump"."""
        corpus, before, last = self.corpus, spans.starts - 1, spans.ends - 1
        example = firsts(spans.phrases, len(spans))[spans.phrases]

        def is_bound(edges: Ints, neighbours: Ints, goes_on: Bools) -> Bools:
            stems = corpus.vocabulary.hashes[corpus.ids[neighbours]]
            found: Bools = spans.total(~(self.member[edges] & goes_on & (stems == stems[example]))) == 0
            return found

        is_rare = spans.counts < _USES_OF_A_TERM
        passing = (self.adjectives & ~corpus.has(Trait.CAPITAL))[before] & is_rare[spans.phrases]
        is_cut = is_bound(spans.starts, before, ~self.opens[spans.starts] & ~passing)
        is_cut |= is_bound(last, spans.ends, ~self.closes[last])
        if not corpus.language.capital_nouns:  # or always in a name such as "Bank of Tarnmouth"
            joins = self.link & ~corpus.has(Trait.CONJUNCTION) & ~corpus.is_one_of(corpus.language.loose_links)
            in_name = joins & previous(self.named) & following(self.named)
            is_cut |= spans.total(~(in_name[before] | in_name[spans.ends])) == 0
        # Without a tagger a run may be a whole clause, so its edges prove little.
        return ~is_cut | (not corpus.language.is_tagged)

    def is_cohesive(self, spans: Spans) -> Bools:
        """A phrase with a loose link, such as "boats in winter", must be a name or a line, or recur in other texts."""
        corpus, language = self.corpus, self.corpus.language
        loose = spans.where(sums_between(corpus.is_one_of(language.loose_links), spans.starts, spans.ends) > 0)
        is_line = corpus.opens_sentence[loose.starts] & (corpus.pos[loose.ends] >= POS.PUNCTUATION)
        is_name = loose.edges_have(Trait.CAPITAL) & (not language.capital_nouns)
        in_one_text = loose.count_distinct(corpus.paragraphs[loose.starts]) == 1
        cohesive: Bools = ~in_one_text | (loose.total(is_line | is_name) > 0)
        return cohesive

    def has_free_edges(self, spans: Spans) -> Bools:
        """False where an edge word needs its neighbour, as in "[53] seater coach" and "linear equation [solving]"."""
        corpus = self.corpus
        stems = corpus.vocabulary.stem_numbers[corpus.ids]
        uses = totals(stems, len(corpus.vocabulary))

        def needs(has_neighbour: Bools, edges: Ints) -> Bools:
            is_habit = (totals(stems, len(uses), has_neighbour) >= _HABIT * uses) & (uses >= _USES_OF_A_TERM)
            is_bound = is_habit[stems[edges]] & has_neighbour[edges] & (spans.ends - spans.starts > 1)
            always: Bools = (spans.total(~is_bound) == 0) & corpus.language.is_tagged
            return always

        counted = previous(corpus.has(Trait.NUMBER) & ~self.numbers_of_names) & corpus.has(Trait.LOWER)
        can_be_modified = self.member & (corpus.has_pos(NOUNS) | (corpus.pos == POS.GERUND))
        modifies = following(can_be_modified) & (not corpus.language.adjectives_follow)
        return ~(needs(counted, spans.starts) | needs(modifies, spans.ends - 1))

    def is_whole(self, spans: Spans) -> Bools:
        """Whether each of `phrases` can be listed."""
        return self.is_not_fragment(spans) & self.has_free_edges(spans) & self.is_cohesive(spans)
