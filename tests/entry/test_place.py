"""The owner's town and country."""

import pytest

from tests.entry.contact_pages import ROOT, entry, json_ld, lines

ADDRESSES = [
    ("en", "14 Mill St., Dayton, OH 45402", "Dayton", "US"),
    ("en", "PO Box 12|Quillfeather, VT 05601-0012", "Quillfeather", "US"),
    ("en", "900 Elm Ave Suite 4 St. Louis MO 63101", "St. Louis", "US"),
    ("en", "77 PINE ROAD, PARIS, TEXAS 75460", "Paris", "US"),
    ("en", "41 Canal Street, New York, NY 10002", "New York", "US"),
    ("en", "41 K Street NW, Washington, DC 20001", "Washington", "US"),
    ("en", "5 Oak Ave, Winston-Salem, NC", "Winston-Salem", "US"),
    ("en", "8 Dundas St, London, ON N6A 1G1", "London", "CA"),
    ("fr", "410, rue Ontario, Montréal (Québec) H2L 1N6", "Montréal", "CA"),
    ("en", "3 London Road|Reading|Berkshire|RG1 5AQ", "Reading", "GB"),
    ("en", "Unit 2, Mill Lane, Stoke-on-Trent, ST4 2DE", "Stoke-on-Trent", "GB"),
    ("en", "The Old Forge, Ludlow, Shropshire SY8 1AA", "Ludlow", "GB"),
    ("en", "4 Quay Street, Westport, Co. Mayo, F28 X2P9", "Westport", "IE"),
    ("en", "12 Camden Street, Dublin 2, Ireland", "Dublin", "IE"),
    ("en", "9 Hay St, Perth WA 6000", "Perth", "AU"),
    ("en", "5 Tay Street, Invercargill 9810, New Zealand", "Invercargill", "NZ"),
    ("en", "18 Long Street, Cape Town, 8001", "Cape Town", "ZA"),
    ("en", "Shop 4, MG Road, Pune - 411001, Maharashtra", "Pune", "IN"),
    ("en", "Moi Avenue, Nairobi, Kenya", "Nairobi", "KE"),
    ("en", "Office 12, Al Quoz, Dubai, UAE", "Dubai", "AE"),
    ("en", "10 Anson Road, Singapore 079903", "Singapore", "SG"),
    ("de", "Berliner Straße 4|60311 Frankfurt am Main", "Frankfurt am Main", "DE"),
    ("de", "Dorfstr. 4, D-29499 Weidenklein", "Weidenklein", "DE"),
    ("de", "Am Anger 4 · 80331 München", "München", "DE"),
    ("de", "Korbgasse 7, A-1070 Wien", "Wien", "AT"),
    ("de", "Seeweg 2, 8400 Winterthur", "Winterthur", "CH"),
    ("fr", "6 rue de Lyon, 13100 Aix-en-Provence", "Aix-en-Provence", "FR"),
    ("fr", "6 place du Marché|37000 TOURS Cedex 1", "Tours", "FR"),
    ("fr", "Rue Haute 3, 5000 Namur", "Namur", "BE"),
    ("nl", "Rietlaan 5, 3511 AB Utrecht", "Utrecht", "NL"),
    ("nl", "Rietlaan 5, 2511AB Den Haag", "Den Haag", "NL"),
    ("nl", "Veldstraat 5, 9000 Gent", "Gent", "BE"),
    ("es", "C/ Mayor 5, 41001 Sevilla", "Sevilla", "ES"),
    ("es", "Av. Juárez 20, Col. Centro, C.P. 44100, Guadalajara, Jalisco", "Guadalajara", "MX"),
    ("es", "Calle 10 # 4-21, Medellín, Colombia", "Medellín", "CO"),
    ("pt", "Rua das Flores, 20 - Centro, Curitiba/PR - CEP 80010-000", "Curitiba", "BR"),
    ("pt", "Rua Nova 8, 4700-320 Braga", "Braga", "PT"),
    ("it", "Via Roma 3 - 50123 Firenze (FI)", "Firenze", "IT"),
    ("sv", "Storgatan 3, 753 20 Uppsala", "Uppsala", "SE"),
    ("da", "Pilevej 3, 5000 Odense C", "Odense", "DK"),
    ("pl", "ul. Długa 5, 90-001 Łódź", "Łódź", "PL"),
    ("ru", "420111, г. Казань, ул. Баумана, д. 5", "Казань", "RU"),
    ("tr", "Atatürk Cad. No: 5, 35250 İzmir", "İzmir", "TR"),
    ("ja", "〒380-0823 長野県長野市南千歳1-2", "長野市", "JP"),
    ("zh", "地址：浙江省杭州市西湖区文三路90号", "杭州市", "CN"),
]


@pytest.mark.parametrize(("language", "address", "town", "country"), ADDRESSES)
def test_an_address_gives_the_town_and_country(language, address, town, country):
    site = entry(contact=lines(*address.split("|")), language=language)
    assert (site.town, site.country, site.sources["town"]) == (town, country, f"{ROOT}/contact")


def test_structured_data_gives_them():
    site = entry(head=json_ld('"address": {"addressLocality": "Tartu", "addressCountry": {"name": "Estonia"}}'))
    assert (site.town, site.country) == ("Tartu", "EE")


@pytest.mark.parametrize(
    ("host", "country", "town"),
    [("osier.co.uk", "GB", "Perth"), ("osier.com.au", "AU", "Perth"), ("osier.io", None, None)],
)
def test_the_ending_of_the_host_tells_towns_of_one_name_apart(host, country, town):
    site = entry(lines("We are based in Perth."), root=f"https://{host}")
    assert (site.town, site.country) == (town, country)


def test_a_site_that_does_not_say_has_no_place():
    site = entry(lines("Reading about willow is Nice, says Michael Jackson."), footer="© 2020 George Hamilton")
    assert (site.town, site.country) == (None, None)


def test_the_towns_of_customers_are_not_the_owners():
    site = entry(
        lines("Lovely work! Ann, Leeds", "We deliver to Bristol, Exeter and Derby."),
        news=lines("We showed at 4 High Street, York YO1 7HH."),
        root="https://osier.co.uk",
    )
    assert (site.town, site.country) == (None, "GB")


def test_the_address_of_the_sites_host_is_not_the_owners():
    imprint = lines("Hébergeur", "Nuage SAS", "2 rue Haute, 59100 Roubaix")
    assert entry(language="fr", **{"mentions-legales": imprint}).town is None


def test_the_sample_address_of_a_theme_is_ignored():
    site = entry(footer="500 Terry Francine Street, San Francisco, CA 94158")
    assert (site.town, site.country) == (None, None)


@pytest.mark.parametrize(("number", "country"), [("(937) 555-8264", "US"), ("306-555-8264", "CA")])
def test_a_north_american_area_code_gives_the_country(number, country):
    assert entry(footer=f"Call {number}").country == country


@pytest.mark.parametrize("town", ["null", "City", "Your Town"])
def test_an_unfilled_town_in_the_markup_is_no_town(town):
    site = entry(head=json_ld(f'"address": {{"addressLocality": "{town}", "addressCountry": "GB"}}'))
    assert (site.town, site.country) == (None, "GB")


def test_a_host_may_end_with_a_dot():
    assert entry(root="https://osierworks.co.uk.").country == "GB"
