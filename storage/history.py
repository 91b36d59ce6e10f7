"""A site's earlier summaries: which two of them show how the site has changed."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from storage.records import Coverage
from storage.schema.tables import history

NEWEST_FIRST = history.c.crawled_at.desc(), history.c.run_id.desc()

Summaries = list[tuple[datetime, list[str]]]  # the time and phrases of crawls, newest first


def comparable(rows: Iterable[Any]) -> Summaries:
    """Of one site's rows, the newest and the latest before it whose options would have read the same pages."""
    rows = iter(rows)
    if (newest := next(rows, None)) is None:
        return []
    coverage = Coverage.from_json(newest.coverage)
    earlier = next((row for row in rows if coverage.is_like(Coverage.from_json(row.coverage))), None)
    return [(row.crawled_at, row.phrases) for row in (newest, earlier) if row]
