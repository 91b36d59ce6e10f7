"""How old each summary's pages are, what its crawl covered, and since when its site has been small."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Moment = sa.DateTime(timezone=True)

_sites = sa.table(
    "sites",
    *map(sa.column, ["id", "reason", "pages", "coverage"]),
    sa.column("notes", sa.JSON),
    sa.column("crawled_at", Moment),
    sa.column("captured_at", Moment),
)
_BUDGET = re.compile(r"stopped at the (?:budget|limit) of ([\d.e+]+) (pages|requests|seconds)")
_OPTIONS = {"pages": "max_pages", "requests": "max_requests", "seconds": "max_time"}


def upgrade() -> None:
    op.add_column("sites", sa.Column("captured_at", Moment))
    op.add_column("sites", sa.Column("shrunk_at", Moment))
    op.add_column("sites", sa.Column("shrunk_words", sa.Integer))
    for table, name in (("sites", "coverage"), ("history", "coverage"), ("fetches", "refresh")):
        op.add_column(table, sa.Column(name, sa.Text, server_default="", nullable=False))
    op.execute("UPDATE sites SET captured_at = crawled_at")
    _date_archives()
    _read_budgets()
    # These pages must be fetched whole: the first are only parts, and the `Refresh` header of the others was not kept.
    op.execute("UPDATE fetches SET etag = '', last_modified = '' WHERE http_status = 206 OR outcome = 'redirect'")


def _date_archives() -> None:
    """The day of a capture stands only in the site's notes."""
    connection = op.get_bind()
    is_archived = sa.cast(_sites.c.notes, sa.Text).like("%Read from an archive%")
    for site, notes in connection.execute(sa.select(_sites.c.id, _sites.c.notes).where(is_archived)).all():
        day = None
        if found := re.search(r"Read from an archive of ([\d-]{10})", " ".join(notes)):
            with suppress(ValueError):
                day = datetime.fromisoformat(found[1]).replace(tzinfo=UTC)
        connection.execute(_sites.update().where(_sites.c.id == site).values(captured_at=day))


def _read_budgets() -> None:
    """A crawl's options were not kept, but its reason names the budget or the trouble that ended it."""
    connection = op.get_bind()
    summarised = _sites.c.crawled_at.is_not(None)
    # A crawl that nothing stopped was asked for at least the pages that it has.
    for pages in connection.scalars(sa.select(_sites.c.pages).where(_sites.c.pages > 0).distinct()).all():
        coverage = _coverage(budgets=_budgets(pages))
        connection.execute(_sites.update().where(_sites.c.pages == pages).values(coverage=coverage))
    reasons = sa.select(_sites.c.reason).where(summarised, _sites.c.reason.like("stopped at %")).distinct()
    for reason in connection.scalars(reasons).all():
        if budget := _BUDGET.match(reason):
            option, size = _OPTIONS[budget[2]], float(budget[1])
            budgets = _budgets(size) if option == "max_pages" else {option: size}
            coverage = _coverage(budgets=budgets, stopped_by=option)
            connection.execute(_sites.update().where(summarised, _sites.c.reason == reason).values(coverage=coverage))
    is_cut_off = _sites.c.reason.like("stopped early%") | _sites.c.reason.like("stopped after %")
    connection.execute(_sites.update().where(summarised, is_cut_off).values(coverage=_coverage(stopped_by="failures")))
    op.execute("UPDATE history SET coverage = coalesce((SELECT coverage FROM sites WHERE id = history.site_id), '')")


def _coverage(**known: object) -> str:
    return json.dumps(known | {"has_unknown_scope": True})


def _budgets(pages: float) -> dict[str, float]:
    """The default budgets that go with one of pages."""
    return {"max_pages": pages, "max_requests": 3 * pages + 20, "max_time": max(600, 6 * pages)}
