"""Find the names of places in a site's passages, and tell which of them stand in a postal address."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

from extraction.entry.gazetteer import Kind, Location, countries, location_in, locations
from extraction.entry.passages import OwnerText, Passage, has_address_word
from extraction.wordlists import word_pattern

MAX_NAME_WORDS = 4
MAX_HOUSE_NUMBER_CHARS = 5
MAX_MENTIONS = 600
MAX_CJK_NAME_CHARS = 5
# Their addresses can be told by their form alone: by the postcode, or by a region's code before it.
KNOWN_BY_POSTCODE, KNOWN_BY_REGION_CODE = ("GB", "CA"), ("US", "AU")

_WORD = r"[^\W\d_a-zß-ÿа-я\u0900-\u0e7f][^\W\d_]{0,30}\b"  # with a capital, or in a script such as Arabic
_PARTICLE = r"(?:d[aeio]s?|del|l[ae]s?|sur|en|am|an|im|der|den|aan|upon|on|nad)[ -]|[dl]['’]"
_NAME = re.compile(rf"\b{_WORD}(?:(?:[ -]|(?<=\b[SMF]t)\. )(?:{_PARTICLE}){{0,2}}{_WORD}){{0,9}}")
_CODES_AROUND = re.compile(r"(?:(?<=\d\d\d\d )[A-Z]{2} )?(.+?)(?:[ -][A-Z]{2,3})?$")  # "7814 VJ Emmen", "Lander WY"
_NAME_PARTS = re.compile(r"[^ .-]+")
_CJK_TOWN_END = re.compile("[市区町村县縣시군]")
_GAP = r"[\s,.|·•–—/()-]{0,4}"
_REGION_CODE = re.compile(r"(?:, ?| | ?[-–/] ?| ?\(|,?\n)([A-Z]\.?[A-Z]{1,2})\b")
_NEXT_NAME = re.compile(rf"{_GAP}(?:Co\.? |County |Prov\. )?({_WORD}(?: (?:de |do )?{_WORD}){{0,2}})")
_POSTCODE_AFTER = re.compile(rf"{_GAP}(?:{_WORD}{_GAP}){{0,3}}?(?=[A-Z]{{0,2}}\d)")
_POSTCODE_BEFORE = re.compile(
    r"(?<![\d.])(\d{2,6}(?:[ -]\d{2,3})?(?: ?[A-Z]{2})?|\w{2,4} \d[A-Z]{2})[\s,)–-]{1,3}(?:г\. ?)?$"
)
_YEAR = re.compile(r"(?:19\d|20[0-3])\d")
_SEPARATORS = tuple(",|-–—·•/\n(")
_DIGIT = re.compile(r"\d")
_LAST_WORDS = re.compile(r"(\w+)\.? (?:(?:d[aeiou]s?|del|la) ){0,2}$")


class Mention:
    """A name that the gazetteer has, or one that stands beside a number and so may be a village that it lacks."""

    def __init__(self, passage: Passage, start: int, end: int, *, is_whole: bool) -> None:
        self.passage, self.start = passage, start
        self.name = passage.text[start:end]
        self.locations = locations(self.name)
        self.is_whole = is_whole  # whether it is no part of a longer name, as "Bolton" is in "Bolton Chess Club"
        self.before, self.after = passage.before(start), passage.after(end)

    @cached_property
    def region_code(self) -> str:
        """The code that follows, as in "Solon, OH"."""
        return found[1].replace(".", "") if (found := _REGION_CODE.match(self.after)) else ""

    @cached_property
    def enclosing_countries(self) -> set[str]:
        """The countries that are named next, or whose regions are, as in "Evans, Georgia"."""
        if self.after[:1] not in (",", " ", "\n") or not (found := _NEXT_NAME.match(self.after)):
            return set()
        if has_address_word(found[1]):
            return set()
        named = (each for start, end in known_names(found[1])[:1] for each in locations(found[1][start:end]))
        return {each.country for each in named if each.kind is not Kind.TOWN}

    @cached_property
    def in_address(self) -> bool:
        """Whether it closes a line that has a street and a number."""
        near = _POSTCODE_BEFORE.sub("", self.before[-60:]) if self._postcode_before else self.before[-60:]
        return self.is_whole and near.rstrip(" ").endswith(_SEPARATORS) and has_digit(near) and has_address_word(near)

    @cached_property
    def follows_a_name(self) -> bool:
        """Whether it comes after another capitalised word, as a surname does."""
        return not self.is_whole and self.before.endswith(" ") and self.before[:-1].rpartition(" ")[2].istitle()

    @cached_property
    def names_a_street(self) -> bool:
        """Whether it is part of a street's name, as in "London Road" or "rue de Paris"."""
        if self.after[:1] == " " and word_pattern("contact", "street_after").match(self.after[1:].lower()):
            return True
        last = _LAST_WORDS.search(self.before[-24:].lower())
        return bool(last and word_pattern("contact", "street_before").fullmatch(last[1]))

    def has_region(self, country: str) -> bool:
        return self.region_code in countries()[country].region_codes or country in self.enclosing_countries

    def has_postcode(self, country: str, *, either_side: bool = False) -> bool:
        """Whether a country's postcode stands on the side of the name where that country's addresses have it."""
        rules = countries()[country]
        sides = [self._postcode_before if rules.postcode_first else self._postcode_after]
        if either_side and rules.postcode_first:
            sides.append(self._postcode_after)
        elif either_side and len(self._postcode_before) > MAX_HOUSE_NUMBER_CHARS:
            sides.append(self._postcode_before)
        for side in filter(None, sides if rules.postcode else ()):
            if found := _postcode(country).match(side):
                is_year = _YEAR.fullmatch(found[0])
                return not is_year or self.has_region(country) or has_address_word(self.before[-40:])
        return False

    def countries_by_form(self) -> list[str]:
        """The countries whose addresses end as the text after this name does, whatever the name."""
        if not self._postcode_after:
            return []
        with_region = (code for code in KNOWN_BY_REGION_CODE if self.has_region(code))
        return [code for code in (*KNOWN_BY_POSTCODE, *with_region) if self.has_postcode(code)]

    def town_in(self, country: str) -> Location | None:
        return location_in(country, self.name)

    @cached_property
    def _postcode_before(self) -> str:
        return found[1] if (found := _POSTCODE_BEFORE.search(self.before[-18:])) else ""

    @cached_property
    def _postcode_after(self) -> str:
        found = has_digit(self.after[:40]) and _POSTCODE_AFTER.match(self.after)
        if not found or (any(map(str.isalpha, found[0])) and not (self.region_code or self.enclosing_countries)):
            return ""
        return self.after[found.end() :]


def find_mentions(text: OwnerText) -> list[Mention]:
    mentions: list[Mention] = []
    for passage in text.passages:
        mentions += _mentions_in(passage)
        if len(mentions) > MAX_MENTIONS:
            break
    return mentions


def has_digit(text: str) -> bool:
    return _DIGIT.search(text) is not None


def _mentions_in(passage: Passage) -> Iterator[Mention]:
    text = passage.text
    if not text.isascii() and _CJK_TOWN_END.search(text):
        yield from _cjk_mentions(passage)
    has_number = has_digit(text)
    for found in _NAME.finditer(text):
        name, offset = found[0], found.start()
        if not name.isalpha() and not name.istitle() and (inner := _CODES_AROUND.match(text, *found.span())):
            name, offset = inner[1], inner.start(1)
        spans, end = known_names(name), offset + len(name)
        for first, last in spans:
            yield Mention(passage, offset + first, offset + last, is_whole=first == 0 and last == len(name))
        may_be_town = has_number and (0, len(name)) not in spans and len(name) > 2 and name.count(" ") < 3
        if may_be_town and has_digit(text[max(offset - 5, 0) : offset] + text[end : end + 8]):
            yield Mention(passage, offset, end, is_whole=True)


@lru_cache(maxsize=1 << 13)
def known_names(name: str) -> list[tuple[int, int]]:
    """The spans of the longest names of places within a run of capitalised words."""
    if name.isalpha():
        return [(0, len(name))] if len(name) > 1 and locations(name) else []
    words, spans, first = [word.span() for word in _NAME_PARTS.finditer(name)], [], 0
    while first < len(words):
        start, lasts = words[first][0], range(min(first + MAX_NAME_WORDS, len(words)) - 1, first - 1, -1)
        last = next((last for last in lasts if locations(name[start : words[last][1]])), None)
        if last is not None and not name[start].islower():
            spans.append((start, words[last][1]))
            first = last
        first += 1
    return spans


def _cjk_mentions(passage: Passage) -> Iterator[Mention]:
    """Chinese, Japanese and Korean towns, which are known by a last character such as "市"."""
    text, done = passage.text, -MAX_CJK_NAME_CHARS
    for found in _CJK_TOWN_END.finditer(text):
        end = found.end()
        starts = range(max(end - 1 - MAX_CJK_NAME_CHARS, 0), end - 1)
        start = next((start for start in starts if text[start].isalpha() and locations(text[start:end])), None)
        if start is not None and start > done + 1:  # what follows a city at once is one of its districts
            mention = Mention(passage, start, end, is_whole=True)
            mention.in_address = has_digit(mention.after[:15])
            yield mention
        done = end if start is not None else done


@cache
def _postcode(country: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{countries()[country].postcode})(?![\d%a-z]|[A-Z](?![a-z])|[-/:.]\d| \d\d\d\b(?![-.)]))")
