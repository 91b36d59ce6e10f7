"""The page of one site."""

from collections.abc import Mapping
from itertools import groupby, zip_longest
from operator import itemgetter
from typing import NamedTuple

from extraction.results import Phrase
from sitegist.choices import METHODS
from sitegist.queries.changes import changes_in
from sitegist.queries.digest import HEADINGS
from sitegist.queries.why import located_evidence
from sitegist.report.directory import Entry
from sitegist.report.rendering import render
from storage import Store
from storage.records import GIST, NARRATIVE

PAGES_SHOWN = 3  # for each phrase, beside that of its sentence
MAX_PARAGRAPHS = 200  # of the marked page
MAX_CHARACTERS = 20_000
MAX_BOILERPLATE = 320  # characters shown of consecutive boilerplate paragraphs


class MarkedPage(NamedTuple):
    """The start of a crawled page, to be shown with each paragraph marked by its kind."""

    url: str
    paragraphs: list[tuple[str, str]]  # kind and text
    is_cut: bool


def site_page(store: Store, entry: Entry) -> str:
    row = entry.row
    site = row.site if row.crawled_at else None
    lists = store.sites.lists(site) if site else {}
    paragraphs = store.sites.paragraphs(site) if site else {}
    columns = _columns(lists)
    return render(
        "site.html",
        row=row,
        entry=entry,
        phrases=[(item, located_evidence(item, paragraphs)) for item in lists.get((GIST, NARRATIVE), [])],
        pages_shown=PAGES_SHOWN,
        methods=METHODS,
        headings=HEADINGS,
        columns=columns,
        ranks=zip_longest(*columns.values(), fillvalue=""),
        chosen={item.phrase.lower() for item in row.phrases},
        page=_marked_page(paragraphs),
        change=changes_in(store.sites.history(site)) if site else None,
    )


def _columns(lists: Mapping[tuple[str, str], list[Phrase]]) -> dict[str, list[str]]:
    """Each stored list under its label, the summary first."""
    return {
        label if text == NARRATIVE else f"{label}, {text} text": [item.phrase for item in lists[method, text]]
        for text in dict.fromkeys([NARRATIVE, *(text for _, text in lists)])
        for method, label in METHODS.items()
        if lists.get((method, text))
    }


def _marked_page(pages: Mapping[str, list[tuple[str, str]]]) -> MarkedPage | None:
    """The start of the home page or, if that has no narrative, of the first page that has."""
    starts = (_start(url, paragraphs) for url, paragraphs in pages.items() if paragraphs)
    first = next(starts, None)
    if first is None or _has_narrative(first):
        return first
    return next(filter(_has_narrative, starts), first)


def _has_narrative(page: MarkedPage) -> bool:
    return any(kind == NARRATIVE for kind, _ in page.paragraphs)


def _start(url: str, paragraphs: list[tuple[str, str]]) -> MarkedPage:
    """As much of a page as is shown. Consecutive boilerplate, such as a menu, is shortened to one paragraph."""
    shown: list[tuple[str, str]] = []
    for kind, run in groupby(paragraphs, key=itemgetter(0)):
        texts = [text for _, text in run]
        if kind == "boilerplate":
            texts = [_shortened(" · ".join(texts), MAX_BOILERPLATE)]
        shown += [(kind, text) for text in texts]
    room = MAX_CHARACTERS
    for position, (kind, text) in enumerate(shown):
        if len(text) > room or position == MAX_PARAGRAPHS:
            return MarkedPage(url, [*shown[:position], (kind, _shortened(text, room))], is_cut=True)
        room -= len(text)
    return MarkedPage(url, shown, is_cut=False)


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"
