"""Pages that are a notice in place of a site's own words: for sale, blocked, needing scripts, or an error."""

import re
from enum import StrEnum
from urllib.parse import unquote, urlsplit

from extraction.pages.page import Page, Place

# A notice is short. Past these many characters outside links and menus, a page merely mentions such things.
MAX_NOTICE = 1500
MAX_BESIDE_SCRIPT_NOTICE = 80
MAX_NOT_FOUND = 400
MAX_NO_SITE_YET = 150
MAX_FORM_LABEL = 50

_FURNITURE = (Place.MENU | Place.HEADER | Place.FOOTER | Place.ASIDE | Place.LINK).value


class Notice(StrEnum):
    PARKED = "parked"
    BLOCKED = "blocked"
    NEEDS_SCRIPTS = "needs_scripts"
    SOFT_404 = "soft_404"


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.MULTILINE)


_DOMAIN = r"(?:(?:this|the) domain(?: name)?(?: \S+\.\w+)?|[\w-]+\.[a-z]{2,})"
_PARKED = _any_of(
    rf"\b{_DOMAIN} (?:is|may be|might be) (?:now |currently |still )?(?:(?:available )?for (?:sale|purchase)|parked)",
    rf"\b{_DOMAIN} (?:has expired|is expired|(?:has been|was) (?:just |recently )?registered|is pending renewal)",
    r"\b(?:buy|purchase|acquire|get|bid on|offer (?:on|for)|inquire about) this (?:premium )?domain\b",
    r"^(?:premium )?domain(?: name)? (?:is )?(?:for sale|parked|expired)\W*$|^parked domain\b",
    r"\b(?:page|site) is parked\b|\bparked (?:free|for free|courtesy)\b",
    r"\b(?:this|your) (?:hosting )?account has been suspended",
    r"^(?:welcome to nginx|it works)!?$|^apache2? .{0,30}(?:default|test) page|^iis windows server$",
    r"^default web ?site page$",
    r"domain (?:\S+ )?(?:steht zum verkauf|kann gekauft werden|ist zu verkaufen)|diese domain kaufen",
    r"domaine (?:\S+ )?est (?:à vendre|en vente)",
    r"dom[ií]nio (?:\S+ )?(?:est[aá]|è) (?:en venta|[aà] (?:la )?v[ea]n[td]a|in vendita)",
    r"domein(?:naam)? (?:\S+ )?is (?:te koop|gereserveerd|geregistreerd)",
)
_NO_SITE_YET = re.compile(r"\b(?:coming soon|under construction|future home of|im aufbau|en construc(?:tion|ción))\b")
_BLOCKED = _any_of(
    r"\b(?:checking|verifying) (?:your browser|(?:if|that|whether) (?:the site connection|your connection))",
    r"\b(?:verify|verifying|confirm|prove|make sure|making sure) (?:that )?you(?: are|'re)"
    r" (?:a )?(?:human|not a (?:ro)?bot)",
    r"^are you (?:a )?(?:human|robot)\?|\bcomplete the (?:security check|captcha) to (?:access|continue|proceed)",
    r"^(?:just a moment|one moment, please|attention required|access denied|access (?:to this page has been )denied"
    r"|(?:403 )?forbidden|request (?:rejected|blocked)|(?:browser|bot|human) (?:check|verification)"
    r"|pardon our interruption|ddos-guard)(?:\W*$|!? [|-] )",
    r"\byou have been blocked\b|\byour (?:request|access|ip(?: address)?) (?:has been|was) blocked",
    r"\bunusual traffic from your\b|\bincapsula incident\b|\benable javascript and cookies to continue",
    r"\bneeds to review the security of your connection",
)
_ASKS_FOR_SCRIPTS = _any_of(
    r"\b(?:enable|turn on|switch on|activate|allow|requires?|needs?|without"
    r"|activer|activez|activa|habilit[ae]r?|abilita)\b.{0,30}\b(?:java ?script|scripts|scripting|js)\b",
    r"\b(?:java ?script|scripts|scripting)\b.{0,40}"
    r"\b(?:required|needed|disabled|enabled|off|on to|aktivier\w+|inschakelen)\b",
)
_LOADING = re.compile(r"(?:loading|please wait)\b.{0,30}")
_NOT_FOUND = _any_of(
    r"^\W*(?:error\W*)?404(?:\W*$|\W+(?:error|page|file|not)\b| [|–—-] )|\b(?:page|file) not found\W*(?:$|[|–—-] )",
    r"^not found\W*$|^(?:oops|sorry)?\W*(?:this|that|the) page\b.{0,40}\b(?:not|n't|cannot) (?:be found|exist)",
    r"\b(?:seite nicht gefunden|page (?:introuvable|non trouvée)|p[aá]gina n(?:o|ão) encontrada|pagina non trovata"
    r"|pagina niet gevonden)",
)
_OUT_OF_ORDER = _any_of(
    r"^(?:error establishing a database connection|database (?:connection )?error|(?:50\d\W+)?(?:internal server error"
    r"|service (?:temporarily )?unavailable|bad gateway)|(?:site |website )?under maintenance|maintenance mode)\W*$",
    r"^(?:php )?(?:fatal|parse) error ?: .* on line \d+|\bthere has been a critical error on (?:this|your) website",
    r"\b(?:down|offline|unavailable) for (?:scheduled |routine )?maintenance\b",
)
_LOG_IN = re.compile(r"\b(?:log|sign)[ -]?in\b")
_NO_CONTENT = re.compile(r"\?.*|/|\.\./|/?(?:cgi-bin|\.well-known)/")  # the links of a server's list of an empty folder


def notice_of(page: Page) -> Notice | None:
    """What kind of notice a page is, if it is one. The page need not be classified."""
    own_texts = _own_texts(page)
    if own_texts is None:
        return None
    title = _plain(page.title)
    everything = "\n".join([title, *own_texts])
    # A site with a menu of its own is no placeholder, whatever one of its pages says.
    has_menu = sum(bool(place & Place.MENU.value) for place in page.link_places) > 5
    if not has_menu and _BLOCKED.search(everything):
        return Notice.BLOCKED
    if not has_menu and _PARKED.search("\n".join([everything, *map(_plain, page.link_texts[:20])])):
        return Notice.PARKED
    if len(everything) <= MAX_NO_SITE_YET and len(page.link_targets) <= 1 and _NO_SITE_YET.search(everything):
        return Notice.PARKED
    if title == "index of /" and all(map(_NO_CONTENT.fullmatch, page.link_targets)):
        return Notice.PARKED
    if not has_menu and len(everything) <= MAX_NOT_FOUND:
        if _OUT_OF_ORDER.search(everything):
            return Notice.SOFT_404
        if "password" in everything and _LOG_IN.search(everything) and _is_only_a_form(page):
            return Notice.BLOCKED
    headings = [
        _plain(text) for text, place in zip(page.texts, page.places, strict=True) if place & Place.HEADING.value
    ]
    if len(everything) <= MAX_NOT_FOUND and _NOT_FOUND.search("\n".join([title, *headings[:3], *own_texts[:1]])):
        return Notice.SOFT_404
    return Notice.NEEDS_SCRIPTS if _needs_scripts(page, own_texts) else None


def echoes(page: Page, missing: Page) -> bool:
    """Whether a page says no more than `missing`, the site's answer to a made-up address, apart from its address."""
    if _apart_from_address(page, [page.title]) != _apart_from_address(missing, [missing.title]):
        return False
    return bool(page.texts) and _apart_from_address(page, page.texts) <= _apart_from_address(missing, missing.texts)


def _own_texts(page: Page) -> list[str] | None:
    """The paragraphs outside links and menus, or None if they are too long for a notice."""
    texts, size = [], 0
    for text, place in zip(page.texts, page.places, strict=True):
        if not place & _FURNITURE:
            size += len(text)
            if size > MAX_NOTICE:
                return None
            texts.append(text)
    return [_plain(text) for text in texts]


def _is_only_a_form(page: Page) -> bool:
    return len(page.link_targets) <= 3 and all(len(text) <= MAX_FORM_LABEL for text in page.texts)


def _needs_scripts(page: Page, own_texts: list[str]) -> bool:
    if page.frames or page.refresh:
        return False
    if not any(map(_ASKS_FOR_SCRIPTS.search, own_texts)):
        return bool(page.scripts) and all(_LOADING.fullmatch(_plain(text)) for text in page.texts)
    others = [text for text in own_texts if not _ASKS_FOR_SCRIPTS.search(text)]
    is_brief = all(len(text) <= 250 for text in own_texts)
    return is_brief and sum(map(len, others)) <= MAX_BESIDE_SCRIPT_NOTICE


def _apart_from_address(page: Page, texts: list[str]) -> set[str]:
    """The texts less any word that holds the page's address, and less long numbers such as times and request ids."""
    name = unquote(urlsplit(page.url).path).strip("/").rpartition("/")[2]
    varying = re.compile(rf"\S*(?<![\w-]){re.escape(name or '/')}(?![\w-])\S*|\b(?=[a-f:-]*\d)[\da-f:-]{{8,}}")
    return {varying.sub("", text) for text in texts}


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")
