"""Text that a site repeats from page to page is boilerplate, however well it reads."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from extraction.pages.page import Kind, Page

# A paragraph is repeated when it is on this share of a site's pages, but on no fewer than the first number of pages.
# The second number is enough on any site, since a large site's sections have templates of their own.
REPEATED_SHARE = 0.3
FEWEST_PAGES, ENOUGH_PAGES = 3, 20


def demote_repeated(pages: Sequence[Page]) -> list[Page]:
    """Return a site's classified pages, in the same order, with repeated paragraphs as boilerplate."""
    # The place is part of a paragraph's identity, so a page's heading is not mistaken for the menu item that names it.
    paragraphs = [list(zip(page.texts, page.places, strict=True)) for page in pages]
    # One page under several addresses counts once.
    distinct = set(map(frozenset, paragraphs))
    limit = min(max(REPEATED_SHARE * len(distinct), FEWEST_PAGES), ENOUGH_PAGES)
    repeated = {paragraph for paragraph, count in Counter(chain.from_iterable(distinct)).items() if count >= limit}
    return [
        replace(
            page,
            kinds=[Kind.BOILERPLATE if key in repeated else kind for key, kind in zip(keys, page.kinds, strict=True)],
        )
        for page, keys in zip(pages, paragraphs, strict=True)
    ]
