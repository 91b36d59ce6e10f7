"""Find the owner's own pages on social networks."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

from extraction.entry.gazetteer import fold
from extraction.entry.passages import HEADER_OR_FOOTER, MAX_LINKS, Found, OwnerText, Role, host_of

MIN_SHARED_CHARS = 5  # of an account's name and the site's

_NAME = r"(?!\.\.)[\w.%-]{2,100}"
# The path of an account on each network. Posts, videos and share buttons have longer or other paths.
_PATHS = {
    "facebook.com": rf"profile\.php\?id=\d+|(?:pages|people)/{_NAME}/\d+|(?:groups/|p/)?{_NAME}",
    "instagram.com": _NAME,
    "x.com": r"@?\w{2,15}",
    "linkedin.com": rf"(?:company|school|in)/{_NAME}",
    "youtube.com": rf"(?:channel/|user/|c/|@)?{_NAME}",
    "tiktok.com": f"@{_NAME}",
    "pinterest.com": _NAME,
    "threads.net": f"@{_NAME}",
    "bsky.app": f"profile/{_NAME}",
    "mastodon.social": f"@{_NAME}",
    "vk.com": _NAME,
    "t.me": r"\w{5,32}",
    "xing.com": rf"(?:pages|companies|profile)/{_NAME}",
}
_OTHER_HOSTS = {"twitter.com": "x.com", "fb.com": "facebook.com", "threads.com": "threads.net"}
_ANY_HOST = re.compile("|".join(map(re.escape, (*_PATHS, *_OTHER_HOSTS))))
_TAB = re.compile(r"(?:/(?:about|videos|featured|posts|timeline))?/?$")
# The networks' own pages, placeholders, and the accounts that site builders and themes link to by default.
_NO_ACCOUNT = re.compile(
    r".*\.php|share\w*|intent|home|login|accounts|joinchat|search|watch|playlist|results|embed|explore|hashtag|policy|policies|privacy|legal"
    r"|help|about|terms|tos|tr|pages|groups|events|feed|facebook|instagram|twitter|youtube|linkedin|pinterest|tiktok"
    r"|(?:your|my)?[_-]?(?:user|page|name|profile|company|handle|channel|account)[_-]?(?:name|id)?|example"
    r"|wix(?:studio|-?com|[a-z]{2})?|shopify\w*|squarespace|wordpress\w*|weebly|webflow\w*|godaddy|jimdo|elementor|envato"
    r"|themeforest|\w*themes|theme(?:isle|fusion|rex\w*|grill)|qodeinteractive|colorlib|bootstrapmade|templatemonster"
)
_NETWORK_WORDS = re.compile(
    r"face|insta|twitter|linked|youtube|tik ?tok|pinterest|follow|social|icon|logo|^\W*\w{0,2}\W*$"
)


class Account(NamedTuple):
    network: str
    name: str  # in lower case


def own_accounts(text: OwnerText) -> Found[list[str]] | None:
    """At most one account on each network, in the order in which the site links to them."""
    own_name = fold(" ".join([text.home.title, *text.home.owner_names[:3], host_of(text.home.url)])).replace(" ", "")
    scores: defaultdict[str, dict[Account, float]] = defaultdict(dict)
    counts, firsts = Counter[Account](), dict[Account, Found[str]]()
    for page, role in [each for each in text.pages if each[1] is not Role.LEGAL][:5]:
        links = list(zip(page.link_targets, page.link_texts, page.link_places, strict=True))
        links = links if len(links) < 2 * MAX_LINKS else links[:MAX_LINKS] + links[-MAX_LINKS:]
        links += [(address, "", HEADER_OR_FOOTER) for contact in page.contacts[:2] for address in contact.profiles]
        on_page = set()
        for target, label, place in links:
            if "//" not in target or not (parsed := _account(target)):
                continue
            account, address = parsed
            is_named = _shares_text(account.name, own_name)
            is_button = bool(_NETWORK_WORDS.search(label.lower()))
            in_margin = bool(place & HEADER_OR_FOOTER)
            if is_named or (is_button and (in_margin or role in (Role.HOME, Role.CONTACT))):
                on_page.add(account)
                firsts.setdefault(account, Found(address, page.url))
                rivals = scores[account.network]
                rivals[account] = max(rivals.get(account, 0), 2 * is_named + in_margin + is_button)
        counts.update(on_page)
    chosen = []
    for rivals in scores.values():
        best, *others = sorted(rivals, key=lambda account: (-rivals[account], -counts[account]))
        is_tied = others and (rivals[others[0]], counts[others[0]]) == (rivals[best], counts[best])
        is_owners = _shares_text(best.name, own_name) and "linkedin.com/in/" not in firsts[best].value
        if not is_tied or is_owners:  # a tie is a list of people or partners
            chosen.append(firsts[best])
    return Found([found.value for found in chosen], chosen[0].url) if chosen else None


@lru_cache(maxsize=2000)
def _account(target: str) -> tuple[Account, str] | None:
    """The account that a link leads to, and its address without tracking parameters."""
    if not _ANY_HOST.search(host := host_of(target)):
        return None
    domain = ".".join(host.split(".")[-2:])
    network = _OTHER_HOSTS.get(domain, domain)
    subdomain = host.removesuffix(domain).rstrip(".")
    path = target.partition("//")[2].partition("/")[2]
    path = path.partition("&")[0] if path.startswith("profile.php?id=") else _TAB.sub("", path.partition("?")[0][:200])
    if network not in _PATHS or not re.fullmatch(r"|m|web|mobile|\w\w(?:-\w\w)?", subdomain):
        return None
    if not re.fullmatch(_PATHS[network], path):
        return None
    name = next((part for part in reversed(path.lower().split("/")) if not part.isdigit()), path).lstrip("@")
    if _NO_ACCOUNT.fullmatch(name):
        return None
    return Account(network, name), f"https://{domain}/{path}"


def _shares_text(name: str, own_name: str) -> bool:
    """Whether most of an account's name is in the site's."""
    name = fold(name).replace(" ", "").rstrip("0123456789")
    size = max(MIN_SHARED_CHARS, len(name) // 2)
    return any(name[start : start + size] in own_name for start in range(len(name) - size + 1))
