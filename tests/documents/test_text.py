from contextlib import closing

import pytest

from tests.crawl.web import Web, answer, redirect, text
from tests.documents.samples import PAGE, PROSE, write


def test_each_view_of_a_saved_page(cli):
    name = write("page.html", PAGE)
    assert cli("text", name).stdout == cli("text", "-", stdin=PAGE).stdout == PROSE + "\n"
    assert cli("text", name, "--main").stdout == f"Casting bells\n\n{PROSE}\n"
    assert "# Casting bells" in cli("text", name, "--markdown").stdout
    kinds = {row["text"]: row["kind"] for row in cli.json("text", name, "--paragraphs")}
    assert [kinds[line] for line in (PROSE, "Casting bells", "Privacy policy")] == [
        "narrative",
        "content",
        "boilerplate",
    ]
    assert cli("text", name, "--profile", "paper").stdout == PROSE + "\n"


def test_a_page_cannot_steer_the_terminal(cli):
    name = write("page.html", PAGE.replace("foundry", "foun\x1b[2Jdry"))
    assert all("\x1b" not in cli("text", name, view).stdout for view in ("--main", "--markdown"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.html", "", "empty.html: the document is empty"),
        ("short.html", "<h1>Bells</h1>", "no narrative text; try --main"),
        ("paper.pdf", "%PDF-1.7", "not a text file"),
    ],
)
def test_a_file_without_text_is_named(cli, name, content, message):
    assert message in cli("text", write(name, content), status=1).stderr


@pytest.mark.parametrize("name", ["lost.html", "saved/lost.html", "./lost"])
def test_a_missing_file_is_not_taken_for_an_address(cli, name):
    assert f"{name}: No such file" in cli("text", name, status=1).stderr


def test_an_address_is_fetched_as_a_crawl_would(cli):
    page = answer(PAGE.replace("casts", "cästs").encode("cp1252"), content_type="text/html; charset=windows-1252")
    routes = {"/old": redirect("/bells"), "/bells": page, "/robots.txt": text("User-agent: *\nDisallow: /closed")}
    with closing(Web()) as web:
        server = web.site(routes | {"/closed": PAGE})
        markdown = cli("text", server.url + "old", "--markdown").stdout
        assert "robots_disallowed" in cli("text", server.url + "closed", status=1).stderr
    assert "cästs" in markdown
    assert f"({server.url}shop)" in markdown
    assert set(server.paths) == {"/robots.txt", "/old", "/bells"}
