"""Writing the whole report: the assets, a page for each row, the digest and the index."""

from collections.abc import Callable, Collection, Sequence
from importlib.resources import files
from pathlib import Path

from msgspec.structs import asdict

from sitegist.queries.digest import Since, events_since, start_of
from sitegist.queries.library import unmet_filter
from sitegist.report.digest_page import digest_page
from sitegist.report.directory import Directory
from sitegist.report.folder import ReportError, ReportFolder
from sitegist.report.index_page import csv_script, index_page
from sitegist.report.site_page import site_page
from storage import Store
from storage.records import Filter, Row
from storage.rows import EVERYTHING

INDEX = "index.html"
DIGEST = "changes.html"
CSV_SCRIPT = "report-csv.js"
ASSETS = ("report.css", "report.js", "report-links.js", "report-map.js", "report-search.js")


def write_report(
    store: Store,
    root: Path,
    where: Filter = EVERYTHING,
    on_page: Callable[[int, int], None] | None = None,
    columns: Sequence[str] = (),
    since: Since = "30d",
) -> int:
    """Write or renew the report in `root`, and return its number of sites.

    `on_page` is called with the pages done and their total. A report is made to be passed on, so it leaves out the
    lists' own columns, except those in `columns`. Its digest starts at `since`.
    """
    start = start_of(since)
    rows = list(store.rows.all(where))
    if not rows:
        reason = "There are no sites yet." if where == EVERYTHING else "No site matches the filters."
        raise ReportError(unmet_filter(store, asdict(where)) or reason)
    _keep_columns(rows, columns)
    directory = Directory(store, where, rows, events_since(store, start, where))
    folder = ReportFolder(root, {INDEX, DIGEST, CSV_SCRIPT, *ASSETS, *(entry.page for entry in directory.entries)})
    for asset in ASSETS:
        folder.write(asset, (files("sitegist.report") / "assets" / asset).read_text(encoding="utf-8"))
    for done, entry in enumerate(directory.entries, 1):
        folder.write(entry.page, site_page(store, entry))
        if on_page:
            on_page(done, len(rows))
    # In this order, a report that is stopped half way still has no broken link on its front page.
    folder.write(DIGEST, digest_page(directory, start))
    folder.write(CSV_SCRIPT, csv_script(directory.entries, columns))
    folder.write(INDEX, index_page(directory))
    folder.remove_outdated()
    return len(rows)


def _keep_columns(rows: Collection[Row], wanted: Sequence[str]) -> None:
    known = dict.fromkeys(name for row in rows for name in row.columns)
    for name in wanted:
        if name not in known:
            raise ReportError(f"No row has the column {name!r}. Their own columns: {', '.join(known) or 'none'}.")
    for row in rows:
        row.columns = {name: row.columns[name] for name in wanted if name in row.columns}
