"""Consent walls and age checks."""

from urllib.parse import urlsplit

from extraction.pages.interstitials.outline import Outline, is_answer, names_a_prompt, off_subject
from extraction.pages.interstitials.stems import has
from extraction.pages.page import Place
from extraction.pages.wording import plain, size_of

# In characters.
MAX_BESIDE_PROMPT = 40  # the site's name
MAX_ABOVE, MAX_IN_FOOTER = 80, 400
MAX_OFF_SUBJECT, MAX_OFF_SUBJECT_IF_NAMED = 70, 300

_HEADER_OR_MENU = (Place.HEADER | Place.MENU).value


def is_gate(outline: Outline) -> bool:
    """Whether a page is a request for consent or for the visitor's age, with next to nothing beside it."""
    if not outline.prompt or outline.is_directory:
        return False
    is_named = _is_named_as_gate(outline)
    if not (_has_answers(outline) or (is_named and outline.questions)):
        return False
    has_own_heading = bool(outline.at(Place.TOP_HEADING, outline.content)) and not is_named
    if has_own_heading and (outline.layout.pictures or outline.has_menu):
        return False
    if not outline.margins_within(MAX_ABOVE, MAX_IN_FOOTER):
        return False
    beside = [outline.texts[number] for number in outline.content]
    inside = [outline.texts[number] for number in outline.prompt]
    if is_named:
        beside, inside = [], inside + beside
    elif not outline.overlay:
        beside = off_subject(beside)
    if size_of(beside) > MAX_BESIDE_PROMPT:
        return False
    other = size_of(off_subject(inside))
    on_subject = size_of(inside) - other
    if is_named or outline.overlay:
        return other <= max(MAX_OFF_SUBJECT_IF_NAMED, on_subject / 2) or not outline.questions
    return other <= max(MAX_OFF_SUBJECT, on_subject / 4)


def _is_named_as_gate(outline: Outline) -> bool:
    """By its address, its title or its top heading. The heading of a banner does not name the page under it."""
    headings = outline.at(Place.TOP_HEADING, (n for n in range(len(outline.texts)) if n not in outline.overlay))
    names = [outline.title, *headings[:1]]
    return names_a_prompt(urlsplit(outline.page.url).path) or any(has("gate_title", name) for name in names)


def _has_answers(outline: Outline) -> bool:
    buttons = [control.name for control in outline.layout.controls if control.kind == "submit"]
    numbers = outline.overlay or [n for n in outline.prompt if not outline.page.places[n] & _HEADER_OR_MENU]
    labels = [*(outline.texts[number] for number in numbers), *map(plain, buttons + outline.page.link_texts)]
    return any(map(is_answer, labels)) or bool(outline.at(Place.FORM, numbers))
