"""Find the telephone numbers of a site, and choose its owner's main one."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import phonenumbers
from phonenumbers import FrozenPhoneNumber, PhoneNumberFormat

from extraction.entry.passages import (
    HEADER_OR_FOOTER,
    WEIGHTS,
    Found,
    OwnerText,
    Passage,
    Role,
    has_address_word,
    has_word,
)
from extraction.wordlists import word_pattern

MIN_DIGITS, MAX_DIGITS = 7, 15
MAX_NUMBERS = 60
LABEL_CHARS = 30
LIST_SIZE = 4  # a page with this many numbers, outside the site's header and footer, lists people or branches
MIN_SCORE = 0.5
UNLABELLED = 0.7  # the weight of a valid number that nothing calls a telephone number
UNSHOWN = 0.7  # of a number in the markup, which may be left over from a template
ABROAD = 0.6  # of a number in another country than the owner's
FURTHER_MENTIONS = 0.3

_NOT_BEFORE = frozenset("$£€#=/_©")
_DIGITS = re.compile(r"[+(（]{0,2}\d[\d ()（）.+/‐-―−－-]{5,40}\d")
_NEXT_NUMBER = re.compile(r" ?/ ?| [-–] | (?=[+(])")
_WHOLE_NUMBER = re.compile(r"[+(0](?:\D*\d){9}|(?:\D*\d){10}")
_ZIP_CODE = re.compile(r"(?<=\b[A-Z]{2} )\d{5}(?:-\d{4})? (?=\(?\d{3}[-.)])")
_HOUR = re.compile(r" \d\d?$")  # as in "0117 496 0382 9am"
_DASHES = re.compile("[‐-―−]")
_NOT_DIGIT = re.compile(r"\D")
_DATE_OR_AMOUNT = re.compile(
    r"(?:19|20)\d\d ?[-/.] ?(?:(?:19|20)\d\d|\d\d?[-/.]\d\d?)\b|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d\b"
    r"|\d\d?\.\d\d ?- ?\d\d?\.\d\d|\d+\.\d+$|\d{5}-\d{3,4}$"
)
_PLACEHOLDER = re.compile(r"123456|234567|345678|456789|987654|(\d)\1{6}|^1?\d{3}555(?:01\d\d|1234|1212)$|^1?555\d{7}$")
_WHATSAPP = re.compile(r"(?:wa\.me/|whatsapp\.com/send/?\?phone=)(?:\+|%2B)?(\d{8,15})")


class WrittenNumber(NamedTuple):
    text: str
    url: str
    weight: float
    is_labelled: bool  # whether a word, a link or declared data calls it a telephone number
    is_listed: bool = False  # whether it is one entry in a list of people or branches
    is_shown: bool = True  # whether it is in the text, and not only in the markup


def find_numbers(text: OwnerText) -> list[WrittenNumber]:
    """What may be the owner's numbers. Only the digits that this finds are given to the slower `phonenumbers`."""
    spans = [(passage, *span) for passage in text.passages for span in _spans(passage.text)][: 4 * MAX_NUMBERS]
    linked = {_tail(link) for page, _ in text.pages for link in page.phone_links}
    refused, kept = set(), []
    for passage, start, written in spans:
        label = _label(passage, start, written)
        if label == "other_number" or passage.is_third_party(start):
            refused.add(_tail(written))
        elif (is_labelled := label == "phone" or _tail(written) in linked) or not written.isdigit() or len(written) > 9:
            kept.append((passage, start, written, is_labelled))
    places = {(each.page.url, each.position, start) for each, start, *_ in kept if not _is_in_margin(each)}
    entries = Counter(url for url, *_ in places)
    numbers = [
        WrittenNumber(
            written,
            passage.page.url,
            passage.weight,
            is_labelled,
            _is_listed(passage, start, entries[passage.page.url]),
        )
        for passage, start, written, is_labelled in kept[:MAX_NUMBERS]
    ]
    refused |= {_tail(number.text) for number in numbers if number.is_listed}
    return numbers + [number for number in _in_markup(text) if _tail(number.text) not in refused]


def main_phone(numbers: list[WrittenNumber], country: str | None) -> Found[str] | None:
    """The best number: in international form if it is valid, and else as the site writes it."""
    evidence: defaultdict[str, list[tuple[float, bool, Found[str]]]] = defaultdict(list)
    for number in numbers:
        if number.is_listed:
            continue
        if parsed := parse_number(number.text, country):
            written = phonenumbers.format_number(parsed, PhoneNumberFormat.INTERNATIONAL)
            weight = number.weight * (ABROAD if country and region_of(parsed) != country else 1)
            if not number.is_labelled and number.text[0] != "+":
                is_complete = any(phonenumbers.PhoneNumberMatcher(number.text, country))  # with its leading 0, if any
                weight *= UNLABELLED * is_complete
        elif number.is_labelled and number.is_shown and _is_possible(number.text, country):
            written, weight = number.text, number.weight * UNLABELLED
        else:
            continue
        evidence[_tail(written)].append((weight, parsed is not None, Found(written, number.url)))
    best, best_score = None, MIN_SCORE
    for mentions in evidence.values():
        mentions.sort(key=lambda mention: -mention[0])
        score = mentions[0][0] + FURTHER_MENTIONS * sum(weight for weight, *_ in mentions[1:4])
        if score > best_score:
            best, best_score = max(mentions, key=lambda mention: mention[1])[2], score
    return best


@lru_cache(maxsize=1000)
def parse_number(written: str, country: str | None) -> FrozenPhoneNumber | None:
    """The number, if it is valid as dialled in a country."""
    try:
        number = phonenumbers.parse(written, country)
    except phonenumbers.NumberParseException:
        return None
    return FrozenPhoneNumber(number) if phonenumbers.is_valid_number(number) else None


def region_of(number: FrozenPhoneNumber) -> str:
    return phonenumbers.region_code_for_number(number) or ""


def _is_possible(written: str, country: str | None) -> bool:
    """Whether a number has a possible length. It may be of an older numbering plan, or of an unknown country."""
    if not country and written[0] != "+":
        return len(_NOT_DIGIT.sub("", written)) > MIN_DIGITS
    return phonenumbers.is_possible_number_string(written, country or phonenumbers.UNKNOWN_REGION)


def _spans(text: str) -> Iterator[tuple[int, str]]:
    """The runs of digits that may be telephone numbers, each with its offset."""
    for found in _DIGITS.finditer(text):
        start, end = found.span()
        if text[start - 1 : start] in _NOT_BEFORE or text[end : end + 1] in ("%", "@", "_"):
            continue
        run = found[0]
        if text[end : end + 1].isalpha() or text[end : end + 1] == ":":
            run = _HOUR.sub("", run)
        if zip_code := _ZIP_CODE.match(text, start):
            run = run[len(zip_code[0]) :]
        parts = _NEXT_NUMBER.split(run)
        long_parts = [part for part in parts if len(_NOT_DIGIT.sub("", part)) > MIN_DIGITS]
        is_split = len(long_parts) > 1 or (
            long_parts and not run.startswith("+") and _WHOLE_NUMBER.match(long_parts[0])
        )
        for part in long_parts if is_split else [run]:
            if written := _cleaned(part):
                yield start, written


def _cleaned(raw: str) -> str:
    """A number in plain characters, or "" if it is a date, an amount, a placeholder or of no possible length."""
    written = _DASHES.sub("-", unicodedata.normalize("NFKC", raw)).strip()
    digits = _NOT_DIGIT.sub("", written)
    if not MIN_DIGITS <= len(digits) <= MAX_DIGITS or _DATE_OR_AMOUNT.match(written) or _PLACEHOLDER.search(digits):
        return ""
    if written.startswith(("(+", "+(")):
        written = "+" + written[2:].replace(")", " ", 1).replace("  ", " ")
    return written[1:] if written.startswith("(") and ")" not in written else written


def _tail(written: str) -> str:
    """The last digits, which all forms of a number share."""
    return _NOT_DIGIT.sub("", written)[-MIN_DIGITS:]


def _label(passage: Passage, start: int, written: str) -> str:
    """What the nearest label calls a number: "phone", "other_number" or nothing."""
    before = passage.before(start, LABEL_CHARS).lower()
    if (after := passage.text[start + len(written) :][:8].lower().lstrip()).startswith("(fax") or after == "fax":
        return "other_number"
    before = re.split(r"\d{3}", before)[-1]  # an earlier label belongs to an earlier number
    phone, other = (
        max((found.end() for found in word_pattern("contact", meaning).finditer(before)), default=-1)
        for meaning in ("phone", "other_number")
    )
    is_shared = 0 <= phone < other and before[phone:other].strip(". ")[:1] in ("/", "&")  # as in "Tel/Fax"
    if other > phone and not is_shared and len(before) - other < LABEL_CHARS / 2:
        return "other_number"
    return "phone" if phone >= 0 else ""


def _is_listed(passage: Passage, start: int, entries: int) -> bool:
    """Whether a number is one of several people's. The number under a postal address is taken to be an office's."""
    if _is_in_margin(passage) or entries < 2:
        return False
    if has_word("office_holder", passage.before(start, 50)):
        return True
    return entries >= LIST_SIZE and not has_address_word(passage.before(start, 120))


def _is_in_margin(passage: Passage) -> bool:
    return passage.in_template and bool(passage.page.places[passage.position] & HEADER_OR_FOOTER)


def _in_markup(text: OwnerText) -> Iterator[WrittenNumber]:
    """The numbers of schema.org data, and of links that call or message a number."""
    links: defaultdict[str, list[tuple[str, float]]] = defaultdict(list)
    for page, role in text.pages:
        own = [contact.phone for contact in page.contacts[:2]] if role is not Role.OTHER else []
        if role in (Role.HOME, Role.CONTACT):
            chats = (
                _WHATSAPP.search(target) for target in page.link_targets if "wa.me/" in target or "phone=" in target
            )
            own += [f"+{found[1]}" for found in chats if found][:1]
        weight = WEIGHTS[role] if len(page.phone_links) < LIST_SIZE else 0
        for raw in page.phone_links:
            links[raw].append((page.url, weight))
        for raw in filter(None, own):
            links[raw].append((page.url, WEIGHTS[role]))
    for raw, uses in list(links.items())[:MAX_NUMBERS]:
        url, weight = max(uses, key=lambda use: use[1])
        if weight and (found := _DIGITS.search(raw)) and (written := _cleaned(found[0])):
            yield WrittenNumber(written, url, weight * UNSHOWN, is_labelled=True, is_shown=False)
