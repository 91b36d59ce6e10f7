"""The rated sites, as the post-crawl job sees them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from extraction.pages.classify import classify_pages
from extraction.pages.page import Page
from extraction.pages.parse import parse_page
from sitegist.ranking.stored import load_pages, stored_pages
from storage.records import Filter
from storage.store import Store
from training.paragraphs.corpus import WCXB, read_wcxb

# More ratings by the same rubric, model-labelled and blind: of our own candidates, and of some one-page sites.
OWN_RATINGS = Path(__file__).with_name("ratings.jsonl")


@dataclass(frozen=True)
class RatedSite:
    name: str
    pages: list[Page]
    supplied: dict[str, int]
    own: dict[str, int]
    reader: list[str]  # the phrases that a large language model chose


def crawled_pages(db: Path) -> Iterator[tuple[str, list[Page]]]:
    with Store.open(str(db), create=False) as store:
        for row in list(store.rows.all(Filter())):
            if fetches := stored_pages(store, row, "default"):
                yield row.id, load_pages(fetches, "default")


def own_ratings() -> dict[str, dict[str, int]]:
    lines = OWN_RATINGS.read_text(encoding="utf-8").splitlines()
    return {row["site"]: row["ratings"] for row in map(json.loads, lines)}


def rated_sites(shared: Path, db: Path) -> list[RatedSite]:
    own, sites = own_ratings(), []
    for name, pages in crawled_pages(db):
        if (path := shared / "data/ratings" / f"{name}.json").exists():
            supplied = json.loads(path.read_text(encoding="utf-8"))
            sites.append(RatedSite(name, pages, supplied["ratings"], own.get(name, {}), supplied["reader"]))
    for document in read_wcxb(shared):
        if (name := f"{WCXB}-{document.name}") in own:
            pages = classify_pages([parse_page(document.html, f"https://{document.site}/")])
            sites.append(RatedSite(name, pages, {}, own[name], []))
    return sorted(sites, key=lambda site: site.name)
