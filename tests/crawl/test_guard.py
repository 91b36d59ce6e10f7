"""Private addresses and passwords."""

import base64

import pytest

from crawler.fetching.private_addresses import is_public
from tests.crawl.running import run, scrapy_crawl, write_list
from tests.crawl.web import answer, page, redirect, text


@pytest.mark.parametrize(
    "address",
    "127.0.0.9 10.1.2.3 172.16.0.1 192.168.1.1 169.254.7.7 100.64.0.1 0.0.0.0 224.0.0.1 255.255.255.255 192.0.0.100 :: "  # noqa: SIM905
    "::1 fe80::1 fec0::1 fd00::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1::".split(),
)
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.0.1", "2a00:1::1", "::ffff:93.184.0.1", "64:ff9b::5db8:1"])
def test_addresses_that_are_public(address):
    assert is_public(address)


def test_nothing_leads_to_a_private_address_that_was_not_typed(web, tmp_path):
    inner = web.site({"*": page("secret")})
    spellings = [
        f"http://{host}:{inner.port}/" for host in ("127.0.0.1", "localhost", "inner.test", "0x7f.1", "2130706433")
    ]
    by_redirect = [web.site({"/": redirect(url)}).url for url in spellings]
    by_refresh = web.site({"/": f'<meta http-equiv="refresh" content="0;url={inner.url}">'}).url
    by_robots = web.site({"/": page("home"), "/robots.txt": redirect(inner.url)}).url
    by_link = web.site(
        {
            "/": page("home", inner.url, "/out", body=f'<iframe src="{inner.url}"></iframe>'),
            "/out": redirect(inner.url),
            "/robots.txt": text(f"Sitemap: {inner.url}sitemap.xml\nSitemap: /map.xml"),
            "/map.xml": text(f"<loc>{inner.url}listed</loc>"),
        }
    ).url
    listed = write_list(tmp_path, {"ip": inner.url, "localhost": spellings[1]})
    sites = run(tmp_path, by_link, *by_redirect, by_refresh, by_robots, spellings[2], listed, "--delay", "0").sites

    assert inner.requests == []
    assert sites.pop(by_link).status == "ok"
    assert len(sites) == 10
    assert all(site.status == "private_address" and "--allow-private" in site.reason for site in sites.values())


def test_a_typed_private_address_is_allowed_for_that_site_alone(web, tmp_path):
    typed = web.site({"/": page("home"), "/other/": page("other")})
    leads_there = web.site({"/": redirect(typed.url + "other/")})
    local = f"http://localhost:{web.site({'/': page('home')}).port}/"
    listed = write_list(tmp_path, {"listed": typed.url + "other/"})
    finished = run(tmp_path, typed.url, local, leads_there.url, listed, "--delay", "0")
    assert [row["status"] for row in finished.rows] == ["ok", "ok", "private_address", "private_address"]
    assert "/other/" not in typed.paths


def test_a_password_goes_to_its_site_and_nowhere_else(web, tmp_path):
    login = "Basic " + base64.b64encode(b"ada:wicker9").decode()
    elsewhere = web.site()
    server = web.site({"/robots.txt": redirect(elsewhere.url + "robots.txt")})
    home = page("home", f"http://ada:wicker9@127.0.0.1:{server.port}/a")
    server.routes["*"] = lambda request: home if request.headers.get("authorization") == login else answer(status=401)
    url = server.url.replace("://", "://ada:wicker9@")

    listed = write_list(tmp_path, {"listed": url + "folder/"})
    finished = scrapy_crawl(
        tmp_path, "-L", "DEBUG", "-O", tmp_path / "rows.jsonl", url=url, list=listed, allow_private=1, delay=0
    )
    assert finished.exit_status == 0
    assert elsewhere.requests
    assert not any("authorization" in request.headers for request in elsewhere.requests)
    kept = b"".join(file.read_bytes() for file in tmp_path.iterdir() if file != listed)
    assert "wicker9" not in finished.out + finished.err + kept.decode("latin-1")
