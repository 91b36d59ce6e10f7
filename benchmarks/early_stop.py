"""What the early stop saves and costs: crawl the large saved sites by default, and with `--max-pages 100`.

python -m benchmarks.early_stop SHARED [--db FILE]

The phrases come from the shipped ranker, which was trained on full crawls of these sites. A request is an address
tried, or robots.txt; redirects and sitemaps are not counted.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.measuring import measure
from benchmarks.phrase_scores import LARGER, PhraseScorer
from crawler.options import DEFAULT_PAGES
from storage.records import Filter, Row
from storage.store import Store
from training.serving import FULL_PACE, SITEGIST, crawled_sites, data_parser, is_set_aside, served_sites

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


def print_group(label: str, names: Sequence[str], runs: Runs, scorer: PhraseScorer) -> None:
    full, early = ([run[name] for name in names] for run in runs.values())
    rated = [name for english in (True, False) for name in scorer.names(LARGER, english=english) if name in names]
    print(f"\n{label}: {len(names)} sites, {len(rated)} of them rated\n")
    print(f"| | pages | requests | {' | '.join(MEASURES)} |\n{'| --- ' * (len(MEASURES) + 3)}|")
    for run, crawls in zip(runs, (full, early), strict=True):
        totals = sum(each.row.pages for each in crawls), sum(each.requests for each in crawls)
        figures = scorer.means(rated, {each.row.id: each.row.phrase_texts for each in crawls})
        means = (f"{figures[measure]:.3f}" for measure in MEASURES)
        print(f"| {run} | {totals[0]} | {totals[1]} | {' | '.join(means)} |")
    same = {name: sum(a.field(name) == b.field(name) for a, b in zip(full, early, strict=True)) for name in FIELDS}
    print("\nThe same in both: " + ", ".join(f"{name} {count}" for name, count in same.items()))


def main() -> None:
    args = data_parser(__doc__).parse_args()

    with crawled_sites(args.shared, args.db) as db:
        names = sorted(name for name, each in read_crawls(db).items() if each.row.pages >= DEFAULT_PAGES)
    with served_sites(args.shared, names) as listing:
        runs = {label: crawl(listing, label) for label in RUNS}
    scorer = PhraseScorer(args.shared)

    print("\n| site | pages | requests | fields that differ |\n| --- | --- | --- | --- |")
    for name in names:
        full, early = (run[name] for run in runs.values())
        differ = ", ".join(field for field in FIELDS if full.field(field) != early.field(field))
        print(f"| {name} | {early.row.pages} of {full.row.pages} | {early.requests} of {full.requests} | {differ} |")
    print_group("Used to choose the thresholds", [name for name in names if not is_set_aside(name)], runs, scorer)
    print_group("Set aside", [name for name in names if is_set_aside(name)], runs, scorer)
    print_group("Both", names, runs, scorer)


if __name__ == "__main__":
    main()
