"""Train judges on any choice of folds."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from extraction.arrays import Floats
from extraction.network import Network
from extraction.pages.model.features import Describer, all_features
from extraction.pages.model.judge import Judge
from extraction.pages.model.lexicon import Lexicons
from extraction.pages.parse import parse_page
from training.networks import Member, fit_network
from training.paragraphs.corpus import FOLDS, Document
from training.paragraphs.examples import Targets, gather
from training.paragraphs.lexicons import fit_lexicons
from training.paragraphs.miniatures import miniatures


def main_members() -> list[Member]:
    return [MLPClassifier((32,), alpha=1, batch_size=1024, max_iter=7, random_state=seed) for seed in range(6)]


def prose_members() -> list[Member]:
    networks = [MLPClassifier((16,), alpha=1, max_iter=40, random_state=seed) for seed in range(3)]
    return [*networks, LogisticRegression(C=0.05, max_iter=300)]


def _fit(members: list[Member], features: Sequence[Floats], targets: Sequence[Targets]) -> Network:
    answers = np.concatenate([part.answers for part in targets])
    return fit_network(members, np.vstack(features), answers, np.concatenate([part.weights for part in targets]))


class Trainer:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._examples = []
        for fold in range(FOLDS):
            own = [each for each in documents if each.fold == fold and (each.main_text or each.labelled or each.extra)]
            self._examples.append(gather([(each, parse_page(each.html)) for each in (*own, *miniatures(own))]))
        self._lexicons: dict[frozenset[int], Lexicons] = {}

    def lexicons(self, folds: frozenset[int]) -> Lexicons:
        if folds not in self._lexicons:
            self._lexicons[folds] = fit_lexicons([self._examples[fold][0] for fold in sorted(folds)])
        return self._lexicons[folds]

    def train(self, folds: frozenset[int], describe: Describer = all_features, quick: bool = False) -> Judge:
        """Train on these folds alone. A quick model has one member a question, and sees no disguised pages."""
        parts, main_rows, prose_rows = [], [], []
        for fold in sorted(folds):
            # The networks must see how the lexicons do on sites that are new to them.
            lexicons = self.lexicons(folds - {fold})
            for part in self._examples[fold][: 1 if quick else None]:
                features = describe(part.batch, lexicons.read(part.batch))
                parts.append(part)
                main_rows.append(features[:, part.main.rows].T.astype(np.float32))
                prose_rows.append(features[:, part.prose.rows].T)
        return Judge(
            self.lexicons(folds),
            main=_fit(main_members()[-1:] if quick else main_members(), main_rows, [part.main for part in parts]),
            prose=_fit(prose_members()[-1:] if quick else prose_members(), prose_rows, [part.prose for part in parts]),
            describe=describe,
        )
