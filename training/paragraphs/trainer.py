"""Train judges on any choice of folds."""

from collections.abc import Sequence

import numpy as np

from extraction.pages.model.features import Describer, all_features
from extraction.pages.model.judge import Judge
from extraction.pages.model.lexicon import Lexicons
from extraction.pages.parse import parse_page
from training.paragraphs.corpus import FOLDS, Document
from training.paragraphs.examples import gather
from training.paragraphs.lexicons import fit_lexicons
from training.paragraphs.miniatures import miniatures
from training.paragraphs.networks import fit_network, main_members, prose_members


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
            main=fit_network(
                main_members()[-1:] if quick else main_members(), main_rows, [part.main for part in parts]
            ),
            prose=fit_network(
                prose_members()[-1:] if quick else prose_members(), prose_rows, [part.prose for part in parts]
            ),
            describe=describe,
        )
