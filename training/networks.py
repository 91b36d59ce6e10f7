"""Fit several small networks and join them into one, whose answer is the mean of theirs."""

import warnings
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler

from extraction.arrays import Floats, Ints
from extraction.network import Network

Member: TypeAlias = MLPClassifier | MLPRegressor | LogisticRegression


def fit_network(members: Sequence[Member], features: Floats, answers: Ints | Floats, weights: Floats) -> Network:
    """`features` has a row for each answer."""
    scaler = StandardScaler()
    inputs = scaler.fit_transform(features)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stopping early is deliberate
        networks = [_as_network(member.fit(inputs, answers, sample_weight=weights)) for member in members]
    hidden = np.vstack([network.hidden for network in networks]) / scaler.scale_
    return Network(
        hidden,
        np.concatenate([network.hidden_bias for network in networks]) - hidden @ scaler.mean_,
        np.hstack([network.output for network in networks]) / len(networks),
        np.mean([network.output_bias for network in networks], axis=0),
    )


def _as_network(member: Member) -> Network:
    if not isinstance(member, LogisticRegression):
        return Network(member.coefs_[0].T, member.intercepts_[0], member.coefs_[1].T, member.intercepts_[1])
    # A linear model is a network too, since x = max(x, 0) - max(-x, 0).
    signs = np.vstack([np.eye(len(member.coef_)), -np.eye(len(member.coef_))])
    return Network(signs @ member.coef_, np.zeros(len(signs)), signs.T, member.intercept_)
