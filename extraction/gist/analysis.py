"""What the features of a site's phrases and sentences are computed from."""

from functools import cached_property

import numpy as np

from extraction.arrays import Bools, Floats, totals, unit_vectors
from extraction.gist.candidates import SiteCandidates
from extraction.gist.zones import Zones
from extraction.meaning.site_vector import weighted_text_vector
from extraction.methods.base import TopKeys
from extraction.site_text import SiteText
from extraction.text.pos import POS
from extraction.text.vocabulary import FEATURE_DIMENSIONS, Trait, WordFeatures

_MINOR_WEIGHT = 0.7  # in a site's vector, beside 1 for the phrases and 1 for the whole text


class SiteAnalysis:
    """A site's text, with its zones, its candidate phrases and statistics of its words."""

    def __init__(self, site: SiteText, top_keys: TopKeys) -> None:
        self.site, self.top_keys, self.corpus = site, top_keys, site.corpus
        self.zones = Zones(site)
        self.word_features = WordFeatures(self.corpus.vocabulary)
        self.stems = self.corpus.vocabulary.stem_numbers[self.corpus.ids]  # of each token
        self.salience = self._salience()
        self.candidates = SiteCandidates(self.corpus, self.zones, self.salience)
        self.spans = self.candidates.spans
        self.texts = self.corpus.paragraphs[self.spans.starts]  # the text that each occurrence is in

    def _salience(self) -> Floats:
        """For each word, how much more often the site uses its stem than the language in general does."""
        stems, weights = self.corpus.vocabulary.stem_numbers, self.zones.prominence[self.corpus.paragraphs]
        used = totals(self.stems, len(stems), weights)[stems]
        expected = weights.sum() * 10 ** (self.word_features.zipf - 9)
        salience: Floats = np.log10(1 + used / (expected + 2e-4 * weights.sum() + 3))
        return salience

    def share(self, values: Bools | Floats) -> Floats:
        """For each candidate, the mean of its occurrences' values: for flags, the share that are true."""
        return self.spans.total(values) / self.spans.counts

    def in_its_texts(self, of_words: Bools | Floats) -> Floats:
        """For each candidate, the mean value of the tokens in the texts that hold it, given a value for each word."""
        corpus = self.corpus
        sums = np.add.reduceat(of_words.take(corpus.ids), corpus.paragraph_starts, dtype=np.float32)
        return self.share((sums / corpus.paragraph_sizes)[self.texts])

    def stem_totals(self, weights: Floats | Bools | None = None) -> Floats:
        """For each of the candidates' tokens, the sum of the weights of all tokens with its stem."""
        return totals(self.stems, len(self.corpus.vocabulary), weights)[self.stems[self.candidates.tokens]]

    @cached_property
    def capitals(self) -> Bools:
        """Whether each token is a capitalised content word, other than a noun in a language such as German."""
        capitals = self.corpus.has(Trait.CAPITAL) & self.corpus.content_words
        return capitals & (self.corpus.pos != POS.NOUN) if self.site.language.capital_nouns else capitals

    @cached_property
    def rarity(self) -> Floats:
        """For each word, from 0 for the commonest to 1."""
        return (1 / (1 + 10 ** (self.word_features.zipf - 5))).astype(np.float32)

    @cached_property
    def text_vector(self) -> Floats:
        """What the site is about: a sum of vectors of the whole text, its metadata, and the home and about pages."""
        corpus, zones = self.corpus, self.zones

        def of_texts(weights: Floats | Bools, salience: Floats | float = 1) -> Floats:
            uses = totals(corpus.ids, len(corpus.vocabulary), weights[corpus.paragraphs] * corpus.content_words)
            return weighted_text_vector(corpus.vocabulary.words, self.word_features.zipf, np.sqrt(uses) * salience)

        vector: Floats = (
            of_texts(zones.prominence * ~zones.small_print, self.salience)
            + _MINOR_WEIGHT * of_texts(zones.any_of("home title", "home description", "owner name", "owner fact"))
            + _MINOR_WEIGHT * of_texts(zones.any_of("home body", "about body"), self.salience)
        )
        return vector

    @cached_property
    def subject(self) -> Floats:
        """The direction of `text_vector` in the dimensions that the rankers read."""
        return unit_vectors(self.text_vector[:FEATURE_DIMENSIONS])

    @cached_property
    def vectors(self) -> Floats:
        """Each candidate's embedding: the mean of its word vectors, weighted by rarity."""
        words = self.candidates.words
        weighted = self.word_features.vectors(words) * self.rarity[words, None]
        return unit_vectors(self.candidates.sum_over_tokens(weighted))
