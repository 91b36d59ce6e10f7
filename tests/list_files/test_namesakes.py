"""Two files are two lists, whatever their names."""

import pytest

from sitegist import Library
from tests.crawl.web import page
from tests.list_files.lists import ids_by_list, run, write


def test_two_lists_of_one_name_that_share_a_site_are_never_mixed(sitegist, web, tmp_path):
    shared, ash, elm = (web.site({"/": page(name)}).url for name in ("shared", "ash", "elm"))
    acme = write(tmp_path / "acme/sites.csv", f"id,url,owner\n1,{shared},Ann\n2,{ash},Al\n3,http://[,Abe\n")
    write(tmp_path / "zen/sites.csv", f"id,url,owner,zen_fee\n1,{shared},Zed,9\n2,{elm},Zia,8\n3,http://[,Zak,7\n")
    run(sitegist, "acme/sites.csv", acme)
    assert ids_by_list(sitegist) == {"sites.csv": "1 2 3"}
    sitegist.call("report", "out")
    pages = set((tmp_path / "out/sites").iterdir())

    run(sitegist, "zen/sites.csv", elm)
    assert sitegist.sql("SELECT list, count(*) FROM site_summaries GROUP BY list ORDER BY list") == [
        ("", 1),
        ("acme/sites.csv", 3),
        ("zen/sites.csv", 3),
    ]
    (tmp_path / "link.csv").symlink_to(acme)
    for spelling in ("acme/sites.csv", acme, "./zen/../acme/sites.csv", "link.csv"):
        rows = sitegist.json("export", "--list", spelling)
        assert [row["columns"] for row in rows] == [{"owner": "Ann"}, {"owner": "Al"}, {"owner": "Abe"}]
    with Library(sitegist.db) as library:
        assert [row.url for row in library.sites(list=acme, status="ok")] == [shared, ash]

    sitegist.call("report", "out", "--list", acme, "--column", "owner")
    assert set((tmp_path / "out/sites").iterdir()) == pages
    printed = [path.read_text("utf-8") for path in (tmp_path / "out").rglob("*.html")]
    for command in (["export"], ["status"], ["search", "workshop"], ["similar", shared], ["summarize"]):
        status = 3 if command == ["summarize"] else 0
        printed += [
            sitegist.call(*command, "--list", acme, "--format", f, status=status).stdout for f in ("csv", "json")
        ]
    for command in (["show", "2"], ["show", shared], ["summarize", shared], ["changes", shared]):
        printed.append(sitegist.call(*command, "--list", acme, "--format", "json").stdout)
    assert all(printed)
    assert [word for word in ("zen/", "zen_fee", "Zed", elm) if word in "".join(printed)] == []

    refusal = sitegist.call("export", "--list", "sites.csv", status=1)
    assert (refusal.stdout, str(acme) in refusal.stderr, "zen/sites.csv" in refusal.stderr) == ("", True, True)


def test_a_path_that_was_never_run_gives_no_rows_of_a_list_of_its_name(sitegist, tmp_path):
    run(sitegist, write(tmp_path / "clients/acme/sites.csv", "@ash\n"))
    for name in ("sites.csv", "acme/sites.csv"):
        assert ids_by_list(sitegist, "--list", name) == {"sites.csv": "ash"}
    unknown = ["zen/sites.csv", "./sites.csv", tmp_path / "sites.csv"]
    for path in unknown:
        assert "No list has been run from" in sitegist.call("export", "--list", path, status=1).stderr
    write(tmp_path / "sites.csv", "@elm\n")
    assert "clients/acme/sites.csv" in sitegist.call("export", "--list", "sites.csv", status=1).stderr
    with Library(sitegist.db) as library, pytest.raises(LookupError):
        library.sites(list=str(tmp_path / "sites.csv"))


@pytest.mark.parametrize("db", ["postgres"], indirect=True)
def test_names_are_as_short_as_the_lists_with_rows_allow(sitegist, tmp_path):
    for folder in ("a/in", "b/in", "c", "caf\udce9", "caf\udce8"):
        sitegist.call("enqueue", write(tmp_path / folder / "sites.csv", "id,url\n1,@ash\n"))
    sitegist.call("enqueue", write(tmp_path / "d/sites.csv", "id,url\ntypo,http://[\n"))
    folders = ["a/in", "b/in", "c", r"caf\xe9", r"caf\xe8", "d"]
    assert list(ids_by_list(sitegist)) == [f"{folder}/sites.csv" for folder in folders]
    sitegist.call("remove", "1", "typo")
    sitegist.call("enqueue", "c/sites.csv", "--max-pages", "5")
    assert ids_by_list(sitegist, "--list", "sites.csv") == {"sites.csv": "1"}
