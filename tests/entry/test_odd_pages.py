"""No page, however odd, may cost a site its summary or give its entry a malformed value."""

import json
import re
from html import escape
from unicodedata import category

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.entry.excerpts import fits
from extraction.pages.classify import classify_pages
from extraction.pages.parse import parse_page
from extraction.pages.repetition import demote_repeated
from extraction.summary import summarize_pages
from extraction.text.language import LanguageError

PROSE = "Osier Works weaves willow baskets and teaches basket making to people who live in the town and beyond."
PIECES = [
    *[PROSE, "Osier Works", "Home", "Welcome to", "Contact", "Impressum", "Ltd.", "the", "and", "based in", "Co."],
    *["© 2024", "|", " - ", ":", ".", "(", ")", ",", "…", "14 Mill Street,", "Bristol", "BS1 4DJ", "Dayton, OH 45402"],
    *["10115 Berlin", "Tel:", "Fax", "+44 117 496 0382", "(+49) 30 901820", "0117 496 0382", "٠١١٧٤٩٦٠٣٨٢", "①②③", "²"],
    *["info@osier.co.uk", "@", "£5", "Add to basket", "İstanbul", "ẞ"],
    *["ǅ", "ﬃ", "\u0301", "横浜市中区1-2", "ᚠᚢᚦ", "🧺"],
    *["ร้านตะกร้า", "القاهرة", "\0", "\x1b[31m", "\u202e", "\ud83d", "\u200b", "Wir flechten Körbe aus Weide für Sie."],
]
LINKS = [
    *["tel:", "tel:+", "tel:%00%ff", "tel://+441174960382", "mailto:", "mailto:@", "mailto:a@b.cc,c@d.ee?x", "/", "//"],
    *["javascript://facebook.com/osier", "https://facebook.com/", "//x.com/osier"],
    *["https://wa.me/00000000", "http://["],
    *["https://facebook.com/profile.php?id=1", "https://user:pw@instagram.com/osier", "https://t.me/12345", "/contact"],
]
ROOTS = ["https://osier.co.uk", "http://127.0.0.1:8000", "http://[::1]", "https://xn--krbe-5qa.de", "http://localhost"]
KEYS = ["name", "description", "address", "addressLocality", "addressCountry", "telephone", "email", "sameAs"]
KEYS += ["contactPoint", "@graph", "@value", "@type", "publisher"]

texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=8).map(" ".join)
links = st.sampled_from(LINKS)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | texts | links,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=5,
)
owners = st.dictionaries(st.sampled_from(KEYS), values, max_size=4).map(lambda own: {"@type": "Store"} | own)
elements = st.one_of(
    st.builds("<{0}>{1}</{0}>".format, st.sampled_from(["title", "h1", "p", "p", "footer"]), texts.map(escape)),
    st.builds('<meta name="{}" content="{}">'.format, st.sampled_from(["description", "og:site_name"]), texts),
    st.builds('<a href="{}">{}</a>'.format, links, texts),
    st.builds('<html lang="{}">'.format, st.sampled_from(["en-GB", "de", "ja", "-", "xx_YY"])),
    owners.map(lambda owner: f'<script type="application/ld+json">{json.dumps(owner)}</script>'),
)
sites = st.lists(st.lists(elements, max_size=8).map("".join), min_size=1, max_size=3)


def summary_of(htmls, root=ROOTS[0]):
    paths = ["/", "/contact", "/other"]
    pages = [parse_page(html, root + path) for html, path in zip(htmls, paths, strict=False)]
    return summarize_pages(demote_repeated(classify_pages(pages)))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(sites, st.sampled_from(ROOTS))
def test_any_pages_give_a_well_formed_entry(htmls, root):
    try:
        summary = summary_of(htmls, root)
    except LanguageError:
        return
    msgspec.json.encode(summary)  # fails on a lone surrogate
    for value in filter(None, [summary.name, summary.description, summary.town, summary.phone, summary.email]):
        # A character that is newer than Python's tables counts as unassigned, and is kept.
        assert all(character.isprintable() or category(character) == "Cn" for character in value)
        assert value == value.strip()
    assert fits(summary.description or "")
    assert re.fullmatch("[A-Z]{2}", summary.country or "GB")
    assert all(re.fullmatch(r"https://[a-z.]+/[\w./@%?=-]+", address) for address in summary.social)
    assert all(url.startswith(root) for url in summary.sources.values())
