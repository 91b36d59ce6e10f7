"""Proxies, from `--proxy` and from the environment. Names under `missing.` are known only to the proxy."""

import asyncio
from base64 import b64encode
from urllib.parse import urlsplit

import pytest

from tests.crawl.running import QUICK, Finished, run, start, write_list
from tests.crawl.test_certificates import Certified
from tests.crawl.web import answer, page, prose, redirect

FAR = "http://missing.osier.test/"


@pytest.fixture
def proxy(web):
    return web.site({"*": lambda request: page("home") if urlsplit(request.path).path == "/" else answer(status=404)})


def with_login(url, login="ada:wicker9"):
    return url.replace("://", f"://{login}@")


def tunnel_to(port):
    """A proxy's route that joins the client to a loopback server."""

    async def copy(reader, writer):
        while data := await reader.read(2**16):
            writer.write(data)
        writer.close()

    async def tunnel(request):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        request.writer.write(b"HTTP/1.1 200 Connected\r\n\r\n")
        await asyncio.gather(copy(request.reader, writer), copy(reader, request.writer), return_exceptions=True)

    return tunnel


@pytest.mark.parametrize(
    "command",
    [
        ("sitegist", "run", FAR, "--delay", "0"),
        ("sitegist", "text", FAR),
        ("scrapy", "crawl", "site", f"-aurl={FAR}", "-adelay=0", "-LDEBUG"),
        ("python", f"import sitegist; print(sitegist.summarize({FAR!r}, delay=0, db='kept.db'))"),
    ],
    ids=["run", "text", "scrapy", "python"],
)
def test_the_environments_proxy_is_used_and_its_password_goes_nowhere_else(proxy, tmp_path, command):
    finished = Finished(start(*command, folder=tmp_path, env={"http_proxy": with_login(proxy.url)}), tmp_path)
    assert finished.exit_status == 0
    assert proxy.paths[:2] == [f"{FAR}robots.txt", FAR]
    assert proxy.requests[0].headers["proxy-authorization"] == "Basic " + b64encode(b"ada:wicker9").decode()
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir()).decode("latin-1")
    assert "wicker9" not in finished.out + finished.err + stored


@pytest.mark.parametrize(
    ("name", "value"), [("HTTP_PROXY", "ada:€uro@127.0.0.1:{}"), ("all_proxy", "http://ada@proxy.test:{}")]
)
def test_other_spellings_are_read(proxy, tmp_path, name, value):
    assert run(tmp_path, FAR, "--delay", "0", env={name: value.format(proxy.port)}).site.status == "ok"


def test_no_private_or_excepted_host_goes_to_the_environments_proxy(web, proxy, tmp_path):
    typed, inner = web.site({"/": page("home")}), web.site()
    proxy.routes["http://missing.bounce.test/"] = redirect(inner.url)
    listed = {
        "far": FAR,
        "excepted": "http://missing.shop.cane.test:81/",
        "intranet": "http://wiki.internal:81/",
        "inner": f"http://inner.test:{inner.port}/",
        "bounce": "http://missing.bounce.test/",
    }
    env = {"http_proxy": proxy.url, "no_proxy": "rush.test, .cane.test"}
    finished = run(tmp_path, typed.url, write_list(tmp_path, listed), "--delay", "0", env=env)
    assert [row["status"] for row in finished.rows] == ["ok"] * 2 + ["unreachable"] * 2 + ["private_address"] * 2
    assert {urlsplit(path).hostname for path in proxy.paths} == {"missing.osier.test", "missing.bounce.test"}
    assert inner.requests == []


def test_the_option_outranks_the_environment_and_is_no_way_round_the_guard(web, proxy, tmp_path):
    near = web.site()
    env = {"http_proxy": near.url, "https_proxy": "socks5://127.0.0.1", "no_proxy": "osier.test"}
    listed = write_list(tmp_path, {"far": FAR, "near": near.url})
    sites = run(tmp_path, listed, "--delay", "0", "--proxy", with_login(proxy.url, "ada:w%40x"), env=env).sites
    assert (sites["far"].status, sites["near"].status, near.requests) == ("ok", "private_address", [])
    assert all(path.startswith(FAR) for path in proxy.paths)
    assert proxy.requests[0].headers["proxy-authorization"] == "Basic " + b64encode(b"ada:w@x").decode()


@pytest.mark.parametrize(
    "value", ["socks5://ada:wicker9@127.0.0.1:{}", "http://ada:wicker9/x@127.0.0.1:{}", "/run/proxy"]
)
def test_an_unusable_proxy_is_named_and_nothing_is_fetched(proxy, tmp_path, value):
    finished = run(tmp_path, FAR, env={"http_proxy": proxy.url, "https_proxy": value.format(proxy.port)})
    assert "https_proxy" in finished.err
    assert "wicker9" not in finished.err + finished.out
    assert (finished.exit_status, proxy.requests, list(tmp_path.iterdir())) == (2, [], [])


def test_an_unusable_proxy_does_not_hinder_a_local_site(web, tmp_path):
    server = web.site({"/": page("home")})
    assert run(tmp_path, server.url, "--delay", "0", env={"all_proxy": "socks5://127.0.0.1"}).site.status == "ok"


def test_a_site_does_not_fall_back_to_http_round_a_proxy_that_is_down(web, tmp_path):
    site = run(tmp_path, "missing.test", env={"https_proxy": web.refusing_url()}).site
    assert site.reason == "the connection was refused, through the proxy"


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_https_is_tunnelled_and_a_missing_issuer_is_fetched_through_the_proxy_too(web, tmp_path, scheme):
    root = Certified("Root")
    issuer = Certified("Issuer", root)
    leaf = Certified("missing.osier.test", issuer, "http://missing.issuer.test/")
    server = web.site({"/": page("home")}, tls=leaf.context(tmp_path))
    routes = {"missing.osier.test:443": tunnel_to(server.port), "http://missing.issuer.test/": answer(issuer.der)}
    proxy = web.site(routes, tls=Certified("proxy.test", root).context(tmp_path) if scheme == "https" else None)
    (tmp_path / "roots.pem").write_bytes(root.pem)
    env = dict.fromkeys(["http_proxy", "https_proxy"], with_login(f"{scheme}://proxy.test:{proxy.port}"))
    site = run(tmp_path, "https://missing.osier.test/", *QUICK, env=env | {"SSL_CERT_FILE": "roots.pem"}).site
    assert prose("home") in site.text, site.reason
    assert all("proxy-authorization" in request.headers for request in proxy.requests)
    assert not any("proxy-authorization" in request.headers for request in server.requests)
