"""Train a paragraph classifier on any choice of folds."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from extraction.arrays import Floats
from extraction.mlp import MLP
from extraction.pages.model.classifier import ParagraphClassifier
from extraction.pages.model.features import FeatureFunction, all_features
from extraction.pages.model.lexicon import Lexicons
from training.networks import Estimator, fit_mlp
from training.paragraphs.augmentation import synthetic_pages
from training.paragraphs.corpus import FOLDS, Document
from training.paragraphs.examples import Targets, build_examples
from training.paragraphs.lexicons import fit_lexicons


def main_estimators() -> list[Estimator]:
    return [MLPClassifier((32,), alpha=1, batch_size=1024, max_iter=7, random_state=seed) for seed in range(6)]


def prose_estimators() -> list[Estimator]:
    networks = [MLPClassifier((16,), alpha=1, max_iter=40, random_state=seed) for seed in range(3)]
    return [*networks, LogisticRegression(C=0.05, max_iter=300)]


def _fit(estimators: list[Estimator], features: Sequence[Floats], targets: Sequence[Targets]) -> MLP:
    labels = np.concatenate([part.labels for part in targets])
    return fit_mlp(estimators, np.vstack(features), labels, np.concatenate([part.weights for part in targets]))


class Trainer:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._examples = []
        for fold in range(FOLDS):
            own = [each for each in documents if each.fold == fold and each.has_labels]
            self._examples.append(build_examples([(each, each.page) for each in (*own, *synthetic_pages(own))]))
        self._lexicons: dict[frozenset[int], Lexicons] = {}

    def lexicons(self, folds: frozenset[int]) -> Lexicons:
        if folds not in self._lexicons:
            self._lexicons[folds] = fit_lexicons([self._examples[fold][0] for fold in sorted(folds)])
        return self._lexicons[folds]

    def train(
        self, folds: frozenset[int], features_of: FeatureFunction = all_features, quick: bool = False
    ) -> ParagraphClassifier:
        """Train on these folds alone. A quick model has one estimator for each network, and no foreign pages."""
        parts, main_rows, prose_rows = [], [], []
        for fold in sorted(folds):
            # The networks must see how the lexicons do on sites that are new to them.
            lexicons = self.lexicons(folds - {fold})
            for part in self._examples[fold][: 1 if quick else None]:
                features = features_of(part.batch, lexicons.score(part.batch))
                parts.append(part)
                main_rows.append(features[:, part.main.rows].T.astype(np.float32))
                prose_rows.append(features[:, part.prose.rows].T)
        return ParagraphClassifier(
            self.lexicons(folds),
            main=_fit(main_estimators()[-1:] if quick else main_estimators(), main_rows, [part.main for part in parts]),
            prose=_fit(
                prose_estimators()[-1:] if quick else prose_estimators(), prose_rows, [part.prose for part in parts]
            ),
            features_of=features_of,
        )
