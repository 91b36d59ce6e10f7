"""The owner's telephone number, e-mail address and social accounts, and whether the site sells online."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.pages.classify import classify_pages
from extraction.pages.parse import parse_page
from extraction.summary import summarize_pages
from tests.entry.contact_pages import ROOT, entry, json_ld, lines

UK = "https://osierworks.co.uk"


def links(*targets):
    return "".join(f'<a href="{target}"><img src="icon.svg"></a>' for target in targets)


@pytest.mark.parametrize(
    ("html", "phone"),
    [
        (lines("Tel: 0117 496 0382"), "+44 117 496 0382"),
        (lines("0117 496 0382"), "+44 117 496 0382"),
        (lines("+44 (0)117 496 0382"), "+44 117 496 0382"),
        (lines("Call 0117 496 0382 / 0117 496 0911"), "+44 117 496 0382"),
        (lines("Bristol BS1 4DJ - 0117 496 0382 9am to 5pm"), "+44 117 496 0382"),
        (lines("Fax: 0117 496 0911", "Phone: 0117 496 0382"), "+44 117 496 0382"),
        (lines("Tel/Fax: 0117 496 0382"), "+44 117 496 0382"),
        ('<a href="tel:+44%20117%204960382">Ring us</a>', "+44 117 496 0382"),
        (json_ld('"telephone": "+441174960382"'), "+44 117 496 0382"),
        (lines("Chair: Ann Reed tel. 0117 496 0911, Treasurer: Bo Sallow tel. 0117 496 0382"), None),
        (lines(", ".join(f"{name} tel. 0117 496 038{n}" for n, name in enumerate(["Al", "Bo", "Cy", "Di"]))), None),
        (lines("Fax", "0117 496 0911"), None),
        (lines("0117 496 0911 (fax)"), None),
        (lines("Company number 01174960382", "Open 09.00 - 17.30", "2019-2024"), None),
        (lines("Phone: 0123 456 7890", "Call +1 (212) 555-0142"), None),
        (lines('Designed by Pixel Barn, <a href="tel:01174960911">0117 496 0911</a>'), None),
        (lines("Chair: Ann Reed 0117 496 0911", "Treasurer: Bo Sallow 0117 496 0382"), None),
        (lines(*(f"{name} Reed, tel. 0117 496 038{n}" for n, name in enumerate(["Al", "Bo", "Cy", "Di"]))), None),
    ],
)
def test_the_phone_is_the_owners_main_number(html, phone):
    assert entry(contact=html, root=UK).phone == phone


def test_a_postcode_does_not_swallow_the_number_after_it():
    assert entry(footer="14 Mill St, Dayton, OH 45402 937-555-8264").phone == "+1 937-555-8264"


def test_the_number_on_every_page_beats_one_in_an_article():
    site = entry(footer="0117 496 0382", news=lines("For tickets call 0117 496 0911."), root=UK)
    assert (site.phone, site.sources["phone"]) == ("+44 117 496 0382", f"{UK}/")


def test_a_list_of_people_on_most_pages_is_still_a_list():
    staff = lines(
        *(f"{name}@osierworks.co.uk, tel. 0117 496 038{n}" for n, name in enumerate(["al", "bo", "cy", "di"]))
    )
    site = entry(contact=staff, team=staff, root=UK)
    assert (site.phone, site.email) == (None, None)


def test_a_copyright_year_is_no_number():
    assert entry(footer="Contact ©2025 3600 Baskets").phone is None


def test_without_a_country_a_number_stays_as_written():
    assert entry(contact=lines("Phone: 031 496 0382")).phone == "031 496 0382"


@pytest.mark.parametrize(
    ("html", "email"),
    [
        (lines("Write to Ann.Reed@post.test."), "ann.reed@post.test"),
        ('<a href="mailto:hello@osierworks.test?subject=Hi">Write</a>', "hello@osierworks.test"),
        (json_ld('"email": "mailto:hello@osierworks.test"'), "hello@osierworks.test"),
        (lines("ann@osierworks.test", "bo@osierworks.test", "info@osierworks.test"), "info@osierworks.test"),
        (lines("ann@osierworks.test", "bo@osierworks.test", "cy@osierworks.test"), None),
        (lines("Chair: ann@post.test", "Secretary: bo@post.test"), None),
        (lines("Website by Pixel Barn, studio@pixelbarn.test"), None),
        (lines("noreply@osierworks.test", "info@mysite.com"), None),
        (lines("you@example.com", "logo@2x.png"), None),
        (lines("Write to info@osierworks.test.Thanks"), "info@osierworks.test"),
        (lines("INFO@OSIERWORKS.TEST"), "info@osierworks.test"),
        (lines("'Info@Osierworks.Co.Uk'"), "info@osierworks.co.uk"),
        (lines("メールinfo@osierworks.testまで"), "info@osierworks.test"),
        ('<a href="mailto://hello@osierworks.test">Write</a>', "hello@osierworks.test"),
    ],
)
def test_the_email_is_the_owners_main_address(html, email):
    assert entry(contact=html).email == email


@pytest.mark.parametrize(
    "text",
    [
        "müller@osierworks.test",
        "o'brien@osierworks.test",
        "r&d@osierworks.test",
        "info@mail.café.test",
        "Follow @osier@birds.test",
        "git@code.test:osier/patterns.git",
        "ftp://ann:secret@osierworks.test/",
        "https://ann:my!secret@osierworks.test/",
    ],
)
def test_a_piece_of_something_else_is_no_address(text):
    assert entry(contact=lines(text)).email is None


@pytest.mark.parametrize(
    "html",
    [
        "ann (dot) reed@osierworks.test",
        "info@osierworks.co[dot]uk",
        "info@NOSPAM.osierworks.test",
        "infoREMOVETHIS@osierworks.test",
        "info [at] osierworks [dot] test",
        "&#105;nfo&#64;osierworks.test",
        '<a href="mailto:%69nfo@osierworks.test">Write</a>',
        '<a href="&#109;ailto:info&#x40;osierworks.test">Write</a>',
        '<div style="display: none"><a href="mailto:info@osierworks.test">info@osierworks.test</a></div>',
        '<span style="unicode-bidi: bidi-override; direction: rtl">tset.skrowreiso@ofni.liam</span>',
        "info<span>@</span>osierworks.test",
        "<script>document.write('info@osierworks.test')</script>",
        '<a href="/cdn-cgi/l/email-protection#5a33">[email protected]</a>' + json_ld('"email": "info@osierworks.test"'),
        json_ld('"email": "info&#64;osierworks.test"'),
    ],
)
def test_a_hidden_address_is_left_alone(html):
    assert entry(contact=html).email is None


def test_social_has_one_clean_address_for_each_network():
    footer = links(
        "http://m.facebook.com/osierworks/?ref=hl",
        "https://www.facebook.com/osierworks",
        "//instagram.com/willow_weaver?igsh=1",
        "https://uk.linkedin.com/company/osier-works/about/",
    )
    assert entry(footer=footer, head=json_ld('"sameAs": ["https://www.youtube.com/@osierworks"]')).social == [
        "https://facebook.com/osierworks",
        "https://instagram.com/willow_weaver",
        "https://linkedin.com/company/osier-works",
        "https://youtube.com/@osierworks",
    ]


@pytest.mark.parametrize(
    "footer",
    [
        links("https://www.facebook.com/sharer.php?u=osierworks", "https://twitter.com/intent/tweet?via=osierworks"),
        links("https://www.facebook.com/", "https://instagram.com/wix", "https://twitter.com/yourusername"),
        links("https://www.youtube.com/watch?v=abc", "https://x.com/osierworks/status/1"),
        links("https://facebook.com.osierworks.test/osierworks", "javascript://facebook.com/osierworks"),
        links("https://linkedin.com/in/ann-reed", "https://linkedin.com/in/bo-sallow"),
        links("https://linkedin.com/in/ann-osierworks", "https://linkedin.com/in/bo-osierworks"),
        links("https://facebook.com:pw@other.test/osierworks", "https://facebook.com/..", "https://t.me/joinchat"),
        'Made by <a href="https://instagram.com/pixelbarn">Pixel Barn</a>',
    ],
)
def test_other_links_to_networks_are_not_the_owners(footer):
    assert entry(footer=footer).social == []


PRODUCTS = "".join(f'<a href="/products/{name}">{name}</a><p>£24.00</p>' for name in ("trug", "creel", "hamper"))


@pytest.mark.parametrize(
    ("pages", "sells"),
    [
        ({"trug": '<form action="/cart/add"><button>Buy</button></form>'}, True),
        ({"korb": "<button>In den Warenkorb</button>"}, True),
        ({"home": '<a href="/cart">Cart</a>' + PRODUCTS}, True),
        ({"home": PRODUCTS}, False),
        ({"home": '<a href="/cart">0</a>'}, None),
        ({"home": '<a href="https://shop.osierworks.test/">Shop</a>'}, None),
        ({"tickets": "<button>Add to cart</button>"}, None),
        ({}, False),
    ],
)
def test_selling_online_takes_a_way_to_order_goods(pages, sells):
    assert entry(**pages).sells_online is sells


def test_a_summary_takes_its_contact_from_a_page_in_another_language():
    english = "We weave willow baskets by hand and we teach the craft to all who want to learn it in our workshop. " * 3
    german = "Wir flechten unsere Körbe von Hand und freuen uns sehr, wenn sie uns in der Werkstatt besuchen wollen."
    pages = [
        parse_page(lines(english), f"{ROOT}/"),
        parse_page(lines(english, english.upper()), f"{ROOT}/courses"),
        parse_page(lines(german, "Korbweg 4, 96215 Lichtenfels", "Telefon: 09571 94820"), f"{ROOT}/impressum"),
    ]
    summary = summarize_pages(classify_pages(pages))
    assert (summary.language, summary.town, summary.country) == ("en", "Lichtenfels", "DE")
    assert (summary.phone, summary.sources["phone"]) == ("+49 9571 94820", f"{ROOT}/impressum")


@pytest.mark.parametrize(
    "unit", ["1", "1 ", "a@", "a.", "A", "Paris ", "Paris, TX 75460 ", "長野市", "Tel 0117 496 0382; "]
)
@pytest.mark.parametrize("paragraphs", [1, 2000])
def test_huge_repetitive_text_is_quick(unit, paragraphs):
    html = lines(*(f"{number} {unit * (200_000 // len(unit) // paragraphs)}" for number in range(paragraphs)))
    start = time.process_time()
    entry(html, contact=html, news=html)
    assert time.process_time() - start < 2


PIECES = [
    "Tel ",
    "+44 ",
    "(0)",
    "117 496 0382",
    "Paris",
    ", ",
    "TX",
    " 75460",
    "-",
    "@",
    "a.test",
    "<p>",
    "市",
    "©",
    "٣",
    "İ",
]
PIECES += ['<a href="tel:', '<a href="mailto:', '<a href="//x.com/', '">', "Contact</a>", "[", "<br>", " "]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_every_value_has_a_source(html):
    site = entry(html, contact=html)
    given_fields = {name for name in ("town", "country", "phone", "email", "social") if getattr(site, name)}
    assert given_fields == set(site.sources) - {"sells_online"}
    assert all(address.startswith("https://") for address in site.social)
