"""Fit a KEA model to documents with known key phrases."""

from collections.abc import Sequence

import numpy as np
from sklearn.naive_bayes import CategoricalNB
from sklearn.tree import DecisionTreeClassifier

from extraction.arrays import Bools, Floats, values_of
from extraction.methods import kea
from extraction.methods.base import CandidateType
from extraction.methods.candidates import terms
from extraction.methods.kea import KeaModel, ModelError
from extraction.methods.page_counts import PageCounts
from extraction.profiles import Profile
from extraction.text.corpus import Corpus, phrase_keys
from extraction.text.language import Language

BINS = 8
SHORT_QUANTILE = 0.02  # of the documents' lengths; it gives the model's `short_document`


def _cuts(values: Floats, is_key: Bools) -> Floats:
    """Entropy-based discretisation: the thresholds of a small tree on the one feature."""
    tree = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=BINS, min_samples_leaf=10, random_state=0)
    nodes = tree.fit(values[:, None], is_key).tree_
    return np.sort(nodes.threshold[nodes.feature >= 0])


def train_kea(
    documents: Sequence[Sequence[str]],
    keyphrases: Sequence[Sequence[str]],
    language: Language,
    candidates: CandidateType = "paper",
    min_documents: int = 1,
    profile: Profile = "default",
) -> KeaModel:
    """Documents are sequences of paragraphs. The model forgets phrases that fewer than `min_documents` hold."""
    counts = kea.count_candidates(Corpus.of(documents, language), candidates)
    if not counts.has_idf:
        raise ModelError("KEA needs at least two different documents to learn from; 25 or more are enough")
    # For document frequencies, a noun group also counts inside a longer one.
    contained = PageCounts(terms(counts.spans.corpus, shortest=1)) if candidates == "nouns" else counts
    tfidf, position = kea.features(counts, values_of(contained.spans.keys, contained.idf, counts.spans.keys))
    gold_pages = np.repeat(np.arange(len(keyphrases), dtype=np.uint64), list(map(len, keyphrases)))
    gold = phrase_keys([phrase for phrases in keyphrases for phrase in phrases], language) + gold_pages
    is_key = np.isin(counts.spans.keys[counts.phrases] + counts.pages.astype(np.uint64), gold)
    if not is_key.any() or is_key.all():
        raise ModelError(f"KEA has nothing to learn: {'every' if is_key.any() else 'no'} candidate is a key phrase")

    tfidf_cuts, position_cuts = _cuts(tfidf, is_key), _cuts(position, is_key)
    bins = np.column_stack([tfidf_cuts.searchsorted(tfidf), position_cuts.searchsorted(position)])
    bayes = CategoricalNB().fit(bins, is_key)
    tfidf_odds, position_odds = (logs[1] - logs[0] for logs in bayes.feature_log_prob_)
    shared = contained.pages_with_phrase >= min_documents
    return KeaModel(
        tfidf_cuts=tfidf_cuts,
        tfidf_odds=tfidf_odds,
        position_cuts=position_cuts,
        position_odds=position_odds,
        prior_odds=bayes.class_log_prior_[1] - bayes.class_log_prior_[0],
        document_count=np.array(counts.page_count),
        keys=contained.spans.keys[shared],
        frequencies=contained.pages_with_phrase[shared].astype(np.uint32),
        short_document=np.array(np.quantile(kea.page_sizes(counts.spans.corpus), SHORT_QUANTILE)),
        of_nouns=np.array(candidates == "nouns"),
        of_paper_profile=np.array(profile == "paper"),
    )
