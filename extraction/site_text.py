"""A site's pages as one corpus, in which a text that many pages repeat is analysed once."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from itertools import chain, count, islice, repeat
from typing import Literal

import numpy as np

from extraction.arrays import Ints, firsts
from extraction.pages.page import Page, ParagraphKind
from extraction.text.corpus import Corpus
from extraction.text.language import Language

TextChoice = Literal["narrative", "all"]
MAX_CHARACTERS = 7_000_000  # of distinct text; it bounds time and memory


class TextSource(IntEnum):
    """Where in its page a text comes from: a paragraph of some kind, or a field of metadata."""

    NARRATIVE = 0
    CONTENT = 1
    BOILERPLATE = 2
    TITLE = 3
    DESCRIPTION = 4
    KEYWORDS = 5
    OWNER_NAME = 6
    OWNER_FACT = 7


_SOURCE_OF_KIND = {kind: int(TextSource[kind.name]) for kind in ParagraphKind}


def in_fixed_order(pages: Sequence[Page]) -> list[Page]:
    """The home page, then the others from the shallowest, so that the order of arrival changes nothing."""
    return [*pages[:1], *sorted(pages[1:], key=lambda page: (page.url.rstrip("/").count("/"), page.url))]


def _metadata_texts(page: Page) -> list[tuple[str, TextSource]]:
    metadata = [
        (page.title, TextSource.TITLE),
        (page.description, TextSource.DESCRIPTION),
        (page.keywords, TextSource.KEYWORDS),
    ]
    metadata += [(name, TextSource.OWNER_NAME) for name in page.owner_names]
    metadata += [(fact, TextSource.OWNER_FACT) for fact in page.owner_facts]
    return [pair for pair in metadata if pair[0]]


class SiteText:
    """The distinct `texts` of a site, which are the paragraphs of `corpus`, and where each is used.

    A use is one appearance of a text on a page. The `use_` arrays have an entry for each use: its index in `texts`, its
    `TextSource`, its `Place` bits and its index in `pages`. Page 0 is the home page.
    """

    def __init__(self, pages: Sequence[Page], language: Language) -> None:
        self.language = language
        self.pages: list[Page] = []
        self.is_capped = False
        numbers: dict[str, int] = defaultdict(count().__next__)
        texts: list[int] = []
        sources: list[int] = []
        places: list[int] = []
        sizes, characters = [], 0
        for page in in_fixed_order(pages):
            if characters > MAX_CHARACTERS:
                self.is_capped = True
                break
            metadata, known = _metadata_texts(page), len(numbers)
            texts += map(numbers.__getitem__, chain((text for text, _ in metadata), page.texts))
            sources += chain((source for _, source in metadata), map(_SOURCE_OF_KIND.__getitem__, page.kinds))
            places += chain(repeat(0, len(metadata)), page.places)
            sizes.append(len(metadata) + len(page.texts))
            characters += sum(map(len, islice(reversed(numbers), len(numbers) - known)))
            self.pages.append(page)
        self.texts = list(numbers)
        self.use_texts: Ints = np.array(texts, dtype=np.intp)
        self.use_sources: Ints = np.array(sources, dtype=np.intp)
        self.use_places: Ints = np.array(places, dtype=np.intp)
        self.use_pages: Ints = np.arange(len(sizes)).repeat(sizes)

    @cached_property
    def corpus(self) -> Corpus:
        """Each text once, in the document of the first page that uses it."""
        first_pages = self.use_pages[firsts(self.use_texts, len(self.texts))]
        return Corpus.of_paragraphs(self.texts, first_pages, self.language)

    def paragraphs(self, text: TextChoice, *, reuse_tags: bool = False) -> Corpus:
        """The narrative paragraphs, or all of them, repeats included, with each page as a document.

        With `reuse_tags` they are cut from `corpus`, which saves tagging them again if that is needed anyway.
        """
        uses = self.use_sources <= (TextSource.NARRATIVE if text == "narrative" else TextSource.BOILERPLATE)
        if reuse_tags:
            return self.corpus.take(self.use_texts[uses], self.use_pages[uses])
        chosen = [self.texts[number] for number in self.use_texts[uses].tolist()]
        return Corpus.of_paragraphs(chosen, self.use_pages[uses], self.language)
