"""What the phrase methods and the post-crawl job return. `storage` imports this, so it must not import NumPy."""

from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

SUMMARY_SIZE = 25
MAX_TOPICS = 3


class Evidence(Struct, frozen=True):
    """Why a phrase is in a summary. Version 0.1.0 stored no `span`, and only the site's first ten pages with it."""

    page_urls: tuple[str, ...] = ()  # all that have the phrase, starting with that of the sentence
    sentence: str = ""
    ranks: dict[str, int] = {}  # by method; a method that does not list the phrase is left out
    span: tuple[int, int] | None = None  # where the phrase starts and ends in the sentence
    part: Literal["", "title", "metadata", "unknown"] = ""  # of its page, if the sentence is not in the text

    @property
    def sentence_url(self) -> str:
        """The page that the sentence is on, if that is known."""
        is_known = self.span and (self.part != "unknown" or len(self.page_urls) == 1)
        return self.page_urls[0] if is_known else ""


@dataclass(slots=True)  # users get these, and pandas makes columns of a dataclass
class Phrase:
    phrase: str
    score: float
    pages: int
    evidence: Evidence | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Topic:
    topic: str  # such as "Health/Dentistry"
    score: float  # the probability that an editor would accept it


@dataclass(kw_only=True)
class SiteFields:
    """The fields that pass from a `Summary` to the site's rows. Each has the column of its name in the `sites` table.

    A field that is added here becomes a JSON key, a Python attribute, and the column `site_NAME` of CSV and of the
    `site_summaries` view. Its default stands for an unknown value. docs/contributing.md has the steps.
    """

    sentences: list[str] = field(default_factory=list)
    topics: list[Topic] = field(default_factory=list, metadata={"first": "topic"})  # up to three, best first
    name: str | None = None  # the owner's, as the site writes it
    description: str | None = None  # up to 30 words
    town: str | None = None
    country: str | None = None  # an ISO 3166 code
    phone: str | None = None
    email: str | None = None
    social: list[str] = field(default_factory=list)  # the addresses of its own pages on social networks
    sells_online: bool | None = None


@dataclass(kw_only=True)
class Summary(SiteFields):
    """All that is computed from a site's pages. A field that is added here is stored, but is not part of a row."""

    language: str = ""
    lists: dict[str, list[Phrase]] = field(default_factory=dict)  # by method, from narrative text
    notes: list[str] = field(default_factory=list)  # such as that there was little prose, or that input was capped
    vector: bytes = b""  # what the site is about, for `meaning.vectors.unpack_vectors`; empty if it has no phrases
    sources: dict[str, str] = field(default_factory=dict)  # for each field of the entry, the page that gave its value
