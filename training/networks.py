"""Fit several small networks and join them into one, whose output is the mean of theirs."""

import warnings
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler

from extraction.arrays import Floats, Ints
from extraction.mlp import MLP

Estimator: TypeAlias = MLPClassifier | MLPRegressor | LogisticRegression
_NEGLIGIBLE = 1e-12  # smaller weights lead to subnormal numbers, on which some processors are slow


def fit_mlp(estimators: Sequence[Estimator], features: Floats, labels: Ints | Floats, weights: Floats) -> MLP:
    """`features` has a row for each label. Their standardisation is folded into the weights."""
    scaler = StandardScaler()
    inputs = scaler.fit_transform(features)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stopping early is deliberate
        networks = [_as_mlp(estimator.fit(inputs, labels, sample_weight=weights)) for estimator in estimators]
    hidden = np.vstack([network.hidden for network in networks]) / scaler.scale_
    hidden[np.abs(hidden) < _NEGLIGIBLE] = 0
    return MLP(
        hidden,
        np.concatenate([network.hidden_bias for network in networks]) - hidden @ scaler.mean_,
        np.hstack([network.output for network in networks]) / len(networks),
        np.mean([network.output_bias for network in networks], axis=0),
    )


def _as_mlp(estimator: Estimator) -> MLP:
    if not isinstance(estimator, LogisticRegression):
        return MLP(estimator.coefs_[0].T, estimator.intercepts_[0], estimator.coefs_[1].T, estimator.intercepts_[1])
    # A linear model is a network too, since x = max(x, 0) - max(-x, 0).
    signs = np.vstack([np.eye(len(estimator.coef_)), -np.eye(len(estimator.coef_))])
    return MLP(signs @ estimator.coef_, np.zeros(len(signs)), signs.T, estimator.intercept_)
