"""Choose the owner's main e-mail address. The parser has already dropped those that a site hides from crawlers."""

import re
from collections import Counter

from extraction.entry.passages import WEIGHTS, Found, OwnerText, Role, has_word, host_of
from extraction.pages.contacts import email_addresses
from extraction.pages.page import Page

LIST_SIZE = 3  # this many addresses on a page, or in the site's template, are a list of people
MIN_SCORE = 0.85
ON_MOST_PAGES, GENERAL, OWN_DOMAIN = 0.6, 0.4, 0.4

_GENERAL = re.compile(
    r"info\w*|conta[ck]?t\w*|hello|hi|hola|hallo|bonjour|office|mail|post|[ei]nquir\w+|admin|reception|team|sales|support"
    r"|help|care|orders|shop|(?:customer)?service|accueil|secretaria\w*|sekretariat|segreteria|b(?:ue|i)ro|atendimento|ventas|booking\w*|reserv\w+"
)
_SPECIAL = re.compile(
    r"no-?reply|do-?not-?reply|webmaster|postmaster|abuse|privacy|dpo|gdpr|datenschutz|jobs?|careers?|press|bewerbung"
)
_PLACEHOLDER = re.compile(
    r"(?:^(?:your|my)?[._-]?(?:name|e?mail|user(?:name)?)@(?:e?mail|address)\.|^(?:you|your\w*|example|john\.?doe)@)"
    r"|@(?:example|exemple|ejemplo|beispiel|(?:your|my)?-?(?:domain|site|website|company)(?:name)?|youremail|test|demo)\."
    r"|\.(?:png|jpe?g|gif|webp|svg|example|invalid)$"
    r"|no[._-]?spam|(?:remove|delete)[._-]?(?:this|me\b)"  # words for a reader to take out
)
_PROTECTED = "/cdn-cgi/l/email-protection"  # Cloudflare's link in place of a hidden address


def main_email(text: OwnerText) -> Found[str] | None:
    counts = Counter(address for page, _ in text.pages for address in {each.lower() for each in page.emails})
    host = host_of(text.home.url)
    best, best_score = None, MIN_SCORE
    for page, role in text.pages:
        addresses = list(dict.fromkeys(each.lower() for each in (*page.emails, *_declared(page, role))))
        others = sum(not text.is_on_most_pages(counts[address]) for address in addresses)
        repeated = len(addresses) - others  # a list of people may be on most pages too
        for address in addresses:
            mailbox, _, domain = address.partition("@")
            is_general, is_everywhere = bool(_GENERAL.fullmatch(mailbox)), text.is_on_most_pages(counts[address])
            is_own = f".{host}".endswith(f".{domain}")
            score = WEIGHTS[role] + ON_MOST_PAGES * is_everywhere + GENERAL * is_general + OWN_DOMAIN * is_own
            if score <= best_score or _SPECIAL.fullmatch(mailbox) or _PLACEHOLDER.search(address):
                continue
            if role is Role.LEGAL and not (is_own or is_everywhere):
                continue
            rivals = 0 if is_general else repeated if is_everywhere else others
            if rivals < LIST_SIZE and not _is_someone_elses(text, address, is_own=is_own, has_rivals=rivals > 1):
                best, best_score = Found(address, page.url), score
    return best


def _declared(page: Page, role: Role) -> list[str]:
    """The addresses in schema.org data, unless the page hides those that it shows."""
    if role is Role.OTHER or not page.contacts or any(_PROTECTED in target for target in page.link_targets):
        return []
    return [address for contact in page.contacts[:2] for address in email_addresses(contact.email)]


def _is_someone_elses(text: OwnerText, address: str, *, is_own: bool, has_rivals: bool) -> bool:
    """Whether the words before an address give it to a third party, or to one of several office holders."""
    for passage in text.passages:
        if "@" in passage.text and (start := passage.text.lower().find(address)) >= 0:
            is_holder = has_rivals and has_word("office_holder", passage.before(start))
            return is_holder or (not is_own and passage.is_third_party(start))
    return False
