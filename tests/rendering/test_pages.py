"""What `--render` reads, with real Chromium."""

import json

import pytest

from tests.crawl.running import serving
from tests.crawl.web import answer, page, prose, redirect, text
from tests.rendering.apps import RENDER, javascript, shell, showing, single_page_app

pytestmark = pytest.mark.usefixtures("chromium")
OPTIONS = RENDER


@serving(single_page_app() | {"/plain": page("plain", head='<script src="/counter.js"></script>')})
def test_script_built_pages_are_read_and_their_links_followed_while_plain_pages_pay_nothing(site):
    assert (site.status, site.kept) == ("ok", ["/", "/about", "/deep", "/plain"])
    assert all(prose(name) in site.text for name in ("home", "about", "deep", "plain"))
    assert "JavaScript" not in site.text
    assert "/counter.js" not in site.server.paths
    assert len(site.server.paths) == len(set(site.server.paths))  # the shared script too is fetched once
    assert all("sitegist" in request.headers["user-agent"] for request in site.server.requests)


HEAVY = """<link rel="stylesheet" href="/heavy.css"><link rel="icon" href="/heavy-icon">
<link rel="prefetch" href="/heavy-next"><link rel="preload" as="font" href="/heavy.woff2" crossorigin>
<style>@font-face {font-family: f; src: url(/heavy.woff)} body {font-family: f; background: url(/heavy.gif)}</style>"""
MEDIA = '<img src="/heavy.png"><video autoplay src="/heavy.mp4"></video>'


@serving({"/": shell(showing("home") + 'fetch("/heavy.webp?w=9")', HEAVY, MEDIA)})
def test_images_fonts_media_and_styles_are_not_loaded(site):
    assert prose("home") in site.text
    assert [path for path in site.server.paths if "heavy" in path] == []


SHADOW = f"""document.querySelector("#app").attachShadow({{mode: "open"}}).innerHTML = "<p>{prose("home")}</p>";"""
WORKER = 'new Worker("/worker.js").onmessage = (sent) => document.querySelector("#app").append(sent.data);'
MENU = '<header><a href="/">Osier Works</a></header><div id="root"></div><footer>Open on weekdays</footer>'
POLLING = 'setInterval(() => fetch("/news"), 50);'


@serving(
    {"/": shell(f"setTimeout(() => {{ {showing('home')} }}, 900)")},
    {"/": shell(SHADOW)},
    {"/": shell(POLLING + showing("home")), "/news": text("none")},
    {"/": shell(f'alert("Welcome"); window.open("/popup"); {showing("home")}')},
    {"/": shell(), "/app.js": redirect("/v2/app.js"), "/v2/app.js": javascript(showing("home"))},
    {"/": f"<html><body>{MENU}<script>{showing('home').replace('#app', '#root')}</script>"},
    {
        "/": shell(WORKER),
        "/worker.js": javascript('fetch("/words").then((reply) => reply.text()).then(postMessage)'),
        "/words": text(prose("home")),
    },
)
def test_text_is_found_however_it_arrives(site):
    assert prose("home") in site.text
    assert len(site.server.paths) == len(set(site.server.paths))


@serving({"/": answer(shell(showing("home") + 'app.append("Café Weide")').encode("cp1252"), 200, "text/html")})
def test_a_page_keeps_its_encoding(site):
    assert "Café Weide" in site.text


@serving({"/": shell('location.replace("/shop/start")'), "/shop/start": shell(showing("start"))})
def test_a_script_that_sends_visitors_elsewhere_is_followed(site):
    assert site.outcomes == [("/", "redirect"), ("/shop/start", "ok")]


HASH_ROUTER = f"""const show = () => {{
  if (location.hash === "#/about") {{ {showing("about", "#/deep")} }}
  else if (location.hash === "#/deep") {{ {showing("deep")} }}
  else {{ {showing("home", "#/about", "#top")} }}
}}; addEventListener("hashchange", show); show();"""


@serving({"/": shell(HASH_ROUTER, body="<footer>Open on weekdays</footer>")})
def test_views_behind_hash_links_are_read_as_part_of_their_page(site):
    assert [site.text.count(each) for each in (prose("home"), prose("about"), prose("deep"), "weekdays")] == [1] * 4


def posting(path, body):
    return f'await fetch("{path}", {{method: "POST", body: {json.dumps(json.dumps(body))}}}).catch(() => 0);'


def last_word(request):
    """Answer and hang up, as the test server reads no request body."""
    request.writer.write(text("{}"))


WRITES = posting("/order", {"item": 1}) + posting("/change", {"query": "mutation { buy }"})
WRITES += 'await fetch("/stock", {method: "DELETE"}).catch(() => 0); navigator.sendBeacon("/beacon", "x");'


@serving({"/": shell(WRITES + posting("/graphql", {"query": "{ shop }"}) + showing("home")), "/graphql": last_word})
def test_only_requests_that_read_are_sent(site):
    assert prose("home") in site.text
    assert set(site.server.paths) == {"/robots.txt", "/", "/graphql", "/sitemap.xml"}


@serving(single_page_app() | {"/robots.txt": text("User-agent: *\nDisallow: /api")})
def test_robots_txt_holds_for_scripts_and_the_reason_says_so(site):
    assert (site.status, site.phrases) == ("needs_scripts", [])
    assert "/api/: robots.txt disallows it" in site.reason
    assert "/api/" not in site.server.paths


LEGACY = answer(shell(showing("home", "/t?cat=Töpfe")), content_type="text/html; charset=windows-1252")


@serving({"/": LEGACY, "/t?cat=T%F6pfe": page("pots")})
def test_a_link_that_a_script_adds_has_its_query_in_the_encoding_of_the_page(site):
    assert site.kept == ["/", "/t?cat=T%F6pfe"]


def around_main(script):
    menu = "".join(f'<a href="/shelf-{number}">Shelf {number}</a> ' for number in range(4))
    banner = f'<div id="cookie-bar"><p>{"We use cookies to count visits. " * 20}</p><button>OK</button></div>'
    html = f'<nav>{menu}</nav><main id="app"></main><footer><a href="/terms">Terms</a></footer>{banner}'
    return {"/": f"{html}<script>{script}</script>", "/terms": page("terms")}


@serving(around_main(showing("home")))
def test_a_menu_and_a_banner_around_an_empty_container_are_rendered(site):
    assert prose("home") in site.text


@serving(around_main("fail()"))
def test_a_container_that_stays_empty_gives_no_summary(site):
    assert (site.status, site.phrases) == ("needs_scripts", [])
    assert "even when its scripts are run" in site.reason
