"""Storing the rows of a run's lists in place of those of earlier runs, inside the caller's transaction.

In the SQL, `+ 0` keeps the query planner from using the index by run, where that by site is far more selective.
"""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, bindparam, delete, select, text

from storage.database import Database
from storage.lists import moves, registry, repair
from storage.records import UNLISTED, Listing, category_key
from storage.schema.tables import CURRENT, REPLACED, backup_run_id, entries, sites
from storage.schema.types import text_digest

_KNOWN_SITES = select(sites.c.key_digest, sites.c.id).where(sites.c.key_digest.in_(bindparam("digests")))

# A row replaces the earlier rows of its own list that have its id, and its site or none. But a directory's file may
# have a site in two categories, of which a run takes one: with no id of their own, those are two rows.
_REPLACE_EARLIER = text(f"""
    UPDATE entries SET state = '{REPLACED}' WHERE (run_id, position) IN (
        SELECT old.run_id, old.position FROM entries new JOIN entries old ON old.id = new.id
        WHERE new.run_id = :run AND new.position BETWEEN :first AND :last
          AND old.run_id <> :run AND old.state <> '{REPLACED}'
          AND CASE WHEN new.file IS NULL THEN old.file IS NULL AND old.list = new.list ELSE old.file = new.file END
          AND CASE WHEN old.site_id IS NULL THEN true ELSE old.site_id = new.site_id END
          AND NOT (new.file IS NOT NULL AND new.id = new.url AND old.category_key <> new.category_key)
    )""")

# The earlier rows of a file that this run has read whole, except those of a run that is reading it at the same time.
_EARLIER_ROWS = f"""file = :file AND run_id <> :run AND state <> '{REPLACED}' AND NOT EXISTS (
    SELECT 1 FROM entries own
    WHERE own.id = entries.id AND own.run_id + 0 = :run AND own.file = :file AND own.state = '{REPLACED}')"""
_REPLACE_CHANGED = text(f"""
    UPDATE entries SET state = '{REPLACED}' WHERE {_EARLIER_ROWS} AND (site_id IS NULL OR EXISTS (
        SELECT 1 FROM entries own WHERE own.site_id = entries.site_id AND own.run_id + 0 = :run AND own.file = :file
    ))""")
_UNLIST = text(f"UPDATE entries SET state = '{UNLISTED}' WHERE {_EARLIER_ROWS} AND state = '{CURRENT}'")

_COLUMNS = ", ".join(column.name for column in entries.c if not column.primary_key)
_HAS_A_RESULT = f"""run_id = :run AND state <> '{REPLACED}'
    AND (SELECT checked_at FROM sites WHERE sites.id = site_id) IS NOT NULL"""
_COPY_TO_BACKUP = text(f"""
    INSERT INTO entries (run_id, position, {_COLUMNS})
    SELECT :backup, position + (SELECT coalesce(max(position), -1) + 1 FROM entries WHERE run_id = :backup), {_COLUMNS}
    FROM entries WHERE {_HAS_A_RESULT}""")
_REPLACE_COPIED = text(f"UPDATE entries SET state = '{REPLACED}' WHERE {_HAS_A_RESULT}")


def back_up(connection: Connection, run: int) -> None:
    """Before a run resumes, copy its rows that have a result, since its list may have changed and will overwrite them.

    The copies then count as rows of an earlier run.
    """
    connection.execute(_COPY_TO_BACKUP, {"run": run, "backup": backup_run_id(run)})
    connection.execute(_REPLACE_COPIED, {"run": run})


def add(database: Database, connection: Connection, run: int, listings: Sequence[Listing]) -> None:
    """Store consecutive rows, each in place of any earlier run's version of it."""
    site_ids = _site_ids(connection, [listing.key for listing in listings if listing.key is not None])
    files = registry.register(connection, {listing.file: listing.list for listing in listings if listing.file})
    rows = [
        {
            "run_id": run,
            "position": listing.position,
            "site_id": None if listing.key is None else site_ids[listing.key],
            "state": CURRENT,
            "id": listing.id,
            "list": listing.list,
            "file": files.get(listing.file),
            "url": listing.url,
            "category": listing.category,
            "category_key": category_key(listing.category),
            "problem": listing.problem,
            "other_columns": listing.columns,
        }
        for listing in listings
    ]
    connection.execute(database.upsert(entries, replace=True), rows)
    connection.execute(_REPLACE_EARLIER, {"run": run, "first": listings[0].position, "last": listings[-1].position})


def close(connection: Connection, run: int, rows: int, whole_files: Collection[str]) -> int:
    """Finish a run's lists, after their last row. Returns how many rows have gone from the files that it read whole."""
    connection.execute(delete(entries).where(entries.c.run_id == run, entries.c.position >= rows))
    whole = set(map(registry.path_digest, whole_files))
    if moves.follow_moves(connection, run, whole):
        connection.execute(_REPLACE_EARLIER, {"run": run, "first": 0, "last": rows})
    for first, last in repair.restore_cells(connection, run):
        connection.execute(_REPLACE_EARLIER, {"run": run, "first": first, "last": last})
    for file in whole:
        connection.execute(_REPLACE_CHANGED, {"run": run, "file": file})
    readable = whole - repair.keep_stored_rows(connection, run)
    unlisted = sum(connection.execute(_UNLIST, {"run": run, "file": file}).rowcount for file in readable)
    connection.execute(delete(entries).where(entries.c.run_id == backup_run_id(run), entries.c.state == REPLACED))
    registry.label_all(connection)
    return unlisted


def _site_ids(connection: Connection, keys: list[str]) -> dict[str, int]:
    """The ids of the sites with these keys, adding those that are new."""
    digests = {key: text_digest(key) for key in keys}

    def numbers() -> dict[bytes, int]:
        return dict(connection.execute(_KNOWN_SITES, {"digests": list(digests.values())}).all())

    known = numbers()
    if new := [{"key": key, "key_digest": digest} for key, digest in digests.items() if digest not in known]:
        connection.execute(sites.insert(), new)
        known = numbers()  # RETURNING would need SQLite 3.35, which some long-lived systems lack
    return {key: known[digest] for key, digest in digests.items()}
