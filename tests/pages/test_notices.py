"""Pages that stand in for a site, and small real sites that only look like them."""

import pytest

from extraction.pages.notices import notice_of
from extraction.pages.parse import parse_page
from tests.pages.sample import ABOUT, FOOTER, MENU, WORK

SCRIPT = "<script src=/app.js></script>"

PARKED = [
    "<title>oarlock.example</title><h1>oarlock.example is for sale!</h1><a href=//broker.example>Make an offer</a>",
    "<header><h1>This domain is for sale</h1></header><footer>All rights reserved</footer>",
    "<h1>Diese Domain wurde soeben registriert</h1><p>Hier entsteht eine neue Internetpräsenz.",
    "<h1>Hier entsteht in Kürze unsere neue Webseite</h1>",
    "<h1>Ce nom de domaine est à vendre</h1>",
    "<h1>Site en cours de construction</h1><p>Revenez bientôt.",
    "<h1>Página em construção</h1>",
    "<h1>Sito in costruzione</h1>",
    "<h1>Deze website is in aanbouw</h1>",
    "<h1>Próximamente</h1>",
    "<h1>Домен продаётся</h1><p>Свяжитесь с владельцем.",
    "<h1>Ta domena jest na sprzedaż</h1>",
    "<h1>このドメインは販売中です</h1>",
    "<h1>该域名正在出售</h1>",
    "<title>Oarlock</title><h1>Launching soon</h1><a href=//a.example>Photos</a> <a href=//b.example>Videos</a>",
    "<title>Coming Soon</title><h1>oarlock.example</h1><p>We're under construction. Please check back for an update"
    " soon, or leave your address and we will write to you on the day that we open our doors.",
    "<title>Test Page for the Apache HTTP Server on Rocky Linux</title><p>This page shows that the server works.",
    "<title>Apache2 Ubuntu Default Page: It works</title>" + "<p>The settings are split among several files." * 80,
    "<title>Caddy works!</title><h1>Congratulations!</h1><p>Your web server is working.",
    "<title>Welcome to OpenResty!</title><p>Further configuration is required.",
    "<title>Web Server's Default Page</title><p>There is no website at this address.",
    "<title>IIS7</title><a href=//vendor.example><img src=welcome.png></a>",
    "<title>Account Suspended</title><p>Contact your hosting provider for more information.",
    "<title>Website Expired</title><p>If you are the owner, log in to renew it.",
    "<title>Shop</title><h1>Sorry, this store is currently unavailable.</h1>",
]
BLOCKED = [
    "<title>Just a moment...</title><h1>oarlock.example</h1><p>Verifying you are human. This may take a few seconds.",
    "<title>Einen Moment bitte…</title><p>Bestätigen Sie, dass Sie ein Mensch sind.",
    "<title>Un instant…</title><p>Vérifiez que vous êtes un humain.",
    "<title>Un momento…</title><p>Verifica que eres un ser humano.",
    "<title>Security Checkpoint</title><p>We're verifying your browser",
    "<title>Robot Challenge Screen</title><p>Checking the site connection security",
    "<h1>Zugriff verweigert</h1>",
    "<h1>Sorry, this website is not available in your country.</h1>",
    "<h1>This site is private</h1><form>Enter the password <input></form>",
    "<title>Anmelden</title><form><p>Benutzername <input><p>Passwort <input></form>",
]
ERRORS = [
    "<h1>Fehler beim Aufbau einer Datenbankverbindung</h1>",
    "<h1>Erreur lors de la connexion à la base de données</h1>",
    "<p>The website encountered an unexpected error. Please try again later.",
    "<h1>Server Error in '/' Application.</h1><h2>Runtime Error</h2>",
    "<h1>Страница не найдена</h1>",
    "<h1>ページが見つかりません</h1>",
    "<title>Site not found</title><p>Nothing has been published here.",
    f"<title>Page not found - Harrow Point</title>{MENU}<h1>Oops!</h1><p>Try a search.{FOOTER}",
    "<title>Page not found</title><footer>" + f"<p>{ABOUT}" * 3,
]
MAINTENANCE = [
    "<title>Wartungsmodus</title><p>Wir sind bald wieder da.",
    "<h1>Site en maintenance</h1>",
    "<h1>Sitio en mantenimiento</h1>",
]
SHELLS = [
    f"<noscript>We're sorry but oarlock doesn't work properly without JavaScript enabled.</noscript>{SCRIPT}",
    f"<noscript>Bitte aktivieren Sie JavaScript, um diese Seite zu nutzen.</noscript>{SCRIPT}",
    f"<noscript>Für diese Seite wird JavaScript benötigt.</noscript>{SCRIPT}",
    f"<noscript>Ative o JavaScript para continuar.</noscript>{SCRIPT}",
    f"<noscript>Для работы сайта включите JavaScript.</noscript>{SCRIPT}",
    f"<noscript>JavaScriptを有効にしてください。</noscript>{SCRIPT}",
    f"<div>Chargement…</div>{SCRIPT}",
    f"<div>Wird geladen ...</div>{SCRIPT}",
    f"<a href=#main>Skip to content</a><div>Loading…</div>{SCRIPT}",
    f"<div id=shop><h1>{{{{ shop.name }}}}</h1><p>{{{{ shop.story }}}}</p></div>{SCRIPT}",
]
REAL = [
    f"<title>Harrow Point</title><h1>Coming soon: our spring regatta</h1><p>{ABOUT}",
    "<title>Tern Builders</title><h1>Timber houses under construction in Saltby</h1><a href=/houses>Our houses</a>",
    "<title>Tern Roofing</title><p>Roofs for homes old, new and under construction. Call 555 0100.",
    "<title>Ruiz</title><h1>Especialistas en construcción de piscinas</h1><p>Llámenos al 555 0100.",
    "<title>Leroy</title><h1>Expert en construction bois</h1><p>Charpentes et terrasses.",
    f"<title>Harrow Point</title><p>{ABOUT}<p>{WORK}<form><label>Please confirm you are human</label></form>",
    f"<title>Harrow Point</title><p>{ABOUT}<p>{WORK}<p>To prove you're not a robot, add 3 and 4.",
    f"<title>Harrow Point</title><p>{ABOUT}<h2>It works!</h2><p>{WORK}",
    f"<title>Forbidden - a novel of the sea</title><p>{ABOUT}<p>{WORK}",
    f"<title>Just a Moment | Wedding photographs</title><p>{ABOUT}<p>{WORK}",
    f"<title>Harrow Point</title><p>{ABOUT}<p>{WORK}<p>Our old address harrow.example has expired.",
    "<title>Domaine des Sternes</title><p>Le vin du domaine est en vente à la cave, du lundi au samedi.",
    "<title>Tern Stays</title><p>A caravan on our site is parked beside the river, ready for your holiday.",
    "<title>Café 404</title><h1>404 Quay Street</h1><p>Espresso, buns and soup, daily from eight.",
    "<title>Saltby Lido</title><p>Open-air swimming since 1931. The sauna is down for maintenance until May.",
    "<title>Ines Roe</title><p>I teach JavaScript to beginners, no experience required.<p>Evening classes in Saltby.",
    f"<title>Ines Roe</title><p>I write plays and film scripts on topics that are off the map.{SCRIPT}",
    f"<title>Tern Freight</title><h1>Loading docks and ramps</h1>{SCRIPT}",
    f"<title>Tern Café</title><noscript>Please enable JavaScript.</noscript><footer><p>{ABOUT}<p>{WORK}</footer>",
    f"<title>Harrow Point</title><noscript>Please enable JavaScript.</noscript><a href=/a><p>{ABOUT}</a>"
    f"<a href=/b><p>{WORK}</a>",
    "<title>Tern Club</title><h1>Dinghy racing in Saltby</h1><p>Races every Sunday<p>Juniors welcome"
    "<p>Boats for hire<p>Bar open from noon<form>Member log-in <p>Password <input></form>",
    f"<nav>{'{{}}' * 100}Tern</nav>{SCRIPT}",  # a careless pattern would take for ever to reject this
    "<title>Tern Studio</title><a href=/enter><img src=door.png alt=Enter></a>",
]


@pytest.mark.parametrize(
    ("html", "notice"),
    [
        *((html, "parked") for html in PARKED),
        *((html, "blocked") for html in BLOCKED),
        *((html, "soft_404") for html in ERRORS),
        *((html, "maintenance") for html in MAINTENANCE),
        *((html, "needs_scripts") for html in SHELLS),
    ],
    ids=lambda value: value[:60],
)
def test_a_notice_is_known_for_what_it_is(html, notice):
    assert notice_of(parse_page(html, "http://oarlock.example/")) == notice


@pytest.mark.parametrize("html", REAL, ids=lambda html: html[:60])
def test_a_small_site_is_no_notice(html):
    assert notice_of(parse_page(html, "http://oarlock.example/")) is None
