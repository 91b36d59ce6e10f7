"""The two steps that give each paragraph its kind. Both take a batch of pages and return new ones."""

from collections.abc import Sequence

from msgspec.structs import replace

from extraction.pages.length import find_long
from extraction.pages.page import Kind, Page, Place

_FURNITURE = (Place.MENU | Place.HEADER | Place.FOOTER | Place.ASIDE | Place.LINK).value


def classify_length(pages: Sequence[Page]) -> list[Page]:
    """Class long paragraphs as narrative, until the next step has judged them, and short ones as content."""
    return [
        replace(page, kinds=[Kind.NARRATIVE if long else Kind.CONTENT for long in find_long(page)]) for page in pages
    ]


def classify_narrative(pages: Sequence[Page]) -> list[Page]:
    """Give the final kinds to pages that have passed `classify_length`, and drop their layout."""
    return [
        replace(
            page,
            kinds=[
                Kind.BOILERPLATE if place & _FURNITURE else kind
                for kind, place in zip(page.kinds, page.places, strict=True)
            ],
            layout=None,
        )
        for page in pages
    ]


def classify_pages(pages: Sequence[Page]) -> list[Page]:
    """Run both steps."""
    return classify_narrative(classify_length(pages))
