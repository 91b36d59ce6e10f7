"""The two steps that give each paragraph its kind. Both take a batch of pages and return new ones."""

from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from extraction.pages.length import find_long
from extraction.pages.model.classifier import ParagraphClassifier, load_classifier
from extraction.pages.page import Page, ParagraphKind

# Enough to spread the cost of calling NumPy, and few enough for the arrays to stay in the processor's cache.
BATCH_PARAGRAPHS = 3000


def classify_length(pages: Sequence[Page]) -> list[Page]:
    """Class long paragraphs as narrative for now, and short ones as content."""
    narrative, content = ParagraphKind.NARRATIVE, ParagraphKind.CONTENT
    return [replace(page, kinds=[narrative if long else content for long in find_long(page)]) for page in pages]


def classify_narrative(pages: Sequence[Page], classifier: ParagraphClassifier | None = None) -> list[Page]:
    """Give the final kinds to pages that have passed `classify_length`, and drop their layout."""
    classifier = classifier or load_classifier()
    # A site's pages go together, since a text that a batch repeats is analysed once.
    order = sorted(range(len(pages)), key=lambda number: pages[number].url)
    batches = _batches([pages[number] for number in order])
    kinds = dict(zip(order, chain.from_iterable(map(classifier.predict, batches)), strict=True))
    return [replace(page, kinds=kinds[number], layout=None) for number, page in enumerate(pages)]


def classify_pages(pages: Sequence[Page], classifier: ParagraphClassifier | None = None) -> list[Page]:
    """Run both steps."""
    return classify_narrative(classify_length(pages), classifier)


def _batches(pages: Sequence[Page]) -> Iterator[Sequence[Page]]:
    start = size = 0
    for end, page in enumerate(pages, 1):
        size += len(page.texts) + 10  # even an empty page takes some room
        if size >= BATCH_PARAGRAPHS or end == len(pages):
            yield pages[start:end]
            start, size = end, 0
