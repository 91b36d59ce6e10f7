"""Fit a ranker with scikit-learn, and turn it into plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.neural_network import MLPRegressor

from extraction.arrays import Bools, Floats
from extraction.gist.ranker import TREE_DEPTH, BoostedTrees, FeatureGroups, Ranker
from extraction.mlp import MLP
from training.networks import fit_mlp
from training.site_gist.sites import RatedSite

NETWORKS = 3


@dataclass(frozen=True)
class Example:
    """One site's phrases or sentences. The arrays have an entry for each."""

    site: RatedSite
    groups: FeatureGroups
    is_rated: Bools
    relevance: Floats
    weights: Floats

    def without(self, *groups: str) -> Self:
        return replace(self, groups={name: rows for name, rows in self.groups.items() if name not in groups})


def fit_ranker(examples: Sequence[Example]) -> Ranker:
    features = np.vstack([np.hstack(list(example.groups.values())) for example in examples])
    relevance = np.concatenate([example.relevance for example in examples])
    weights = np.concatenate([example.weights for example in examples])
    features, relevance, weights = (values[weights > 0].astype(np.float32) for values in (features, relevance, weights))
    bounds = features.mean(axis=0) + np.outer([-4, 4], features.std(axis=0)).astype(np.float32)
    return Ranker(
        bounds, _fit_trees(features, relevance, weights), _fit_networks(features.clip(*bounds), relevance, weights)
    )


def _fit_networks(features: Floats, relevance: Floats, weights: Floats) -> MLP:
    estimators = [
        MLPRegressor(
            hidden_layer_sizes=(64,), alpha=1.5, max_iter=10, batch_size=256, learning_rate_init=1e-3, random_state=seed
        )
        for seed in range(NETWORKS)
    ]
    network = fit_mlp(estimators, features, relevance, weights)
    return MLP(*(array.astype(np.float32) for array in network))


def _fit_trees(features: Floats, relevance: Floats, weights: Floats) -> BoostedTrees:
    model = HistGradientBoostingRegressor(
        max_iter=200,
        learning_rate=0.06,
        max_depth=TREE_DEPTH,
        max_leaf_nodes=24,
        min_samples_leaf=30,
        max_features=0.15,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    ).fit(features, relevance, sample_weight=weights)

    trees = [predictor.nodes for predictor in chain.from_iterable(model._predictors)]
    nodes, sizes = np.concatenate(trees), np.array(list(map(len, trees)))
    roots = sizes.cumsum() - sizes
    children = np.column_stack([nodes["left"], nodes["right"]]) + roots.repeat(sizes)[:, None]
    children = np.where(nodes["is_leaf"][:, None], np.arange(len(nodes))[:, None], children)
    values = nodes["value"] + model._baseline_prediction.item() / len(trees)
    boosted = BoostedTrees(
        roots, nodes["feature_idx"], nodes["num_threshold"], children.ravel(), values.astype(np.float32)
    )
    # scikit-learn has no public view of these trees, so check that the copy agrees with it.
    np.testing.assert_allclose(boosted.predict(features[:1000]), model.predict(features[:1000]), atol=1e-4)
    return boosted
