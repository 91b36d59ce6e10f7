import shutil

import pytest

from tests.storage.sample import crawl


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_same_results_give_the_same_files(store, report, tmp_path):
    crawl(store, "a.example.org")
    assert "index.html" in report().stderr
    first = contents(tmp_path / "out")
    assert report().exit_code == 0
    assert contents(tmp_path / "out") == first and len(first) == 9


def test_a_removed_site_loses_its_page_and_the_users_files_stay(store, report, tmp_path):
    crawl(store, "a.example.org")
    gone = crawl(store, "b.example.org")
    report()
    sites = tmp_path / "out" / "sites"
    (page,) = sites.glob("b-example-org-*")
    shutil.copy(page, sites / "kept.html")
    (sites / "notes.html").write_text("mine")
    store.sites.remove(gone)
    assert report().exit_code == 0
    assert sorted(path.name[:5] for path in sites.iterdir()) == ["a-exa", "kept.", "notes"]


@pytest.mark.parametrize("name", ["index.html", "report.css", "sites"])
def test_a_file_in_the_way_stops_the_report_before_anything_is_written(store, report, tmp_path, name):
    crawl(store, "a.example.org")
    mine = tmp_path / "out" / name
    mine.parent.mkdir()
    mine.write_text("mine")
    result = report()
    assert result.exit_code == 1 and str(mine) in result.stderr
    assert contents(mine.parent) == {mine: b"mine"}


def test_an_edited_page_is_not_overwritten(store, report, tmp_path):
    crawl(store, "a.example.org")
    report()
    index = tmp_path / "out" / "index.html"
    index.write_text(index.read_text().replace("<h1>", "<h1>Mine: "))
    assert "was edited" in report().stderr
    assert "Mine: " in index.read_text()


def test_nothing_is_written_through_a_link(store, report, tmp_path):
    crawl(store, "a.example.org")
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "index.html").symlink_to(tmp_path / "elsewhere")
    assert report().exit_code == 1
    assert not (tmp_path / "elsewhere").exists()


def test_any_id_gets_a_page_of_its_own_inside_the_folder(store, report, tmp_path):
    ids = ["../../up", "CON", "con", "日本", "x" * 999, "same", "same"]
    for number, id in enumerate(ids):
        crawl(store, f"s{number}.example.org", id=id)
    report()
    pages = list(tmp_path.rglob("*-*.html"))
    assert len({page.name.lower() for page in pages}) == len(ids)
    assert {page.parent for page in pages} == {tmp_path / "out" / "sites"}


def test_sites_that_are_filtered_out_appear_nowhere(store, report, tmp_path):
    crawl(store, "a.example.org", category="Boats")
    crawl(store, "hidden.example.org", category="Clients")
    report("--category", "Boats")
    written = b"".join(contents(tmp_path / "out").values())
    assert b"a.example.org" in written and b"hidden.example" not in written


def test_with_no_sites_there_is_a_message_and_no_folder(report, tmp_path):
    result = report()
    assert (result.exit_code, result.stderr) == (1, "Error: There are no sites yet.\n")
    assert not (tmp_path / "out").exists()
