"""The page of one site."""

from collections.abc import Mapping, Sequence
from itertools import groupby, zip_longest
from operator import itemgetter
from typing import NamedTuple

from extraction.results import Evidence, Phrase
from sitegist.choices import METHODS
from sitegist.queries.changes import changes_in
from sitegist.report.rendering import render
from storage import Store
from storage.records import GIST, NARRATIVE, Row

MAX_PARAGRAPHS = 200  # of the marked page
MAX_CHARACTERS = 20_000
MAX_BOILERPLATE = 320  # characters shown of consecutive boilerplate paragraphs


class SimilarSite(NamedTuple):
    """A similar site that is also in the report."""

    page_name: str
    row: Row
    score: float
    shared: Sequence[str]


class MarkedPage(NamedTuple):
    """The start of a crawled page, to be shown with each paragraph marked by its kind."""

    url: str
    paragraphs: list[tuple[str, str]]  # kind and text
    is_cut: bool


def site_page(store: Store, row: Row, similar: Sequence[SimilarSite]) -> str:
    site = row.site if row.crawled_at else None
    lists = store.sites.lists(site) if site else {}
    columns = _columns(lists)
    return render(
        "site.html",
        row=row,
        phrases=lists.get((GIST, NARRATIVE), []),
        no_evidence=Evidence(),
        methods=METHODS,
        columns=columns,
        ranks=zip_longest(*columns.values(), fillvalue=""),
        chosen={item.phrase.lower() for item in row.phrases},
        page=_marked_page(store.sites.paragraphs(site)) if site else None,
        similar=similar,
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
