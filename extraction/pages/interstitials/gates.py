"""Gates: pages that are a consent wall or an age check, and next to nothing else."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from extraction.pages.interstitials.outline import Outline, names_a_service
from extraction.pages.interstitials.prompts import MAX_ANSWER, asks_age, is_answer, is_question, names_a_prompt
from extraction.pages.interstitials.stems import has
from extraction.pages.page import Place
from extraction.pages.wording import plain, sentences_of, size_of

# In characters.
MAX_BESIDE = 40  # a site's name or a greeting
MAX_HEADINGS = 100
MAX_OFF_SUBJECT_IF_NAMED = 300
MAX_ABOVE, MAX_IN_FOOTER = 80, 400
SEARCH_FIELDS, DATE_FIELDS = 1, 3

_NOT_BESIDE = (Place.MENU | Place.FOOTER | Place.FORM).value


def is_gate(outline: Outline) -> bool:
    if not outline.prompt or outline.is_directory or not outline.margins_within(MAX_ABOVE, MAX_IN_FOOTER):
        return False
    is_named = _is_named_as_gate(outline)
    if not (_has_answers(outline) or (is_named and outline.questions and outline.layout.controls)):
        return False
    if not is_named and outline.has_menu and names_a_service(outline.title):
        return False  # a cookie policy
    judged = outline.prompt - outline.small_print
    if is_named or not outline.banner:
        judged |= set(outline.content)
    elif _has_page_under_banner(outline):
        return False
    return _keeps_to_subject(outline, judged, is_named)


def _keeps_to_subject(outline: Outline, judged: set[int], is_named: bool) -> bool:
    """Whether these paragraphs say little that a prompt would not. One that is named as such may say more."""
    headings = outline.at(Place.HEADING, judged)
    paragraphs = [outline.texts[n] for n in judged - outline.buttons if outline.texts[n] not in headings]
    if any(has("offer", text) for text in paragraphs if not is_question(text)):
        return False
    if not outline.questions:  # a language without stems
        return True
    off_subject = _size_off_subject(sentences_of(paragraphs))
    on_subject = size_of(paragraphs) - off_subject
    if is_named or outline.named_banner or any(has("gate_title", heading) for heading in headings):
        return off_subject <= max(MAX_OFF_SUBJECT_IF_NAMED, on_subject)
    return (
        off_subject <= max(MAX_BESIDE, on_subject)
        and _size_off_subject(paragraphs) <= max(MAX_BESIDE, on_subject / 4)
        and _size_off_subject(headings) <= max(MAX_HEADINGS, on_subject / 4)
    )


def _is_named_as_gate(outline: Outline) -> bool:
    """By its address, its title or its top heading. The heading of a banner does not name the page under it."""
    headings = outline.at(Place.TOP_HEADING, (n for n in range(len(outline.texts)) if n not in outline.banner))
    names = [outline.title, *headings[:1]]
    return names_a_prompt(urlsplit(outline.page.url).path) or any(has("gate_title", name) for name in names)


def _has_answers(outline: Outline) -> bool:
    """Whether the visitor can answer. A contact form asks for consent too, but it has fields to fill in."""
    texts, controls = outline.texts, outline.layout.controls
    labels = [texts[number] for number in outline.buttons & outline.prompt]
    labels += [plain(control.name) for control in controls if control.kind == "submit"]
    inline = [texts[n][-MAX_ANSWER:] for n in outline.questions if outline.layout.link_chars[n]]
    is_worded = any(map(is_answer, labels + inline))
    if outline.named_banner:
        return is_worded or bool(labels)
    questions = [texts[number] for number in outline.questions]
    is_age_check = any(map(asks_age, questions))
    kinds = [control.kind for control in controls]
    if "email" in kinds or "tel" in kinds or kinds.count("text") > SEARCH_FIELDS + DATE_FIELDS * is_age_check:
        return False
    has_age_form = is_age_check and (bool(controls) or len(labels) > 1)  # one plain link is no way to answer
    is_clear = has_age_form or bool(outline.banner) or any(has("consent", text) for text in questions)
    is_likely = len(labels) > 1 and any(has("gate_talk", text) for text in questions)
    return is_worded or is_likely or (bool(labels) and is_clear)


def _has_page_under_banner(outline: Outline) -> bool:
    """A wall may stand beside a site's name, and beside an offer to pay instead."""
    pictures = outline.layout.pictures
    if outline.at(Place.TOP_HEADING, outline.content) and (pictures or outline.has_menu):
        return True
    if outline.at(Place.TOP_HEADING, outline.rest) and pictures > 1:
        return True
    places = outline.page.places
    beside = (outline.texts[n] for n in outline.rest if n not in outline.buttons and not places[n] & _NOT_BESIDE)
    return size_of(text for text in beside if not (has("paying", text) or has("gate_title", text))) > MAX_BESIDE


def _size_off_subject(texts: Iterable[str]) -> int:
    return size_of(text for text in texts if not (has("gate_talk", text) or has("paying", text) or is_question(text)))
