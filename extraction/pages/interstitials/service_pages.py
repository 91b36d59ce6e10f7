"""Service pages, such as a privacy policy, terms or a log-in. A site that shows only these has not been read."""

import re
from urllib.parse import unquote, urlsplit

from extraction.pages.interstitials.outline import MAX_LABEL, asks_visitor
from extraction.pages.interstitials.stems import has
from extraction.pages.page import Page, Place
from extraction.pages.reading.markup import MARGINS
from extraction.pages.wording import plain, sentences_of, size_of

FEWEST_CHARS = 40  # of a page that says something of its own

_NOT_OWN = MARGINS | Place.LINK.value
_SEPARATORS = re.compile(r"\.\w+$|[-_]")


def is_service_page(page: Page, home: Page, *, behind_gate: bool) -> bool:
    """By its address, title or heading, or by the home page's link to it. One that adds no text counts too."""
    known = set(home.texts)
    placed = zip(page.texts, page.places, strict=True)
    own = [(plain(text), place) for text, place in placed if not place & _NOT_OWN and text not in known]
    texts = [text for text, _ in own]
    if size_of(texts) < FEWEST_CHARS:
        return True
    path = urlsplit(page.url).path.rstrip("/")
    steps = [_SEPARATORS.sub(" ", step).strip() for step in plain(unquote(path)).split("/")]
    links = zip(home.link_targets, home.link_texts, strict=True)
    link_texts = [plain(text) for target, text in links if path and target.rstrip("/").endswith(path)]
    titles = set(sentences_of([plain(page.title)])) - set(sentences_of([plain(home.title)]))
    headings = [text for text, place in own if place & Place.HEADING][:1]
    if any(has("service", name) for name in (*steps, *link_texts, *titles, *headings) if len(name) <= MAX_LABEL):
        return True
    return behind_gate and 2 * size_of(filter(asks_visitor, texts)) > size_of(texts)
