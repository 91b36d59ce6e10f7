"""The rated sites, as the post-crawl job sees them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from extraction.gist.analysis import SiteAnalysis
from extraction.language_detection import split_by_language
from extraction.pages.classify import classify_pages
from extraction.pages.page import Page
from extraction.pages.parse import parse_page
from extraction.site_text import SiteText
from extraction.summary import GIST_INPUTS, method_top_keys
from extraction.text.language import Language, load_language
from sitegist.ranking.stored import load_pages, stored_pages
from storage.records import Filter
from storage.store import Store
from training.paragraphs.corpus import WCXB, read_wcxb

# Model-labelled, blind to source and rank. The phrases are our own candidates, rated as the supplied ones are.
# The sentences are named by digest. Both cover the saved sites and some single pages of WCXB, taken as small sites.
PHRASE_RATINGS = Path(__file__).with_name("phrase-ratings.jsonl")
SENTENCE_RATINGS = Path(__file__).with_name("sentence-ratings.jsonl")
RATED_FOLDERS = ("directory/ratings", "data/ratings")  # of the ordinary sites, and of the larger saved ones


@dataclass(frozen=True)
class RatedSite:
    name: str
    language: str
    pages: list[Page]  # those in that language
    supplied: dict[str, int]  # phrases' ratings, from the data folder
    own: dict[str, int]  # more of them, from PHRASE_RATINGS
    reference: list[str]  # the phrases that a large language model chose
    sentences: dict[str, int]  # ratings, by digest

    def analyse(self, language: Language | None = None, methods: Sequence[str] = GIST_INPUTS) -> SiteAnalysis:
        text = SiteText(self.pages, language or load_language(self.language))
        return SiteAnalysis(text, method_top_keys(text, methods=methods))


def crawled_pages(db: Path) -> Iterator[tuple[str, list[Page]]]:
    with Store.open(str(db), create=False) as store:
        for row in list(store.rows.all(Filter())):
            if fetches := stored_pages(store, row, "default"):
                yield row.id, load_pages(fetches, "default")


def read_ratings(path: Path) -> dict[str, dict[str, int]]:
    return {row["site"]: row["ratings"] for row in map(json.loads, path.read_text(encoding="utf-8").splitlines())}


def supplied_ratings(shared: Path, folder: str) -> dict[str, dict[str, Any]]:
    """By site: its `lang`, its `ratings`, and the phrases that a large language model chose, as `reader`."""
    return {path.stem: json.loads(path.read_bytes()) for path in sorted((shared / folder).glob("*.json"))}


def rated_sites(shared: Path, db: Path) -> list[RatedSite]:
    """Each has rated phrases, rated sentences or both."""
    own, sentences = read_ratings(PHRASE_RATINGS), read_ratings(SENTENCE_RATINGS)
    pages_by_site = dict(crawled_pages(db))
    for document in read_wcxb(shared):
        if (name := f"{WCXB}-{document.name}") in own or name in sentences:
            pages_by_site[name] = classify_pages([parse_page(document.html, f"https://{document.site}/")])

    all_supplied = {name: site for folder in RATED_FOLDERS for name, site in supplied_ratings(shared, folder).items()}
    sites = []
    for name, all_pages in sorted(pages_by_site.items()):
        supplied = all_supplied.get(name, {"ratings": {}, "reader": []})
        code, pages = split_by_language(all_pages)
        phrases = supplied["ratings"], own.get(name, {}), supplied["reader"]
        sites.append(RatedSite(name, code, pages, *phrases, sentences.get(name, {})))
    return sites
