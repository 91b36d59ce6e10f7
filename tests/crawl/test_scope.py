"""Seeds, moves and what counts as part of a site."""

from tests.crawl.running import QUICK, run, serving
from tests.crawl.web import answer, page, redirect


def seeded(seed, routes):
    """A case whose seed and redirects name the server's `{port}`."""

    def case(web):
        server = web.site()
        server.routes.update(routes(server.port) if callable(routes) else routes)
        server.seed = seed.format(port=server.port)
        return server

    return case


def hosts(site):
    return {request.headers["host"].partition(":")[0] for request in site.server.requests}


def www_twins(port):
    home = page("home", f"http://osier.test:{port}/a", f"https://www.osier.test:{port}/b", f"//www.osier.test:{port}/a")
    to_www = redirect(f"http://www.osier.test:{port}/", 301)
    return {"/": lambda request: home if "www" in request.headers["host"] else to_www, "/a": page("a"), "/b": page("b")}


@serving(seeded("http://osier.test:{port}/", www_twins))
def test_www_and_both_schemes_are_one_site(site):
    assert site.kept == ["/", "/a", "/b"]
    assert site.server.paths.count("/a") == 1
    assert not any("moved" in note for note in site.notes)


def moving(path, routes):
    def case(web):
        third = web.site({"/": page("third")})
        new = web.site(routes(third.url))
        new.third, new.seed = third, web.site({"/": redirect(new.url + path, 301)}).url
        return new

    return case


@serving(
    moving("", lambda third: {"/": page("home", "/shop", third), "/shop": page("shop")}),
    moving("en/home", lambda third: {"/en/home": page("home", "/shop", third), "/shop": page("shop")}),
)
def test_a_moved_site_is_crawled_at_its_new_host_and_no_further(site):
    assert site.pages == 2
    assert site.final_url.startswith(site.server.url)
    assert any("moved" in note for note in site.notes)
    assert site.server.third.requests == []


@serving(
    moving(
        "makers/osier",
        lambda _: {
            "/makers/osier": page("us", "/makers/osier/work", "/makers/rival", "/"),
            "*": lambda request: page(request.path),
        },
    ),
    moving(
        "profile.php?id=7",
        lambda _: {
            "/profile.php?id=7": page("us", "?id=7&tab=work", "?id=rival", "/"),
            "*": lambda request: page(request.path),
        },
    ),
)
def test_a_move_deep_into_another_host_has_that_path_as_scope(site):
    assert site.pages == 2
    assert not any(path == "/" or "rival" in path for path in site.server.paths)


def department(port):
    links = ["/guild/staff", "/guild-shop/", "/", "../other", f"http://news.osier.test:{port}/guild/x", "leaves"]
    home = page("home", *links)
    return {
        "/guild": redirect("/guild/"),
        "/guild/": home,
        "/guild/index.html": home,
        "/guild/staff": page("staff"),
        "/guild/leaves": redirect("/elsewhere"),
    }


@serving(
    *(seeded("http://osier.test:{port}" + path, department) for path in ("/guild/", "/guild", "/guild/index.html"))
)
def test_a_folder_is_matched_by_whole_segments(site):
    assert site.pages == 2
    assert ("/guild/leaves", "out_of_scope") in site.outcomes
    assert all(path == "/robots.txt" or (path + "/").startswith("/guild/") for path in site.server.paths)
    assert hosts(site) == {"osier.test"}


@serving(seeded("osier.test:{port}", {"/": page("home", "/a"), "/a": page("a")}))
def test_a_bare_domain_falls_back_to_http(site):
    assert (site.status, site.pages) == ("ok", 2)
    assert site.final_url.startswith("http://osier.test")


def only_www_is_set_up(request):
    return page("home") if request.headers["host"].startswith("www.") else "<h1>It works!</h1>"


@serving(*(seeded(host + ":{port}", {"/": only_www_is_set_up}) for host in ("missing.osier.test", "osier.test")))
def test_a_bare_domain_is_also_tried_with_www(site):
    assert (site.status, site.final_url[:11]) == ("ok", "http://www.")


@serving(
    *(
        seeded(f"http://{host}:{{port}}/", {"/": page("home")})
        for host in ("körbe.test", "straße.test", "old_shop.test")
    )
)
def test_international_and_underscored_hosts_are_reached(site):
    assert site.status == "ok"


def chooser(*choices):
    anchors = "".join(f'<a href="{href}">{label}</a> ' for href, label in choices)
    editions = {f"/{folder}/": page(folder, "work") for folder in ("en", "de", "us", "site-one")}
    return editions | {"/": f"<title>Osier</title><h1>Choose</h1><p>{anchors}", "*": lambda request: page(request.path)}


@serving(
    chooser(("/de/", "Deutsch"), ("/en/", "English")),
    chooser(("/de/", "<img src=de.png>"), ("/en/", "<img src=en.png>")),
    chooser(("/de/", "Deutschland"), ("/us/", "United States")),
    chooser(("/de/", "Deutsch"), ("/site-one/", "English")),
)
def test_a_choice_of_language_or_region_is_passed_through(site):
    assert site.final_url.endswith(("/en/", "/us/", "/site-one/"))
    assert "Choose" not in site.text


@serving(
    chooser(("/de/", "DE"), ("/fr/", "FR"), ("/shop", "Shop"), ("/visit", "Visit")),
    {"/": page("home", "/de/", "/fr/"), "*": lambda request: page(request.path)},
)
def test_a_brief_home_page_with_a_language_switch_is_no_mere_choice(site):
    assert site.final_url == site.server.url


def test_subdomains_patterns_and_depth_on_request(web, tmp_path):
    server = web.site({"*": lambda request: page(request.path), "/robots.txt": answer(status=404)})
    others = [f"http://{host}:{server.port}/work/{host}" for host in ("news.osier.test", "notosier.test")]
    server.routes["/"] = page("home", "/work/a", "/work/old-b", "/play", *others)
    server.routes["/work/a"] = page("a", "/work/deep")
    options = ["--subdomains", "--include", "^/work/", "--exclude", "old-", "--max-depth", "1"]
    site = run(tmp_path, f"http://osier.test:{server.port}/", *QUICK, *options).site
    assert site.kept == ["/", "/work/a", "/work/news.osier.test"]


@serving(seeded("http://127.0.0.1:{port}/lab/old.html", {"/lab/": page("lab", "/"), "/": page("host")}))
def test_a_seed_page_that_has_gone_gives_way_to_its_folder(site):
    assert (site.status, site.kept) == ("ok", ["/lab/"])


@serving(
    *(seeded("http://127.0.0.1:{port}" + path, {"/": page("host")}) for path in ("/lab", "/lab/a.html", "/p.php?id=7"))
)
def test_a_site_that_has_gone_never_gives_way_to_its_host(site):
    assert site.status == "not_found"


def closed_tenant(web):
    """A platform that answers 404 for a closed site, and sends every unknown host name to its own front page."""
    platform = web.site({"/": page("platform")})

    def by_host(request):
        return redirect(platform.url) if request.headers["host"].startswith("www.") else answer("gone", 404)

    return seeded("tenant.osier.test:{port}", {"/": by_host})(web)


@serving(closed_tenant)
def test_a_guessed_www_name_does_not_lead_a_site_that_has_answered_to_another(site):
    assert (site.status, site.summary) == ("not_found", [])


def moved_under_www_alone(web):
    new = web.site({"/": page("home")})
    new.seed = f"missing.osier.test:{web.site({'/': redirect(new.url)}).port}"
    return new


@serving(moved_under_www_alone)
def test_a_move_is_followed_from_the_only_name_that_answers(site):
    assert (site.status, site.final_url) == ("ok", site.server.url)
