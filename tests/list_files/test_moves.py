"""A list that was moved keeps its rows, and a list that only resembles a missing one does not take them."""

import shutil

import pytest

from tests.archives.warcs import record
from tests.crawl.web import page
from tests.list_files.lists import forget_paths, ids_by_list, run, write
from tests.queue.commands import Gate, eventually


def table(folder, ids, header="id,url,owner", cell="Ann"):
    """Each folder has its own sites."""
    return f"{header}\n" + "".join(f"{id},@{folder}/{id}/,{cell}\n" for id in ids)


# What the new file holds when the old one, which has the rows a to d, has gone; and which rows each list then has.
SUCCESSORS = {
    "renamed": ({"ids": "abcd"}, {"new": "a b c d"}),
    "sorted": ({"ids": "dcba"}, {"new": "a b c d"}),
    "edited": ({"ids": "abce"}, {"new": "a b c e"}),
    "widened": ({"ids": "abcd", "header": "id,url,owner,fee", "cell": "Ann,9"}, {"new": "a b c d"}),
    "one_shared": ({"ids": "axyz"}, {"old": "a b c d", "new": "a x y z"}),
    "subset": ({"ids": "a"}, {"old": "a b c d", "new": "a"}),
    "superset": ({"ids": "abcdvwxyz"}, {"old": "a b c d", "new": "a b c d v w x y z"}),
    "other_values": ({"ids": "abcd", "cell": "Zed"}, {"old": "a b c d", "new": "a b c d"}),
    "other_columns": ({"ids": "abcd", "header": "id,url,fee"}, {"old": "a b c d", "new": "a b c d"}),
}


def test_a_new_file_takes_a_missing_list_only_if_most_rows_agree(sitegist, tmp_path):
    olds = [write(tmp_path / f"{case}-old", table(case, "abcd")) for case in SUCCESSORS]
    original = write(tmp_path / "original", table("copied", "ab"))
    run(sitegist, original, *olds)
    for old in olds:
        old.unlink()
    news = [write(tmp_path / f"{case}-new", table(case, **rows)) for case, (rows, _) in SUCCESSORS.items()]
    run(sitegist, shutil.copy(original, tmp_path / "copy"), *news)
    expected = {f"{case}-{age}": ids for case, (_, lists) in SUCCESSORS.items() for age, ids in lists.items()}
    expected |= {"original": "a b", "copy": "a b"}
    assert ids_by_list(sitegist) == expected
    assert ids_by_list(sitegist, "--status", "unlisted") == {"edited-new": "d"}

    original.unlink()
    run(sitegist, "copy")
    assert ids_by_list(sitegist) == expected


def test_a_run_of_part_of_a_list_tells_a_move_from_a_shared_first_row(sitegist, tmp_path):
    cases = {"moved": "abcd", "edited": "abcde", "other": "axyz"}
    run(sitegist, *(write(tmp_path / f"old/{case}", table(case, "abcd")) for case in cases))
    shutil.rmtree(tmp_path / "old")
    run(sitegist, *(write(tmp_path / f"new/{case}", table(case, ids)) for case, ids in cases.items()), "--limit", "1")
    assert ids_by_list(sitegist) == {"moved": "a b c d", "edited": "a b c d", "old/other": "a b c d", "new/other": "a"}


def test_lists_and_archives_in_a_renamed_folder_keep_their_own_rows(sitegist, tmp_path):
    names = [f"{client}/{name}" for client in ("acme", "zen") for name in ("sites.csv", "crawl.warc")]
    for client in ("acme", "zen"):
        write(tmp_path / f"old/{client}/sites.csv", "@ash\n@elm\n")
        (tmp_path / f"old/{client}/crawl.warc").write_bytes(record(f"http://{client}.test/", page(client)))
    run(sitegist, *(f"old/{name}" for name in names))
    before = ids_by_list(sitegist)
    assert (before["zen/crawl.warc"], len(before)) == ("http://zen.test/", 4)

    (tmp_path / "old").rename(tmp_path / "new")
    assert ids_by_list(sitegist, "--list", "new/zen/crawl.warc") == {"zen/crawl.warc": "http://zen.test/"}
    run(sitegist, *(f"new/{name}" for name in names[2:]))
    assert ids_by_list(sitegist) == before


@pytest.mark.parametrize("db", ["postgres"], indirect=True)
def test_a_list_that_is_moved_while_its_sites_wait_is_queued_once(sitegist, tmp_path):
    sitegist.call("enqueue", old := write(tmp_path / "old.csv", table("queued", "abc")))
    old.rename(tmp_path / "new.csv")
    old.symlink_to(tmp_path / "new.csv")
    assert "3 already in the queue" in sitegist.call("enqueue", "new.csv").output
    assert ids_by_list(sitegist) == {"new.csv": "a b c"}


def test_a_run_that_was_stopped_has_each_row_once_after_its_list_is_moved(sitegist, web, tmp_path):
    gate = Gate(page("home"))
    old = write(tmp_path / "old.csv", table("stopped", "ab") + f"c,{web.site({'/': gate}).url},Ann\n")
    for listed in (old, tmp_path / "new.csv"):
        old.rename(listed)
        gate.requests = 0
        process = sitegist.start("run", listed, "--allow-private", "--delay", "0")
        eventually(lambda: gate.requests)
        process.terminate()
        sitegist.finish(process)
    gate.is_open = True
    run(sitegist, "new.csv")
    assert ids_by_list(sitegist) == {"new.csv": "a b c"}


def test_lists_whose_paths_were_not_recorded_are_neither_doubled_nor_mixed(sitegist, tmp_path):
    for folder in ("acme", "zen"):
        write(tmp_path / folder / "sites.csv", table("shared", "ab", cell=folder))
    moving = write(tmp_path / "moving.csv", table("moving", "abc"))
    (tmp_path / "crawl.warc").write_bytes(record("http://osier.test/", page("home")))
    run(sitegist, "acme/sites.csv", "zen/sites.csv", moving, "crawl.warc")
    sitegist.sql("UPDATE lists SET label = NULL")
    before = sorted(sitegist.sql("SELECT list, id, url, CAST(other_columns AS text) FROM site_summaries"))
    forget_paths(sitegist.db)
    assert sorted(sitegist.sql("SELECT list, id, url, CAST(other_columns AS text) FROM site_summaries")) == before

    assert [row["columns"]["owner"] for row in sitegist.json("export", "--list", "zen/sites.csv")] == ["zen", "zen"]
    assert "2 lists fit" in sitegist.call("export", "--list", "sites.csv", status=1).stderr
    assert "is a list" in sitegist.call("export", "-o", "zen/sites.csv", status=2).stderr

    assert ids_by_list(sitegist, "--list", "crawl.warc") == {"crawl.warc": "http://osier.test/"}

    copy = shutil.copytree(tmp_path / "zen", tmp_path / "copy") / "sites.csv"
    run(sitegist, "acme/sites.csv", copy, moving.rename(tmp_path / "moved.csv"), "crawl.warc")
    assert ids_by_list(sitegist) == {
        "acme/sites.csv": "a b",
        "sites.csv (2)": "a b",
        "copy/sites.csv": "a b",
        "moved.csv": "a b c",
        "crawl.warc": "http://osier.test/",
    }
