"""What an element's tag, classes and role say about the text inside it."""

import re
from collections import Counter
from functools import lru_cache, reduce
from operator import or_

from extraction.pages.page import Place
from extraction.text.cache import cached_by_text

MAX_LABEL_CHARS = 200
# An element that holds this share of a page's own text, and these many characters, is a wrapper, whatever its name.
WRAPPER_SHARE, WRAPPER_CHARS = 0.85, 500

# How an element is kept from view, or an inline one is set apart from the text around it.
HIDDEN, OFF_SCREEN, TINY = "hidden", "offscreen", "tinyfont"
FAINT = "faint"  # out of view for now, as is much that an animation brings in
ICON, RAISED, STRUCK, SPOKEN = "icon", "raised", "struck", "spoken"
LINE, ITEM = "line", "item"  # an inline element shown on a line of its own, and one that is a menu's item or a label

# Every other tag is inline: it neither adds nor removes a space.
BLOCK_TAGS = frozenset(
    """address article aside blockquote body button caption center dd details dialog dir div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr label legend li listing main marquee menu nav noscript ol
    p pre search section summary table tbody td tfoot th thead tr ul xmp""".split()  # noqa: SIM905
)
EMPHASIS_TAGS = frozenset({"b", "strong", "i", "em"})
TAG_ROLES = {"del": STRUCK, "s": STRUCK, "strike": STRUCK, "sup": RAISED}
PHRASE_TAGS = EMPHASIS_TAGS | {"span", "small", "time", "font", "u", "bdi", "mark", "abbr", "cite", *TAG_ROLES}
# Their content is not text that a visitor reads.
NON_TEXT_TAGS = frozenset(
    """annotation annotation-xml audio canvas datalist iframe mat-icon md-icon noembed rp rt script select style
    svg template textarea title video""".split()  # noqa: SIM905
)
# As in a browser, these end such an element that was left open. A block in SVG is shown in any case.
NON_TEXT_ENDERS = {"svg": BLOCK_TAGS, "select": {"input"}, "rt": {"rb"}, "rp": {"rb", "rt"}}

_TAG_PLACES = {
    **dict.fromkeys(("h2", "h3", "h4", "h5", "h6"), Place.HEADING),
    **dict.fromkeys(("li", "dt", "dd"), Place.LIST),
    **dict.fromkeys(("pre", "xmp", "listing"), Place.CODE),
    **dict.fromkeys(("form", "button", "search"), Place.FORM),
    "h1": Place.HEADING | Place.TOP_HEADING,
    "nav": Place.MENU,
    "menu": Place.MENU,
    "header": Place.HEADER,
    "footer": Place.FOOTER,
    "aside": Place.ASIDE,
    "article": Place.MAIN,
    "table": Place.TABLE,
    "blockquote": Place.QUOTE,
}
_NAME_PLACES = {
    Place.MENU: re.compile(r"\b(?:(?:top|main|sub|side|site|mega)?(?:nav|menu)(?:bar|igation)?|breadcrumbs?)\b"),
    Place.HEADER: re.compile(r"\b(?:(?:site)?header|masthead|topbar)\b"),
    Place.FOOTER: re.compile(r"\b(?:(?:site)?footer|contentinfo|colophon)\b"),
    Place.ASIDE: re.compile(r"\b(?:sidebar|aside|complementary)\b"),
}
# Any name above holds one of these. Most names hold none, and need no closer look.
_MAY_NAME_A_PLACE = re.compile("nav|menu|crumb|head|bar|foot|info|colophon|side|complem")
_ROLE_PLACES = {"banner": Place.HEADER, "heading": Place.HEADING}
# Names that mention a part of the page without being it: "has-sidebar", "card-header", "food-menu".
_MENTION = re.compile(
    r"\b(?:has|no|not|with|without|and|after|below|content|layout|card|section|entry|post|article|panel|modal|"
    r"accordion|table|food|drinks?|wine|restaurant|lunch|dinner)\b|[(\[:]"
)
# Each starts with the character that it looks for, which makes the search several times quicker.
_INNER_CAPITAL, _SEPARATOR = re.compile(r"[A-Z](?<=[a-z].)"), re.compile(r"[_\d][_\d]*")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_NEGATIVE_LENGTH = re.compile(r"-\d{3}")
_OFF_SCREEN_STYLE = re.compile(r"(?<![\w-])(?:(?:margin-)?(?:left|top)|right|text-indent)\s*:\s*-(?:\d{4}|999|\d{3}e)")
_NEXT_TO_NOTHING = r"\s*:\s*(?:0|[012]p[xt])\s*(?:[;!]|$)"
_TINY_FONT = re.compile(f"font-size{_NEXT_TO_NOTHING}")
_NO_ROOM = re.compile(rf"(?<![\w-])(?:(?:max-)?height|width){_NEXT_TO_NOTHING}")
_FAINT_STYLE = re.compile(
    r"(?<![\w-])(?:opacity:0(?:\.0\d*)?(?:[;!]|$)|color:transparent|clip:rect\([01]|(?:left|top):-\d{3})|scale\(0\)"
)
_COLOURS = re.compile(r"(?<![\w-])(background|color)(?:-color)?:([^;!]+)")
_RAISED_NAME = re.compile(r"(?<!\S)(?:sup|superscript|tm|trademark|(?:footnote|fn)(?:[-_]?(?:ref\w*|mark\w*))?)(?!\S)")
_LINE_NAME = re.compile(r"(?<!\S)(?:d-)?block(?!\S)")
_ITEM_NAME = re.compile(
    r"(?<!\S)(?:badge|(?:menu|nav)[-_]*(?:item|link)|(?:regular|sale|special|new|current|original)[-_]*price)(?!\S)"
)
_STRUCK_NAME = re.compile(r"line-through|strike|(?:old|was)[-_]*price|price[-_]*(?:old|was)|compare[-_]*(?:at|price)")
_SPOKEN_NAME = re.compile(r"(?<!\S)(?:sr-only|screen-reader-text|visually-?hidden)(?!\S)(?!.*not-sr-only)")
_NAME_ROLES = {STRUCK: _STRUCK_NAME, SPOKEN: _SPOKEN_NAME, RAISED: _RAISED_NAME, LINE: _LINE_NAME, ITEM: _ITEM_NAME}
# The places around a page's content.
MARGINS = (Place.MENU | Place.HEADER | Place.FOOTER | Place.ASIDE).value
_WRAPPERS = Place(MARGINS) | Place.FORM
_ANY_WRAPPER = _WRAPPERS.value
_NOSCRIPT_SEARCH_DEPTH = 10  # a search of all that are open would be slow in a deep page
_WHOLE_MAIN = -1  # the own place of <main>, which replaces that of its surroundings
_MAIN, _HEADER, _LINK = Place.MAIN.value, Place.HEADER.value, Place.LINK.value


def inline_role(attributes: dict[str, str]) -> str:
    """How its attributes set an inline element's text apart from that around it, if they do."""
    role = _role_of_classes(attributes["class"]) if "class" in attributes else ""
    if role in ("", LINE, ITEM) and "style" in attributes:
        role = _role_of_style(attributes["style"]) or role
    if role in ("", LINE, ITEM) and "hidden" in attributes:
        return HIDDEN
    return ITEM if not role and attributes.get("role") in ("link", "menuitem", "tab") else role


@cached_by_text
def _role_of_classes(classes: str) -> str:
    if "material-icons" in classes or "material-symbols" in classes:
        return ICON  # its text, such as "arrow_forward", only names the picture that a font draws
    names = classes[:MAX_LABEL_CHARS].lower()
    return next((role for role, pattern in _NAME_ROLES.items() if pattern.search(names)), "")


@cached_by_text
def _role_of_style(style: str) -> str:
    if "line-through" in style:
        return STRUCK
    tight = style.replace(" ", "")
    return RAISED if "vertical-align:super" in tight else hiding_of(style) or (LINE if "display:block" in tight else "")


@cached_by_text
def hiding_of(style: str) -> str:
    """How CSS declarations keep an element from view, if they do."""
    style = style.lower()
    if ("none" in style or "hidden" in style) and _HIDING_STYLE.search(style):
        return HIDDEN
    if _NEGATIVE_LENGTH.search(style) and _OFF_SCREEN_STYLE.search(style):
        return OFF_SCREEN
    if "font-size" in style and _TINY_FONT.search(style):
        return TINY
    if "overflow" in style and _NO_ROOM.search(style):
        return HIDDEN
    style = style.replace(" ", "")
    colours = dict(_COLOURS.findall(style))
    return FAINT if _FAINT_STYLE.search(style) or (len(colours) == 2 and len(set(colours.values())) == 1) else ""


def is_in_noscript(open_tags: list[str]) -> bool:
    return "noscript" in open_tags[-_NOSCRIPT_SEARCH_DEPTH:]


def without_wrapper_places(texts: list[str], places: list[int]) -> list[int]:
    """Remove places such as `FORM` where they come from an element around the whole page. Links keep theirs."""
    if not texts or not places[texts.index(max(texts, key=len))] & _ANY_WRAPPER:
        return places
    sizes = Counter[int]()
    for text, place in zip(texts, places, strict=True):
        if not place & _LINK:
            sizes[place] += len(text)
    least = max(WRAPPER_SHARE * sizes.total(), WRAPPER_CHARS)
    wrappers = sum(
        margin.value
        for margin in _WRAPPERS
        if sum(size for place, size in sizes.items() if place & margin.value) > least
    )
    return [place if place & _LINK else place & ~wrappers for place in places]


def label_of(tag: str, attributes: dict[str, str]) -> str:
    """An element's label: its tag, role, how it is hidden, id and other names, with one space after each field."""
    if len(attributes) == 1 and "class" in attributes:  # by far the commonest case
        return f"{tag}      {attributes['class']}"[:MAX_LABEL_CHARS]
    get = attributes.get
    if "hidden" in attributes or get("aria-hidden") == "true":
        hiding = HIDDEN
    else:
        hiding = hiding_of(attributes["style"]) if "style" in attributes else ""
    label = (
        f"{tag} {get('role', '')} {hiding} "
        f"{get('id', '')} {get('itemprop', '')} {get('data-testid', '')} {get('class', '')}"
    )
    return label[:MAX_LABEL_CHARS]


@lru_cache(maxsize=1 << 14)
def split_name(name: str) -> str:
    """Turn "mainNav_2" into "main-nav-"."""
    if not name.islower():
        name = _INNER_CAPITAL.sub(lambda capital: f"-{capital[0]}", name).lower()
    return _SEPARATOR.sub("-", name)


def place_inside(own: int, outside: int) -> int:
    """Return the `Place` bits of what an element holds, given its own and those of its surroundings."""
    if own == _WHOLE_MAIN:
        return _MAIN  # whatever the wrappers around it were called
    return outside | (own & ~_HEADER if outside & _MAIN else own)  # an article's header is not the page's


@cached_by_text
def own_place(label: str) -> int:
    """What an element's label adds to the place of its text."""
    tag, _, names = label.partition(" ")
    role = names.partition(" ")[0]
    if tag == "main" or role == "main":
        return _WHOLE_MAIN
    place = int(_TAG_PLACES.get(tag, 0)) | int(_ROLE_PLACES.get(role, 0))
    return place if tag in ("body", "article") else reduce(or_, map(_place_of_name, names.split()), place)


@cached_by_text
def _place_of_name(name: str) -> int:
    if not _MAY_NAME_A_PLACE.search(name.lower()):
        return 0
    return _place_of_words(split_name(name))


@cached_by_text
def _place_of_words(words: str) -> int:
    """Names that differ only by a number, such as those of a menu's items, have the same words."""
    if _MENTION.search(words):
        return 0
    return sum(place.value for place, pattern in _NAME_PLACES.items() if pattern.search(words))
