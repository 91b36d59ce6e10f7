"""Choose the country where a site's owner is based, by adding up independent kinds of evidence."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from extraction.entry.gazetteer import Kind, countries, locations
from extraction.entry.mentions import Mention
from extraction.entry.passages import MAX_LINKS, Found, OwnerText, host_of
from extraction.entry.phone import WrittenNumber, parse_number, region_of
from extraction.entry.town import trust

# The most that each kind of evidence can add to a country's score.
LIMITS = {
    "host": 5.0,
    "declared": 4.0,
    "address": 5.0,
    "dialling code": 4.5,
    "national number": 1.5,
    "postcode": 1.2,
    "language": 3.0,
    "locale": 1.0,
    "e-mail": 2.0,
    "links": 2.0,
    "currency": 1.5,
    "country name": 2.0,
    "region": 2.0,
    "town": 2.0,
}
MIN_SCORE, MIN_LEAD = 2.6, 1.2
FOREIGN_LANGUAGE = -2.5  # for a country where the site's language, other than English, is not in wide use
LATER_ADDRESS = 0.7  # each town's address counts this share of the one before, since the head office comes first
CONTENDERS = 4  # national numbers and postcodes are tried in this many countries

# Country endings that are sold to all the world.
_GENERIC_ENDING = re.compile("A[CGIMS]|BZ|C[CDFOX]|DJ|FM|G[ADGLQ]|I[MO]|L[AIY]|M[ELS]|NU|PW|S[CHOT]|T[KOV]|VC|WS")
_NORTH_AMERICAN = re.compile(r"(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}")
_CURRENCY_SIGNS = {"£": "GB", "₹": "IN", "R$": "BR", "CHF": "CH", "zł": "PL", "Kč": "CZ", "₦": "NG", "₱": "PH"}

Vote = tuple[str, str, float, str]  # the kind of evidence, the country, its strength, and the address of its page


def find_country(
    text: OwnerText, mentions: list[Mention], numbers: list[WrittenNumber], language: str
) -> Found[str] | None:
    votes = [*_declared(text, language), *_endings(text), *_currencies(text), *_dialling_codes(numbers, language)]
    votes += [*_addresses(mentions), *_names(mentions)]
    contenders = [code for code, _ in _ranking(votes, language)[:CONTENDERS]]
    votes += [*_national_numbers(numbers, contenders), *_postcodes(mentions, contenders)]
    (best, score), (_, next_score) = [*_ranking(votes, language), ("", 0), ("", 0)][:2]
    if score < max(MIN_SCORE, next_score + MIN_LEAD):
        return None
    return Found(best, max((vote for vote in votes if vote[1] == best), key=lambda vote: vote[2])[3])


def _ranking(votes: Iterable[Vote], language: str) -> list[tuple[str, float]]:
    """The countries with their scores, best first. Evidence over its limit is scaled down alike for all countries."""
    sums, most, scores = defaultdict[tuple[str, str], float](float), dict(LIMITS), dict[str, float]()
    for kind, country, strength, _ in votes:
        if country in countries():
            sums[kind, country] += strength
            most[kind] = max(most[kind], sums[kind, country])
    for (kind, country), total in sums.items():
        is_foreign = language != "en" and language not in countries()[country].languages
        scores[country] = scores.get(country, FOREIGN_LANGUAGE * is_foreign) + total * LIMITS[kind] / most[kind]
    return sorted(scores.items(), key=lambda item: (-item[1], item[0]))


def _declared(text: OwnerText, language: str) -> Iterator[Vote]:
    home = text.home
    for page, _ in text.pages[:4]:
        for name in {contact.country for contact in page.contacts if contact.country}:
            named = [each.country for each in locations(name) if each.kind is Kind.COUNTRY]
            yield "declared", named[0] if named else name.upper(), LIMITS["declared"], page.url
    tag, _, region = home.declared_language.replace("_", "-").partition("-")
    if tag.lower() == language and region.upper() != "US":  # most software declares en-US unless it is told otherwise
        yield "locale", region.upper(), LIMITS["locale"], home.url
    if language == "en":
        yield "language", "US", 0.5, home.url
        return
    for code, country in countries().items():
        if share := country.languages.get(language):
            yield "language", code, max(LIMITS["language"] * share, 0.8 * (share > 0.02)), home.url


def _endings(text: OwnerText) -> Iterator[Vote]:
    """The endings of the site's own host, of its e-mail addresses and of the hosts that it links to."""
    home = text.home
    yield "host", _country_of_host(host_of(home.url)), LIMITS["host"], home.url
    hosts: dict[str, str] = {}
    for page, _ in text.pages[:6]:
        for address in page.emails[:3]:
            yield "e-mail", _country_of_host(address.partition("@")[2]), 1, page.url
        hosts |= {host_of(target): page.url for target in page.link_targets[:MAX_LINKS] if target.startswith("http")}
    for host, url in hosts.items():
        yield "links", _country_of_host(host), 0.5, url


def _country_of_host(host: str) -> str:
    *_, second, ending = ["", *host.upper().split(".")]
    if _GENERIC_ENDING.fullmatch(ending) and second not in ("COM", "ORG", "EDU", "GOV"):
        return ""
    return {"UK": "GB", "GOV": "US", "EDU": "US"}.get(ending, ending)


def _addresses(mentions: list[Mention]) -> Iterator[Vote]:
    seen: set[str] = set()
    for mention in mentions:
        if mention.name in seen:
            continue
        by_form = mention.countries_by_form()
        codes = by_form or [
            town.country
            for town in mention.locations
            if town.kind is Kind.TOWN
            and (
                (trust(town.commonness) and mention.has_postcode(town.country))
                or (mention.is_whole and mention.after[:1] in ",-" and mention.has_region(town.country))
            )
        ]
        if codes and not mention.passage.is_third_party(mention.start):
            codes = [code for code in codes if mention.has_region(code)] or codes
            strength = (
                (4 if by_form or mention.in_address else 2.5) * mention.passage.weight * LATER_ADDRESS ** len(seen)
            )
            yield from (("address", code, strength / len(codes), mention.passage.page.url) for code in codes)
            seen.add(mention.name)


def _names(mentions: list[Mention]) -> Iterator[Vote]:
    """The names of places. Each counts by its most prominent mention, and a little more for coming again."""
    by_name: defaultdict[str, list[tuple[float, Mention]]] = defaultdict(list)
    for mention in mentions:
        if mention.locations and not mention.names_a_street:
            prominence = 2.5 if mention.passage.position < 0 or mention.in_address else 1
            weight = prominence * mention.passage.weight * (0.5 if mention.follows_a_name else 1)
            by_name[mention.name].append((weight, mention))
    for uses in by_name.values():
        weight, mention = max(uses, key=lambda use: use[0])
        if weight > 1.5 and mention.passage.is_third_party(mention.start):
            continue
        weight, url = weight * (1 + 0.2 * min(len(uses) - 1, 3)), mention.passage.page.url
        wider = [each for each in mention.locations if each.kind is not Kind.TOWN]
        for each in wider:
            kind, least = ("country name", 0.5) if each.kind is Kind.COUNTRY else ("region", 0)
            yield kind, each.country, 0.7 * weight * max(trust(each.commonness), least) / len(wider), url
        # Towns of one name share its vote, the larger taking more.
        towns = [each for each in mention.locations if each.kind is Kind.TOWN]
        total = sum(5**town.size for town in towns)
        for town in towns:
            share = trust(town.commonness) * min(town.size / 5, 1) ** 2 * 5**town.size / total
            yield "town", town.country, (0.3 if wider else 0.7) * weight * share, url


def _dialling_codes(numbers: list[WrittenNumber], language: str) -> Iterator[Vote]:
    """Numbers with a dialling code and, on an English site, those in the North American form."""
    seen = set()
    for number in numbers:
        is_american = language == "en" and bool(_NORTH_AMERICAN.fullmatch(number.text))
        if (parsed := parse_number(number.text, "US" if is_american else None)) and parsed not in seen:
            seen.add(parsed)
            yield "dialling code", region_of(parsed), (1.2 if is_american else 4) * number.weight, number.url


def _national_numbers(numbers: list[WrittenNumber], contenders: list[str]) -> Iterator[Vote]:
    """The countries in which the site's most prominent numbers without a dialling code are valid."""
    national = [number for number in numbers if number.is_labelled and not number.text.startswith("+")]
    for number in sorted(national, key=lambda number: -number.weight)[:2]:
        parsed = filter(None, (parse_number(number.text, code) for code in contenders))
        for code in sorted({region_of(each) for each in parsed}):
            yield "national number", code, 1.5 * number.weight, number.url


def _postcodes(mentions: list[Mention], contenders: list[str]) -> Iterator[Vote]:
    """The countries whose postcodes fit an address in a village that the gazetteer lacks."""
    for mention in [mention for mention in mentions if not mention.locations and mention.in_address][:3]:
        for code in filter(mention.has_postcode, contenders):
            yield "postcode", code, LIMITS["postcode"] * mention.passage.weight, mention.passage.page.url


def _currencies(text: OwnerText) -> Iterator[Vote]:
    joined = " ".join(passage.text for passage in text.passages)
    for sign, country in _CURRENCY_SIGNS.items():
        if sign in joined:
            url = next(passage.page.url for passage in text.passages if sign in passage.text)
            yield "currency", country, LIMITS["currency"], url
