"""Measure `sitegist classify` on UK charities that people have filed, and on the saved sites by their topics.

    python -m benchmarks.classify DATA_FOLDER [--test] [--calibrate] [--scale SITES CATEGORIES] [--keep FOLDER]

Each charity becomes a site of one page, in a WARC file. Every fourth row is the test split, which only `--test` scores;
otherwise the other rows are split again in the same way. `--calibrate` fits the classifier's constants, using neither
the test split nor the saved sites that are set aside. `--scale` times both commands on a database of that size.
"""

import argparse
import csv
import io
import json
import random
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from benchmarks.measuring import measure
from benchmarks.reproduce.tables import print_table
from extraction.arrays import Floats
from extraction.meaning.vectors import pack_vector
from extraction.results import Phrase, Summary
from sitegist.queries.classifier import Calibration, Classifier, Scores, cross_validate, fit_sharpness
from sitegist.queries.classify import features_of_sites
from sitegist.queries.site_vectors import site_vectors
from storage.packing import pack_paragraphs
from storage.records import OK, CrawlResult, Filter, Listing, category_key
from storage.store import Store
from training.serving import LABELLED_FOLDERS, crawled_sites, is_set_aside

SITEGIST = [sys.executable, "-m", "sitegist"]
SCORE_BANDS = (0, 0.2, 0.4, 0.6, 0.8, 1.01)

Labels = Mapping[str, Sequence[str]]  # by a site's id: its category, then others that would be accepted


class Charity(NamedTuple):
    url: str
    name: str
    activities: str
    category: str


def read_charities(shared: Path) -> list[Charity]:
    with (shared / "data/charities/charities.csv").open(encoding="utf-8", newline="") as file:
        rows = enumerate(csv.DictReader(file))
        return [Charity(f"https://c{n}.example/", row["name"], row["activities"], row["category"]) for n, row in rows]


def split(rows: Sequence[Charity]) -> tuple[list[Charity], list[Charity]]:
    """The training rows and the test rows."""
    return [row for at, row in enumerate(rows) if at % 4], list(rows[::4])


def first_of_each(rows: Iterable[Charity], number: int) -> list[Charity]:
    seen, chosen = Counter[str](), []
    for row in rows:
        seen[row.category] += 1
        if seen[row.category] <= number:
            chosen.append(row)
    return chosen


def crawled_charities(charities: Iterable[Charity], folder: Path) -> Path:
    """A database in which each charity is a site, with its address as its id."""
    db, archive = folder / "charities.db", folder / "charities.warc.gz"
    if not db.exists():
        with archive.open("wb") as file:
            writer = WARCWriter(file)
            for each in charities:
                html = f"<meta charset=utf-8><title>{escape(each.name)}</title><p>{escape(each.activities)}".encode()
                headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
                writer.write_record(
                    writer.create_warc_record(each.url, "response", io.BytesIO(html), len(html), http_headers=headers)
                )
        measure([*SITEGIST, "run", archive, "--workers", 1, "--db", db])
    return db


def topic_labels(shared: Path) -> Labels:
    lines = (shared / "directory/profiles.jsonl").read_text(encoding="utf-8").splitlines()
    return {profile["id"]: profile["topics"] for profile in map(json.loads, lines)}


def top_levels(labels: Labels) -> Labels:
    return {id: [topic.partition("/")[0] for topic in topics] for id, topics in labels.items()}


def file_charities(
    folder: Path, examples: Sequence[Charity], others: Sequence[Charity], names: Iterable[str] = ()
) -> tuple[list[list[dict[str, Any]]], float]:
    """Run a list as a user would, and file it. Returns the suggestions for the `others`, and the seconds taken."""
    db, listing, categories = folder / "filing.db", folder / "list.csv", folder / "categories.txt"
    shutil.copy(folder / "charities.db", db)
    with listing.open("w", encoding="utf-8", newline="") as file:
        rows = [*((row.url, row.category) for row in examples), *((row.url, "") for row in others)]
        csv.writer(file).writerows([("url", "category"), *rows])
    measure([*SITEGIST, "run", listing, folder / "charities.warc.gz", "--max-age", "30d", "--workers", 1, "--db", db])
    option = ["--categories", categories] if categories.write_text("\n".join(names), "utf-8") else []
    cost = measure([*SITEGIST, "classify", "--list", listing, *option, "--db", db, "--format", "json"])
    filed = {row["url"]: row["categories"] for row in json.loads(cost.output)}
    return [filed[row.url] for row in others], cost.seconds


def svm_accuracy(examples: Sequence[Charity], others: Sequence[Charity]) -> float:
    known, new = ([f"{row.name} {row.activities}" for row in rows] for rows in (examples, others))
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True, stop_words="english"), LinearSVC(random_state=0))
    return float(model.fit(known, [row.category for row in examples]).score(new, [row.category for row in others]))


def measure_charities(folder: Path, training: Sequence[Charity], test: Sequence[Charity]) -> None:
    names, five = sorted({row.category for row in training}), first_of_each(training, 5)
    table, bands = [], []
    for title, examples in (("names alone", []), ("five a class", five), ("all", training)):
        filed, seconds = file_charities(folder, examples, test, () if examples else names)
        hits = [[each["category"] == row.category for each in own] for own, row in zip(filed, test, strict=True)]
        shares = fmean(any(own[:1]) for own in hits), fmean(map(any, hits)), fmean(not own for own in hits)
        svm = f"{svm_accuracy(examples, test):.3f}" if examples else ""
        table.append([title, *(f"{share:.3f}" for share in shares), svm, f"{seconds:.1f}"])
        firsts = [(own[0]["score"], hit[0]) for own, hit in zip(filed, hits, strict=True) if own]
        bands.append([title, *_by_band(firsts)])
    header = ["examples", "first right", "any of three", "none fits", "TFIDF + SVM", "seconds"]
    print_table(f"{len(test):,} charities in {len(names)} classes", header, table)
    print_table("The share of first suggestions that are right, by score", ["examples", *SCORE_BANDS[:-1]], bands)

    withheld, table = set(names[::3]), []
    for title, examples in (("five a class", five), ("all", training)):
        filed, _ = file_charities(folder, [row for row in examples if row.category not in withheld], test)
        said = [(row.category in withheld, not own) for row, own in zip(test, filed, strict=True)]
        table.append([title, *(f"{fmean(none for out, none in said if out == side):.3f}" for side in (True, False))])
    print_table(
        '"None fits", with a third of the classes withheld', ["examples", "class withheld", "class there"], table
    )


def _by_band(scored: Sequence[tuple[float, bool]]) -> Iterator[str]:
    for low, high in pairwise(SCORE_BANDS):
        hits = [hit for score, hit in scored if low <= score < high]
        yield f"{fmean(hits):.2f} of {len(hits)}" if hits else ""


class Trial(NamedTuple):
    examples: int  # in each category, at most
    scores: Scores
    truth: csr_array  # the acceptable categories of each site; none if they were all withheld
    calibration: Calibration
    ids: list[str]


def trials(db: Path, labels: Labels, sizes: Sequence[int], repeats: int) -> Iterator[Trial]:
    """File the sites into random sets of their categories, with random examples. A site is never its own example."""
    with Store.open(db, create=False) as store:
        ids = {row.site: row.id for row in store.rows.all() if row.id in labels}
        vectors = {site: vector for site, vector in zip(*site_vectors(store, Filter()), strict=True) if site in ids}
        names = sorted({own[0] for own in labels.values()})
        offered = {category_key(name): (name, "") for name in names}
        features = features_of_sites(store, offered, {int(site): vector for site, vector in vectors.items()})
    order = [ids[site] for site in vectors]
    firsts = np.array([[labels[id][0] == name for name in names] for id in order])
    accepted = np.array([[name in labels[id] for name in names] for id in order])
    sites, chance = features[len(offered) :], np.random.default_rng(0)
    for size in [*sizes] * repeats:
        usable = np.flatnonzero(firsts.sum(axis=0) > min(size, 5))
        kept = chance.permutation(usable)[: chance.integers(min(3, len(usable)), len(usable) + 1)]
        members = (chance.permutation(np.flatnonzero(firsts[:, each])) for each in kept)
        examples = np.concatenate([own[: min(size, 3 * len(own) // 4 + 1, len(own) - 1)] for own in members])
        others = chance.permutation(np.setdiff1d(np.arange(len(order)), examples))[:150]
        known = features[kept], sites[examples], csr_array(firsts[examples][:, kept], dtype=np.float32)
        calibration = cross_validate(*known)[1] if size else Calibration()
        truth = csr_array(accepted[others][:, kept], dtype=np.float32)
        yield Trial(size, Classifier(*known).scores(sites[others]), truth, calibration, [order[at] for at in others])


def measure_saved_sites(db: Path, labels: Labels) -> None:
    table = []
    for level, own in (("top levels", top_levels(labels)), ("topics", labels)):
        for size in (0, 1, 3):
            found = [
                (is_set_aside(id), bool(right), bool(filed), bool(filed) and filed[0][0] in right)
                for trial in trials(db, own, [size], 30)
                for id, right, filed in zip(
                    trial.ids, trial.truth.tolil().rows, trial.scores.suggestions(trial.calibration), strict=True
                )
            ]
            cells = [level, size]
            for part in (found, [each for each in found if each[0]]):
                cells.append(f"{fmean(hit for _, there, _, hit in part if there):.2f}")
                cells += [f"{fmean(not any for _, there, any, _ in part if there == side):.2f}" for side in (0, 1)]
            table.append(cells)
    columns = ["first right", "none: withheld", "none: there"]
    header = ["categories", "examples", *columns, *(f"set aside, {name}" for name in columns)]
    print_table("The saved sites, filed into random sets of their model-labelled topics", header, table)


def calibrate(charities_db: Path, training: Sequence[Charity], sites_db: Path, labels: Labels) -> None:
    """Each source counts the same, and one site in five is taken to fit no category."""
    labels = {id: own for id, own in labels.items() if not is_set_aside(id)}
    sources = [
        list(trials(charities_db, {row.url: [row.category] for row in training}, (0, 1, 3, 10, 40), 10)),
        [*trials(sites_db, labels, (0, 1, 2, 3), 20), *trials(sites_db, top_levels(labels), (0, 1, 3, 5), 10)],
    ]
    closeness, fits, weights, pairs = [], [], [], list[tuple[Floats, csr_array]]()
    for source in sources:
        there = [trial.truth.sum(axis=1) > 0 for trial in source]
        pairs += [(each.scores.by_category[own], each.truth[own]) for each, own in zip(source, there, strict=True)]
        for size in {trial.examples for trial in source}:
            closeness += [trial.scores.closeness for trial in source if trial.examples == size]
            fits.append(np.concatenate([own for own, each in zip(there, source, strict=True) if each.examples == size]))
            weights.append(np.where(fits[-1], 0.8 / fits[-1].sum(), 0.2 / (~fits[-1]).sum()))
    model = LogisticRegression(C=1e4, tol=1e-6, max_iter=1000)
    model.fit(np.vstack(closeness), np.concatenate(fits), np.concatenate(weights))
    print(f"SHARPNESS = {fit_sharpness(pairs):.1f}")
    print(f"FIT_WEIGHTS = {tuple(np.append(model.coef_, model.intercept_).astype(float).round(1).tolist())}")


def fill(db: Path, source: Path, sites: int, categories: int) -> None:
    """Make up sites by mixing four crawled ones each. Half of them get a category at random."""
    chance = random.Random(0)
    with Store.open(source, create=False) as store:
        numbers, vectors = site_vectors(store, Filter())
        texts = list(store.sites.home_texts(numbers.tolist()))
    mixes = [chance.sample(range(len(texts)), 4) for _ in range(sites)]
    with Store.open(db) as store:
        run = store.runs.begin("benchmark", "sites.csv").id
        names = [f"Top/C{chance.randrange(categories)}" if n % 2 else "" for n in range(sites)]
        store.runs.add(run, [Listing(n, str(n), f"https://s{n}.example/", f"s{n}", "", names[n]) for n in range(sites)])
        for site, mix in zip(store.runs.waiting(run, limit=sites), mixes, strict=True):
            phrases = [Phrase(phrase, 1, 1) for at in mix for phrase in texts[at][0].split("; ")][:25]
            prose = [paragraph for at in mix for paragraph in texts[at][1]]
            summary = Summary(lists={"gist": phrases}, vector=pack_vector(vectors[mix].sum(axis=0)))
            paragraphs = pack_paragraphs([(site.url, prose, ["content"] * len(prose))])
            store.crawls.finish(run, site.site, CrawlResult(OK, summary=summary, paragraphs=paragraphs))
        store.runs.finish(run)


def time_commands(folder: Path, sites: int, categories: int) -> None:
    if not (db := folder / f"{sites}-{categories}.db").exists():
        fill(db, folder / "charities.db", sites, categories)
    costs = {name: measure([*SITEGIST, name, "--db", db, "--format", "csv"]) for name in ("classify", "groups")}
    rows = [[name, *(f"{value:.0f}" for value in cost[:3])] for name, cost in costs.items()]
    print_table(f"{sites:,} made-up sites, half in {categories:,} categories", ["", "wall s", "CPU s", "MB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--test", action="store_true")
    parser.add_argument("--calibrate", action="store_true")
    parser.add_argument("--scale", type=int, nargs=2, metavar=("SITES", "CATEGORIES"))
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the crawled databases here for the next time")
    arguments = parser.parse_args()
    charities, labels = read_charities(arguments.shared), topic_labels(arguments.shared)
    training, test = split(charities)
    with TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        db = crawled_charities(charities, folder)
        if arguments.scale:
            time_commands(folder, *arguments.scale)
            return
        with crawled_sites(arguments.shared, folder / "sites.db", folders=LABELLED_FOLDERS) as sites_db:
            if arguments.calibrate:
                calibrate(db, training, sites_db, labels)
            else:
                measure_charities(folder, *((training, test) if arguments.test else split(training)))
                measure_saved_sites(sites_db, labels)


if __name__ == "__main__":
    main()
