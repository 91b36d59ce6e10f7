"""Choose the town where a site's owner is based."""

import re
from collections import defaultdict

from extraction.entry.gazetteer import Kind, countries, fold, location_in, locations
from extraction.entry.mentions import KNOWN_BY_POSTCODE, KNOWN_BY_REGION_CODE, Mention, known_names
from extraction.entry.passages import Found, OwnerText, has_address_word, has_word
from extraction.wordlists import word_pattern

# The strength of each kind of evidence. A mention scores its strength times the weight of its passage.
DECLARED = 5.0  # in schema.org data
WITH_POSTCODE = 4.5
IN_ADDRESS = BASED_IN = 3.0
WITH_REGION = 2.5
IN_TITLE = 2.0  # or in the home page's description, or a copyright line
AFTER_PREPOSITION = 1.0
MENTIONED = 0.4
UNLISTED = 3.5  # a name that the gazetteer lacks, where an address has its town

FURTHER_MENTIONS = 0.5  # each mention counts this share of the stronger one before it
MIN_SCORE = 1.7
MIN_LEAD = 1.3  # without an address, the best town must score this many times the next
SIZE_BONUS = 0.04  # for each power of ten, so that a city wins over its district
# A town that has the name of a region is taken to be the region, unless it has this size. In most countries, a province
# is named after its chief town.
CHIEF_TOWN_SIZE, CITY_SIZE = 4.0, 5.5
_COMPASS_POINTS = ("North ", "South ", "East ", "West ")
_NO_NAME = re.compile(r"null|undefined|(?:your |my |any ?)?(?:city|town)(?: name)?")  # as in a form left unfilled


def find_town(text: OwnerText, mentions: list[Mention], country: str) -> Found[str] | None:
    evidence: defaultdict[str, list[tuple[float, Found[str]]]] = defaultdict(list)
    for town, url in _declared_towns(text).items():
        evidence[fold(town)].append((DECLARED, Found(town, url)))
    for mention in mentions:
        if (strength := _strength(mention, country)) and not mention.passage.is_third_party(mention.start):
            found = Found(mention.name, mention.passage.page.url)
            evidence[fold(mention.name)].append((strength * mention.passage.weight, found))
    totals = (_total(each, country) for name, each in evidence.items() if not _NO_NAME.fullmatch(name))
    ranked = sorted(totals, key=lambda total: -total[0])
    if not ranked or ranked[0][0] < MIN_SCORE:
        return None
    score, strongest, (town, url) = ranked[0]
    if strongest < WITH_REGION and len(ranked) > 1 and score < MIN_LEAD * ranked[1][0]:
        return None
    return Found(town.title() if town.isupper() or town.islower() else town, url)


def trust(commonness: float) -> float:
    """How likely a name is to mean its town, and not to be a word or a surname, from 0 to 1."""
    return min(max((2.25 - commonness) / 1.25, 0), 1)


def _declared_towns(text: OwnerText) -> dict[str, str]:
    towns: dict[str, str] = {}
    for page, _ in text.pages[:4]:
        for contact in page.contacts[:1]:
            town = contact.town.partition(",")[0].strip()
            kinds = {each.kind for each in locations(town)}
            if town.replace(" ", "").replace("-", "").replace(".", "").isalpha() and (not kinds or Kind.TOWN in kinds):
                towns.setdefault(town, page.url)
    return towns


def _total(evidence: list[tuple[float, Found[str]]], country: str) -> tuple[float, float, Found[str]]:
    """A town's score, that of its strongest mention, and that mention."""
    evidence.sort(key=lambda each: -each[0])
    strongest, found = evidence[0]
    town = location_in(country, found.value)
    score = sum(each[0] * FURTHER_MENTIONS**rank for rank, each in enumerate(evidence))
    return score + SIZE_BONUS * (town.size if town else 0), strongest, found


def _strength(mention: Mention, country: str) -> float:
    town = mention.town_in(country)
    if not town:
        return _strength_if_unlisted(mention, country)
    if mention.before.endswith(("Co. ", "County ")):
        return 0
    if mention.names_a_street or (len(mention.name) < 3 and mention.name.isascii()):
        return 0
    has_postcode, has_region = mention.has_postcode(country, either_side=True), mention.has_region(country)
    if any(each.country == country and each.kind is not Kind.TOWN for each in mention.locations):
        is_named_after_town = country not in (*KNOWN_BY_POSTCODE, *KNOWN_BY_REGION_CODE)
        is_large = town.size >= (CHIEF_TOWN_SIZE if is_named_after_town else CITY_SIZE)
        if not (is_large or (has_region and mention.region_code) or (has_postcode and is_named_after_town)):
            return 0
    sure = trust(town.commonness)
    if mention.before.endswith("-") and mention.before[-2:-1].isalpha() and not mention.is_whole:
        return 0  # the end of a hyphenated name
    if has_postcode and (sure or has_region or mention.in_address):
        return WITH_POSTCODE
    if mention.in_address and (sure or has_region):
        return IN_ADDRESS + has_region
    if has_region and mention.is_whole:
        return WITH_REGION * max(sure, 0.7 if mention.after[0] == "," else 0)
    return sure and sure * _strength_in_prose(mention, is_rare=town.commonness < 1)


def _strength_in_prose(mention: Mention, *, is_rare: bool) -> float:
    passage, before = mention.passage, mention.before[-40:].lower().rstrip(". ")
    if mention.after[:1] == " " and word_pattern("contact", "landscape").match(mention.after[1:].lower()):
        return 0
    has_preposition = bool(word_pattern("contact", "in").fullmatch(before.rpartition(" ")[2]))
    if has_preposition and mention.is_whole and _says_based_in(before):
        return BASED_IN
    if passage.position < 0 or (mention.is_whole and "©" in passage.text[: mention.start]):
        may_be_surname = mention.follows_a_name or not (is_rare or has_preposition or mention.is_whole)
        return IN_TITLE * (0.6 if may_be_surname else 1)
    if has_preposition:
        return AFTER_PREPOSITION
    return 0 if mention.follows_a_name else MENTIONED


def _says_based_in(before: str) -> bool:
    return any(found.end() == len(before) for found in word_pattern("contact", "based_in").finditer(before))


def _strength_if_unlisted(mention: Mention, country: str) -> float:
    name = mention.name
    if not mention.is_whole or not mention.has_postcode(country) or has_address_word(name):
        return 0
    if any(each.kind is not Kind.TOWN or each.size >= CITY_SIZE for each in mention.locations):
        return 0
    if known_names(name) and not mention.locations:  # part of it is a place, as in "North Lawrence"
        is_own_town = (
            name.startswith(_COMPASS_POINTS) and country in KNOWN_BY_REGION_CODE and mention.has_region(country)
        )
        return WITH_POSTCODE + 1 if is_own_town else 0
    if countries()[country].postcode_first:
        is_label = has_word("phone", name) or has_word("other_number", name) or name.isupper()
        return UNLISTED if has_address_word(mention.before[-50:]) and not is_label else 0
    is_in_form = country in mention.countries_by_form() and (mention.in_address or country in KNOWN_BY_REGION_CODE)
    return UNLISTED if is_in_form else 0
