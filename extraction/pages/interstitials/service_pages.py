"""Service pages, such as a privacy policy, terms or a log-in. A site that shows only these has not been read."""

import re
from urllib.parse import unquote, urlsplit

from extraction.pages.interstitials.outline import names_a_service
from extraction.pages.interstitials.prompts import is_question
from extraction.pages.interstitials.stems import has, stems
from extraction.pages.markup import MARGINS
from extraction.pages.page import Page, Place
from extraction.pages.wording import plain, sentences_of, size_of

FEWEST_CHARS = 40  # of a page that says something of its own
MAX_PARAGRAPHS = 30  # that are read for legal wording

_NOT_OWN = MARGINS | Place.LINK.value
_SEPARATORS = re.compile(r"\.\w+$|[-_]")


def is_service_page(page: Page, home: Page) -> bool:
    """By its name or by its wording. A page that adds no text to the home page's counts as one too."""
    known = set(home.texts)
    placed = zip(page.texts, page.places, strict=True)
    own = [(plain(text), place) for text, place in placed if not place & _NOT_OWN and text not in known]
    texts = [text for text, _ in own[:MAX_PARAGRAPHS]]
    if size_of(text for text, _ in own) < FEWEST_CHARS:
        return True
    path = urlsplit(page.url).path.rstrip("/")
    links = zip(home.link_targets, home.link_texts, home.link_places, strict=True)
    to_page = {place: plain(text) for target, text, place in links if _leads_to(target, page.url)}
    steps = [_SEPARATORS.sub(" ", step).strip() for step in plain(unquote(path)).split("/")]
    titles = set(sentences_of([plain(page.title)])) - set(sentences_of([plain(home.title)]))
    headings = [text for text, place in own if place & Place.HEADING][:1]
    if any(names_a_service(name) or has("paying", name) for name in (*steps, *to_page.values(), *titles, *headings)):
        return True
    if any(place & (Place.MENU | Place.HEADER) for place in to_page):
        return False
    terms = {term for text in texts for term in stems("legal").findall(text)}
    if len(terms) > 1 and any(place & Place.FOOTER for place in to_page):
        return True
    questions = [text for text in texts if is_question(text)]
    legal = [text for text in texts if text in questions or (len(terms) > 1 and has("legal", text))]
    return 2 * size_of(legal) > size_of(texts)


def _leads_to(target: str, url: str) -> bool:
    ending = target.strip("./")
    return bool(ending) and url.rstrip("/").endswith(ending)
