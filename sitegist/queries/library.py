"""`Library`: the Python interface to the crawled sites of one database."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from heapq import nlargest
from typing import TYPE_CHECKING, Self, overload

from crawler.addresses import AddressError, parse_seed, without_password
from crawler.sources.folders.names import folder_key, folder_named
from extraction.blas import one_thread
from extraction.meaning.topic_names import TOPICS
from sitegist.choices import METHODS, TEXTS
from sitegist.messages import count
from sitegist.queries.category import CommonPhrase, common_phrases
from sitegist.queries.changes import Changes, changes_in
from sitegist.queries.digest import Event, Since, events_since, start_of
from sitegist.queries.removal import delete_sites, erase
from sitegist.queries.why import Explanation, FieldSource, explain, field_sources
from sitegist.queries.wording import stems
from storage.errors import NoSuchSiteError
from storage.overview import Status
from storage.records import GIST, NARRATIVE, UNLISTED, Filter, Row, category_key
from storage.search.query import Match
from storage.search.query import search as search_words
from storage.store import Store

if TYPE_CHECKING:
    from sitegist.queries.classify import Classification
    from sitegist.queries.groups import Group

logger = logging.getLogger(__name__)
_FILTER_HINTS = {
    "list": "Give the path or the name of a file that has been run, such as sites.csv.",
    "category": "`sitegist category` lists the categories.",
    "language": "A language is a code, such as en.",
    "status": "`sitegist status` lists those that occur.",
    "topic": "`sitegist topics` lists the topics.",
    "country": "A country is a two-letter code, such as DE.",
}


class NoSummaryError(LookupError):
    """The question needs a summary that is not there."""


@dataclass(frozen=True)
class SimilarRow:
    row: Row
    score: float  # from 0 to 1
    shared: list[str]


@dataclass(frozen=True)
class Comparison:
    a: Row
    b: Row
    shared: list[str]
    only_a: list[str]
    only_b: list[str]


class Library:
    """Opens an existing database. A site is given by its id, its address or, except to `remove`, its name.

    `where` stands for any of the filters `list`, `category`, `language`, `status`, `topic` and `country`.
    """

    def __init__(self, db: str | os.PathLike[str] | None = None) -> None:
        self.store = Store.open(db, create=False)

    def site(self, name: str | int, method: str = GIST, text: str = NARRATIVE, *, list: str = "") -> Row:
        _check_method_and_text(method, text)
        try:
            return self._by_id_or_address(name, method, text, list)
        except NoSuchSiteError:
            if row := self.store.rows.find_by_name(str(name), method, text, list):
                return row
            raise

    def sites(self, method: str = GIST, text: str = NARRATIVE, **where: str) -> Iterator[Row]:
        _check_method_and_text(method, text)
        return self.store.rows.all(Filter(**where), method, text)

    def status(self, **where: str) -> Status:
        return self.store.overview.status(Filter(**where))

    def search(self, query: str, limit: int = 20, *, exact: bool = False, **where: str) -> list[Match]:
        """Sites by words and meaning together or, with `exact`, those that have every word."""
        if exact:
            return search_words(self.store.database, query, Filter(**where), limit)
        from sitegist.queries.search import search  # loads NumPy

        return search(self.store, query, Filter(**where), limit).matches

    @one_thread()
    def similar(self, name: str, limit: int = 10, **where: str) -> list[SimilarRow]:
        from sitegist.queries.similar import nearest_sites, shared_wording  # loads NumPy
        from sitegist.queries.site_vectors import site_vectors

        site, row = self._summarised(name)
        own, others = site_vectors(self.store, Filter(), site), site_vectors(self.store, Filter(**where))
        scores = dict(nearest_sites(own, others, limit)).get(site, {})
        rows = self.store.rows.of_sites(scores, Filter(**where))
        return [
            SimilarRow(rows[other], score, shared_wording(row.phrase_texts, rows[other].phrase_texts))
            for other, score in scores.items()
            if other in rows
        ]

    def topics(self, **where: str) -> dict[str, int]:
        """Every topic, with the number of rows whose first topic it is."""
        counts = self.store.overview.first_topics(Filter(**where))
        return {topic: counts[topic] for topic in TOPICS}

    def compare(self, a: str, b: str) -> Comparison:
        rows = self._summarised(a)[1], self._summarised(b)[1]
        ours, theirs = ({stems(item.phrase): item.phrase for item in row.phrases} for row in rows)
        return Comparison(
            *rows,
            shared=[phrase for key, phrase in ours.items() if key in theirs],
            only_a=[phrase for key, phrase in ours.items() if key not in theirs],
            only_b=[phrase for key, phrase in theirs.items() if key not in ours],
        )

    def why(self, name: str, phrase: str, *, list: str = "") -> Explanation:
        site, _ = self._summarised(name, list)
        return explain(phrase, self.store.sites.lists(site), self.store.sites.paragraphs(site))

    def sources(self, name: str, *, list: str = "") -> list[FieldSource]:
        """Each value of the site's directory entry, with the page that it was taken from."""
        site, row = self._summarised(name, list)
        return field_sources(row, self.store.sites.sources(site))

    def categories(self, **where: str) -> dict[str, int]:
        """The number of rows in each category. Spellings that a filter takes as one count under the commonest."""
        spellings: dict[str, str] = {}
        totals = Counter[str]()
        for name, rows in Counter(self.store.overview.categories(Filter(**where))).most_common():
            totals[name and spellings.setdefault(category_key(name), name)] += rows
        return dict(sorted(totals.items()))

    def category(self, path: str, top: int = 25, **where: str) -> list[CommonPhrase]:
        """The summary of a category and those below it."""
        summaries = self.store.overview.summaries(Filter(category=path, **where))
        return common_phrases((phrases for _, phrases in summaries), top)

    def classify(
        self, categories: "str | os.PathLike[str] | Mapping[str, str] | Iterable[str] | None" = None, **where: str
    ) -> "Classification":
        """Suggest categories for the rows that have none. `categories` is a file, names, or descriptions by name."""
        from sitegist.queries.classify import Classification  # scikit-learn is slow to import

        return Classification(self.store, categories, Filter(**where))

    def groups(self, count: int | None = None, **where: str) -> "list[Group]":
        """Divide the sites that have a summary into groups of alike sites, largest first."""
        from sitegist.queries.groups import find_groups

        return find_groups(self.store, count, Filter(**where))

    @overload
    def changes(self, name: str, *, list: str = "") -> Changes | None: ...

    @overload
    def changes(self, name: str | None = None, *, since: Since, **where: str) -> list[Event]: ...

    def changes(
        self, name: str | None = None, *, since: Since | None = None, **where: str
    ) -> Changes | list[Event] | None:
        """With `since`, such as "30d" or a date, what happened to all sites or to one, the most serious first.

        Without it, what the site's last good crawl changed in its summary; None if that was the first.
        """
        in_list = Filter(**where).list
        if since is None:
            if name is None:
                raise TypeError('changes() needs a site, or a period such as since="30d"')
            return changes_in(self.store.sites.history(self._summarised(name, in_list)[0]))
        if name is None:
            return events_since(self.store, start_of(since), Filter(**where))
        row = self.site(name, list=in_list)
        own = Filter(list=in_list, status=UNLISTED if row.status == UNLISTED else "")
        events = events_since(self.store, start_of(since), own, site=row.site) if row.site else []
        return [replace(event, row=row) for event in events]

    def most_changed(self, limit: int = 20, **where: str) -> list[tuple[Row, Changes]]:
        histories = self.store.overview.last_two_summaries(Filter(**where))
        changed = ((site, found) for site, history in histories if (found := changes_in(history)) and found.amount)
        most = dict(nlargest(limit, changed, key=lambda pair: pair[1].amount))
        rows = self.store.rows.of_sites(most, Filter(**where))
        return [(rows[site], found) for site, found in most.items() if site in rows]

    def remove(self, *names: str, on_left: Callable[[str], None] = logger.warning) -> list[Row]:
        """Delete all of these sites, and erase them from a SQLite file. If any name is unknown, nothing is deleted.

        Each call rewrites the file. `on_left` is told of anything that could not be erased.
        """
        rows = delete_sites(self.store, names, self._by_id_or_address, on_left)
        if rows:
            erase(self.store.database, on_left)
        return rows

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _by_id_or_address(self, name: str | int, method: str = GIST, text: str = NARRATIVE, list: str = "") -> Row:
        name, key = str(name), None
        with suppress(AddressError):
            key = parse_seed(name).key
        try:
            return self.store.rows.find(without_password(name), key, method, text, list)
        except NoSuchSiteError:
            if not (folder_named(name) or name.startswith("file:///")):
                raise
            return self.store.rows.find(name, folder_key(name), method, text, list)

    def _summarised(self, name: str, list: str = "") -> tuple[int, Row]:
        row = self.site(name, list=list)
        if row.site is None or not row.phrases:
            raise NoSummaryError(f"{row.url} has no summary ({row.state}).")
        return row.site, row


def _check_method_and_text(method: str, text: str) -> None:
    for name, value, choices in (("method", method, METHODS), ("text", text, TEXTS)):
        if value not in choices:
            raise ValueError(f"{name} cannot be {value!r}: choose from {', '.join(choices)}")


def missing_vectors(store: Store, where: Mapping[str, str]) -> str | None:
    """A message if some of these sites were summarised by 0.1.0, and so have no topics or vector."""
    if number := store.overview.count_without_vector(Filter(**{**where, "topic": "", "country": ""})):
        return (
            f"Version 0.1.0 summarised {count(number, 'site')} here, with no topics or entry; such sites are "
            "known only by their words. `sitegist summarize` adds the rest, with no requests."
        )
    return None


def missed_by_filter(store: Store, where: Mapping[str, str]) -> str | None:
    """A message if `topic` or `country` keeps some sites, and passes over others because 0.1.0 summarised them."""
    if (where.get("topic") or where.get("country")) and not unmet_filter(store, where):
        return missing_vectors(store, where)
    return None


def unmet_filter(store: Store, where: Mapping[str, str]) -> str | None:
    """A message about the first filter that matches no site by itself, and so is probably mistyped."""
    for name, value in where.items():
        if value and not store.overview.status(Filter(**{name: value})).sites:
            hint = (name in ("topic", "country") and missing_vectors(store, {})) or _FILTER_HINTS[name]
            return f"No site has the {name} {value!r}. {hint}"
    return None
