"""Whether a site's latest pages still bring new subjects. If not, more pages are unlikely to change its summary.

A page's subject is taken to be its commonest words, less those that most of the site's pages have. This needs no
model and no knowledge of the language, and takes a few milliseconds a site.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from extraction.pages.page import Page, Place

LATEST_PAGES = 10  # these are compared with all the pages before them
SUBJECT_WORDS = 5  # of a page
MOST_NEW_SHARE = 0.3  # of the latest pages' subject words, in a site that has converged
SAMPLE_CHARS, SAMPLE_PARAGRAPH_CHARS = 5000, 500  # of a page, with the text that it shares with others
OWN_CHARS = 2000  # of a page, without that text
STEM_CHARS = 6  # words that begin alike count as one

_NOT_PROSE = int(Place.LINK | Place.CODE)
# Two characters of Chinese, Japanese or Korean; a word of an Indian script, whose vowels `\w` lacks; any other word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]{2}|[\u0900-\u0dff]{4,}|[^\W\d_]{4,}")


def sample_of(page: Page) -> list[str]:
    """A page's title and the beginnings of its first paragraphs."""
    sample, room = [page.title[:SAMPLE_PARAGRAPH_CHARS]], SAMPLE_CHARS
    for text, place in zip(page.texts, page.places, strict=True):
        if not place & _NOT_PROSE:
            sample.append(text[:SAMPLE_PARAGRAPH_CHARS])
            if (room := room - len(sample[-1])) <= 0:
                break
    return sample


class Subjects:
    """What the pages of one site have said so far."""

    def __init__(self) -> None:
        self._texts: list[str] = []  # of each page, without the paragraphs of earlier pages
        self._seen: set[str] = set()

    def add(self, sample: Sequence[str]) -> None:
        self._texts.append(" ".join(text for text in sample if text not in self._seen)[:OWN_CHARS])
        self._seen.update(sample)

    def new_share(self) -> float:
        """The share of the latest pages' subject words that no earlier page has, counting each use."""
        pages = [Counter(word[:STEM_CHARS] for word in _WORD.findall(text.lower())) for text in self._texts]
        earlier, latest = pages[:-LATEST_PAGES], pages[-LATEST_PAGES:]
        pages_with = Counter(chain.from_iterable(earlier))
        new = 0.0
        for page in latest:
            subject = [word for word, _ in page.most_common() if 2 * pages_with[word] <= len(earlier)]
            uses = {word: page[word] for word in subject[:SUBJECT_WORDS]}
            new += sum(uses[word] for word in uses if word not in pages_with) / max(sum(uses.values()), SUBJECT_WORDS)
        return new / LATEST_PAGES

    def have_converged(self) -> bool:
        return self.new_share() <= MOST_NEW_SHARE
