"""Fill in where a site's owner is, how to reach it, and whether it sells online."""

from collections.abc import Sequence
from typing import Any

from extraction.entry.country import find_country
from extraction.entry.email import main_email
from extraction.entry.mentions import find_mentions
from extraction.entry.passages import Found, OwnerText
from extraction.entry.phone import find_numbers, main_phone
from extraction.entry.shop import sells_online
from extraction.entry.social import own_accounts
from extraction.entry.town import find_town
from extraction.pages.page import Page
from extraction.results import Summary


def add_contact(summary: Summary, pages: Sequence[Page]) -> None:
    """Set the fields that a site's pages, the home page first, give a value for, and note the page behind each."""
    if not pages:
        return
    text = OwnerText(pages)
    mentions, numbers = find_mentions(text), find_numbers(text)
    country = find_country(text, mentions, numbers, summary.language)
    fields: dict[str, Found[Any] | None] = {
        "town": find_town(text, mentions, country.value) if country else None,
        "country": country,
        "phone": main_phone(numbers, country.value if country else None),
        "email": main_email(text),
        "social": own_accounts(text),
        "sells_online": sells_online(text, pages),
    }
    for name, found in fields.items():
        if found:
            setattr(summary, name, found.value)
            summary.sources[name] = found.url
