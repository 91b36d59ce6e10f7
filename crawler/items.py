"""What the spider hands to the item pipelines."""

from dataclasses import dataclass, field

from storage.records import Fetch


@dataclass(slots=True)
class FetchedPage:
    site: int
    fetch: Fetch
    # The encoded `Page` while it is being classified; None if there is none, or if it has not changed.
    parsed: bytes | None = None


@dataclass(eq=False)
class PageBatch:
    """Pages of any sites. They travel together because each step is a trip to another process.

    The only other item is a site's row, a plain `dict`, which is what `-O` and the user's pipelines get.
    """

    pages: list[FetchedPage] = field(repr=False)
