"""Where each page of a run's WARC files lies. It is kept in a temporary database, so memory stays flat."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from enum import IntEnum
from statistics import median_low
from typing import NamedTuple

from crawler.analysis.content_types import is_html, media_type
from crawler.fetching.failures import REDIRECT_STATUSES
from crawler.limits import MAX_LINKS
from crawler.outcomes import FetchError
from crawler.sources.archives.digests import read_digest
from crawler.sources.archives.records import Record
from crawler.sources.archives.responses import body_of, content_type_of, is_incomplete, status_of
from crawler.walk.links import link_to
from crawler.walk.urls import page_key, resolve, split_key
from storage.records import UNDATED

_LASTING_STATUSES = (200, 401, 403, 404, 410)  # a transient failure, such as 429, would end the walk
_CLOCK_ERROR = timedelta(days=1)  # enough for a crawler that wrote local time as UTC


class CaptureKind(IntEnum):
    """Of several captures of one page, the lowest kind is taken."""

    PAGE = 0
    REDIRECT = 1
    FAILURE = 2  # kept so that the walk goes as it would on the web, and so that a site without pages has a reason
    REVISIT = 3  # of a record that none of the files holds


_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE captures (
        key, host, kind, url, target, date, file, is_unpacked, offset, is_cut,
        id, digest, original, original_id, original_date);
    CREATE TABLE sites (key PRIMARY KEY);
"""
_ORIGINALS = f"""SELECT kind, file, is_unpacked, offset, is_cut FROM captures
    WHERE kind = {CaptureKind.PAGE} AND original IS NULL"""
# A revisit stands for the record that it names, else for one with its content, else for the last before it.
_RESOLVE_REVISITS = f"""
    CREATE INDEX by_key ON captures (key, kind);
    CREATE INDEX by_digest ON captures (digest, kind);
    CREATE INDEX by_id ON captures (id, kind);
    UPDATE captures AS revisit SET (kind, file, is_unpacked, offset, is_cut) = (
        {_ORIGINALS} AND id = revisit.original_id
        UNION ALL SELECT * FROM ({_ORIGINALS} AND digest = revisit.digest ORDER BY is_cut LIMIT 1)
        UNION ALL {_ORIGINALS} AND key = revisit.original AND date = revisit.original_date
        UNION ALL SELECT * FROM (
            {_ORIGINALS} AND key = revisit.original AND date <= revisit.date ORDER BY date DESC, rowid DESC LIMIT 1)
        UNION ALL SELECT revisit.kind, revisit.file, revisit.is_unpacked, revisit.offset, revisit.is_cut LIMIT 1
    ) WHERE kind = {CaptureKind.REVISIT};
    CREATE INDEX by_host ON captures (host, kind, key);
"""


class Capture(NamedTuple):
    kind: int
    url: str
    target: str  # of a redirect
    file: int  # its place among the run's files
    is_unpacked: bool  # whether `offset` is in the temporary file of unpacked records
    offset: int
    is_cut: bool  # whether the capture ended before the page did


class Index:
    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)  # on disk, and gone however the process ends
        self._db.executescript(_SCHEMA)

    def add(self, record: Record, file: int, offset: int, *, is_unpacked: bool) -> None:
        warc = record.warc
        address = warc.get("WARC-Target-URI", "")
        if warc.get("WARC-Type") not in ("response", "resource", "revisit") or not (url := resolve(address, address)):
            return
        key, target = page_key(url), _redirect_target(record, url)
        if (kind := _kind_of(record, url, target)) is None:
            return
        original = resolve(url, warc.get("WARC-Refers-To-Target-URI", "").strip("<>"))
        values = (
            *(key, split_key(key)[0], int(kind), url, target, _time(warc.get("WARC-Date", ""))),
            *(file, is_unpacked, offset, _is_cut(record), warc.get("WARC-Record-ID"), _payload_digest(record)),
            page_key(original or url) if kind is CaptureKind.REVISIT else None,
            *(warc.get("WARC-Refers-To"), _time(warc.get("WARC-Refers-To-Date", ""))),
        )
        self._db.execute(f"INSERT INTO captures VALUES ({', '.join('?' * len(values))})", values)

    def finish(self) -> list[tuple[int, int, int]]:
        """Match revisits with their originals. Returns, by file, the first offset and number of those with none."""
        self._db.executescript(_RESOLVE_REVISITS)
        query = f"SELECT file, min(offset), count(*) FROM captures WHERE kind = {CaptureKind.REVISIT} GROUP BY file"
        return self._db.execute(query).fetchall()

    def find(self, url: str) -> Capture | None:
        """The best capture of a page: whole, of the latest day, and under this very spelling if there is a choice."""
        row = self._db.execute(
            """SELECT kind, url, target, file, is_unpacked, offset, is_cut FROM captures WHERE key = ?
            ORDER BY kind, is_cut, substr(date, 1, 10) DESC, url = ? DESC, date DESC, rowid DESC LIMIT 1""",
            (page_key(url), url),
        ).fetchone()
        return Capture(*row) if row else None

    def captured_at(self, host: str) -> datetime:
        """When a host was captured: the median over its pages, so that one fresh page does not make old ones new."""
        rows = self._db.execute(
            """SELECT coalesce(max(CASE WHEN NOT is_cut THEN date END), max(date)) FROM captures
            WHERE host = :host AND kind = (SELECT min(kind) FROM captures WHERE host = :host) GROUP BY key""",
            {"host": host},
        )
        dates = [date for (date,) in rows]
        return min(datetime.fromisoformat(median_low(dates)), datetime.now(UTC)) if dates else UNDATED

    def holds(self, key: str) -> bool:
        query = f"SELECT 1 FROM captures WHERE key = ? AND kind < {CaptureKind.REVISIT}"
        return bool(self._db.execute(query, (key,)).fetchone())

    def hosts(self) -> Iterator[tuple[str, str, int]]:
        """Each host with a page or a captured root, in the order of the files; with one of its URLs, and its file."""
        rows = self._db.execute(
            f"""SELECT host, url, file, min(rowid) AS first FROM captures
            WHERE kind = {CaptureKind.PAGE} OR key = host GROUP BY host ORDER BY first"""
        )
        return ((host, url, file) for host, url, file, _ in rows)

    def pages_of(self, host: str, most: int = MAX_LINKS) -> list[str]:
        """The URLs of a host's pages, the shallowest first."""
        rows = self._db.execute(
            f"""SELECT url, max(date) FROM captures WHERE host = ? AND kind = {CaptureKind.PAGE} GROUP BY key
            ORDER BY length(key) - length(replace(key, '/', '')), instr(key, '?') > 0, length(key), key LIMIT ?""",
            (host, most),
        )
        return [url for url, _ in rows]

    def is_all_beneath(self, key: str) -> bool:
        """Whether its host has other pages than this one, and all of them in the folder that it names."""
        query = f"""SELECT min(substr(key, 1, length(:folder)) = :folder) FROM captures
            WHERE host = :host AND kind = {CaptureKind.PAGE} AND key <> :key"""
        return bool(self._db.execute(query, {"key": key, "folder": f"{key}/", "host": split_key(key)[0]}).fetchone()[0])

    def add_site(self, key: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO sites VALUES (?)", (key,))

    def has_site(self, key: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM sites WHERE key = ?", (key,)).fetchone())

    def close(self) -> None:
        self._db.close()


def _time(written: str) -> str:
    """In UTC and in one spelling, so that times sort as text. A date in the future counts as none."""
    try:
        time = datetime.fromisoformat(written.strip())
        time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        time = UNDATED
    is_possible = UNDATED <= time <= datetime.now(UTC) + _CLOCK_ERROR
    return (time if is_possible else UNDATED).isoformat(timespec="microseconds")


def _is_cut(record: Record) -> bool:
    """A crawler may say that it gave up on a response, or leave that to be seen from the payload."""
    return bool(record.warc.get("WARC-Truncated")) or is_incomplete(record)


def _payload_digest(record: Record) -> bytes | str | None:
    written: str = record.warc.get("WARC-Payload-Digest", "")
    with suppress(ValueError):
        if digest := read_digest(written):
            return digest.value
    return written or None


def _redirect_target(record: Record, url: str) -> str | None:
    location = record.http.get("Location") if record.http and status_of(record) in REDIRECT_STATUSES else None
    return resolve(url, location) if location else None


def _kind_of(record: Record, url: str, target: str | None) -> CaptureKind | None:
    """None if the record is not worth indexing."""
    key, status = page_key(url), status_of(record)
    if target:  # one that only changes the spelling, as from http to https, is passed over
        return CaptureKind.REDIRECT if page_key(target) != key else None
    if record.warc.get("WARC-Type") == "revisit" and status in (200, 304):
        is_other_file = record.http and status == 200 and "html" not in content_type_of(record).lower()
        return None if is_other_file else CaptureKind.REVISIT
    if status in (200, 203) and _is_page(record):
        return CaptureKind.PAGE
    is_root = key == split_key(key)[0]
    return CaptureKind.FAILURE if is_root or (status in _LASTING_STATUSES and link_to(url, url)) else None


def _is_page(record: Record) -> bool:
    content_type = content_type_of(record)
    if not record.payload or "html" in media_type(content_type):
        return bool(record.payload)
    with suppress(FetchError):
        return is_html(content_type, body_of(record))
    return False
