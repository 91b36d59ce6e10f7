"""The items of a crawl: a `PageItem` for each page and, when a site ends, a plain `dict` for each of its rows."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, Self

from scrapy import Field, Item

from crawler.analysis.packing import mark_edited, pack_page, unpack_page
from crawler.outcomes import Outcome
from extraction.pages.page import Page, ParagraphKind
from storage.records import Fetch


@dataclass(slots=True, eq=False)
class PendingPage:
    """A page on its way to the database. Once classified it stays packed, unless a user's component reads it."""

    site: int
    fetch: Fetch
    unclassified: Page | None  # until the narrative pipeline has put it in `fetch.analysis`
    save: Callable[[int, Fetch], asyncio.Future[None]]
    done: asyncio.Future[None]
    is_edited: bool = False
    is_stored: bool = False
    has_left_spider: bool = False

    def __deepcopy__(self, memo: object) -> Self:
        """Copies of an item stand for the same page."""
        return self

    def read(self) -> Page:
        return self.unclassified or unpack_page(self.fetch.analysis or b"")

    def write(self, page: Page) -> None:
        if self.unclassified:
            self.unclassified = page
        else:
            self.fetch.analysis = pack_page(page)

    def store(self) -> asyncio.Future[None]:
        if self.unclassified:  # the narrative pipeline is switched off
            page, self.unclassified, self.is_edited = self.read(), None, True
            page.kinds, page.layout = page.kinds or [ParagraphKind.CONTENT] * len(page.texts), None
            self.write(page)
        if self.is_edited and self.fetch.analysis:
            self.fetch.analysis = mark_edited(self.fetch.analysis)
        self.is_stored = True
        return self.save(self.site, self.fetch)

    def drop(self, reason: str, outcome: Outcome = Outcome.DROPPED) -> None:
        """Store only why the page is not used, and none of its text."""
        before = self.fetch
        self.unclassified = None
        self.fetch = Fetch(before.url, outcome, reason, before.http_status, before.location, depth=before.depth)
        self.store().add_done_callback(lambda _: self.finish())

    def finish(self) -> None:
        if not self.done.done():
            self.done.set_result(None)


class PageItem(Item):
    """A page, with `url`, `title` and `paragraphs`. Each paragraph is a `dict` with `text` and `kind`.

    What a pipeline changes in the title or the paragraphs is stored and summarised. Other keys may be added, for later
    pipelines to read.
    """

    url = Field()
    title = Field()
    paragraphs = Field()  # decoded only if a component reads it

    _page: PendingPage

    @classmethod
    def of(cls, page: PendingPage) -> Self:
        item = cls(url=page.fetch.location, title=page.fetch.title, paragraphs=None)
        item._page = page
        return item

    @property
    def page(self) -> PendingPage:
        return self._page

    def __getitem__(self, key: str) -> Any:
        if key == "paragraphs" and super().__getitem__(key) is None:
            self[key] = _paragraphs(self._page.read())
        return super().__getitem__(key)

    def __setitem__(self, key: str, value: Any) -> None:
        self.fields.setdefault(key, Field())
        super().__setitem__(key, value)

    def __repr__(self) -> str:
        return f"<PageItem {self['url']}>"

    def copy(self) -> Self:
        item = super().copy()
        item._page = self._page
        return item

    def apply_edits(self) -> None:
        """Put what a user's component has changed into the page."""
        title, paragraphs = self["title"], super().__getitem__("paragraphs")
        if paragraphs is None and title == self._page.fetch.title:
            return
        if not all(isinstance(text, str) for text in [title, *(each["text"] for each in paragraphs or ())]):
            raise TypeError("a page's title and the text of each paragraph must be strings")
        page, self["paragraphs"] = self._page.read(), None
        if paragraphs is not None and paragraphs != _paragraphs(page):
            if page.layout and len(paragraphs) != len(page.texts):
                raise ValueError("only a pipeline numbered from 21 to 29 may add or remove paragraphs")
            places = dict(zip(page.texts, page.places, strict=True))
            page.texts, page.kinds = (
                [each["text"] for each in paragraphs],
                [ParagraphKind(each["kind"]) for each in paragraphs],
            )
            if len(page.places) != len(page.texts):
                page.places = [places.get(text, 0) for text in page.texts]
        elif title == page.title:
            return
        page.title = self._page.fetch.title = title
        self._page.write(page)
        self._page.is_edited = True


def _paragraphs(page: Page) -> list[dict[str, str]]:
    kinds = chain(page.kinds, repeat(ParagraphKind.CONTENT))
    return [{"text": text, "kind": kind.value} for text, kind in zip(page.texts, kinds, strict=False)]
