"""A site as the gist reads it: its zones, its candidates and what is known of their words."""

from functools import cached_property

import numpy as np

from extraction.arrays import Flags, Floats, totals
from extraction.gist.site.candidates import Candidates
from extraction.gist.site.zones import Zones
from extraction.methods.ranking import Leaders
from extraction.site_text import SiteText
from extraction.text.roles import Role
from extraction.text.usage import Usage, unit
from extraction.text.vocabulary import Trait


class Reading:
    def __init__(self, site: SiteText, leaders: Leaders) -> None:
        self.site, self.leaders, self.corpus = site, leaders, site.corpus
        self.zones = Zones(site)
        self.usage = Usage(self.corpus.vocabulary)
        self.stems = self.corpus.vocabulary.stem_numbers[self.corpus.ids]
        self.salience = self._salience()
        self.candidates = Candidates(self.corpus, self.zones, self.salience)
        self.spans = self.candidates.spans
        self.texts = self.corpus.paragraphs[self.spans.starts]  # of each occurrence

    def _salience(self) -> Floats:
        """For each word, how much more the site uses its stem than the language at large does."""
        stems, weights = self.corpus.vocabulary.stem_numbers, self.zones.prominence[self.corpus.paragraphs]
        used = totals(self.stems, len(stems), weights)[stems]
        expected = weights.sum() * 10 ** (self.usage.zipf - 9)
        salience: Floats = np.log10(1 + used / (expected + 2e-4 * weights.sum() + 3))
        return salience

    def share(self, flags: Flags) -> Floats:
        """For each candidate, the share of its occurrences that are flagged."""
        return self.spans.total(flags) / self.spans.counts

    def stem_totals(self, weights: Floats | Flags | None = None) -> Floats:
        """For each of the candidates' tokens, the sum of the weights of all tokens with its stem."""
        return totals(self.stems, len(self.corpus.vocabulary), weights)[self.stems[self.candidates.tokens]]

    @cached_property
    def capitals(self) -> Flags:
        """Whether each token has a capital that grammar does not ask of every noun."""
        capitals = self.corpus.has(Trait.CAPITAL) & self.corpus.content_words
        return capitals & (self.corpus.roles != Role.NOUN) if self.site.language.capital_nouns else capitals

    @cached_property
    def rarity(self) -> Floats:
        """For each word, from 0 for the commonest to 1."""
        return (1 / (1 + 10 ** (self.usage.zipf - 5))).astype(np.float32)

    @cached_property
    def vectors(self) -> Floats:
        """The meaning of each candidate."""
        words = self.candidates.words
        return unit(self.candidates.sum_over_tokens(self.usage.vectors[words] * self.rarity[words, None]))
