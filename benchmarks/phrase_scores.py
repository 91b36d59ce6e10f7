"""Score lists of phrases with the data folder's scorer, against its ratings and ours."""

import runpy
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from training.site_gist.sites import PHRASE_RATINGS, RATED_FOLDERS, read_ratings, supplied_ratings

ORDINARY, LARGER = RATED_FOLDERS
Summaries = Mapping[str, Sequence[str]]  # by site


class PhraseScorer:
    def __init__(self, shared: Path) -> None:
        self._score: Callable[..., Any] = runpy.run_path(str(shared / "tools/score_summaries.py"))["score"]
        self._folders = {folder: supplied_ratings(shared, folder) for folder in RATED_FOLDERS}
        self._sites = {name: site for sites in self._folders.values() for name, site in sites.items()}
        self._own = read_ratings(PHRASE_RATINGS)

    def names(self, folder: str, *, english: bool) -> list[str]:
        return [name for name, site in self._folders[folder].items() if (site["lang"] == "en") == english]

    def figures(self, name: str, phrases: Sequence[str], *, own: bool = True) -> dict[str, float]:
        """One site's figures, by measure. Without `own`, only the supplied ratings count."""
        site = self._sites[name]
        ratings = (self._own.get(name, {}) if own else {}) | site["ratings"]
        found: dict[str, float] = self._score(list(phrases), site | {"ratings": ratings})[0]
        return found

    def means(self, names: Iterable[str], summaries: Summaries, *, own: bool = True) -> dict[str, float]:
        """A site that has no summary counts as one with no phrases."""
        figures = [self.figures(name, summaries.get(name, ()), own=own) for name in names]
        return {measure: fmean(site[measure] for site in figures) for measure in figures[0]}
