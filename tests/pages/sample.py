"""Pages of an invented boatyard."""

from extraction.pages.classify import classify_pages
from extraction.pages.parse import parse_page

ABOUT = (
    "Harrow Point Boatyard has built and restored wooden sailing dinghies on the estuary since 1952, and our six "
    "shipwrights still steam every oak rib in the old shed."
)
WORK = (
    "Each winter we haul out about forty boats, replace their tired planks with seasoned larch, and give every hull "
    "seven coats of varnish before the spring launch."
)
MENU = "<nav><ul><li><a href='/'>Home</a><li><a href='/boats'>Boats</a><li><a href='/visit'>Visit us</a></ul></nav>"
FOOTER = "<footer><p>© 2024 Harrow Point Ltd. All rights reserved.</p><a href='/privacy'>Privacy policy</a></footer>"


def site_page(main, before="", title="Harrow Point Boatyard"):
    return f"<title>{title}</title><body>{before}{MENU}<main><h1>{title}</h1>{main}</main>{FOOTER}</body>"


def texts_of(html):
    return parse_page(html).texts


def kinds_of(html):
    (page,) = classify_pages([parse_page(html)])
    return dict(zip(page.texts, page.kinds, strict=True))
