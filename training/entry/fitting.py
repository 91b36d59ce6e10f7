"""Fit the three linear models of the entry."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression, Ridge

from extraction.arrays import Floats
from extraction.entry.linear import EntryModels, Features, Weights
from training.entry.sites import LabelledSite

NAME_PENALTY, DESCRIPTION_PENALTY, SENTENCE_PENALTY = 1.5, 30, 3  # on the squares of the weights
HOST_WEIGHT = 1.5  # set by judgement, since the saved sites are served without host names


def fit_models(sites: Sequence[LabelledSite]) -> EntryModels:
    name = fit_names(sites)
    rated = []
    for site in sites:
        choices = site.choices(name)
        for excerpt, features in zip(choices.excerpts, choices.features, strict=True):
            if (rating := site.rating(excerpt.text)) is not None:
                rated.append((features, rating))
    return EntryModels(name, *fit_excerpts(rated))


def fit_names(sites: Sequence[LabelledSite]) -> Weights:
    """Maximise the probability of the accepted names, under a softmax over each site's candidates."""
    sites = [site for site in sites if any(site.is_accepted(name.text) for name, _ in site.names)]
    columns = DictVectorizer(sparse=False)
    features = columns.fit_transform([features for site in sites for _, features in site.names])
    is_right = np.array([site.is_accepted(name.text) for site in sites for name, _ in site.names])
    groups = np.repeat(np.arange(len(sites)), [len(site.names) for site in sites])

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(features @ weights)
        total, right = np.bincount(groups, odds), np.bincount(groups, odds * is_right)
        loss = np.log(total / right).sum() + NAME_PENALTY * weights @ weights / 2
        return loss, features.T @ (odds / total[groups] - odds * is_right / right[groups]) + NAME_PENALTY * weights

    fitted = minimize(loss_and_gradient, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B")
    return _by_name(columns, fitted.x) | {"is the host name": HOST_WEIGHT}


def fit_excerpts(rated: Sequence[tuple[Features, int]]) -> tuple[Weights, Weights]:
    """A ridge regression for an excerpt's rating, and a logistic one for whether that is above 0."""
    columns = DictVectorizer(sparse=False)
    features = columns.fit_transform([features for features, _ in rated])
    ratings = np.array([rating for _, rating in rated])

    def weights_of(model: Ridge | LogisticRegression) -> Weights:
        weights = model.coef_.ravel().copy()
        weights[columns.vocabulary_["bias"]] += np.ravel(model.intercept_)[0]
        return _by_name(columns, weights)

    belongs = LogisticRegression(C=1 / SENTENCE_PENALTY, max_iter=1000).fit(features, ratings > 0)
    return weights_of(Ridge(DESCRIPTION_PENALTY).fit(features, ratings)), weights_of(belongs)


def _by_name(columns: DictVectorizer, weights: Floats) -> dict[str, float]:
    return {name: round(weight, 3) for name, weight in zip(columns.feature_names_, weights.tolist(), strict=True)}
