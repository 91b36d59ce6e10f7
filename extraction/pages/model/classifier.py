"""The paragraph classifier: two networks, and the thresholds that turn their probabilities into kinds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np

from extraction.arrays import Bools, Floats, totals
from extraction.mlp import MLP
from extraction.models import MODELS
from extraction.pages.model.batch import SEEN_BEFORE, ParagraphBatch
from extraction.pages.model.features import FeatureFunction, all_features
from extraction.pages.model.lexicon import Lexicon, Lexicons
from extraction.pages.page import Page, ParagraphKind

MODEL_PATH = MODELS / "paragraphs.npz"
NARRATIVE_THRESHOLD = 0.5  # a long paragraph is narrative above this probability
SERVICE_THRESHOLD = 0.9  # above this it is boilerplate even in the main text, as on a page of legal terms
MIN_MAIN_THRESHOLD = 0.15  # below this a paragraph is not main text even if its page has nothing better
COPY_WORDS = 5  # a paragraph this long is main text only once in a page; a shorter one may be a cell of a table

_KINDS = np.array([ParagraphKind.BOILERPLATE, ParagraphKind.CONTENT, ParagraphKind.NARRATIVE], dtype=object)


@dataclass(frozen=True)
class ParagraphClassifier:
    lexicons: Lexicons
    main: MLP  # is a paragraph main text?
    prose: MLP  # is a long paragraph narrative, service text or not prose?
    features_of: FeatureFunction = all_features

    def predict(self, pages: Sequence[Page]) -> list[list[ParagraphKind]]:
        if not any(page.texts for page in pages):
            return [[] for _ in pages]
        batch = ParagraphBatch(pages)
        features = self.features_of(batch, self.lexicons.score(batch))
        p_main = (1 + np.tanh(self.main.log_odds(features)[0] / 2)) / 2
        odds = self.prose.log_odds(features[:, batch.long])
        odds = np.exp(odds - odds.max(axis=0))
        p_prose = np.zeros((len(odds), batch.size))
        p_prose[:, batch.long] = odds / odds.sum(axis=0)
        p_narrative, p_service, _ = p_prose

        is_copy = (batch.copies == SEEN_BEFORE) & (batch.words >= COPY_WORDS)
        narrative = (p_narrative > NARRATIVE_THRESHOLD) & ~is_copy
        main = _choose_main(batch, p_main * (p_service < SERVICE_THRESHOLD) * ~is_copy, narrative)
        kinds = iter(_KINDS[main.astype(int) + narrative].tolist())
        return [list(islice(kinds, len(page.texts))) for page in pages]

    def save(self, path: Path) -> None:
        arrays = {}
        for name, lexicon in self.lexicons._asdict().items():
            arrays[f"{name}_term_steps"] = np.diff(lexicon.terms, prepend=0).astype(np.uint32)
            arrays[f"{name}_weights"] = lexicon.weights
        for name, network in (("main", self.main), ("prose", self.prose)):
            arrays |= {f"{name}_{part}": values.astype(np.float32) for part, values in network._asdict().items()}
        np.savez_compressed(path, allow_pickle=False, **arrays)


def _choose_main(batch: ParagraphBatch, p_main: Floats, narrative: Bools) -> Bools:
    """The main text that maximises each page's expected F1: the paragraphs with a probability above half of it."""
    sizes = batch.sizes
    expected = totals(batch.pages, batch.page_count, p_main * sizes)
    chosen = narrative | (p_main > 0.3)  # a first guess, which settles within three rounds
    for _ in range(3):
        hits = totals(batch.pages, batch.page_count, p_main * sizes * chosen)
        half_f1 = hits / (expected + totals(batch.pages, batch.page_count, sizes * chosen) + 1)
        chosen = narrative | (p_main > np.maximum(half_f1, MIN_MAIN_THRESHOLD)[batch.pages])
    return chosen


@cache
def load_classifier() -> ParagraphClassifier:
    with np.load(MODEL_PATH) as model:
        lexicons = [
            Lexicon(model[f"{name}_term_steps"].cumsum(), model[f"{name}_weights"]) for name in Lexicons._fields
        ]
        # In double precision, rounding cannot make a page's kinds depend on the batch that it came in.
        main, prose = (
            MLP(*(model[f"{name}_{part}"].astype(float) for part in MLP._fields)) for name in ("main", "prose")
        )
    return ParagraphClassifier(Lexicons(*lexicons), main, prose)
