"""Writing the whole report: the assets, a page for each row and the index."""

from collections.abc import Callable, Collection, Mapping, Sequence
from importlib.resources import files
from pathlib import Path

from msgspec.structs import asdict

from sitegist.queries.library import unmet_filter
from sitegist.report.folder import ReportError, ReportFolder
from sitegist.report.index_page import index_page, page_names
from sitegist.report.site_page import SimilarSite, site_page
from storage import Store
from storage.records import Filter, Row
from storage.rows import EVERYTHING

INDEX = "index.html"
ASSETS = ("report.css", "report.js")
SIMILAR_SITES = 5


def write_report(
    store: Store,
    root: Path,
    where: Filter = EVERYTHING,
    on_page: Callable[[int, int], None] | None = None,
    columns: Sequence[str] = (),
) -> int:
    """Write or renew the report in `root`, and return its number of sites.

    `on_page` is called with the pages done and their total. A report is made to be passed on, so it leaves out the
    lists' own columns, except those in `columns`.
    """
    rows = page_names(store.rows.all(where))
    if not rows:
        reason = "There are no sites yet." if where == EVERYTHING else "No site matches the filters."
        raise ReportError(unmet_filter(store, asdict(where)) or reason)
    _keep_columns(rows.values(), columns)
    folder = ReportFolder(root, {INDEX, *ASSETS, *rows})
    for asset in ASSETS:
        folder.write(asset, (files("sitegist.report") / "assets" / asset).read_text(encoding="utf-8"))
    similar = _similar(store, where, rows)
    for done, (name, row) in enumerate(rows.items(), 1):
        folder.write(name, site_page(store, row, similar.get(row.site, [])))
        if on_page:
            on_page(done, len(rows))
    # In this order, a report that is stopped half way still has no broken link on its front page.
    folder.write(INDEX, index_page(rows))
    folder.remove_outdated()
    return len(rows)


def _keep_columns(rows: Collection[Row], wanted: Sequence[str]) -> None:
    known = dict.fromkeys(name for row in rows for name in row.columns)
    for name in wanted:
        if name not in known:
            raise ReportError(f"No row has the column {name!r}. Their own columns: {', '.join(known) or 'none'}.")
    for row in rows:
        row.columns = {name: row.columns[name] for name in wanted if name in row.columns}


def _similar(store: Store, where: Filter, rows: Mapping[str, Row]) -> dict[int | None, list[SimilarSite]]:
    """The most similar sites to each site, among the sites of this report only."""
    summarised = {row.site: (name, row) for name, row in reversed([*rows.items()]) if row.site and row.phrases}
    if len(summarised) < 2:
        return {}
    from sitegist.queries.similar import nearest_sites, shared_wording  # loads NumPy, which one site does not need
    from sitegist.queries.site_vectors import site_vectors

    def similar_site(site: int, other: int, score: float) -> SimilarSite:
        name, row = summarised[other]
        return SimilarSite(name, row, score, shared_wording(summarised[site][1].phrase_texts, row.phrase_texts))

    vectors = site_vectors(store, where)
    return {
        site: [similar_site(site, *near) for near in nearest.items() if near[0] in summarised]
        for site, nearest in nearest_sites(vectors, vectors, SIMILAR_SITES)
        if site in summarised  # a crawl may have ended since the rows were read
    }
