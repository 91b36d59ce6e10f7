"""Reading results: a row for each row of the user's lists."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from itertools import product
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Select, bindparam, case, delete, false, func, or_, select, true

from extraction.results import MAX_TOPICS, Phrase, SiteFields
from storage.database import Database
from storage.errors import NoSuchSiteError, UnknownSiteError
from storage.lists.lookup import CHOICES_SHOWN, Lists
from storage.records import (
    BAD_ADDRESS,
    FAILED,
    GIST,
    NARRATIVE,
    NOT_FAILED,
    SITE_FIELDS,
    UNLISTED,
    WAITING,
    Filter,
    Row,
    alternatives,
    category_key,
)
from storage.schema.tables import CURRENT, crawls, entries, lists, phrases, sites
from storage.schema.types import BigId, SafeText, storable, text_digest

BATCH = 500
LIKELY_TOPIC = 0.25  # the score from which a second or third topic passes the filter
_LONGEST_HINTED = 200
EVERYTHING = Filter()

LISTED_SITES = entries.outerjoin(sites, sites.c.id == entries.c.site_id)
_SITES_STATUS = func.coalesce(sites.c.status, BAD_ADDRESS)
_SITES_REASON = func.coalesce(sites.c.reason, entries.c.problem)
STATUS = case((entries.c.state == UNLISTED, UNLISTED), else_=_SITES_STATUS)
REASON = case((entries.c.state == UNLISTED, "its row has gone from the list"), else_=_SITES_REASON)
_LIST_NAME = func.coalesce(
    select(lists.c.label).where(lists.c.file == entries.c.file).scalar_subquery(), entries.c.list
)
LIST_ORDER = entries.c.run_id, entries.c.position
_PHRASES = (
    select(*phrases.c["site_id", "phrase", "score", "pages"])
    .filter_by(method=bindparam("method"), text=bindparam("text"))
    .where(phrases.c.site_id.in_(bindparam("sites")))
    .order_by(phrases.c.site_id, phrases.c.rank)
)


class Rows:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self, where: Filter = EVERYTHING, method: str = GIST, text: str = NARRATIVE) -> Iterator[Row]:
        """Stream the rows in list order, each with its phrases by that method and text."""
        return self._stream(_rows().where(*conditions(self._database, where)), method, text)

    def without_category(self, where: Filter = EVERYTHING) -> Iterator[Row]:
        return self._stream(_rows().where(entries.c.category_key == "", *conditions(self._database, where)))

    def of_run(self, run: int, site: int | None = None) -> Iterator[Row]:
        """Stream a run's rows in list order, or only those of one site."""
        return self._stream(_rows_of_run(site is not None), run=run, site=site)

    def of_sites(self, site_ids: Collection[int], where: Filter = EVERYTHING) -> dict[int, Row]:
        """The first row that lists each of these sites."""
        ids, found = list(site_ids), dict[int, Row]()
        query = _rows().where(*conditions(self._database, where))
        for start in range(0, len(ids), BATCH):
            for row in self._stream(query.where(entries.c.site_id.in_(ids[start : start + BATCH]))):
                found.setdefault(row.site or 0, row)
        return found

    def find(
        self, name: str, key: str | None = None, method: str = GIST, text: str = NARRATIVE, in_list: str = ""
    ) -> Row:
        """The row with this id or else the latest one with this normalised address; failing both, an unlisted one."""
        query = _rows().where(Lists(self._database).rows_of(in_list)) if in_list else _rows()
        ways = [entries.c.id == name]
        if key is not None:
            site = select(sites.c.id).where(sites.c.key_digest == text_digest(key)).correlate(None)
            ways.append(entries.c.site_id == site.scalar_subquery())
        for state, way in product((CURRENT, UNLISTED), ways):
            if rows := list(self._stream(query.where(entries.c.state == state, way), method, text)):
                break
        else:
            place, hint = in_list or self._database.name, "" if in_list else self._hint(name)
            raise NoSuchSiteError(f"No site in {place} has the id or address {name}.{hint}")
        if len(distinct := {row.site: row for row in rows}) > 1:
            choices = ", ".join(f"{row.url} ({row.list})" for row in list(distinct.values())[:CHOICES_SHOWN])
            raise UnknownSiteError(f"{len(distinct)} sites have the id {name}. Give the address instead: {choices}")
        return rows[-1]

    def find_by_name(self, name: str, method: str = GIST, text: str = NARRATIVE, in_list: str = "") -> Row | None:
        """The latest row of the site with this name, in any case. Raises `UnknownSiteError` if several have it."""
        listed, wanted = conditions(self._database, Filter(list=in_list)), _folded(name)
        names = select(sites.c.id, sites.c.name).select_from(LISTED_SITES).where(sites.c.name.is_not(None), *listed)
        with self._database.read() as connection:  # SQLite's `lower` knows only ASCII
            found = sorted({site for site, own in connection.execute(names) if _folded(own) == wanted})
        query = _rows().where(entries.c.site_id.in_(found[:CHOICES_SHOWN]), *listed)
        rows = {row.site: row for row in self._stream(query, method, text)}
        if len(found) > 1:
            choices = ", ".join(row.url for row in rows.values())
            raise UnknownSiteError(f"{len(found)} sites have the name {name}. Give the address instead: {choices}")
        return next(iter(rows.values()), None)

    def sites_by_address(self, letters: str, where: Filter, limit: int) -> list[int]:
        """Sites whose id or address contains these lower-case letters, when hyphens and dots are left out."""
        name = func.lower(entries.c.id + "/" + entries.c.url)
        bare = func.replace(func.replace(name, "-", ""), ".", "", type_=SafeText)
        query = select(sites.c.id).select_from(LISTED_SITES).where(bare.contains(letters, autoescape=True))
        query = query.where(sites.c.summary != "", *conditions(self._database, where))
        with self._database.read() as connection:
            return list(connection.scalars(query.order_by(func.length(entries.c.url), sites.c.id).limit(limit)))

    def remove_unusable(self, row: Row) -> None:
        """Delete a row whose address is unusable, and which therefore has no site to remove."""
        with self._database.write() as connection:
            unusable = delete(entries).filter_by(id=row.id, url=row.url, site_id=None)
            connection.execute(unusable.where(_LIST_NAME.in_([row.list])))

    def _hint(self, name: str) -> str:
        """A "Did you mean" with some rows whose id, address or site's name contains `name`."""
        is_like = or_(*(column.icontains(name, autoescape=True) for column in (*entries.c["id", "url"], sites.c.name)))
        query = select(entries.c.id, sites.c.name).select_from(LISTED_SITES).where(entries.c.state == CURRENT, is_like)
        with self._database.read() as connection:
            found = connection.execute(query.limit(CHOICES_SHOWN)).all() if 0 < len(name) < _LONGEST_HINTED else []
        near = sorted({f"{id} ({own})" if own else id for id, own in found})
        return f" Did you mean {' or '.join(near)}?" if near else ""

    def _stream(
        self, query: Select[*tuple[Any, ...]], method: str = GIST, text: str = NARRATIVE, **bound: int | None
    ) -> Iterator[Row]:
        with self._database.read() as connection:
            result = connection.execute(query, bound, execution_options={"yield_per": BATCH})
            for batch in result.partitions(BATCH):
                ranked = _phrases(connection, {row.site for row in batch if row.crawled_at}, method, text)
                for row in batch:
                    values = {str(name): value for name, value in row._asdict().items() if value is not None}
                    values |= vars(msgspec.convert(values, SiteFields))  # records in JSON become their own types
                    yield Row(**values, phrases=ranked[row.site])


def conditions(database: Database, where: Filter) -> list[ColumnElement[bool]]:
    """The filter as conditions on `LISTED_SITES`. Unlisted rows pass only if they are asked for."""
    statuses = [storable(status) for status in alternatives(where.status)]
    found: list[ColumnElement[bool]] = [
        entries.c.state.in_([CURRENT, UNLISTED]) if UNLISTED in statuses else entries.c.state == CURRENT
    ]
    if where.list:
        found.append(Lists(database).rows_of(where.list))
    if category := category_key(where.category):
        found.append(func.substr(entries.c.category_key, 1, len(category), type_=SafeText) == category)
    if languages := alternatives(where.language):
        found.append(sites.c.language.in_(languages))
    if statuses:
        found.append(STATUS.in_(statuses) | (STATUS.not_in(NOT_FAILED) if FAILED in statuses else false()))
    if topics := alternatives(where.topic):
        found.append(or_(*map(_has_topic, topics)))
    if countries := alternatives(where.country):
        found.append(sites.c.country.in_(["GB" if country == "uk" else country.upper() for country in countries]))
    return found


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def _has_topic(name: str) -> ColumnElement[bool]:
    """Whether it is the site's first topic, or a later one that is likely enough."""
    wanted = "/" + (category_key(name) or "/")

    def fits(rank: int) -> ColumnElement[bool]:
        topic = func.lower("/" + sites.c.topics[rank, "topic"].as_string() + "/", type_=SafeText)
        is_likely = true() if rank == 0 else sites.c.topics[rank, "score"].as_float() >= LIKELY_TOPIC
        return topic.contains(wanted, autoescape=True) & is_likely

    return or_(*map(fits, range(MAX_TOPICS)))


def _rows(status: ColumnElement[Any] = STATUS, reason: ColumnElement[Any] = REASON) -> Select[*tuple[Any, ...]]:
    return (
        select(
            *entries.c["id", "url", "category"],
            _LIST_NAME.label("list"),
            entries.c.other_columns.label("columns"),
            entries.c.site_id.label("site"),
            status.label("status"),
            reason.label("reason"),
            *sites.c["language", "pages", "notes", "final_url", "crawled_at", "checked_at", *SITE_FIELDS],
        )
        .select_from(LISTED_SITES)
        .order_by(*LIST_ORDER)
    )


@cache  # a crawl asks for each site's rows, and building the statement costs more than running it
def _rows_of_run(of_one_site: bool) -> Select[*tuple[Any, ...]]:
    waiting, run = crawls.c.status == WAITING, bindparam("run", type_=BigId)
    query = _rows(case((waiting, WAITING), else_=_SITES_STATUS), case((waiting, ""), else_=_SITES_REASON))
    query = query.outerjoin(crawls, (crawls.c.site_id == entries.c.site_id) & (crawls.c.run_id == entries.c.run_id))
    if of_one_site:
        return query.where(entries.c.site_id == bindparam("site"), entries.c.run_id + 0 == run)
    return query.where(entries.c.run_id == run)


def _phrases(connection: Connection, site_ids: set[int], method: str, text: str) -> dict[int, list[Phrase]]:
    found, wanted = defaultdict(list), {"method": method, "text": text, "sites": list(site_ids)}
    for site, phrase, score, pages in connection.execute(_PHRASES, wanted).all():
        found[site].append(Phrase(phrase, score, pages))
    return found
