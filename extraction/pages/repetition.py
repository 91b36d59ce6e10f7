"""Text that a site repeats from page to page is boilerplate."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from extraction.pages.page import Kind, Page


def demote_repeated(pages: Sequence[Page]) -> list[Page]:
    """Return a site's classified pages, in the same order, with repeated paragraphs as boilerplate."""
    counts = Counter(text for page in pages for text in set(page.texts))
    limit = max(3, 0.3 * len(pages))
    return [
        replace(
            page,
            kinds=[
                Kind.BOILERPLATE if counts[text] >= limit else kind
                for text, kind in zip(page.texts, page.kinds, strict=True)
            ],
        )
        for page in pages
    ]
