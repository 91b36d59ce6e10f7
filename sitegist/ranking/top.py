"""Rows with as many phrases as `--top` asks for."""

from collections.abc import Generator, Iterable
from dataclasses import replace

from extraction.results import SUMMARY_SIZE
from storage.records import GIST, NARRATIVE, Row


def with_top(
    rows: Iterable[Row], top: int | None, db: str, method: str = GIST, text: str = NARRATIVE
) -> Generator[Row, None, None]:
    """Cut each row's list short or, for more phrases than are stored, rank its pages again. Nothing is stored."""
    if top is None:
        yield from rows
        return
    # These load NumPy and SQLAlchemy, which a crawl's own process does without.
    from sitegist.ranking.config import RankingConfig
    from sitegist.ranking.stored import rank_rows
    from storage import Store

    if top <= SUMMARY_SIZE:
        yield from (replace(row, phrases=row.phrases[:top]) for row in rows)
        return
    with Store.open(db, create=False) as store:
        for row, phrases in rank_rows(store, rows, RankingConfig.parse(method=method, text=text, top=top)):
            yield replace(row, phrases=[replace(item, evidence=None) for item in phrases] or row.phrases)
