"""What a report holds: its rows, each with the name of its page, its category, group, similar sites and events."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from sitegist.queries.digest import Event
from sitegist.report.folder import SITES
from storage import Store
from storage.records import Filter, Row, category_key, category_steps

if TYPE_CHECKING:
    from sitegist.report.site_map import Region

SIMILAR_SITES = 5
MIN_SIMILARITY = 0.55  # from here, four pairs in five share a topic; a reader cannot be asked to discount the rest
MIN_GROUPED_SITES = 6


@dataclass(eq=False)
class Entry:
    row: Row
    page: str  # its file, from the report's root
    category: str  # as the report spells it
    group: str = ""
    point: tuple[float, float] | None = None  # on the map
    similar: "list[SimilarSite]" = field(default_factory=list, repr=False)
    related_words: Sequence[str] = ()
    events: list[Event] = field(default_factory=list)


class SimilarSite(NamedTuple):
    entry: Entry
    score: float
    shared: Sequence[str]


class Directory:
    """The rows, and how their sites relate. Sites that the filter leaves out play no part."""

    def __init__(self, store: Store, where: Filter, rows: Sequence[Row], events: Iterable[Event]) -> None:
        categories = _category_spellings(row.category for row in rows)
        pages = _page_names(rows)
        self.entries = [Entry(row, page, categories[row.category]) for row, page in zip(rows, pages, strict=True)]
        self.regions: list[Region] = []
        by_site = defaultdict[int | None, list[Entry]](list)
        for entry in self.entries:
            by_site[entry.row.site].append(entry)
        self.events = [(entry, event) for event in events for entry in by_site.get(event.row.site, [])[:1]]
        for _, event in self.events:
            for entry in by_site[event.row.site]:
                entry.events.append(event)
        self._summarised = {site: own for site, own in by_site.items() if own[0].row.phrases}
        if len(self._summarised) > 1:
            self._relate(store, where)

    def _relate(self, store: Store, where: Filter) -> None:
        """A crawl may have ended since the rows were read, so a site that has a vector may have no entry."""
        from sitegist.queries.similar import nearest_sites, shared_wording  # loads NumPy, which one site does not need
        from sitegist.queries.site_vectors import site_vectors
        from sitegist.report.related_words import related_words

        vectors = site_vectors(store, where)
        words = dict(related_words(vectors))
        for site, nearest in nearest_sites(vectors, vectors, SIMILAR_SITES):
            for entry in self._summarised.get(site, []):
                entry.related_words = words[site]
                entry.similar = [
                    SimilarSite(near, score, shared_wording(entry.row.phrase_texts, near.row.phrase_texts))
                    for other, score in nearest.items()
                    for near in self._summarised.get(other, [])[:1]
                    if score >= MIN_SIMILARITY
                ]
        if len(self._summarised) >= MIN_GROUPED_SITES:
            from sitegist.report.site_map import draw_map  # scikit-learn is slow to import

            self.regions, places = draw_map(store, where, vectors)
            for site, (group, point) in places.items():
                for entry in self._summarised.get(site, []):
                    entry.group, entry.point = group, point


def _page_names(rows: Sequence[Row]) -> list[str]:
    """A file name for each row's page: safe on any system, and the same in the next report."""
    names = []
    # A list's name gains folders when another list of the same file name is run. So that its pages keep their names,
    # the folders count only if both lists are in this report.
    file_names = {name: name.rpartition("/")[2] for name in {row.list for row in rows}}
    lists_named = Counter(file_names.values())
    seen = Counter[tuple[str, ...]]()
    for row in rows:
        identity = row.list if lists_named[file_names[row.list]] > 1 else file_names[row.list], row.id, row.url
        seen[identity] += 1
        digest = hashlib.sha256(ascii((identity, seen[identity])).encode()).hexdigest()[:12]
        words = re.findall("[a-z0-9]+", row.id.lower().rpartition("://")[2])
        names.append(f"{SITES}/{'-'.join(words)[:40] or 'site'}-{digest}.html")
    return names


def _category_spellings(categories: Iterable[str]) -> dict[str, str]:
    """One spelling for the categories that the command line takes as one. Each step gets its commonest."""
    spellings = defaultdict[str, Counter[str]](Counter)
    paths: dict[str, list[str]] = {}
    for category, rows in Counter(categories).items():
        paths[category], key = [], ""
        for step, folded in zip(category_steps(category), category_key(category).split("/"), strict=False):
            key += f"{folded}/"
            spellings[key][step] += rows
            paths[category].append(key)
    best = {key: max(own, key=lambda step: (own[step], step[0].isupper())) for key, own in spellings.items()}
    return {category: "/".join(best[key] for key in keys) for category, keys in paths.items()}
