"""One stored site: its lists, paragraphs and earlier summaries."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec
from sqlalchemy import bindparam, delete, select, tuple_, update

from extraction.results import Evidence, Phrase, Summary
from storage import paragraphs, phrase_lists
from storage.database import Database
from storage.packing import KINDS, decompress
from storage.phrase_lists import NEWEST_FIRST, Summaries, comparable_summaries
from storage.queue import delete_waiting_job
from storage.records import GIST, NARRATIVE, summary_columns
from storage.rows import BATCH
from storage.schema.tables import REPLACED, entries, evidence, fetches, history, metadata, page_texts, phrases, sites
from storage.search import index as search_index

_REDIRECTS = (
    select(fetches.c.url, fetches.c.location)
    .join(sites, (sites.c.id == fetches.c.site_id) & (sites.c.run_id == fetches.c.run_id))
    .where(sites.c.id == bindparam("site"), fetches.c.location != "", fetches.c.location != fetches.c.url)
)


class Sites:
    def __init__(self, database: Database) -> None:
        self._database = database

    def lists(self, site: int) -> dict[tuple[str, str], list[Phrase]]:
        """Every stored list by method and text, with the evidence for its phrases."""
        with self._database.read() as connection:
            reasons = {
                (row.method, row.text): msgspec.json.decode(decompress(row.packed), type=list[Evidence | None])
                for row in connection.execute(select(evidence).filter_by(site_id=site))
            }
            found = defaultdict(list)
            for row in connection.execute(select(phrases).filter_by(site_id=site).order_by(phrases.c.rank)):
                key = row.method, row.text
                why = reasons[key][row.rank - 1] if key in reasons else None
                found[key].append(Phrase(row.phrase, row.score, row.pages, why))
            return dict(sorted(found.items()))

    def paragraphs(self, site: int) -> dict[str, list[tuple[str, str]]]:
        """The kind and text of each paragraph, by page, home page first. As in evidence, addresses follow redirects."""
        with self._database.read() as connection:
            led_to = {row.url: row.location for row in connection.execute(_REDIRECTS, {"site": site})}
            pages = paragraphs.read(connection, site)
            return {led_to.get(url, url): [(KINDS[item[0]], item[1:]) for item in items] for url, items in pages}

    def sources(self, site: int) -> dict[str, str]:
        """For each field of the entry, the page that gave its value."""
        with self._database.read() as connection:
            return connection.scalar(select(sites.c.sources).filter_by(id=site)) or {}

    def home_texts(self, site_ids: Sequence[int]) -> Iterator[tuple[str, list[str]]]:
        """For each site in turn, its phrases as text, and the home page's own paragraphs with the narrative first."""
        is_home = (page_texts.c.site_id == sites.c.id) & (page_texts.c.position == 0)
        query = select(sites.c.id, sites.c.summary, page_texts.c.paragraphs).outerjoin(page_texts, is_home)
        for start in range(0, len(site_ids), BATCH):
            batch = site_ids[start : start + BATCH]
            with self._database.read() as connection:
                found = {site: rest for site, *rest in connection.execute(query.where(sites.c.id.in_(batch)))}
            for site in batch:
                summary, array = found.get(site, ("", None))
                own = [item for item in msgspec.json.decode(array or "[]") if isinstance(item, str)]
                yield summary, [item[1:] for mark in KINDS for item in own if item[0] == mark]

    def history(self, site: int) -> Summaries:
        """The latest summary, and the one before it that can be compared with it."""
        with self._database.read() as connection:
            return comparable_summaries(
                connection.execute(select(history).filter_by(site_id=site).order_by(*NEWEST_FIRST)).all()
            )

    def save_list(
        self, site: int, method: str, text: str, ranked: Sequence[Phrase], summary: Summary | None = None
    ) -> None:
        """Replace one list and, if the `summary` that it belongs to is given, that summary's other fields."""
        with self._database.write() as connection:
            state = connection.execute(select(sites).filter_by(id=site).with_for_update()).first()
            if state is None:
                return
            phrase_lists.replace_one(connection, site, method, text, ranked)
            if summary:
                connection.execute(update(sites).filter_by(id=site).values(summary_columns(summary)))
            joined = phrase_lists.as_text(ranked)
            if (method, text) == (GIST, NARRATIVE) and state.crawled_at and joined != state.summary:
                search_index.remove(connection, site)
                connection.execute(update(sites).filter_by(id=site).values(summary=joined))
                search_index.add(connection, site, joined, paragraphs.read(connection, site))
                phrase_lists.revise_history(connection, site, state.run_id, ranked)

    def remove(self, site: int) -> None:
        """Delete all of a site, with every list's rows for it."""
        with self._database.write(lock="entries") as connection:  # keeps a run from listing the site meanwhile
            if connection.scalar(select(sites.c.crawled_at).filter_by(id=site).with_for_update()):
                search_index.remove(connection, site)
            delete_waiting_job(connection, site)
            # Its rows as they were before their addresses were corrected.
            own = select(entries.c.id, entries.c.list).filter_by(site_id=site).correlate(None)
            earlier = delete(entries).filter_by(site_id=None, state=REPLACED)
            connection.execute(earlier.where(tuple_(entries.c.id, entries.c.list).in_(own)))
            for table in metadata.tables.values():
                if "site_id" in table.c:
                    connection.execute(delete(table).filter_by(site_id=site))
            connection.execute(delete(sites).filter_by(id=site))
