"""A page's lists of links and frames."""

from extraction.pages.attributes import clean_address
from extraction.pages.page import Page
from extraction.text.clean import clean_text

MAX_LINKS = 100_000
MAX_FRAMES = 100
MAX_LINK_TEXT_CHARS = 200


class LinkList:
    """Lists each target once, with its first text and every place where it stands."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._numbers: dict[str, int] = {}

    def add(self, href: str, text: str, place: int) -> None:
        target = href if href in self._numbers else clean_address(href)
        if not target:
            return
        page = self._page
        number = self._numbers.get(target)
        if number is not None:
            page.link_places[number] |= place
            page.link_texts[number] = page.link_texts[number] or clean_text(text[:MAX_LINK_TEXT_CHARS])
        elif len(page.link_targets) < MAX_LINKS:
            self._numbers[target] = len(page.link_targets)
            page.link_targets.append(target)
            page.link_texts.append(clean_text(text[:MAX_LINK_TEXT_CHARS]))
            page.link_places.append(place)
        else:
            page.cut_short = True


def add_frame(page: Page, source: str) -> None:
    address = clean_address(source)
    if address and len(page.frames) < MAX_FRAMES and address not in page.frames:
        page.frames.append(address)
