"""The rows of a run's lists, and what they do to the rows of earlier runs; inside the caller's transaction.

In the SQL, `+ 0` keeps a planner from reading a whole run where a site's few rows will do.
"""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, bindparam, delete, select, text

from storage.categories import category_key
from storage.database import Database
from storage.lists import moves, names, repair
from storage.lists.known import path_digest
from storage.records import UNLISTED, Listing
from storage.schema.tables import CURRENT, REPLACED, entries, sites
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

# The earlier rows of a file that this run has read whole. Not so those of another run that is reading it right now.
_LEFT_OVER = f"""file = :file AND run_id <> :run AND state <> '{REPLACED}' AND NOT EXISTS (
    SELECT 1 FROM entries own
    WHERE own.id = entries.id AND own.run_id + 0 = :run AND own.file = :file AND own.state = '{REPLACED}')"""
_REPLACE_CHANGED = text(f"""
    UPDATE entries SET state = '{REPLACED}' WHERE {_LEFT_OVER} AND (site_id IS NULL OR EXISTS (
        SELECT 1 FROM entries own WHERE own.site_id = entries.site_id AND own.run_id + 0 = :run AND own.file = :file
    ))""")
_UNLIST = text(f"UPDATE entries SET state = '{UNLISTED}' WHERE {_LEFT_OVER} AND state = '{CURRENT}'")

_COLUMNS = ", ".join(column.name for column in entries.c if not column.primary_key)
_HAS_A_RESULT = f"""run_id = :run AND state <> '{REPLACED}'
    AND (SELECT checked_at FROM sites WHERE sites.id = site_id) IS NOT NULL"""
_COPY_ASIDE = text(f"""
    INSERT INTO entries (run_id, position, {_COLUMNS})
    SELECT :aside, position + (SELECT coalesce(max(position), -1) + 1 FROM entries WHERE run_id = :aside), {_COLUMNS}
    FROM entries WHERE {_HAS_A_RESULT}""")
_REPLACE_COPIED = text(f"UPDATE entries SET state = '{REPLACED}' WHERE {_HAS_A_RESULT}")


def set_aside(connection: Connection, run: int) -> None:
    """A run may be resumed with other rows in its list, which will overwrite those that it has.

    So the rows with a result move to the negative of the run's number, where they are like those of an earlier run.
    """
    connection.execute(_COPY_ASIDE, {"run": run, "aside": -run})
    connection.execute(_REPLACE_COPIED, {"run": run})


def add(database: Database, connection: Connection, run: int, listings: Sequence[Listing]) -> None:
    """Store consecutive rows, each in place of any earlier run's version of it."""
    site_ids = _site_ids(connection, [listing.key for listing in listings if listing.key is not None])
    files = names.register(connection, {listing.file: listing.list for listing in listings if listing.file})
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
    """After the run's last row. Returns how many rows have gone from the files that it read whole."""
    connection.execute(delete(entries).where(entries.c.run_id == run, entries.c.position >= rows))
    whole = set(map(path_digest, whole_files))
    if moves.follow_moves(connection, run, whole):
        connection.execute(_REPLACE_EARLIER, {"run": run, "first": 0, "last": rows})
    for first, last in repair.restore_cells(connection, run):
        connection.execute(_REPLACE_EARLIER, {"run": run, "first": first, "last": last})
    for file in whole:
        connection.execute(_REPLACE_CHANGED, {"run": run, "file": file})
    readable = whole - repair.keep_stored_rows(connection, run)
    unlisted = sum(connection.execute(_UNLIST, {"run": run, "file": file}).rowcount for file in readable)
    connection.execute(delete(entries).where(entries.c.run_id == -run, entries.c.state == REPLACED))
    names.label_all(connection)
    return unlisted


def _site_ids(connection: Connection, keys: list[str]) -> dict[str, int]:
    """The numbers of the sites with these keys, adding those that are new."""
    digests = {key: text_digest(key) for key in keys}

    def numbers() -> dict[bytes, int]:
        return dict(connection.execute(_KNOWN_SITES, {"digests": list(digests.values())}).all())

    known = numbers()
    if new := [{"key": key, "key_digest": digest} for key, digest in digests.items() if digest not in known]:
        connection.execute(sites.insert(), new)
        known = numbers()  # RETURNING would need SQLite 3.35, which some long-lived systems lack
    return {key: known[digest] for key, digest in digests.items()}
