"""The paper's table of methods by texts, scored with the stored ratings."""

import json
import runpy
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.reproduce.tables import print_table
from extraction.pages.page import Page
from extraction.profiles import Profile
from sitegist.documents.training import train_kea
from sitegist.evaluation.ratings import StudyResult, analyse
from sitegist.evaluation.study import StudySite, config_of
from sitegist.queries import Library
from sitegist.ranking.config import RankingConfig
from sitegist.ranking.stored import load_pages, rank_loaded, stored_pages
from storage.records import Row

PLACES = 25
METHODS = ("tfidf", "kea", "cvalue", "sequitur")
TEXTS = ("all", "no-web", "narrative")
LISTS = [f"{method}/{text}" for method in METHODS for text in TEXTS]
CHOICES: dict[str, list[dict[str, Any]]] = {
    "tfidf": [{"pages_counted": "top"}, {"aggregate": "W"}, {"aggregate": "A"}],
    "kea": [{"aggregate": "f"}, {"aggregate": "A"}, {"keep_fragments": True}],
    "cvalue": [{"context": False}, {"keep_fragments": True}],
    "sequitur": [{"keep_fragments": True}],
}


def rated_sites(data: Path, db: Path, profile: Profile) -> Iterator[tuple[Row, list[Page], dict[str, int]]]:
    """Each English site that has ratings, with its pages and those ratings."""
    with Library(db) as library:
        for path in sorted((data / "data/ratings").glob("*.json")):
            if (rated := json.loads(path.read_bytes()))["lang"] == "en":
                row = library.site(path.stem)
                yield row, load_pages(stored_pages(library.store, row, profile), profile), rated["ratings"]


def score(data: Path, db: Path, profile: Profile, configs: dict[str, RankingConfig]) -> tuple[StudyResult, StudyResult]:
    """The study with an unrated phrase or an empty place counted as 1, and the study of the rated phrases alone."""
    stems = runpy.run_path(str(data / "tools/score_summaries.py"))["stems"]
    sites = []
    known: dict[str, int] = {}  # 0 for a phrase that has no rating
    for row, pages, ratings in rated_sites(data, db, profile):
        lists = {name: [item.phrase for item in rank_loaded(pages, "en", config)] for name, config in configs.items()}
        site = StudySite(row.id, row.url, {name: found + [""] * (PLACES - len(found)) for name, found in lists.items()})
        by_stems = {stems(phrase, "en"): rating for phrase, rating in ratings.items()}
        known |= {item: by_stems.get(stems(phrase, "en"), 0) if phrase else 0 for item, phrase in site.items().items()}
        sites.append(site)
    strict = {item: rating or 1 for item, rating in known.items()}
    rated = {item: rating for item, rating in known.items() if rating}
    return analyse(sites, {"model": strict}), analyse(sites, {"model": rated})


def print_lists(title: str, strict: StudyResult, rated: StudyResult) -> None:
    rows = [
        [
            whole.list,
            f"{whole.acceptable:.3f} / {whole.acceptable_variance:.3f}",
            f"{whole.quality:.2f} / {whole.quality_variance:.3f}",
            f"{part.rated:.2f}",
            f"{part.acceptable:.3f}",
        ]
        for whole, part in zip(strict.lists, rated.lists, strict=True)
    ]
    print_table(title, ["list", "acceptable / variance", "quality / variance", "rated", "acceptable of rated"], rows)


def print_anova(strict: StudyResult, rated: StudyResult) -> None:
    pairs = [(f"{method}/{text}", f"{method}/narrative") for method in METHODS for text in TEXTS[:2]]
    pairs += [
        (f"{a}/{text}", f"{b}/{text}")
        for text in ("all", "narrative")
        for a, b in (("tfidf", "kea"), ("tfidf", "cvalue"), ("kea", "cvalue"), ("cvalue", "sequitur"))
    ]
    columns = [
        {(test.a, test.b): f"{test.difference:+.3f} (p {test.p:.3f})" for test in tests if test.measure == measure}
        for tests, measure in ((strict.anova, "acceptable"), (strict.anova, "quality"), (rated.anova, "acceptable"))
    ]
    rows = [[*pair, *(column[pair] for column in columns)] for pair in pairs]
    print_table("Repeated-measures ANOVA, b less a", ["a", "b", "acceptable", "quality", "acceptable of rated"], rows)


def report(data: Path, db: Path) -> None:
    with TemporaryDirectory() as folder:
        paper: dict[str, Any] = {"profile": "paper", "stop_list": data / "data/fox-stoplist.txt"}
        train_kea(data / "data/keyphrases/cstr.train.jsonl.gz", model := Path(folder, "cstr.npz"), **paper)
        results = score(data, db, "paper", {name: config_of(name, kea_model=model, **paper) for name in LISTS})
    print_lists("The paper's profile, with Fox's stop list and KEA trained on CSTR", *results)
    print_anova(*results)

    configs = {name: config_of(name) for name in LISTS}
    for method, choices in CHOICES.items():
        for choice in choices:
            name = ", ".join([f"{method}/narrative", *(f"{option}={value}" for option, value in choice.items())])
            configs[name] = config_of(method, **choice)
    results = score(data, db, "default", configs)
    print_lists("The default profile", *results)
    print_anova(*results)
