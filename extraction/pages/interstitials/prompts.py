"""Prompts, which ask for consent or for the visitor's age. One may be a banner over a page, or all that a page has."""

import re

from extraction.pages.interstitials.stems import has
from extraction.pages.markup import split_name
from extraction.text.cache import cached_by_text

MAX_LABEL = 60  # characters of a button or a menu item
MAX_ANSWER = 25  # of one that only its words show to be an answer

# Sites give their elements and addresses English names, whatever language they are in.
_PROMPT_NAME = re.compile(
    r"\bconsent|cookie.?(?:ban|bar|box|con|dia|law|mod|not|pop|wall|bot)|\b(?:cmp|gdpr|onetrust|didomi|usercentrics)"
    r"|\bage.?(?:gate|check|verif|wall)"
)
_MAY_NAME_A_PROMPT = re.compile("consent|cookie|cmp|gdpr|onetrust|didomi|usercentrics|age")  # a quicker first test
_OVERLAY_NAME = re.compile(r"cookie|dialog|modal|overlay|popup|\b(?:gate|wall|cc)\b")
_STATE_NAME = re.compile(r"\b(?:has|no|with)-\S+|\S+-(?:open|set|accepted)\b")  # as in "has-cookie-banner"


@cached_by_text
def is_question(text: str) -> bool:
    asks_consent = has("data", text) and (has("consent", text) or has("data_use", text))
    return (asks_consent and not has("offer", text)) or asks_age(text)


def asks_age(text: str) -> bool:
    return has("age", text) and has("visitor", text)


def is_answer(text: str) -> bool:
    return len(text) <= MAX_LABEL and has("answer", text)


@cached_by_text
def names_a_prompt(name: str) -> bool:
    """Whether an element's label or an address is that of a prompt."""
    return bool(_MAY_NAME_A_PROMPT.search(name.lower()) and _PROMPT_NAME.search(_STATE_NAME.sub("", split_name(name))))


def names_an_overlay(label: str) -> bool:
    return bool(_OVERLAY_NAME.search(_STATE_NAME.sub("", split_name(label))))
