"""Storing a site's crawl: its fetches as they arrive, and then its result."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from typing import Any

from msgspec.structs import asdict
from sqlalchemy import Connection, Select, bindparam, delete, select, update

from extraction.results import Phrase, Summary, Topic
from storage import bodies, outcomes, paragraphs, phrase_lists
from storage.database import Database
from storage.packing import pack_body, unpack_paragraphs
from storage.records import (
    GIST,
    NARRATIVE,
    OK,
    UNDATED,
    WAITING,
    Coverage,
    CrawlResult,
    Fetch,
    Shrinkage,
    StoredCrawl,
    StoredPage,
    summary_columns,
)
from storage.schema.tables import crawls, fetches, page_texts, sites
from storage.schema.types import BigId, now, text_digest
from storage.search import index as search_index

ABANDONED_AFTER = timedelta(days=1)  # how long an unfinished crawl's pages are kept for it to resume

# Built once: building a statement costs more than running it.
_SITE, _RUN = bindparam("site", type_=BigId), bindparam("run", type_=BigId)
_FIELDS = [fetches.c[name] for name in Fetch.__struct_fields__ if name != "html"]
_FETCHES = select(*_FIELDS).where(fetches.c.site_id == _SITE)
_OF_RUN = _FETCHES.where(fetches.c.run_id == _RUN)
_LAST_GOOD_RUN = select(sites.c.run_id).where(sites.c.id == _SITE, sites.c.crawled_at.is_not(None))
_OF_LAST_GOOD_RUN = _FETCHES.where(fetches.c.run_id == _LAST_GOOD_RUN.scalar_subquery())
_SITE_STATE = (
    select(*sites.c["status", "run_id", "crawled_at", "captured_at", "shrunk_at", "shrunk_words", "coverage"])
    .add_columns(*sites.c["reason", "final_url", "language", "summary", "name", "phone", "email", "topics", "vector"])
    .where(sites.c.id == _SITE)
    .with_for_update()
)
_DEPTHS = select(fetches.c.url, fetches.c.depth).where(fetches.c.site_id == _SITE, fetches.c.run_id == _RUN)
_UPDATE_SITE = update(sites).where(sites.c.id == _SITE)
_OF_BATCH = (crawls.c.run_id + 0 == _RUN) & crawls.c.site_id.in_(bindparam("sites"))  # `+ 0`: never read the whole run
_LOCK_BATCH = (
    select(*sites.c["id", "run_id", "crawled_at"])
    .join(crawls, crawls.c.site_id == sites.c.id)
    .where(_OF_BATCH)
    .order_by(sites.c.id)  # writers that lock sites in one order cannot deadlock
    .with_for_update(of=sites)
)
_TOUCH_BATCH = update(crawls).where(_OF_BATCH)
_SET_RUN_OF_NEW_SITES = update(sites).where(sites.c.id.in_(bindparam("sites"))).values(run_id=_RUN)
_UPDATE_CRAWL = update(crawls).where(crawls.c.site_id == _SITE, crawls.c.run_id == _RUN)
_UPDATE_FETCH = update(fetches).where(
    fetches.c.site_id == _SITE, fetches.c.run_id == _RUN, fetches.c.url_digest == bindparam("page")
)
_DROP_OLD_FETCHES = delete(fetches).where(
    fetches.c.site_id == _SITE,
    fetches.c.run_id != select(sites.c.run_id).where(sites.c.id == _SITE).scalar_subquery(),
    fetches.c.run_id.not_in(
        select(crawls.c.run_id).where(
            crawls.c.site_id == _SITE, crawls.c.status == WAITING, crawls.c.touched_at > bindparam("since")
        )
    ),
)


class Crawls:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, run: int, batch: Iterable[tuple[int, Sequence[Fetch]]]) -> None:
        """Store the fetches of any number of sites in one transaction. An address saved again is replaced."""
        pairs = list(batch)
        with self._database.write() as connection:
            wanted = self._touch(connection, run, [site for site, _ in pairs])
            fetched = [(site, fetch) for site, own in pairs if site in wanted for fetch in own]
            new: dict[int, dict[str, bytes]] = defaultdict(dict)
            for site, fetch in fetched:
                if fetch.html is not None:
                    new[site][fetch.digest] = fetch.html
            bodies.save(self._database, connection, new)
            rows = [
                asdict(fetch) | {"site_id": site, "run_id": run, "url_digest": text_digest(fetch.url)}
                for site, fetch in fetched
            ]
            if rows:
                connection.execute(self._database.upsert(fetches, replace=True), rows)

    def so_far(self, run: int, site: int) -> list[Fetch]:
        """What this run has already fetched of the site, without bodies."""
        return self._fetches(_OF_RUN, site=site, run=run)

    def last_good(self, site: int) -> list[Fetch]:
        """The fetches behind the site's summary, without bodies."""
        return self._fetches(_OF_LAST_GOOD_RUN, site=site)

    def pages(self, site: int, *, html: bool = False) -> list[Fetch]:
        """The pages that the site was summarised from, home page first; with their compressed bodies if asked."""
        with self._database.read() as connection:
            urls = select(page_texts.c.url).where(page_texts.c.site_id == site).order_by(page_texts.c.position)
            run = connection.scalar(select(sites.c.run_id).where(sites.c.id == site))
            by_url = {row.url: Fetch(*row) for row in connection.execute(_OF_RUN, {"site": site, "run": run})}
            pages = [by_url[url] for url in connection.scalars(urls) if url in by_url]
            if html:
                found = bodies.read(connection, site, (page.digest for page in pages))
                for page, body in zip(pages, found, strict=True):
                    page.html = None if body is None else pack_body(body)
            return pages

    def body(self, site: int, digest: str) -> bytes | None:
        """One stored body, as it was fetched."""
        with self._database.read() as connection:
            return next(bodies.read(connection, site, [digest]))

    def finish(
        self,
        run: int,
        site: int,
        result: CrawlResult,
        review: Callable[[StoredCrawl], CrawlResult | None] | None = None,
    ) -> CrawlResult | None:
        """End the site's crawl in one transaction. A failure leaves the last good summary and its pages.

        If the site has a summary, `review` gives the result to store in place of `result`, or None to leave the site
        as it is. The result is the result that was stored.
        """
        this, moment = {"site": site, "run": run}, now()
        with self._database.write() as connection:
            before = connection.execute(_SITE_STATE, this).first()
            if before is None:  # removed while it was being crawled
                return result
            has_summary = before.crawled_at is not None
            final = review(_stored_crawl(connection, site, before)) if review and has_summary else result
            if final:
                self._store(connection, run, site, final, before)
            status = final.status if final else before.status
            connection.execute(_UPDATE_CRAWL, this | {"status": status, "touched_at": moment})
            connection.execute(_DROP_OLD_FETCHES, {"site": site, "since": moment - ABANDONED_AFTER})
            bodies.drop_unused(connection, site)
            return final

    def _store(self, connection: Connection, run: int, site: int, result: CrawlResult, before: Any) -> None:
        moment, has_summary = now(), before.crawled_at is not None
        outcomes.record(connection, site, before, result, moment)
        state: dict[str, Any] = {"status": result.status, "reason": result.reason, "checked_at": moment}
        if result.shrinkage:
            state |= {"shrunk_at": result.shrinkage.since, "shrunk_words": result.shrinkage.words}
        if result.status == OK or not has_summary:
            if has_summary:
                search_index.remove(connection, site)
            state |= self._replace_content(connection, run, site, result)
        if result.status == OK:
            gist, coverage = result.summary.lists.get(GIST, ()), result.coverage.as_json()
            captured_at = result.archived_at or moment
            crawled_at = moment if captured_at == UNDATED else captured_at
            state |= {"crawled_at": crawled_at, "captured_at": captured_at, "shrunk_at": None}
            state |= {"summary": phrase_lists.as_text(gist), "coverage": coverage}
            lists = {(method, NARRATIVE): ranked for method, ranked in result.summary.lists.items()}
            phrase_lists.replace_all(connection, site, lists)
            phrase_lists.add_to_history(self._database, connection, site, run, crawled_at, coverage, gist)
            search_index.add(connection, site, state["summary"], unpack_paragraphs(result.paragraphs))
        connection.execute(_UPDATE_SITE, {"site": site} | state)

    def _touch(self, connection: Connection, run: int, site_ids: list[int]) -> set[int]:
        """Lock the sites and note that the run is at work on them. Returns those that have not been removed."""
        these = {"run": run, "sites": site_ids}
        found = connection.execute(_LOCK_BATCH, these).all()
        connection.execute(_TOUCH_BATCH, these | {"touched_at": now()})
        if first := [site.id for site in found if site.crawled_at is None and site.run_id != run]:
            connection.execute(_SET_RUN_OF_NEW_SITES, {"run": run, "sites": first})
        return {site.id for site in found}

    def _replace_content(self, connection: Connection, run: int, site: int, result: CrawlResult) -> dict[str, Any]:
        """Store the paragraphs and last outcomes, and return the site's columns that go with them."""
        paragraphs.replace(connection, site, result.paragraphs)
        if changed := [{"page": text_digest(url), "outcome": outcome} for url, outcome in result.outcomes.items()]:
            connection.execute(_UPDATE_FETCH, [outcome | {"site": site, "run": run} for outcome in changed])
        return {
            "run_id": run,
            "pages": len(result.paragraphs.pages),
            "final_url": result.final_url,
            "notes": result.notes,
            **summary_columns(result.summary),
        }

    def _fetches(self, query: Select[*tuple[Any, ...]], **values: int) -> list[Fetch]:
        with self._database.read() as connection:
            return [Fetch(*row) for row in connection.execute(query, values)]


def _stored_crawl(connection: Connection, site: int, state: Any) -> StoredCrawl:
    depths = dict(connection.execute(_DEPTHS, {"site": site, "run": state.run_id}).all())
    pages = [StoredPage(url, depths.get(url, 0), texts) for url, texts in paragraphs.read(connection, site)]
    shrinkage = Shrinkage(state.shrunk_at, state.shrunk_words) if state.shrunk_at else None
    summary = Summary(language=state.language, name=state.name, phone=state.phone, email=state.email)
    summary.topics, summary.vector = [Topic(**each) for each in state.topics], state.vector or b""
    summary.lists[GIST] = [Phrase(text, 0, 0) for text in state.summary.split(phrase_lists.SEPARATOR) if text]
    coverage = Coverage.from_json(state.coverage)
    return StoredCrawl(pages, coverage, state.captured_at, shrinkage, state.status, state.final_url, summary)
