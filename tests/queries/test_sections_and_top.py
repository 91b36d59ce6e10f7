"""Sections of a stored site, and lists of other lengths. Neither changes the database."""

import sqlite3
from contextlib import closing
from itertools import product
from unittest.mock import ANY

import pytest

from sitegist import rank_stored
from sitegist.ranking.sections import pages_in
from tests.crawl.running import run
from tests.crawl.web import page
from tests.queries.conftest import Sitegist

WOODS = ["oak", "ash", "elm", "beech", "cherry", "walnut", "maple", "birch"]
WARES = ["tables", "stools", "benches", "shelves", "doors", "gates", "bowls", "ladders"]
FOOTER = "<p>Every order is delivered by our friendly canal barge, which calls at the town wharf each week.</p>"


def dump(db):
    with closing(sqlite3.connect(db)) as connection:
        return list(connection.iterdump())


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sections")
    pages = {"index.html": page("home"), "honeymoon.html": page("other")}
    for wood, ware in product(WOODS, WARES):
        text = f"We make {wood} {ware} by hand in our joinery, and our {wood} {ware} last for many years."
        pages[f"shop/{wood}-{ware}.html"] = f"<title>{wood} {ware}</title><h1>{wood} {ware}</h1><p>{text}</p>"
    for name in ("index", "jars"):
        text = f"Our bees make heather honey on the moor, and we sell the heather honey in {name} at the market."
        pages[f"honey/{name}.html"] = f"<title>Heather honey</title><p>{text}</p>"
    for name, content in pages.items():
        (path := folder / "osier" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content + FOOTER)
    return run(folder, "./osier", "--top", 30).site, str(folder / "sitegist.db")


@pytest.fixture
def sitegist(crawled):
    before = dump(crawled[1])
    yield Sitegist(crawled[1])
    assert dump(crawled[1]) == before


def phrases(row):
    return [item["phrase"] for item in row["phrases"]]


def test_top_gives_fewer_or_more_phrases_in_each_command(sitegist, crawled):
    stored, more = phrases(sitegist.json("show", "./osier")), crawled[0].summary
    assert (len(stored), len(more), more[:25]) == (25, 30, stored)
    for top in (3, 30):
        assert phrases(sitegist.json("show", "./osier", "--top", str(top))) == more[:top]
        assert [row["phrase"] for row in sitegist.csv("export", "--by", "phrase", "--top", str(top))] == more[:top]
    assert len(phrases(sitegist.json("show", "./osier", "--top", "30", "--method", "tfidf", "--text", "all"))) == 30
    sitegist("export", "--top", "0", status=2)


@pytest.mark.parametrize("named", [["./osier", "--section", "honey"], ["./osier/honey/"], ["--section", "/honey/"]])
def test_a_section_is_summarised_from_its_own_pages_without_what_the_site_repeats(sitegist, named):
    (row,) = sitegist.json("summarize", *named)
    said = " ".join([*phrases(row), *row["sentences"]]).lower()
    assert sitegist.json("show", "./osier/honey") == row | {"notes": ANY}
    assert (row["pages"], "heather honey" in said, "joinery" in said, "barge" in said) == (2, True, False, False)


def test_a_sections_description_names_the_sites_town(tmp_path):
    title = "<title>Harrow Point Boatyard</title>"
    (folder := tmp_path / "yard").mkdir()
    (folder / "index.html").write_text(f"{title}<h1>Boatyard</h1><address>14 Mill Street, Bristol BS1 4DJ</address>")
    (folder / "work.html").write_text(f"{title}<ul><li>wooden dinghies<li>classic yachts<li>mast repairs</ul>")
    run(tmp_path, "./yard")
    row = Sitegist(str(tmp_path / "sitegist.db")).json("summarize", "--section", "work")[0]
    assert (row["pages"], row["town"]) == (1, "Bristol")
    assert " in Bristol" in row["description"]


def test_a_section_from_python_and_one_that_is_not_there(sitegist):
    row = rank_stored("./osier", "cvalue", db=sitegist.db, section="/honey", text="all", top=1)
    assert [text.lower() for text in row.phrase_texts] == ["heather honey"]
    with pytest.raises(LookupError, match=r"sections are /shop/ \(64\), /honey/ \(2\)"):
        rank_stored("./osier", db=sitegist.db, section="/hon")
    result = sitegist("summarize", "./osier/jam", status=1)
    assert (result.stdout, "None of its stored pages" in result.stderr) == ("", True)


@pytest.mark.parametrize(
    "section", ["café", "/lab/caf%C3%A9/", "https://www.a.org/lab/café/index.html", "a.org/lab/café", "/www.a.org/café"]
)
def test_a_section_starts_at_the_host_or_at_the_sites_folder(section):
    paths = ["", "caf%C3%A9/menu", "caf%C3%A9s", "caf%c3%a9.html", "caf%C3%A9?page=2", "old/caf%C3%A9/"]
    assert pages_in(section, [f"http://a.org/lab/{path}" for path in paths]) == [3, 1, 4]


def test_another_hosts_address_is_no_section():
    assert pages_in("https://b.org/news/", ["https://a.org/", "https://a.org/news/"]) == []


def test_why_asks_for_the_whole_site(sitegist):
    assert "Leave out /honey" in sitegist("show", "./osier/honey", "--why", status=2).stderr
