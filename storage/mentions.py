"""Where a site is named outside its own rows: in the labels of runs and in the history of schedules."""

from collections.abc import Callable

from sqlalchemy import select, update

from storage.database import Database
from storage.schema.tables import runs, schedule_runs, sites
from storage.schema.types import text_digest


def site_with_key(database: Database, key: str) -> int | None:
    with database.read() as connection:
        return connection.execute(select(sites.c.id).filter_by(key_digest=text_digest(key))).scalar()


def rewrite(database: Database, label: Callable[[str], str], message: Callable[[str], str]) -> None:
    """Pass every run's label and every message of a schedule's history through these functions."""
    changes = []
    with database.read() as connection:
        for column, edit in ((runs.c.label, label), (schedule_runs.c.message, message)):
            for number, old in connection.execute(select(column.table.c.id, column)).all():
                if (new := edit(old)) != old:
                    changes.append(update(column.table).filter_by(id=number).values({column: new}))
    with database.write() as connection:
        for change in changes:
            connection.execute(change)
