"""Folders of saved pages as targets."""

import json
import os
import quopri
import shutil
import subprocess

import pytest

import sitegist
from crawler.lists import ListError, read_list
from crawler.options import OptionError
from crawler.run.job import Job
from crawler.run.targets import parse_target
from crawler.sources.folders import files
from crawler.sources.folders.folder import Folder
from tests.crawl.running import QUICK, Finished, query, run, scrapy_crawl, start
from tests.crawl.web import answer, page, prose


def save(folder, pages):
    for name, content in pages.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def listed(folder):
    return Folder(folder, pytest.fail)


def command(folder, *arguments):
    return Finished(start("sitegist", *arguments, folder=folder), folder)


@pytest.mark.skipif(not shutil.which("wget"), reason="needs wget on the PATH")
def test_what_wget_saves_is_walked_as_the_live_site_is(web, tmp_path):
    routes = {"/logo.png": answer(b"\x89PNG", content_type="image/png")}
    server = web.site(routes)
    chain = ["/", "/about", "/shop/", "/item.php?id=7&to=a/b", "/caf%C3%A9%20noir.htm", "/?p=2", "/old.asp", "/100%25"]
    for number, (path, onward) in enumerate(zip(chain, [*chain[1:], "/"], strict=True)):
        link = server.url.rstrip("/") + onward if number % 2 else onward
        server.routes[path] = page(path, link, "/missing", body='<img src="/logo.png"><p>Crème brûlée</p>')
    kinds = {"plain": [], "k": ["-k", "-K"], "E": ["-E"], "kE": ["-kEp"], "nH": ["-nH"]}
    kinds["headers"] = ["--save-headers"]
    kinds["windows"] = ["-E", "--restrict-file-names=windows"]
    for name, options in kinds.items():
        wget = ["wget", "--no-config", "--no-proxy", "-qr", "-linf", f"-P{name}", *options, server.url]
        subprocess.run(wget, cwd=tmp_path, check=False, timeout=60)  # the missing page sets its status
    live = run(tmp_path, server.url, *QUICK).site
    server.requests.clear()
    saved = run(tmp_path, *(f"./{name}" for name in kinds)).sites
    assert (live.pages, len(saved), server.requests) == (len(chain), len(kinds), [])
    for site in saved.values():
        assert (site.text, site.summary) == (live.text, live.summary)
        depths = query(tmp_path, "SELECT depth FROM site_pages WHERE id = ? AND outcome = 'ok'", site.id)
        assert sorted(depth for (depth,) in depths) == list(range(len(chain))), site.id


def test_an_httrack_project_is_its_largest_host(tmp_path):
    save(
        tmp_path,
        {
            "index.html": "<title>Local index - HTTrack Website Copier</title>",
            "hts-cache/new.html": page("cache"),
            "www.osier.test/index.html": page("home", "item1a2b.html?id=1"),
            "www.osier.test/item1a2b.html": page("item"),
            "maps.example/embed.html": page("map"),
        },
    )
    folder = listed(tmp_path)
    assert folder.addresses() == ["https://www.osier.test/", "https://www.osier.test/item1a2b.html"]
    assert folder.find("http://osier.test/item1a2b.html?id=1").file == "www.osier.test/item1a2b.html"
    assert "maps.example" in folder.notes[-1]


def test_pages_that_a_browser_saved_have_their_own_addresses(tmp_path):
    def chrome(path, *links):
        return f"<!DOCTYPE html>\n<!-- saved from url=(0020)https://osier.test{path} -->\n{page(path, *links)}"

    single_file = (
        "From: <Saved by Blink>\r\nSnapshot-Content-Location: https://osier.test/courses\r\n"
        'Content-Type: multipart/related;\r\n\tboundary="--cut--"\r\n\r\n\r\n----cut--\r\n'
        "Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n"
        f"{quopri.encodestring(page('courses').encode()).decode()}\r\n----cut--\r\n"
        "Content-Type: text/css\r\n\r\np { color: red }\r\n----cut----\r\n"
    )
    pages = {
        "Welcome to Osier Works.html": chrome("/", "https://osier.test/about/"),
        "Welcome to Osier Works_files/advert.html": page("advert"),
        "About us.html": chrome("/about/"),
        "Shop – Osier.html": page("shop", head='<link href="https://osier.test/shop" rel="canonical">'),
        "Shop – Osier-Dateien/frame.htm": page("frame"),
        "Why willow?.html": page("willow"),
        "Courses.mhtml": single_file,
    }
    site = run(tmp_path, save(tmp_path / "saved", pages)).site
    assert site.kept == ["/", "/Why%20willow", "/about/", "/courses", "/shop"]
    assert (site.final_url, prose("courses") in site.text, "color" in site.text) == ("https://osier.test/", True, False)


@pytest.mark.parametrize(
    ("links", "head", "base"),
    [
        (["a.html"], "", "http://my-pages.invalid/"),
        (["/shop/a.html", "/shop/b/"], "", "http://my-pages.invalid/shop/"),
        (["https://osier.test/a", "https://osier.test/b/", "https://other.test/a"], "", "https://osier.test/"),
        ([], "<!-- Mirrored from osier.test/shop/ by HTTrack Website Copier/3.x -->", "http://osier.test/shop/"),
    ],
)
def test_a_folder_of_any_name_gets_its_address_from_its_pages(tmp_path, links, head, base):
    pages = {"index.html": page("home", *links, head=head), "a.html": page("a"), "b/index.html": page("b")}
    assert listed(save(tmp_path / "My pages", pages)).base == base


@pytest.mark.skipif(os.name == "nt", reason="needs links and named pipes")
def test_nothing_outside_the_folder_is_read(tmp_path):
    secret = save(tmp_path, {"secret.html": page("secret"), "site-old/index.html": page("secret")}) / "secret.html"
    ways = ["../secret.html", "%2e%2e/secret.html", "..%2fsecret.html", "..%252fsecret.html", "..\\secret.html"]
    ways += [secret, f"/{secret}", secret.as_uri(), "../site-old/", "link.html", "up/secret.html", "pipe.html", "a%00"]
    head = f'<base href="../"><meta http-equiv="refresh" content="0; url={secret.as_uri()}">'
    site = save(tmp_path / "site", {"home.html": page("home", *ways), "frames.html": f"{head}<iframe src='{secret}'>"})
    for name, target in {"index.html": "home.html", "link.html": secret, "up": "..", "loop": "loop"}.items():
        (site / name).symlink_to(target)
    os.mkfifo(site / "pipe.html")
    finished = run(tmp_path, "./site")
    assert (finished.exit_status, finished.site.text.count("Our workshop")) == (0, 1)
    assert prose("home") in finished.site.text
    assert "./site: link.html is skipped: it is a link that leads out of the folder" in finished.err

    (site / "home.html").unlink()
    (site / "home.html").symlink_to(secret)
    with pytest.raises(OSError, match="leads out"):
        files.read_file(site, "home.html", 100)


def test_a_folder_is_a_site_of_its_own_beside_the_host_that_it_is_named_after(web, tmp_path):
    server = web.site({"/": page("live")})
    host = server.url.split("/")[2]
    save(tmp_path / host, {"index.html": page("saved")})
    bare = run(tmp_path, host, *QUICK)
    assert f"write ./{host}" in bare.err
    run(tmp_path, f"./{host}")
    assert prose("live") in bare.site.text
    shown = command(tmp_path, "show", tmp_path / host, "--format", "jsonl").site
    assert (shown.id, prose("saved") in shown.text) == (f"./{host}", True)
    assert command(tmp_path, "remove", f"./{host}").exit_status == 0
    assert query(tmp_path, "SELECT id FROM site_summaries") == [(host,)]


def test_a_name_that_cannot_be_a_host_is_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("saved/osier.test", "osier.test"):
        (tmp_path / name).mkdir(parents=True)
    names = ["saved", "saved/osier.test/", ".", "./osier.test", tmp_path.as_uri(), "osier.test", "osier.test/"]
    assert [isinstance(parse_target(name), os.PathLike) for name in names] == [True] * 5 + [False] * 2


def test_scrapy_and_python_take_a_folder(tmp_path):
    folder = save(tmp_path / "saved", {"a.html": page("a"), "deep/b.html": page("b")})
    assert scrapy_crawl(tmp_path, "-O", tmp_path / "rows.jsonl", f"-afolder={folder}").exit_status == 0
    row = json.loads((tmp_path / "rows.jsonl").read_text())
    assert (row["pages"], "stands in" in row["notes"][1]) == (2, True)
    assert sitegist.summarize(folder).phrase_texts == [item["phrase"] for item in row["phrases"]]


def test_a_folder_without_pages_or_past_a_limit_is_refused(tmp_path, monkeypatch):
    save(tmp_path, {"sites.csv": "a.org", "app.js": "<p>", "empty.html": "", "index.php": "<?php echo '<p>';"})
    with pytest.raises(ListError, match="no saved web page"):
        listed(tmp_path)
    save(tmp_path, {"a/" * 101 + "index.html": page("deep")})
    with pytest.raises(ListError, match="nested more than 100 deep"):
        listed(tmp_path)
    monkeypatch.setattr(files, "MAX_FILES", 3)
    with pytest.raises(ListError, match="over 3 files"):
        listed(tmp_path)


def test_saved_headers_give_a_pages_encoding_and_are_not_its_text():
    body = "<p>Ивовые корзины</p>".encode("cp1251")
    head = b"HTTP/1.1 200 OK\r\nServer: nginx\r\ncontent-type: text/html; charset=windows-1251\r\n\r\n"
    assert files.page_in("about", head + body) == ("text/html; charset=windows-1251", body)


def test_a_feed_is_no_page_though_it_holds_tags(tmp_path):
    xml = '<?xml version="1.0"?>'
    pages = {
        "feed": f"{xml}<rss><channel><title>News</title><description><![CDATA[<p>Willow</p>]]></description>",
        "atom?page=2": '<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title></feed>',
        "logo": "<svg><title>Logo</title></svg>",
        "about": f"{xml}<!-- top -->{page('about')}",
    }
    assert list(files.page_files(save(tmp_path, pages), pytest.fail)) == ["about"]


@pytest.mark.parametrize("content", [page("home"), "From: <Saved by Blink>\r\nSubject: Osier Works\r\n"])
def test_one_saved_page_gets_the_advice_to_name_its_folder(tmp_path, content):
    with pytest.raises(ListError, match="name their folder"):
        list(read_list(save(tmp_path, {"Osier": content}) / "Osier"))


def test_scrapys_folder_argument_takes_a_file_url_and_no_list(tmp_path):
    folder = save(tmp_path, {"index.html": page("home"), "sites.csv": "osier.test"})
    with Job.from_arguments({"folder": folder.as_uri()}) as job:
        assert job.targets.folder_paths == [folder]
    with pytest.raises(OptionError, match="there is no folder"):
        Job.from_arguments({"folder": str(folder / "sites.csv")})
