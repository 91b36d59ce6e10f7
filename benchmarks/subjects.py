"""How often a recrawl is rightly taken to show a new subject, on pairs made from the labelled sites.

python -m benchmarks.subjects SHARED [--db DB]
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from benchmarks.reproduce.tables import print_table
from crawler.analysis.packing import unpack_site
from crawler.run.subject import Version, compare_subjects
from extraction.pages.page import Page
from extraction.pages.repetition import demote_repeated
from extraction.summary import summarize_pages
from extraction.text.language import LanguageError
from storage import Store
from storage.packing import pack_paragraphs, unpack_paragraphs
from storage.records import GIST
from training.serving import LABELLED_FOLDERS, crawled_sites, is_set_aside

MOST_PAGES = 40
OTHERS = 5  # sites that each is set against

Pair = tuple[str, bool, str, Version | None, Version | None]  # its kind, whether it is new, the site, old and new


def version_of(pages: Sequence[Page]) -> Version | None:
    """The site that these pages make, as a crawl would store it. None if it has no summary."""
    if not pages:
        return None
    demoted = demote_repeated(list(pages))
    try:
        summary = summarize_pages(demoted)
    except LanguageError:
        return None
    packed = pack_paragraphs((str(number), page.texts, page.kinds) for number, page in enumerate(demoted))
    return Version([texts for _, texts in unpack_paragraphs(packed)], summary) if summary.lists[GIST] else None


def in_template(page: Page, template: Page) -> Page:
    """The template's boilerplate, and the page's main text."""
    own, other = (zip(each.texts, each.places, each.kinds, strict=True) for each in (template, page))
    kept = [item for item in own if item[2] == "boilerplate"] + [item for item in other if item[2] != "boilerplate"]
    texts, places, kinds = ([item[column] for item in kept] for column in range(3))
    return replace(template, texts=texts, places=places, kinds=kinds)


def pairs_of(sites: dict[str, list[Page]], topics: dict[str, str]) -> Iterator[Pair]:
    """Sites that are set aside are paired only with each other, so that the rest know nothing of them."""
    whole = {name: version_of(pages) for name, pages in sites.items()}
    homes = {name: version_of(pages[:1]) for name, pages in sites.items()}
    for name, (home, *inner) in sites.items():
        chance, site = random.Random(name), whole[name]
        peers = [other for other in sites if other != name and is_set_aside(other) == is_set_aside(name)]
        for other in chance.sample(peers, OTHERS):
            yield "another site", True, name, site, whole[other]
            yield "another site's home page, and no other page", True, name, site, homes[other]
        for other in peers:
            if topics[other] == topics[name]:
                yield "another site on the same topic", True, name, site, whole[other]
        if not inner:
            continue
        for other in chance.sample(peers, 2):
            yield "its home page alone is another site's", True, name, site, version_of([sites[other][0], *inner])
            hijacked = version_of([in_template(sites[other][0], home), *inner])
            yield "the same, within its own menus, title and footer", True, name, site, hijacked
        inner = chance.sample(inner, len(inner))
        half = len(inner) // 2
        first_half = version_of([home, *inner[:half]])
        yield "half of its pages", False, name, site, first_half
        yield "a tenth of its pages", False, name, site, version_of([home, *inner[: len(inner) // 10 + 1]])
        yield "its home page only", False, name, site, homes[name]
        yield "all its pages, after only its home page", False, name, homes[name], site
        yield "half of its pages, without its home page", False, name, site, version_of(inner[half:])
        yield "one inner page only", False, name, site, version_of(inner[:1])
        yield "a home page that it never had", False, name, version_of([home, *inner[1:]]), version_of(inner)
        yield "one half of its pages, after the other", False, name, first_half, version_of(inner[half:])


def load(shared: Path, db: Path | None) -> tuple[dict[str, list[Page]], dict[str, str]]:
    """Each site's pages, and the first topic that it is labelled with."""
    with crawled_sites(shared, db, folders=LABELLED_FOLDERS) as crawled, Store.open(crawled) as store:
        stored = {row.id: store.crawls.pages(row.site) for row in list(store.rows.all()) if row.site and row.phrases}
    sites = {name: unpack_site(page.analysis or b"" for page in pages[:MOST_PAGES]) for name, pages in stored.items()}
    profiles = map(json.loads, (shared / "directory/profiles.jsonl").read_text("utf-8").splitlines())
    return sites, {profile["id"]: profile["topics"][0] for profile in profiles}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds sites/, directory/ and tools/")
    parser.add_argument("--db", type=Path, help="keep the crawl here, and use it again if it exists")
    arguments = parser.parse_args()
    results = defaultdict[tuple[bool, str], tuple[list[bool], list[bool]]](lambda: ([], []))
    for kind, is_new, name, old, new in pairs_of(*load(arguments.shared, arguments.db)):
        if old and new:
            is_right = bool(compare_subjects(old, new)) == is_new
            for line in (kind, "all"):
                results[is_new, line][is_set_aside(name)].append(is_right)
    for is_new, title in ((True, "A new subject"), (False, "The same subject")):
        rows = [
            [kind, *(f"{sum(part)} of {len(part)} ({sum(part) / (len(part) or 1):.1%})" for part in parts)]
            for (truth, kind), parts in sorted(results.items(), key=lambda item: item[0][1] == "all")
            if truth == is_new
        ]
        print_table(title, ["the second crawl finds", "right", "right, of the sites set aside"], rows)


if __name__ == "__main__":
    main()
