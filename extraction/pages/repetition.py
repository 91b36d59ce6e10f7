"""Class text that a site repeats from page to page as boilerplate."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

from msgspec.structs import replace

from extraction.pages.page import Page, ParagraphKind

# A paragraph is repeated when it is on this share of a site's pages, but on no fewer than MIN_PAGES.
# ENOUGH_PAGES are enough on any site, since a large site's sections have templates of their own.
REPEATED_SHARE = 0.3
MIN_PAGES, ENOUGH_PAGES = 3, 20


def demote_repeated(pages: Sequence[Page]) -> list[Page]:
    """Return a site's classified pages, in the same order, with repeated paragraphs as boilerplate."""
    repeated = _repeated(pages)
    return [
        replace(
            page,
            kinds=[
                ParagraphKind.BOILERPLATE if paragraph in repeated else kind
                for paragraph, kind in zip(_paragraphs(page), page.kinds, strict=True)
            ],
        )
        for page in pages
    ]


def without_shared_boilerplate(pages: Sequence[Page], section: Sequence[int]) -> list[Page]:
    """Return the pages with these numbers, less the boilerplate that the rest of the site has too."""
    shared = {text for at in set(range(len(pages))) - set(section) for text in pages[at].texts}

    def trimmed(page: Page) -> Page:
        paragraphs = zip(page.texts, page.kinds, strict=True)
        kept = [kind != ParagraphKind.BOILERPLATE or text not in shared for text, kind in paragraphs]
        fields = {name: list(compress(getattr(page, name), kept)) for name in ("texts", "places", "kinds")}
        return replace(page, **fields)

    return [trimmed(pages[at]) for at in section]


def _repeated(pages: Sequence[Page]) -> set[tuple[str, int]]:
    counts, distinct = Counter[tuple[str, int]](), set[int]()
    for page in pages:
        paragraphs = frozenset(_paragraphs(page))
        if hash(paragraphs) not in distinct:  # one page under several addresses counts once
            distinct.add(hash(paragraphs))
            counts.update(paragraphs)
    limit = min(max(REPEATED_SHARE * len(distinct), MIN_PAGES), ENOUGH_PAGES)
    return {paragraph for paragraph, count in counts.items() if count >= limit}


def _paragraphs(page: Page) -> Iterator[tuple[str, int]]:
    """The place is part of a paragraph's identity, so a heading is not mistaken for the menu item that names it."""
    return zip(page.texts, page.places, strict=True)
