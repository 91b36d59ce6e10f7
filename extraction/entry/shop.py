"""Tell whether goods can be ordered on a site itself."""

import re
from collections.abc import Sequence

from extraction.entry.passages import MAX_LINKS, Found, OwnerText, has_word, host_of
from extraction.pages.page import Page

MAX_LABEL_CHARS = 40
MIN_PRODUCTS = 3  # links and prices that show a shop whose product pages were not crawled

_SHOP_PAGE = re.compile(r"/(?:shop|store)(?:/|/index\.\w+|\.\w+)?$")
_PRICE = re.compile(r"[$£€₹¥] ?\d|\d ?(?:[€₽円]|kr|zł|Kč)|(?:Rs\.?|Rp|CHF) ?\d")
# Any phrase in the tables `basket` and `add_to_basket` holds one of these. Most texts hold none.
_MAY_NAME_A_BASKET = re.compile(
    "car[rt]|bas|bag|trol|korb|wagen|panier|cesta|cesto|mand|korg|kurv|vagn|kori|koszy|ko[sš][ií]k|kosár|coș|корзин|sepet"
    "|keranj|giỏ|カート|[购購]物|장바"
)


def sells_online(text: OwnerText, pages: Sequence[Page]) -> Found[bool] | None:
    """True with a way to order goods, false with no sign of a shop, and else None."""
    labels = set(text.counts).union(*(page.link_texts for page, _ in text.pages[:8]))
    labels = {label for label in labels if len(label) <= MAX_LABEL_CHARS and _MAY_NAME_A_BASKET.search(label.lower())}
    buttons = {label for label in labels if has_word("add_to_basket", label)}
    ordering = [page for page in pages if page.has_order_form or (buttons and _has_any(page, buttons))]
    if ordering:
        goods = [page for page in ordering if not has_word("not_goods", f"{page.title} {page.url.partition('//')[2]}")]
        return Found(True, goods[0].url) if 2 * len(goods) > len(ordering) else None

    links = _own_links(text.home)
    names = (*labels, *(link for link in links if _MAY_NAME_A_BASKET.search(link)))
    has_basket = any(has_word("basket", name) for name in names)
    for page, _ in text.pages:
        if (has_basket or _SHOP_PAGE.search(page.url)) and _lists_products(page):
            return Found(True, page.url)
    has_shop = any("shop" in link or "store" in link for link in links) or "Shop" in text.home.link_texts
    return None if has_basket or has_shop else Found(False, text.home.url)


def _has_any(page: Page, labels: set[str]) -> bool:
    return not (labels.isdisjoint(page.texts) and labels.isdisjoint(page.link_texts))


def _own_links(page: Page) -> list[str]:
    """The ends of the addresses of a page's links within its site."""
    own = ("", host_of(page.url))
    return [target[-100:] for target in page.link_targets[:MAX_LINKS] if host_of(target) in own]


def _lists_products(page: Page) -> bool:
    if sum(bool(_PRICE.search(text, 0, 200)) for text in page.texts[:MAX_LINKS]) < MIN_PRODUCTS:
        return False
    return sum(has_word("shop", link) and not has_word("not_goods", link) for link in _own_links(page)) >= MIN_PRODUCTS
