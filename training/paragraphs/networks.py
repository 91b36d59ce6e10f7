"""Fit several small networks and join them into one, whose answer is the mean of theirs."""

import warnings
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler

from extraction.arrays import Floats
from extraction.pages.model.judge import Network
from training.paragraphs.examples import Targets

Member: TypeAlias = MLPClassifier | MLPRegressor | LogisticRegression


def main_members() -> list[Member]:
    return [MLPClassifier((32,), alpha=1, batch_size=1024, max_iter=7, random_state=seed) for seed in range(7)]


def prose_members() -> list[Member]:
    networks = [MLPClassifier((16,), alpha=1, max_iter=40, random_state=seed) for seed in range(3)]
    return [*networks, LogisticRegression(C=0.05, max_iter=300)]


def fit_network(members: list[Member], features: Sequence[Floats], targets: Sequence[Targets]) -> Network:
    """`features` holds, for each of `targets`, one row for each of its paragraphs."""
    scaler = StandardScaler()
    inputs = scaler.fit_transform(np.vstack(features))
    answers = np.concatenate([part.answers for part in targets])
    weights = np.concatenate([part.weights for part in targets])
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
