"""What the early stop saves and costs: crawl the large saved sites by default, and with `--max-pages 100`.

python -m benchmarks.early_stop SHARED [--db FILE] [--ratings FILE] [--unrated FILE]

The phrases come from the shipped ranker, which was trained on full crawls of these sites. A request is an address
tried, or robots.txt; redirects and sitemaps are not counted.
"""

import argparse
import json
import runpy
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.measuring import measure
from crawler.options import DEFAULT_PAGES
from storage.records import Filter, Row
from storage.store import Store
from training.serving import FULL_PACE, SITEGIST, crawled_sites, is_set_aside, served_sites
from training.site_gist.sites import PHRASE_RATINGS, read_ratings

MEASURES = ("acceptable", "useful", "coverage", "rated")
FIELDS = ("name", "topic", "town", "country", "phone")
RUNS = {"in full": ("--max-pages", str(DEFAULT_PAGES)), "by default": ()}


class Crawl(NamedTuple):
    row: Row
    requests: int

    def field(self, name: str) -> object:
        return [each.topic for each in self.row.topics[:1]] if name == "topic" else getattr(self.row, name)


Runs = Mapping[str, Mapping[str, Crawl]]  # by run and by site


def read_crawls(db: Path) -> dict[str, Crawl]:
    with Store.open(str(db), create=False) as store:
        rows = list(store.rows.all(Filter()))
        return {row.id: Crawl(row, len(store.crawls.last_good(row.site)) + 1) for row in rows if row.site}


def crawl(listing: Path, label: str) -> dict[str, Crawl]:
    with TemporaryDirectory() as folder:
        db = Path(folder, "sites.db")
        cost = measure([SITEGIST, "run", listing, *FULL_PACE, *RUNS[label], "--db", db])
        print(f"Read {label}: {cost.cpu_seconds:.1f} s of CPU")
        return read_crawls(db)


class Scorer:
    def __init__(self, shared: Path, more_ratings: Sequence[Path]) -> None:
        self._score = runpy.run_path(str(shared / "tools/score_summaries.py"))["score"]
        self._sites = {path.stem: json.loads(path.read_bytes()) for path in (shared / "data/ratings").glob("*.json")}
        for path in (PHRASE_RATINGS, *more_ratings):
            for name, ratings in read_ratings(path).items():
                if site := self._sites.get(name):
                    site["ratings"] = ratings | site["ratings"]

    def scores(self, crawls: Sequence[Crawl]) -> dict[str, Any]:
        """The figures and the unrated phrases of each site that has ratings."""
        rows = [each.row for each in crawls if each.row.id in self._sites]
        return {row.id: self._score(row.phrase_texts, self._sites[row.id]) for row in rows}


def print_group(label: str, names: Sequence[str], runs: Runs, scorer: Scorer) -> None:
    full, early = ([run[name] for name in names] for run in runs.values())
    print(f"\n{label}: {len(names)} sites, {len(scorer.scores(full))} of them rated\n")
    print(f"| | pages | requests | {' | '.join(MEASURES)} |\n{'| --- ' * (len(MEASURES) + 3)}|")
    for run, crawls in zip(runs, (full, early), strict=True):
        totals = sum(each.row.pages for each in crawls), sum(each.requests for each in crawls)
        figures = [site for site, _ in scorer.scores(crawls).values()]
        means = (f"{fmean(site[measure] for site in figures):.3f}" for measure in MEASURES)
        print(f"| {run} | {totals[0]} | {totals[1]} | {' | '.join(means)} |")
    same = {name: sum(a.field(name) == b.field(name) for a, b in zip(full, early, strict=True)) for name in FIELDS}
    print("\nThe same in both: " + ", ".join(f"{name} {count}" for name, count in same.items()))


def write_unrated(path: Path, runs: Runs, scorer: Scorer) -> None:
    """Each site's phrases from both runs in one sorted list, so that they can be rated blind."""
    unrated: dict[str, set[str]] = {}
    for run in runs.values():
        for name, (_, phrases) in scorer.scores(list(run.values())).items():
            unrated.setdefault(name, set()).update(phrases)
    lines = (json.dumps({"site": name, "phrases": sorted(phrases)}) + "\n" for name, phrases in unrated.items())
    path.write_text("".join(lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds sites/, data/ and tools/")
    parser.add_argument("--db", type=Path, help="keep the crawl that finds the large sites here, and use it again")
    parser.add_argument("--ratings", type=Path, action="append", default=[], help="more ratings of phrases")
    parser.add_argument("--unrated", type=Path, help="write the phrases that have no rating, and so count as bad, here")
    args = parser.parse_args()

    with crawled_sites(args.shared, args.db) as db:
        names = sorted(name for name, each in read_crawls(db).items() if each.row.pages >= DEFAULT_PAGES)
    with served_sites(args.shared, names) as listing:
        runs = {label: crawl(listing, label) for label in RUNS}
    scorer = Scorer(args.shared, args.ratings)

    print("\n| site | pages | requests | fields that differ |\n| --- | --- | --- | --- |")
    for name in names:
        full, early = (run[name] for run in runs.values())
        differ = ", ".join(field for field in FIELDS if full.field(field) != early.field(field))
        print(f"| {name} | {early.row.pages} of {full.row.pages} | {early.requests} of {full.requests} | {differ} |")
    print_group("Used to choose the thresholds", [name for name in names if not is_set_aside(name)], runs, scorer)
    print_group("Set aside", [name for name in names if is_set_aside(name)], runs, scorer)
    print_group("Both", names, runs, scorer)
    if args.unrated:
        write_unrated(args.unrated, runs, scorer)


if __name__ == "__main__":
    main()
