"""The guard, the pace and the caps hold for the browser, and a page that breaks it costs only itself."""

import os
import select
import signal
import socket
from itertools import pairwise

import psutil
import pytest

from tests.crawl.running import QUICK, Finished, run, start, wait_until, write_list
from tests.crawl.web import answer, page, prose, redirect, text
from tests.rendering.apps import RENDER, javascript, shell, showing, single_page_app, view

pytestmark = pytest.mark.usefixtures("chromium")

WAYS_OUT = """
const http = `http://${host}:${tcp}/`, ignore = () => 0;
for (const way of [
  () => fetch(http), () => fetch("/bounce"), () => import(http + "a.js"), () => new EventSource(http),
  () => new WebSocket(`ws://${host}:${tcp}/`), () => navigator.sendBeacon(http, "x"), () => window.open(http),
  () => new WebTransport(`https://${host}:${udp}/`).ready, () => navigator.serviceWorker.register("/worker.js"),
  () => new Worker("/worker.js"), () => new SharedWorker("/worker.js"),
  () => document.body.insertAdjacentHTML("beforeend", `<iframe src="${http}"></iframe><object data="${http}"></object>
    <link rel="preconnect" href="${http}"><link rel="prefetch" href="${http}">`),
  async () => {
    const turn = {urls: `turn:${host}:${tcp}?transport=tcp`, username: "a", credential: "b"};
    const call = window.call = new RTCPeerConnection({iceServers: [{urls: `stun:${host}:${udp}`}, turn]});
    call.createDataChannel("a");
    await call.setLocalDescription();
  },
]) (async () => way())().catch(ignore);
"""


def test_no_way_leads_from_a_page_to_a_private_address(web, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        port = tcp.getsockname()[1]
        ways = f"const tcp = {port}, udp = {udp.getsockname()[1]};"
        ways += f'for (const host of ["127.0.0.1", "localhost", "inner.test"]) {{ {WAYS_OUT} }}'
        worker = f'fetch("http://127.0.0.1:{port}/"); new WebSocket("ws://127.0.0.1:{port}/");'
        routes = {"/bounce": redirect(f"http://127.0.0.1:{port}/"), "/worker.js": javascript(worker)}
        server = web.site({"/": shell(ways + showing("home"))} | routes)
        site = run(tmp_path, server.url, *RENDER, "--delay", "0").site
        assert prose("home") in site.text, site.reason
        assert {"/bounce", "/worker.js"} <= set(server.paths)
        assert select.select([tcp, udp], [], [], 0)[0] == []


def test_a_script_reads_another_origin_only_where_that_allows_it(web, tmp_path):
    other = web.site({"/closed": text("pollard"), "/open": answer("coppice", Access_Control_Allow_Origin="*")})
    reads = "".join(
        f'await fetch("{url}").then((reply) => reply.text()).then((word) => words.push(word), () => 0);'
        for url in (f"{other.url}closed", "/bounce", f"{other.url}open")
    )
    server = web.site(
        {
            "/": shell("const words = [];" + reads + showing("home") + "app.append(...words)"),
            "/bounce": redirect(f"{other.url}closed"),
        }
    )
    site = run(tmp_path, server.url, *RENDER, *QUICK).site
    assert ("coppice" in site.text, "pollard" in site.text) == (True, False)


def test_requests_keep_the_pace(web, tmp_path):
    script = "await Promise.all([1, 2, 3, 4].map((n) => fetch(`/part${n}`)));" + showing("home")
    server = web.site({"/": shell(script)})
    assert prose("home") in run(tmp_path, server.url, *RENDER, "--delay", "0.5").site.text
    times = [request.time for request in server.requests if request.path.startswith("/part")]
    assert len(times) == 4
    assert times[-1] - times[0] > 1.2
    assert all(later - earlier > 0.2 for earlier, later in pairwise(times))


def test_a_page_that_hangs_or_passes_a_limit_costs_only_itself(web, tmp_path):
    flood = "for (let n = 0; n < 300; n++) fetch(`/flood?${n}`).catch(() => 0);"
    routes = {
        "/": shell(showing("home", "/hang", "/huge", "/swell", "/flood", "/fine")),
        "/hang": shell("while (true);"),
        "/huge": shell('import "/huge.js";'),
        "/huge.js": javascript(showing("huge") + " " * 17 * 2**20),
        "/swell": shell(showing("swell") + 'app.title = "x".repeat(17 * 2 ** 20);'),
        "/flood": lambda request: text("") if "?" in request.path else shell(flood + showing("flood")),
        "/fine": shell(showing("fine")),
    }
    server = web.site(routes)
    site = run(tmp_path, server.url, *RENDER, "--timeout", "8", *QUICK).site
    assert (site.status, site.kept) == ("ok", ["/", "/fine", "/flood"])
    assert sum(path.startswith("/flood?") for path in server.paths) == 100


def browsers_of(process):
    started = psutil.Process(process.pid).children(recursive=True)
    return [child for child in started if "chrom" in child.name() and "chrom" not in child.parent().name()]


def test_a_browser_that_dies_is_replaced_and_none_outlives_the_run(web, tmp_path):
    killed, running = [], []

    def kill_once(request):
        running[:] = browsers_of(process)
        if not killed:
            killed.extend(running)
            for browser in killed:
                os.kill(browser.pid, signal.SIGKILL)
        return view("about", "/deep")

    servers = {"first": web.site(single_page_app() | {"/api/about": kill_once}), "second": web.site(single_page_app())}
    seeds = write_list(tmp_path, {name: server.url for name, server in servers.items()})
    process = start("sitegist", "run", seeds, *RENDER, "--format", "jsonl", *QUICK, folder=tmp_path)
    finished = Finished(process, tmp_path)
    assert killed
    assert [site.kept for site in finished.sites.values()] == [["/", "/about", "/deep"]] * 2
    assert all(" of 2 sites" in line for line in finished.err.splitlines())
    wait_until(lambda: not any(browser.is_running() for browser in running), seconds=10)


def test_a_new_crawl_sees_new_text_behind_an_unchanged_shell_and_spares_plain_pages(web, tmp_path):
    def unchanged(html):
        return lambda request: answer(status=304) if "if-none-match" in request.headers else answer(html, ETag='"1"')

    server = web.site(single_page_app() | {"/": unchanged(shell()), "/plain": unchanged(page("plain"))})
    assert run(tmp_path, server.url, *QUICK).site.status == "needs_scripts"
    for season in ("spring", "autumn"):
        server.routes["/api/"] = view(season, "/plain")
        assert prose(season) in run(tmp_path, server.url, *RENDER, *QUICK).site.text
    assert [request.status for request in server.requests if request.path == "/plain"] == [200, 304]


def test_no_script_runs_as_root(web, tmp_path):
    users = set()

    def note_users(request):
        users.update(browser.uids().effective for browser in browsers_of(process))
        return view("home")

    server = web.site(single_page_app() | {"/api/": note_users})
    private = {"TMPDIR": str(tmp_path)}
    process = start("sitegist", "run", server.url, *RENDER, "--format", "jsonl", folder=tmp_path, env=private)
    assert prose("home") in Finished(process, tmp_path).site.text
    assert users and 0 not in users


@pytest.mark.skipif(os.geteuid() != 0, reason="only root starts the browser as another user")
def test_a_browser_that_only_root_may_run_is_the_reason(chromium, web, tmp_path):
    (tmp_path / "chromium").symlink_to(chromium)
    tmp_path.chmod(0o700)
    env = {"SITEGIST_BROWSER": str(tmp_path / "chromium")}
    assert "the user nobody" in run(tmp_path, web.site(single_page_app()).url, *RENDER, env=env).site.reason
