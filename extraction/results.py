"""What the phrase methods and the post-crawl job return."""

from dataclasses import dataclass, field

from msgspec import Struct


class Evidence(Struct, frozen=True):
    """Why a phrase is in a summary."""

    page_urls: tuple[str, ...]
    sentence: str
    ranks: dict[str, int]  # by method; a method that does not list the phrase is left out


@dataclass(frozen=True)  # users get these, and pandas makes columns of a dataclass
class Phrase:
    phrase: str
    score: float
    pages: int
    evidence: Evidence | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Topic:
    topic: str  # such as "Health/Dentistry"
    score: float  # the probability that an editor would accept it


class Summary(Struct, frozen=True):
    language: str
    lists: dict[str, list[Phrase]]  # by method
    sentences: list[str]
    notes: list[str]  # such as that there was little prose, or that input was capped
    vector: bytes = b""  # what the site is about, for `meaning.vectors.unpack_vectors`; empty if it has no phrases
    topics: list[Topic] = []  # up to three, best first
