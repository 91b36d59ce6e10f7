"""The trained model, and how its odds become kinds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np

from extraction.arrays import Flags, Floats, totals
from extraction.models import MODELS
from extraction.network import Network
from extraction.pages.model.batch import SEEN_BEFORE, Batch
from extraction.pages.model.features import Describer, all_features
from extraction.pages.model.lexicon import Lexicon, Lexicons
from extraction.pages.page import Kind, Page

MODEL_PATH = MODELS / "paragraphs.npz"
NARRATIVE_CHANCE = 0.5  # a long paragraph is narrative above this
SERVICE_CHANCE = 0.9  # above this it is boilerplate even in the main text, as on a page of legal terms
LEAST_MAIN_CHANCE = 0.15  # below this a paragraph is not main text even if its page has nothing better
COPY_WORDS = 5  # a paragraph this long is main text only once in a page; a shorter one may be a cell of a table

_KINDS = np.array([Kind.BOILERPLATE, Kind.CONTENT, Kind.NARRATIVE], dtype=object)


@dataclass(frozen=True)
class Judge:
    lexicons: Lexicons
    main: Network  # is a paragraph main text?
    prose: Network  # is a long paragraph narrative, service text or not prose?
    describe: Describer = all_features

    def kinds(self, pages: Sequence[Page]) -> list[list[Kind]]:
        if not any(page.texts for page in pages):
            return [[] for _ in pages]
        batch = Batch(pages)
        features = self.describe(batch, self.lexicons.read(batch))
        main_chances = (1 + np.tanh(self.main.log_odds(features)[0] / 2)) / 2
        odds = self.prose.log_odds(features[:, batch.long])
        odds = np.exp(odds - odds.max(axis=0))
        prose_chances = np.zeros((len(odds), batch.size))
        prose_chances[:, batch.long] = odds / odds.sum(axis=0)
        narrative_chances, service_chances, _ = prose_chances

        is_copy = (batch.copies == SEEN_BEFORE) & (batch.words >= COPY_WORDS)
        narrative = (narrative_chances > NARRATIVE_CHANCE) & ~is_copy
        main = _choose_main(batch, main_chances * (service_chances < SERVICE_CHANCE) * ~is_copy, narrative)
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


def _choose_main(batch: Batch, chances: Floats, narrative: Flags) -> Flags:
    """Choose what gives each page its best expected F1: the paragraphs whose chance is above half of that F1."""
    sizes = batch.text.sizes
    expected = totals(batch.pages, batch.page_count, chances * sizes)
    chosen = narrative | (chances > 0.3)  # a first guess, which settles within three rounds
    for _ in range(3):
        hits = totals(batch.pages, batch.page_count, chances * sizes * chosen)
        half_f1 = hits / (expected + totals(batch.pages, batch.page_count, sizes * chosen) + 1)
        chosen = narrative | (chances > np.maximum(half_f1, LEAST_MAIN_CHANCE)[batch.pages])
    return chosen


@cache
def load_judge() -> Judge:
    with np.load(MODEL_PATH) as model:
        lexicons = [
            Lexicon(model[f"{name}_term_steps"].cumsum(), model[f"{name}_weights"]) for name in Lexicons._fields
        ]
        # In double precision, rounding cannot make a page's kinds depend on the batch that it came in.
        main, prose = (
            Network(*(model[f"{name}_{part}"].astype(float) for part in Network._fields)) for name in ("main", "prose")
        )
    return Judge(Lexicons(*lexicons), main, prose)
