"""The records that go into the store and come out of it. Importing them does not load SQLAlchemy."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from enum import StrEnum
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct, json, to_builtins

from extraction.results import Phrase, SiteFields, Summary

OK = "ok"
WAITING = "waiting"
BAD_ADDRESS = "bad_address"
UNLISTED = "unlisted"  # the status of a row that has gone from its list
FAILED = "failed"  # in a filter, every status but those of `NOT_FAILED`
NOT_FAILED = (OK, WAITING, UNLISTED)

GIST = "gist"
NARRATIVE = "narrative"
FAILURES = "failures"  # the `Coverage.stopped_by` of a crawl that too many failed requests ended
CONVERGED = "converged"  # that of a crawl which ended as its latest pages brought little that was new
UNDATED = datetime(1970, 1, 1, tzinfo=UTC)  # the time of an archive that gives none

SITE_FIELDS = tuple(each.name for each in fields(SiteFields))


class Run(Struct, frozen=True):
    id: int
    resumed: bool


class Listing(Struct, frozen=True):
    """One row of a site list, or one address from the command line."""

    position: int  # counts from 0 through all the targets of a run
    id: str
    url: str
    key: str | None  # the site's normalised address; None if `url` is unusable
    list: str = ""
    category: str = ""
    columns: dict[str, str] = {}
    problem: str = ""  # why `url` is unusable, or else that some cells could not be read
    file: str = ""  # the list's full path; empty for a pipe or a typed address


class WaitingSite(Struct, frozen=True):
    site: int
    position: int  # of the first row that lists it
    key: str
    url: str

    @property
    def host(self) -> str:
        """With its port, and without `www`."""
        return self.key.partition("/")[0]


class Progress(Struct, frozen=True):
    """How far a run is. A site counts once, however many rows list it."""

    sites: int
    done: int
    ok: int
    unusable: int  # rows with no site


class Fetch(Struct):
    """The outcome of requesting one address."""

    url: str
    outcome: str
    reason: str = ""
    http_status: int = 0
    location: str = ""  # where the address led
    title: str = ""
    depth: int = 0
    etag: str = ""
    last_modified: str = ""
    encoding: str = ""
    digest: str = ""  # of the body
    analysis: bytes | None = None  # the parsed page, as the crawler packed it
    refresh: str = ""  # the `Refresh` header
    html: bytes | None = None  # from `pack_body`; may be left out if the site already has this digest


class Paragraphs(Struct, frozen=True):
    """A site's paragraphs, as `storage.packing.pack_paragraphs` makes them."""

    pages: list[tuple[str, bytes]] = []  # address, and a compressed JSON array of texts and indexes into `repeated`
    repeated: list[str] = []


class Coverage(Struct, frozen=True, omit_defaults=True):
    """Which of a site's pages a crawl asks for and, once it has ended, what stopped it."""

    scope: dict[str, Any] = {}  # the options that choose among pages, where they are given
    render: bool = False
    max_depth: int | None = None
    budgets: dict[str, float] = {}  # by option; a crawl that converged has the pages that it read as `max_pages`
    stopped_by: str = ""  # one of the budgets, `CONVERGED` or `FAILURES`
    has_unknown_scope: bool = False  # 0.1.0 recorded neither the scope nor the depth
    may_converge: bool = False  # whether it was left to the crawl how many pages are enough

    def covers(self, request: "Coverage") -> bool:
        """Whether this crawl has read all that the other asks for."""
        if self.scope != request.scope or self.render < request.render or self.stopped_by == FAILURES:
            return False
        if self.max_depth is not None and (request.max_depth is None or request.max_depth > self.max_depth):
            return False
        if self.stopped_by == CONVERGED:
            return request.may_converge or request.budgets.get("max_pages", 0) <= self.budgets["max_pages"]
        return request.budgets.get(self.stopped_by, 0) <= self.budgets.get(self.stopped_by, 0)

    def is_like(self, other: "Coverage") -> bool:
        """Whether the two crawls would have read the same pages of an unchanged site."""
        return self == other or (self.covers(other) and other.covers(self))

    def as_json(self) -> str:
        return json.encode(self).decode()

    @classmethod
    def from_json(cls, text: str) -> "Coverage":
        return json.decode(text, type=cls) if text else cls(has_unknown_scope=True)


class StoredPage(Struct, frozen=True):
    url: str
    depth: int
    texts: list[str]  # each starts with the letter of its kind; see `storage.packing.MARKS`


class Shrinkage(Struct, frozen=True):
    """A crawl found that a stored site had shrunk. The summary is replaced only if a later crawl confirms that."""

    since: datetime
    words: int  # how many distinct words it found


class StoredCrawl(Struct, frozen=True):
    """The crawl that a site's stored summary was made from."""

    pages: list[StoredPage]  # the home page first
    coverage: Coverage
    captured_at: datetime | None
    shrinkage: Shrinkage | None
    status: str  # of the latest attempt
    final_url: str
    summary: Summary  # its name, contacts, topics, vector and gist


class EventKind(StrEnum):
    """What can happen to a site, the most serious first."""

    FAILED = "failed"
    NEW_SUBJECT = "new_subject"
    MOVED = "moved"
    RECOVERED = "recovered"
    CHANGED = "changed"


@dataclass(frozen=True)
class Move:
    phrase: str
    before: int | None  # the earlier rank; None for a phrase that entered the summary
    after: int | None  # None for a phrase that left it


class EventDetails(Struct, frozen=True, kw_only=True):
    """A site before and after a crawl. Only what bears on the event is given."""

    old_name: str | None = None
    new_name: str | None = None
    old_topic: str | None = None
    new_topic: str | None = None
    old_url: str | None = None
    new_url: str | None = None
    came: list[Move] = []
    went: list[Move] = []


class Difference(Struct, frozen=True):
    """How what a crawl has read differs from the stored crawl."""

    event: EventKind | None = None  # a new subject, a move or a change
    reason: str = ""
    details: EventDetails = EventDetails()
    stays_shrunk: bool = False  # the site had failed by shrinking, and is now stored at that size
    had_other_home: bool = False  # the home page that has been replaced did not fit the site


class SiteOutcome(EventDetails, frozen=True, kw_only=True):
    """A row of a site's history."""

    site_id: int
    happened_at: datetime
    event: str  # an `EventKind`; empty for a first crawl, and where one failure follows another
    compared_with: datetime | None  # the time of the good crawl before it
    status: str
    reason: str


def summary_columns(summary: Summary) -> dict[str, Any]:
    """The values that a summary sets in `sites`. Lists have their own tables, and notes come from `CrawlResult`."""
    values = {name: value for name, value in vars(summary).items() if name not in ("lists", "notes")}
    columns: dict[str, Any] = to_builtins(values, builtin_types=[bytes, datetime])
    return columns


class CrawlResult(Struct, frozen=True):
    """How a site's crawl ended. Unless `status` is `OK`, an earlier summary stays."""

    status: str
    reason: str = ""
    final_url: str = ""
    summary: Summary = msgspec.field(default_factory=Summary)
    notes: Sequence[str] = ()  # on the crawl and on its summary
    paragraphs: Paragraphs = Paragraphs()
    outcomes: Mapping[str, str] = {}  # by address, for the fetches whose stored outcome must change
    coverage: Coverage = Coverage()
    archived_at: datetime | None = None  # when the pages were captured, if they come from an archive
    shrinkage: Shrinkage | None = None  # if the crawl failed because the site had shrunk
    difference: Difference | None = None


class Filter(Struct, frozen=True):
    """Which rows to read. An empty field matches every row. The last four take alternatives, with commas between."""

    list: str = ""
    category: str = ""  # with the categories below it
    language: str = ""
    status: str = ""  # or `FAILED`
    topic: str = ""  # a whole name, or either of its levels
    country: str = ""  # an ISO 3166 code


@dataclass(kw_only=True)
class _LeadingFields:
    """A dataclass lists the fields of its last base first, so these lead a `Row` in JSON and in pandas."""

    id: str
    url: str
    status: str
    reason: str = ""
    language: str = ""
    pages: int = 0
    phrases: list[Phrase] = field(default_factory=list)


@dataclass(kw_only=True)
class Row(SiteFields, _LeadingFields):
    """A list's row with what is known of its site."""

    notes: list[str] = field(default_factory=list)
    final_url: str = ""
    crawled_at: datetime | None = None  # of the summary
    checked_at: datetime | None = None  # of the status
    category: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    site: int | None = None
    list: str = ""

    @property
    def label(self) -> str:
        """What to call the site."""
        return self.name or self.id

    @property
    def place(self) -> str:
        return ", ".join(filter(None, [self.town, self.country]))

    @property
    def phrase_texts(self) -> Sequence[str]:
        return [item.phrase for item in self.phrases]

    @property
    def state(self) -> str:
        """The status with its reason, for people."""
        reason = "its crawl has not ended; if it was stopped, run it again" if self.status == WAITING else self.reason
        return f"{self.status}: {reason}" if reason else self.status

    def as_item(self) -> dict[str, Any]:
        """The row as plain data, for Scrapy's pipelines and feeds."""
        item: dict[str, Any] = to_builtins(self.as_dict())
        return item

    def as_dict(self) -> dict[str, Any]:
        """The row as it is written in JSON; `msgspec.to_builtins` makes plain data of it."""
        values = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "site"}
        phrases = [{"phrase": item.phrase, "score": item.score, "pages": item.pages} for item in self.phrases]
        return values | {"phrases": phrases} | {name: to_builtins(values[name]) for name in SITE_FIELDS}


def alternatives(value: str) -> list[str]:
    """The values in one field of a `Filter`, in lower case."""
    return [each.strip().lower() for each in value.split(",")] if value else []


@lru_cache(maxsize=1024)  # a list's rows come in runs of one category
def category_key(category: str) -> str:
    """Normalise a category: `Top/Arts/Visual_Arts` is `arts/visual arts/`, a prefix of its subcategories' keys."""
    return "".join(f"{step}/" for step in category_steps(category.casefold()))


def category_steps(category: str) -> list[str]:
    """The names in a category's path: `Top/Arts/Visual_Arts` has `Arts` and `Visual Arts`."""
    spaced = unicodedata.normalize("NFC", category).replace("_", " ")
    steps = [step.strip() for step in re.split("[/>]", spaced) if step.strip()]
    return steps[1:] if steps and steps[0].casefold() == "top" else steps
