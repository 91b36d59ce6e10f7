"""Which pages a crawl takes when it is asked for a language."""

from tests.crawl.running import serving
from tests.crawl.web import page

OPTIONS = ("--language", "de", "--max-pages", "3")
HREFLANG = '<link rel="alternate" hreflang="en" href="/"><link rel="alternate" hreflang="de-AT" href="/start.html">'


def german(name, *links, head=""):
    anchors = "".join(f'<li><a href="{link}">mehr</a></li>' for link in links)
    text = (
        f"In unserer Werkstatt flechten wir Körbe aus Weiden, die am Fluss wachsen, und auf der Seite {name} "
        "zeigen wir, wie die Lehrlinge alte Stühle für die Höfe und Haushalte des Tals reparieren."
    )
    return f'<html lang="de"><head><title>Flechterei</title>{head}</head><body><p>{text}</p><ul>{anchors}</ul>'


def bilingual(start, folder, root="", **switch):
    english = {f"{root}/about": page("about"), f"{root}/services": page("services")}
    translated = {f"{folder}/{name}": german(name, start) for name in ("koerbe", "stuehle")}
    home = {f"{root}/": page("home", *english, **switch), start: german("eins", f"{root}/", *translated)}
    return home | english | translated


def negotiating(request):
    is_german = request.headers.get("accept-language", "").startswith("de")
    return german("eins", "/koerbe", "/stuehle") if is_german else page("home")


def department(web):
    switch = '<a href="/de/">Deutsch</a> <a href="/lab/de/">DE</a>'
    server = web.site(bilingual("/lab/de/", "/lab/de", "/lab", body=switch) | {"/de/": german("Hochschule")})
    server.seed = f"{server.url}lab/"
    return server


@serving(
    bilingual("/start.html", "", head=HREFLANG),
    bilingual("/de/", "/de", body='<a href="/de/koerbe">x</a> <a href="/de/"><img alt=""></a> <a href="/fr/">FR</a>'),
    bilingual("/willkommen.html", "", body='<a href="/willkommen.html">Deutsch</a>'),
    {"/": negotiating, "/koerbe": german("koerbe"), "/stuehle": german("stuehle")},
    department,
)
def test_the_crawl_goes_to_that_edition_and_spends_its_budget_there(site):
    assert (site.status, site.language, site.pages) == ("ok", "de", 3)
    assert all(f"Seite {name} " in site.text for name in ("eins", "koerbe", "stuehle"))
    assert not [path for path in site.server.paths if path.endswith(("/about", "/services"))]


@serving(
    {
        "/": german("eins", "/en/about", "/koerbe", "/en/services", "/stuehle"),
        "/koerbe": german("koerbe"),
        "/stuehle": german("stuehle"),
    }
)
def test_a_site_that_is_in_that_language_is_crawled_as_it_is(site):
    assert site.kept == ["/", "/koerbe", "/stuehle"]


@serving({"/": german("eins", "/koerbe", head=HREFLANG), "/koerbe": german("koerbe")})
def test_an_edition_that_is_gone_does_not_lose_the_site(site):
    assert (site.status, site.kept) == ("ok", ["/", "/koerbe"])
