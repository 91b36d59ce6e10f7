"""Gates: pages that are a consent wall or an age check, and next to nothing else."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from extraction.pages.interstitials.outline import Outline
from extraction.pages.interstitials.prompts import asks_age, is_answer, is_question, names_a_prompt
from extraction.pages.interstitials.stems import has
from extraction.pages.page import Place
from extraction.pages.wording import plain, sentences_of, size_of

# In characters.
MAX_BESIDE = 40  # a site's name or a greeting
MAX_HEADINGS = 100
MAX_OFF_SUBJECT_IF_NAMED = 300
MAX_ABOVE, MAX_IN_FOOTER = 80, 400
INLINE_ANSWERS = 25  # at the end of a question


def is_gate(outline: Outline) -> bool:
    if not outline.prompt or outline.is_directory or not outline.margins_within(MAX_ABOVE, MAX_IN_FOOTER):
        return False
    is_named = _is_named_as_gate(outline)
    if not ((is_named and outline.questions) or _has_answers(outline)):
        return False
    judged = outline.prompt - outline.small_print
    if is_named or not outline.banner:
        judged |= set(outline.content)
    elif _has_page_under_banner(outline):
        return False
    if not outline.questions:  # a language without stems
        return True
    headings = outline.at(Place.HEADING, judged)
    paragraphs = [outline.texts[n] for n in judged - outline.buttons if outline.texts[n] not in headings]
    off_subject = _size_off_subject(sentences_of(paragraphs))
    on_subject = size_of(paragraphs) - off_subject
    if is_named or outline.named_banner or any(has("gate_title", heading) for heading in headings):
        return off_subject <= max(MAX_OFF_SUBJECT_IF_NAMED, on_subject)
    return (
        off_subject <= max(MAX_BESIDE, on_subject)
        and _size_off_subject(paragraphs) <= max(MAX_BESIDE, on_subject / 4)
        and _size_off_subject(headings) <= max(MAX_HEADINGS, on_subject / 4)
        and not any(has("offer", text) for text in paragraphs if not is_question(text))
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
    inline = [texts[n][-INLINE_ANSWERS:] for n in outline.questions if outline.layout.link_chars[n]]
    is_worded = any(map(is_answer, labels + inline))
    if outline.named_banner or any(asks_age(texts[number]) for number in outline.questions):
        return is_worded or bool(labels)
    fields = sum(control.kind in ("text", "email") for control in controls)  # one may be for a search
    return (is_worded and fields <= 1) or (len(labels) > (not outline.banner) and not fields)


def _has_page_under_banner(outline: Outline) -> bool:
    """A wall may stand beside an offer to pay instead."""
    if outline.at(Place.TOP_HEADING, outline.content) and (outline.layout.pictures or outline.has_menu):
        return True
    beside = (outline.texts[number] for number in outline.content if number not in outline.buttons)
    return size_of(text for text in beside if not (has("paying", text) or has("gate_title", text))) > MAX_BESIDE


def _size_off_subject(texts: Iterable[str]) -> int:
    return size_of(text for text in texts if not (has("gate_talk", text) or has("paying", text) or is_question(text)))
