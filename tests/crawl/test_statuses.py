"""Sites that have nothing to summarise say why."""

from tests.crawl.running import serving
from tests.crawl.web import answer, page, prose, redirect

LINKS = ("/real", "/lost", "/mislaid/page")
REAL = {"/robots.txt": answer(status=404), "/real": page("real")}
APOLOGY = (
    "The gremlins have nibbled this corner of our marvellous website away, so kindly wander back to the front door"
)


def assert_no_summary(site, status):
    assert (site.status, site.phrases) == (status, [])
    assert site.reason


@serving(
    REAL | {"/": page("home", *LINKS), "*": f"<title>Osier</title><p>{APOLOGY}"},
    REAL | {"/": page("home", "/real", "/lost"), "*": f"<title>Osier</title><p>{APOLOGY}"},
    REAL
    | {"/": page("home", *LINKS), "*": lambda request: f"<title>{request.path}</title><p>{APOLOGY}: '{request.path}'"},
    {"/": page("home", *LINKS), "/real": page("real"), "/lost": f"<title>Page not found</title><p>{APOLOGY}"},
)
def test_an_error_page_that_answers_200_yields_no_text(site):
    assert site.kept == ["/", "/real"]
    assert ("/lost", "soft_404") in site.outcomes
    assert "gremlins" not in site.text + " ".join(site.summary)


@serving(
    REAL | {"*": page("home", *LINKS)},
    REAL | {"/": page("home", *LINKS), "*": redirect("/")},
    REAL | {"/": page("home", *LINKS), "*": redirect("/real")},
)
def test_a_real_page_that_answers_for_unknown_paths_is_kept_once(site):
    assert site.pages == 2
    assert site.text.count(prose("home")) == 1


@serving(
    {"/": "<title>osier.test</title><h1>osier.test may be for sale</h1><p>Ask our brokers for a price today."},
    {"/": "<h1>Premium names</h1><p>Short, memorable and brandable.</p><a href='/buy'>Buy this domain</a>"},
    {"/": "<title>osier.test</title><h1>Our new website is under construction</h1>"},
    {"/": "<title>Welcome to nginx!</title><p>If you see this page, the web server is installed and working."},
    {"/": "<title>Index of /</title><h1>Index of /</h1><a href='?C=M;O=A'>Changed</a> <a href=cgi-bin/>cgi-bin/</a>"},
)
def test_a_parked_domain(site):
    assert_no_summary(site, "parked")


@serving(
    {"/": "<h1>Error establishing a database connection</h1>"},
    {"/": "<b>Fatal error</b>: Class Basket not found in <b>/srv/shop.php</b> on line <b>12</b>"},
    {"/": "<title>Osier</title><p>The shop is down for maintenance until noon."},
)
def test_a_home_page_that_is_out_of_order(site):
    assert_no_summary(site, "soft_404")


@serving({"/": redirect("/door"), "/door": "<h1>Staff log-in</h1><form><p>Name <input><p>Password <input></form>"})
def test_a_site_behind_a_log_in(site):
    assert_no_summary(site, "blocked")


@serving({"/": answer(Refresh="0; url=/real")} | REAL)
def test_a_refresh_header_is_followed(site):
    assert prose("real") in site.text


CHECK = "<title>Just a moment...</title><p>We are checking your browser before you go on.</p><script>go()</script>"


@serving(
    *({"/": answer(CHECK, status)} for status in (200, 403, 503)), {"/": answer("no", 403)}, {"/": answer(status=401)}
)
def test_a_blocked_site(site):
    assert_no_summary(site, "blocked")


@serving(
    {"/": "<title>Osier</title><noscript>Please switch on JavaScript to use this app.</noscript><div id=root></div>"},
    {"/": "<title>Osier</title><div id=root></div><script src=/bundle.js></script>"},
    {"/": "<title>Osier</title><div id=root>Loading...</div><script src=/bundle.js></script>"},
)
def test_a_site_that_needs_scripts(site):
    assert_no_summary(site, "needs_scripts")


@serving(
    {"/": page("home", body="<noscript>Please enable JavaScript to see the map.</noscript>")},
    {"/": page("home", body="<p>Our old van is for sale.</p><p>Access denied to dogs in the drying shed.</p>")},
    {"/": page("home", body="<form><p>Trade log-in<p>Password <input></form>")},
    {"/": "<title>Index of /</title><a href=real>real</a>"} | REAL,
    {
        "/": page(
            "home", body="".join(f"<p>{prose(str(n))}" for n in range(12)) + "<p>This domain is for sale, they said"
        )
    },
)
def test_a_real_page_that_mentions_such_things_is_summarised(site):
    assert site.status == "ok"


@serving({"/": ""}, {"/": "<html><body><img src=logo.png></body></html>"})
def test_an_empty_site(site):
    assert_no_summary(site, "empty")


@serving({})
def test_a_missing_home_page(site):
    assert_no_summary(site, "not_found")


@serving(
    {"/": redirect("/")},
    {"/": "<meta http-equiv=refresh content='0;/b'>", "/b": "<meta http-equiv=refresh content='0;/'>"},
)
def test_a_home_page_that_loops(site):
    assert_no_summary(site, "redirect_loop")
