"""When a new crawl replaces a stored summary. All the cases are crawled together, on each kind of database."""

import json
import random
from contextlib import closing
from itertools import count
from types import SimpleNamespace

import pytest

from tests.crawl.running import QUICK, write_list
from tests.crawl.web import Web, answer, redirect, text
from tests.queue.commands import Sitegist
from tests.storage.databases import new_database, postgres_server  # noqa: F401

SIZE = 24
THINGS = """anvil barrel bellows bench boiler bracket bridle candle canvas carpet cellar chain chimney churn cradle
    crate curtain fence forge furnace gate hammer harness hinge hurdle kettle ladder lantern lathe lever mallet mantel
    mirror mortar needle organ paddle plough pulley rafter railing rudder saddle shutter sickle spindle stove trough
    valve wagon wheel window""".split()  # noqa: SIM905
KINDS = "ancient brass carved copper curved gilded heavy iron leather narrow oak painted plain polished wooden".split()  # noqa: SIM905


def prose(seed):
    chance = random.Random(seed)
    a, b, c, d, e, f = (f"{chance.choice(KINDS)} {thing}" for thing in chance.sample(THINGS, 6))
    return (
        f"Our workshop repairs the {a} and the {b} for houses in the valley, and every spring the apprentices learn "
        f"how a {c} is fitted to a {d}. We also lend the {e} and the {f} to museums."
    )


def page(content, links=(), title="Harnwick Works"):
    menu = "".join(f'<li><a href="{link}">more</a></li>' for link in links)
    return f"<html><title>{title}</title><body><main><p>{content}</p></main><nav><ul>{menu}</ul></nav></body></html>"


def paths(size=SIZE, prefix="/p"):
    return [f"{prefix}{number}" for number in range(1, size)]


def site(size=SIZE, prefix="/p", edition=""):
    """Every page links to all the others."""
    links = paths(size, prefix)
    return {path: page(prose(edition + path), links) for path in ["/", *links]}


def behind_home(route, first=1):
    return site() | dict.fromkeys(paths()[first - 1 :], route)


def after(requests, route):
    """Answers as usual for a while, and from then on in another way."""
    pages, asked = site(), count()
    return {
        "/robots.txt": text(""),
        "*": lambda r: pages.get(r.path, answer(status=404)) if next(asked) < requests else route,
    }


BACK_SOON = (
    "Pahoittelemme häiriötä. Uudistamme sivujamme ja palaamme pian entistä parempina, kiitos kärsivällisyydestä."
)
SHOP_CLOSED = "Butikken åbner snart igen. Skriv adgangskoden herunder, hvis du hører til ejerne eller de ansatte."
CHECK = page("Checking your browser before accessing the site.", title="Just a moment...")
SHELL = f'<meta name=description content="{prose("shell")}"><div id=root></div><script src=/app.js></script>'
ONE_PAGE = {"/": page(prose("all that is left"))}


def notice_with_reference(request):
    reference = f"Viite {random.Random(request.path).getrandbits(64):x} {request.path}"
    return page(f"{BACK_SOON} {reference}", paths(), title=request.path)


def notice_with_title(request):
    return page(
        f"Sivu {THINGS[len(request.path) + sum(request.path.encode()) % 40]} on poissa, palaamme pian.", paths()
    )


def notice_with_own_saying(request):
    return page(f"{BACK_SOON}</p><p>{prose('saying' + request.path)}")


def notice_under_heading(request):
    """Each page keeps a heading of its own, and links to more pages than the stored crawl has."""
    chance = random.Random(request.path)
    heading = " ".join(chance.choice(KINDS) + chance.choice(THINGS) for _ in range(4))
    return page(f"{BACK_SOON}</p><h1>{heading}</h1><p>", paths(3 * SIZE))


def prices(day):
    """Pages that differ from one another, and from day to day, only in their numbers."""
    figures = (" ".join(f"{thing} {day}{number:03}" for thing in THINGS[:20]) for number in range(SIZE))
    return {path: page(content, paths()) for path, content in zip(site(), figures, strict=True)}


# The routes after the change, and the status on that day and on a later one.
NEVER = {
    "403": (behind_home(answer(status=403)), "blocked"),
    "401": (behind_home(answer(status=401)), "blocked"),
    "browser check": (behind_home(CHECK), "blocked"),
    "an hour's wait": (behind_home(answer(status=429, Retry_After=3600)), "rate_limited"),
    "400": (behind_home(answer(status=400)), "http_error"),
    "blocked halfway": (after(SIZE // 2, answer(status=403)), "blocked"),
    "dies": (after(5, None), "unreachable"),
    "robots": (site() | {"/robots.txt": text("User-agent: *\nDisallow: /p")}, "robots_disallowed"),
    "plain text": (behind_home(text("tilbake snart")), "not_html"),
    "notice everywhere": ({"*": page(BACK_SOON)}, "soft_404"),
    "notice in the template": ({"*": page(BACK_SOON, paths())}, "soft_404"),
    "notice on more pages than were stored": ({"*": notice_under_heading}, "soft_404"),
    "notice behind the home page": (behind_home(page(BACK_SOON, paths())), "soft_404"),
    "notice on most pages": (behind_home(notice_with_reference, first=8), "soft_404"),
    "notice with a reference": ({"*": notice_with_reference}, "soft_404"),
    "unlinked notice with a reference": (
        {"*": lambda r: page(f"{BACK_SOON} Viite {r.path} 20270{len(r.path)}")},
        "soft_404",
    ),
    "notice at the sitemap's addresses": (
        {"/sitemap.xml": lambda r: text("\n".join(f"http://{r.headers['host']}{path}" for path in paths(prefix="/s")))}
        | {"*": lambda r: page(f"{BACK_SOON} Viite {random.Random(r.path).getrandbits(64):x}")},
        "soft_404",
    ),
    "notice with a saying of the moment": ({"*": notice_with_own_saying}, "soft_404"),
    "new pages, then a notice": (
        dict(list(site(SIZE, "/new", "new").items())[:8]) | {"*": page(BACK_SOON)},
        "soft_404",
    ),
    "a shell with a description": ({"/": SHELL}, "needs_scripts"),
    "notice with each title": ({"*": notice_with_title}, "soft_404"),
    "known notice, and one page left": (
        {"/": page("We are down for maintenance.", ["/p1"]), "/p1": site()["/p1"]},
        "soft_404",
    ),
    "password page": ({"/robots.txt": text(""), "/luk": page(SHOP_CLOSED), "*": redirect("/luk")}, "soft_404"),
    "unlinked and refused": (ONE_PAGE | {"/robots.txt": text(""), "*": answer(status=403)}, "blocked"),
    "notice on another host": ({}, "soft_404"),  # its routes need a second server
    "all to one log-in": (behind_home(redirect("http://elsewhere.test/in?next=1")), "soft_404"),
}
LATER = {
    "one page": ONE_PAGE,
    "three pages": site(3),
    "dead links": behind_home(answer(status=404)),
    "old pages unlinked": site() | ONE_PAGE,
    "pruned, with redirects": site(9) | dict.fromkeys(paths()[8:], redirect("/")),
    "pruned, and one page refused": {"*": redirect("/")} | site(9) | {"/p1": answer(status=403)},
}
AT_ONCE = {
    "unchanged": site(),
    "some gone": behind_home(answer(status=404), first=16),
    "some refused": behind_home(answer(status=403), first=18),
    "rewritten": site(edition="new"),
    "new prices": prices(2),
    "rebuilt": site(prefix="/new", edition="new"),
    "grown, and the old pages only point to the new": (
        site(2 * SIZE, "/new", "new")
        | dict.fromkeys(paths(), notice_under_heading)
        | {"/": page(prose("new/"), [*paths(), *paths(2 * SIZE, "/new")])}
    ),
    "rebuilt smaller, with duplicates": {
        path: f'{html}<a href="{path}?view=1">list</a> <a href="{path}?view=2">grid</a>'
        for path, html in site(9, "/new", "new").items()
    }
    | dict.fromkeys(paths(), redirect("/")),
    "rebuilt smaller": site(9, "/new", "new") | dict.fromkeys(paths(), redirect("/")),
}
SMALL = {  # the size before, the routes after, and the status
    "two pages, one refused": (2, site(2) | {"/p1": answer(status=403)}, "blocked"),
    "three pages, a notice": (3, {"*": page(BACK_SOON)}, "soft_404"),
    "one page, a notice": (1, {"/": page("Olemme kesälaitumilla, kiitos kärsivällisyydestä.")}, "shrunk"),
    "one page, a notice everywhere": (1, {"*": page(BACK_SOON)}, "soft_404"),
    "one page, rewritten": (1, ONE_PAGE, "ok"),
    "five pages, a short notice beside two": (5, site(3) | {"/": page("Olemme lomalla.", paths(3))}, "shrunk"),
    "three pages, one gone": (3, site(2), "ok"),
}


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def crawls(request, tmp_path_factory):
    """Each site's row and stored text after each of five runs."""
    folder = tmp_path_factory.mktemp("replacement")
    cases = {name: case[0] for name, case in NEVER.items()} | LATER | AT_ONCE | {n: c[1] for n, c in SMALL.items()}
    with closing(Web()) as web, new_database(request, folder) as db, closing(Sitegist(folder, db)) as sitegist:
        servers = {name: web.site(site(SMALL[name][0] if name in SMALL else SIZE)) for name in cases}
        servers["new prices"].routes = prices(1)
        servers["another remnant"] = web.site(site())
        sites = write_list(folder, {f'"{name}"': server.url for name, server in servers.items()})

        def run(*options):
            finished = sitegist.run("run", sites, *QUICK, "--format", "jsonl", *options)
            rows = {row["id"]: SimpleNamespace(**row, text=[]) for row in map(json.loads, finished.out.splitlines())}
            for name, *paragraph in sitegist.sql("SELECT id, page_url, text FROM page_paragraphs ORDER BY 2, 3"):
                rows[name].text.append(paragraph)
            return SimpleNamespace(rows=rows, exit_status=finished.exit_status)

        good = run()
        for name, routes in cases.items():
            servers[name].routes = routes
        notice = web.site({"*": page(BACK_SOON)})
        servers["notice on another host"].routes = {"/robots.txt": text(""), "*": redirect(notice.url)}
        servers["blocked halfway"].routes = after(SIZE // 2, answer(status=403))
        servers["dies"].routes = after(5, None)
        servers["another remnant"].routes = site(9)
        spoilt = run()
        for name in ("blocked halfway", "dies"):  # they take seconds to fail
            servers[name].routes = NEVER["403"][0]
        same_day = run()
        servers["another remnant"].routes = {"/": page("Olemme kesälaitumilla, kiitos kärsivällisyydestä.")}
        sitegist.sql("UPDATE sites SET shrunk_at = '2020-01-01 00:00:00.000000' WHERE shrunk_at IS NOT NULL")
        yield SimpleNamespace(
            good=good, spoilt=spoilt, same_day=same_day, later=run(), accepted=run("--accept-changes")
        )


def content(row):
    return row.phrases, row.sentences, row.pages, row.crawled_at, row.text


@pytest.mark.parametrize("name", NEVER)
def test_refusals_errors_and_one_text_never_replace_a_summary(crawls, name):
    assert crawls.spoilt.rows[name].status == NEVER[name][1]
    for run in (crawls.spoilt, crawls.same_day, crawls.later):
        assert run.rows[name].status not in ("ok", "shrunk")
        assert content(run.rows[name]) == content(crawls.good.rows[name])


@pytest.mark.parametrize("name", LATER)
def test_a_small_site_is_stored_once_a_later_day_confirms_it(crawls, name):
    for run in (crawls.spoilt, crawls.same_day):
        assert run.rows[name].status == "shrunk"
        assert content(run.rows[name]) == content(crawls.good.rows[name])
    assert crawls.later.rows[name].status == "ok"
    assert crawls.later.rows[name].pages < SIZE / 2


def test_a_different_remnant_confirms_nothing(crawls):
    row = crawls.later.rows["another remnant"]
    assert (row.status, content(row)) == ("shrunk", content(crawls.good.rows["another remnant"]))


@pytest.mark.parametrize("name", AT_ONCE)
def test_an_ordinary_change_is_stored_at_once(crawls, name):
    row = crawls.spoilt.rows[name]
    assert row.status == "ok"
    assert row.crawled_at > crawls.good.rows[name].crawled_at


@pytest.mark.parametrize("name", SMALL)
def test_the_rule_holds_for_a_site_of_a_few_pages(crawls, name):
    row = crawls.spoilt.rows[name]
    assert row.status == SMALL[name][2]
    assert (content(row) == content(crawls.good.rows[name])) == (row.status != "ok")


def test_accept_changes_stores_what_is_left(crawls):
    for name in ("403", "unlinked and refused"):
        assert (crawls.accepted.rows[name].status, crawls.accepted.rows[name].pages) == ("ok", 1)


@pytest.mark.parametrize("options", [("--max-pages", "1"), ("--max-depth", "0"), ("--include", "^/nowhere")])
def test_a_crawl_of_the_home_page_alone_tells_a_notice_from_a_new_text(web, tmp_path, options):
    servers = {"notice": web.site(site()), "rewritten": web.site(site())}
    sites = write_list(tmp_path, {name: server.url for name, server in servers.items()})
    with closing(Sitegist(tmp_path, str(tmp_path / "sites.db"))) as sitegist:
        sitegist.run("run", sites, *QUICK)
        servers["notice"].routes = {"*": page(f"{BACK_SOON}</p><p>{SHOP_CLOSED}")}
        servers["rewritten"].routes = site(edition="new")
        before = len(servers["notice"].requests)
        rows = map(json.loads, sitegist.run("run", sites, *QUICK, "--format", "jsonl", *options).out.splitlines())
    assert [(row["status"], row["pages"]) for row in rows] == [("soft_404", SIZE), ("ok", 1)]
    assert not {request.path for request in servers["notice"].requests[before:]} & set(paths())


def test_a_kept_summary_counts_as_a_failure(crawls):
    assert (crawls.good.exit_status, crawls.spoilt.exit_status) == (0, 3)
    assert crawls.spoilt.rows["403"].reason.startswith(f"it now refuses most of the {SIZE} pages")
