"""Score every field of the labelled sites' directory entries, with the name and texts cross-validated by site.

python -m benchmarks.entries SHARED [--db FILE] [--unrated FILE]

The topics come from the shipped model, which has seen these sites; benchmarks.topics cross-validates those.
"""

import json
import subprocess
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from extraction.entry.description import choose_description, choose_sentences
from extraction.entry.linear import EntryModels
from extraction.entry.name import choose_name
from extraction.results import SiteFields, Summary
from extraction.summary import summarize_pages
from training.entry.fitting import fit_models
from training.entry.sites import RATINGS, LabelledSite, labelled_sites
from training.serving import LABELLED_FOLDERS, crawled_sites, data_parser, is_set_aside
from training.site_gist.sites import crawled_pages

FOLDS = 5
Row = dict[str, Any]


def with_unseen_models(sites: Sequence[LabelledSite]) -> Iterator[tuple[LabelledSite, EntryModels]]:
    """Each site, with models that were trained neither on it nor on any site that is set aside."""
    used = [site for site in sites if not is_set_aside(site.id)]
    for unseen in (*(used[fold::FOLDS] for fold in range(FOLDS)), [site for site in sites if is_set_aside(site.id)]):
        ids = {site.id for site in unseen}
        models = fit_models([site for site in used if site.id not in ids])
        yield from ((site, models) for site in unseen)


def entry_row(site: LabelledSite, models: EntryModels, summary: Summary) -> Row:
    name, choices = choose_name(site.names, models.name), site.choices(models.name)
    description = choose_description(choices, models.description)
    values = asdict(summary)
    return {field.name: values[field.name] for field in fields(SiteFields)} | {
        "id": site.id,
        "name": name and name.text,
        "description": description and description.text,
        "sentences": choose_sentences(choices, models.description, models.sentence),
    }


def print_scores(label: str, shared: Path, rows: Sequence[Row], options: Collection[str] = ()) -> None:
    ids = {row["id"] for row in rows}
    lines = (shared / "directory/profiles.jsonl").read_text(encoding="utf-8").splitlines(keepends=True)
    print(
        f"\n{label}: {len(rows)} sites, {fmean(len(row['sentences']) for row in rows):.2f} sentences each", flush=True
    )
    with TemporaryDirectory() as folder:
        entries, profiles = Path(folder, "rows.jsonl"), Path(folder, "profiles.jsonl")
        entries.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        profiles.write_text("".join(line for line in lines if json.loads(line)["id"] in ids), encoding="utf-8")
        scorer = shared / "tools/score_profiles.py"
        subprocess.run([sys.executable, scorer, entries, profiles, "--ratings", RATINGS, *options], check=True)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--unrated", help="write the texts that have no rating, and so count as wrong, to this file")
    args = parser.parse_args()
    with crawled_sites(args.shared, args.db, folders=LABELLED_FOLDERS) as db:
        pages = dict(crawled_pages(db))
    sites = labelled_sites(args.shared, pages.items())
    rows = [entry_row(site, models, summarize_pages(pages[site.id])) for site, models in with_unseen_models(sites)]
    print_scores("Cross-validated", args.shared, [row for row in rows if not is_set_aside(row["id"])])
    print_scores("Set aside", args.shared, [row for row in rows if is_set_aside(row["id"])])
    print_scores("Both", args.shared, rows, ["--unrated", args.unrated] if args.unrated else [])


if __name__ == "__main__":
    main()
