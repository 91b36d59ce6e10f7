"""Home pages that send their visitors on by a script or in a frame."""

from tests.crawl.running import serving
from tests.crawl.web import page, prose

BEHIND = {"/start": page("start"), "/other": page("other")}


def scripted(script, text=""):
    return BEHIND | {"/": f"<title>Osier</title><script>{script}</script>{text}"}


@serving(
    scripted('location.href = "/start"'),
    scripted("<!--\nwindow.location='start';\n//-->", "<p>We have moved. Taking you there now."),
    scripted(r'// location = "/other"' + "\n" + r'top.location.replace("\/start")'),
    scripted('window.onload = function () { setTimeout(() => location.assign("/start"), 3000) }'),
    scripted('document.addEventListener("DOMContentLoaded", (event) => { location.href = "/start" })'),
    scripted('(function () { $(document).ready(function () { location.href = "/start" }) })()'),
    scripted('if (screen.width < 600) { location = "/other" } else { location = "/start" }'),
    BEHIND | {"/": "<body onload=\"document.location.href='/start'\"></body>"},
)
def test_a_script_that_only_redirects_is_followed(site):
    assert (site.status, site.final_url) == ("ok", site.server.url + "start")


@serving(
    scripted('if (!window.fetch) location.href = "/other"'),
    scripted('function leave() { location.href = "/other" }'),
    scripted('var leave = function () { location.href = "/other" }'),
    scripted('const leave = () => location.assign("/other")'),
    scripted('addEventListener("keydown", function () { location.href = "/other" })'),
    scripted('function leave(far) { if (far) { stay() } else { location.href = "/other" } }'),
    scripted('location.href = "/other" + location.search'),
    scripted('document.cookie = "pass=1"; location.href = "/other"'),
    scripted('setTimeout(function () { location.href = "/other" }, 900000)'),
    scripted('location.href = "/other"', "<h1>This domain is for sale</h1>"),
    scripted('shop.location = "other"'),
    scripted('location.href = "/other"', f"<p>{prose('a')}<p>{prose('b')}"),
    BEHIND | {"/": '<!--[if lt IE 9]><script>location.href = "/other"</script><![endif]-->'},
)
def test_any_other_script_is_not(site):
    assert "/other" not in site.server.paths


def framing(markup):
    def case(web):
        framed = web.site({"/osier/": page("home", "work", "/rival/"), "/osier/work": page("work")})
        framed.seed = web.site({"/": markup.format(framed.url + "osier/")}).url
        return framed

    return case


@serving(
    framing('<frameset rows="100%,*"><frame src="{}"><noframes>Your browser shows no frames.</noframes></frameset>'),
    framing('<iframe src="{}" style="border: 0; width: 100%; height: 100%"></iframe>'),
)
def test_a_domain_that_is_forwarded_in_a_frame_is_crawled_where_it_lives(site):
    assert site.pages == 2
    assert any("moved" in note for note in site.notes)
    assert "/rival/" not in site.server.paths


@serving(
    framing('<iframe src="{}" width="560" height="315"></iframe>'),
    framing('<iframe src="{}" width="100%" height="100%"></iframe><a href="/baskets">Our baskets</a>'),
    framing('<h1>Osier Works</h1><iframe src="{}embed/film" width="100%" height="100%"></iframe>'),
    framing('<frameset cols="20%,*"><frame src="/menu.html"><frame src="{}"></frameset>'),
)
def test_a_frame_that_is_only_part_of_a_page_leads_out_of_no_site(site):
    assert site.server.requests == []
