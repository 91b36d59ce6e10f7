"""Crawling a list from Python, and naming its id column in each interface."""

import json

import pandas
import pytest

import sitegist
from tests.crawl.running import QUICK, query, run, scrapy_crawl
from tests.crawl.web import linked_pages


def test_a_list_file_has_the_same_ids_in_python_on_the_command_line_and_in_scrapy(web, tmp_path, caplog):
    path = tmp_path / "clients.csv"
    path.write_text(f"Ref,url\n007,{web.site(linked_pages(2)).url}\n008,http://[oops\n")
    rows = sitegist.summarize_all(
        path, id_column="Ref", allow_private=True, delay=0, top=2, db=tmp_path / "sitegist.db"
    )
    assert [(row.id, row.status, len(row.phrases)) for row in rows] == [("007", "ok", 2), ("008", "bad_address", 0)]
    assert "clients.csv, line 3" in caplog.text
    assert query(tmp_path, "SELECT id FROM site_summaries ORDER BY id") == [("007",), ("008",)]
    assert list(run(tmp_path, path, "--id-column", "Ref", *QUICK).sites) == ["007", "008"]
    scrapy_crawl(tmp_path, "-O", tmp_path / "rows.json", list=path, id_column="Ref", max_age="1d")
    assert [row["id"] for row in json.loads((tmp_path / "rows.json").read_text())] == ["007", "008"]


def test_each_item_of_a_collection_gets_a_row_in_order(web):
    url = web.site(linked_pages(2)).url
    rows = sitegist.summarize_all(pandas.Series([url, None, "no address", url]), allow_private=True, delay=0)
    assert [row.status for row in rows] == ["ok", "bad_address", "bad_address", "ok"]


def test_a_collection_is_guarded_as_a_list_is(web, tmp_path):
    server = web.site(linked_pages(2))
    (tmp_path / "index.html").write_text(linked_pages(1)["/"])
    rows = sitegist.summarize_all([server.url, str(tmp_path), tmp_path])
    assert ([row.status for row in rows], server.requests) == (["private_address", "bad_address", "ok"], [])


def test_mistakes_are_refused_before_any_crawl():
    assert sitegist.summarize_all([]) == []
    with pytest.raises(TypeError, match="one column"):
        sitegist.summarize_all(pandas.DataFrame({"url": []}))
    with pytest.raises(ValueError, match="top must be"):
        sitegist.summarize_all([], top=0)
    with pytest.raises(ValueError, match="summarize_all crawls a list"):
        sitegist.summarize("clients.csv")


def test_part_of_a_collection_is_chosen_as_of_a_list():
    cells = pandas.Series(["no address", None, "nor this"], dtype="string")
    assert [row.id for row in sitegist.summarize_all(cells, limit=2)] == ["no address", ""]
