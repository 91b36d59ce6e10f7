"""The noun phrases and names that could be in a site's gist."""

import numpy as np

from extraction.arrays import Flags, Floats, Ints, firsts, following, offsets_of, previous, ranges, sums_between
from extraction.gist.site.zones import Zones
from extraction.text.corpus import Corpus
from extraction.text.roles import NOUNS, VERB_FORMS, Role, role_set
from extraction.text.spans import Spans, stretches
from extraction.text.vocabulary import Trait

SHORTLIST = 700
LONGEST_PLAIN, LONGEST_LINKED, MOST_LINKS = 5, 7, 3  # tokens


class Runs:
    """Unbroken runs of the words that noun phrases are made of. Every array has an entry a token."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        content = corpus.content_words
        # The tagger is least sure of capitalised words, so they all count.
        named = content & corpus.has(Trait.CAPITAL) & (corpus.in_title_case | ~corpus.opens_sentence)
        named |= content & corpus.has(Trait.MIXED) & ~corpus.has(Trait.HYPHEN)
        noun = named | content & corpus.plays(NOUNS | role_set(Role.GERUND))
        self.modifier: Flags = named | content & (corpus.roles <= Role.PARTICIPLE)
        self.first: Flags = self.modifier
        self.head: Flags = noun.copy()
        if corpus.language.adjectives_follow:
            self.first = noun | self.modifier & following(noun)
            self.head |= self.modifier & previous(self.modifier)
        numbers = np.flatnonzero(corpus.has(Trait.NUMBER) & previous(named))
        words = corpus.vocabulary.words
        self.head[numbers] = [words[word].isdigit() for word in corpus.ids[numbers].tolist()]  # ISO 9001

        self.member: Flags = self.modifier | self.head | (corpus.roles == Role.JOINER)
        linking = corpus.has(Trait.LINKING)
        self.link: Flags = linking & previous(self.head | linking) | corpus.has(Trait.CONJUNCTION)
        # A verb form beside a noun is as often outside the phrase as in it.
        firm = self.member & (named | ~corpus.plays(VERB_FORMS))
        self.opens: Flags = ~previous(firm)
        self.closes: Flags = ~following(firm & (self.head | following(self.member)))

    def spans(self) -> Spans:
        """Any part of a run; and runs joined by linking words, as in "Friends of the River"."""
        plain_starts, plain_ends = stretches(self.first, self.member, self.head, 1, LONGEST_PLAIN)
        starts, ends = stretches(self.first, self.member | self.link, self.head & self.closes, 1, LONGEST_LINKED)
        links = sums_between(self.link, starts, ends)
        kept = np.where(links > 0, links <= MOST_LINKS, ends - starts > LONGEST_PLAIN)
        return Spans(self.corpus, np.append(plain_starts, starts[kept]), np.append(plain_ends, ends[kept]))

    def stand_alone(self, spans: Spans) -> Flags:
        """False for a fragment, as "source heat" is where it only stands in "ground source heat pump"."""
        corpus, before = self.corpus, spans.starts - 1
        stems = corpus.vocabulary.hashes[corpus.ids[before]]
        varies = spans.total(stems != stems[firsts(spans.phrases, len(spans))][spans.phrases]) > 0
        described = (corpus.roles[before] == Role.ADJECTIVE) & ~corpus.has(Trait.CAPITAL)[before]
        opens = self.opens[spans.starts] | varies[spans.phrases] | described & (spans.counts < 3)[spans.phrases]
        closes = self.closes[spans.ends - 1] | (spans.ends - spans.starts == 1)
        # Without a tagger a run may be a whole clause, so its edges prove little.
        return (spans.total(opens & closes) > 0) | (not corpus.language.is_tagged)

    def hold_together(self, spans: Spans) -> Flags:
        """A phrase with a loose link, such as "boats in winter", must be a name or a line, or recur in other texts."""
        corpus, language = self.corpus, self.corpus.language
        loose = spans.where(sums_between(corpus.spelt(language.loose_links), spans.starts, spans.ends) > 0)
        is_line = corpus.opens_sentence[loose.starts] & (corpus.roles[loose.ends] >= Role.PUNCTUATION)
        is_name = loose.edges_have(Trait.CAPITAL) & (not language.capital_nouns)
        in_one_text = loose.count_distinct(corpus.paragraphs[loose.starts]) == 1
        proven: Flags = ~in_one_text | (loose.total(is_line | is_name) > 0)
        return proven


class Candidates:
    """The shortlist of phrases, most promising first, with the tokens of each one's typical occurrence."""

    def __init__(self, corpus: Corpus, zones: Zones, salience: Floats) -> None:
        self.corpus = corpus
        self.runs = Runs(corpus)
        spans = self.runs.spans()
        promise = self._promise(spans, zones, salience)
        outside_notices = spans.total(~zones.notices[corpus.paragraphs[spans.starts]]) > 0
        eligible = np.flatnonzero(self.runs.stand_alone(spans) & self.runs.hold_together(spans) & outside_notices)
        best = eligible[np.argsort(-promise[eligible].round(6), kind="stable")[:SHORTLIST]]
        self.spans = spans.only(best)
        self.promise: Floats = promise[best]

        self.starts: Ints = self.spans.starts[self.spans.typical]
        self.ends: Ints = self.spans.ends[self.spans.typical]
        self.lengths: Ints = self.ends - self.starts
        self.offsets: Ints = offsets_of(self.lengths)  # of each candidate in `tokens`
        self.tokens = ranges(self.starts, self.lengths)
        self.words = corpus.ids[self.tokens]
        self.is_content = corpus.content_words[self.tokens]
        self.word_counts = self.sum_over_tokens(self.is_content)

    def _promise(self, spans: Spans, zones: Zones, salience: Floats) -> Floats:
        """A cheap guess at each phrase's worth: prominent, whole, and made of the site's own words."""
        corpus, runs = self.corpus, self.runs
        wholeness = np.where(runs.opens[spans.starts], 1, 0.25) * np.where(runs.closes[spans.ends - 1], 1, 0.1)
        weight = spans.total(zones.prominence[corpus.paragraphs[spans.starts]] * wholeness)
        of_words = sums_between(salience[corpus.ids] * corpus.content_words, spans.starts, spans.ends)
        topical = spans.most(of_words / (spans.ends - spans.starts) ** 0.8)
        promise: Floats = np.log(weight) + 0.5 * topical - 1.5 * (spans.most(wholeness) < 1)
        return promise

    def __len__(self) -> int:
        return len(self.spans)

    def sum_over_tokens(self, values: Floats | Ints | Flags) -> Floats:
        """`values` has a row for each of `tokens`."""
        summed: Floats = np.add.reduceat(values, self.offsets, axis=0, dtype=np.float32)
        return summed

    def over_words(self, name: str, values: Floats) -> dict[str, Floats]:
        """Five views of each candidate, from a value for each of `tokens`."""
        return {
            f"{name}, first": values[self.offsets],
            f"{name}, last": values[self.offsets + self.lengths - 1],
            f"{name}, mean": self.sum_over_tokens(values * self.is_content) / self.word_counts,
            f"{name}, least": np.minimum.reduceat(np.where(self.is_content, values, np.inf), self.offsets),
            f"{name}, most": np.maximum.reduceat(np.where(self.is_content, values, -np.inf), self.offsets),
        }
