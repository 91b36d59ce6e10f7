import json

import pytest

from extraction.pages.parse import parse_page


def linked_data(data):
    return parse_page(f'<script type="application/ld+json">{json.dumps(data)}</script>')


def test_the_head_is_read():
    page = parse_page(
        """<html lang=en-GB><title> Harrow &amp;\n Point </title>
        <meta property=og:description content=Second><meta NAME=Description content="Wooden  boats">
        <meta name=keywords content="oak, larch"><meta property=og:site_name content="Harrow Point">
        <meta name=robots content=NOINDEX><link rel=canonical href=/home>
        <link rel=alternate hreflang=DE href=/de/><link rel=alternate href=/feed>"""
    )
    assert (page.title, page.description, page.keywords) == ("Harrow & Point", "Wooden boats", "oak, larch")
    assert (page.declared_language, page.robots, page.owner_names) == ("en-GB", "noindex", ["Harrow Point"])
    assert (page.canonical, page.translations) == ("/home", {"de": "/de/"})


def test_the_shared_description_stands_in_for_a_missing_one():
    assert (
        parse_page('<meta name=description content=""><meta property=og:description content=Boats>').description
        == "Boats"
    )


def test_the_owner_is_found_in_linked_data():
    shop = {
        "@type": ["LocalBusiness", "BoatRepair"],
        "name": "Harrow &amp; Point",
        "description": "Builders of dinghies",
        "address": {"@type": "PostalAddress", "addressLocality": "Saltby"},
    }
    article = {"@type": "Article", "name": "Ten knots", "publisher": {"@type": "Organization", "name": "HP Press"}}
    page = linked_data(
        {"@graph": [{"@type": "WebSite", "name": "HP"}, shop, article, {"@type": "Person", "name": "Al"}]}
    )
    assert page.owner_names == ["HP", "Harrow & Point", "HP Press"]
    assert page.owner_facts == ["boat repair", "Builders of dinghies", "Saltby"]
    assert (page.texts, page.scripts) == ([], 0)


@pytest.mark.parametrize("source", ["{broken", "", "7", "[" * 100_000, '{"@type": {}, "name": 3}', "9" * 5000], ids=len)
def test_broken_linked_data_is_passed_over(source):
    page = parse_page(f'<script type="application/ld+json">{source}</script><p>Still here</p>')
    assert (page.owner_names, page.texts) == ([], ["Still here"])


@pytest.mark.parametrize("wrapping", ["//<![CDATA[\n{}\n//]]>", "<![CDATA[{}]]>", "<!-- {} -->", "{};", "\ufeff[ {} ]"])
def test_wrapped_linked_data_is_read(wrapping):
    source = wrapping.format('{"@type": "Store", "name": "Harrow Point"}')
    assert parse_page(f'<script type="application/ld+json">{source}</script>').owner_names == ["Harrow Point"]


def test_linked_data_may_have_prefixes_value_objects_and_markup():
    page = linked_data(
        {"@type": "schema:BikeStore", "name": {"@value": "Spokes"}, "description": "<p>Tandems</p><p>for hire</p>"}
    )
    assert (page.owner_names, page.owner_facts) == (["Spokes"], ["bike store", "Tandems for hire"])
