"""The page of what happened to the report's sites in a period."""

from collections import defaultdict
from datetime import datetime

from sitegist.queries.digest import HEADINGS, Event
from sitegist.report.directory import Directory, Entry
from sitegist.report.rendering import render


def digest_page(directory: Directory, start: datetime) -> str:
    by_kind = defaultdict[str, list[tuple[Entry, Event]]](list)
    for entry, event in directory.events:
        by_kind[event.event].append((entry, event))
    return render("changes.html", sections=by_kind, headings=HEADINGS, start=start)
