"""No output takes the place of an input."""

import json

import pytest

from tests.archives.warcs import record
from tests.crawl.running import scrapy_crawl
from tests.crawl.web import page
from tests.list_files.lists import run, write


def contents(folder):
    return {path: path.read_bytes() for path in folder.iterdir() if ".db" not in path.name and path.is_file()}


def test_export_refuses_every_input_and_replaces_its_own_earlier_file(sitegist, tmp_path):
    listed = write(tmp_path / "sites.csv", "id,url\n1,@ash\n")
    write(tmp_path / "top-c.tsv", "@elm\tElm\tTimber\t7\n")
    write(tmp_path / "top-s.tsv", "7\tTrade\n")
    (tmp_path / "crawl.warc").write_bytes(record("http://osier.test/", page("home")))
    run(sitegist, listed, "top-c.tsv", moved := write(tmp_path / "old.csv", "@oak\n"))
    moved.rename(tmp_path / "moved.csv")
    write(listed, "id,url\n2,@fir\n")
    sitegist.call("schedule", "add", "weekly", write(tmp_path / "later.csv", "@yew\n"), "--cron", "0 3 * * 1")
    (tmp_path / "link.csv").symlink_to(listed)
    (tmp_path / "hard.csv").hardlink_to(listed)

    before = contents(tmp_path)
    for name in (listed, "link.csv", "hard.csv", "moved.csv", "later.csv", "top-s.tsv", "crawl.warc"):
        assert "write to another file" in sitegist.call("export", "-o", name, "--format", "csv", status=2).stderr
    assert contents(tmp_path) == before
    for name in ("all.csv", "all.txt", "all.jsonl") * 2:
        sitegist.call("export", "-o", name)


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_a_feed_or_log_cannot_be_a_list_or_the_database(sitegist, tmp_path):
    listed, earlier = write(tmp_path / "sites.csv", "@ash\n"), write(tmp_path / "earlier.csv", "@elm\n")
    run(sitegist, earlier)
    before = contents(tmp_path)
    for *arguments, db in [
        ("-O", listed, sitegist.db),
        ("-o", listed.as_uri(), sitegist.db),
        ("--logfile", listed, sitegist.db),
        ("-O", earlier, sitegist.db),
        ("-O", f"{sitegist.db}-wal:csv", sitegist.db),
        ("-O", f"{tmp_path}/new:csv", tmp_path / "new"),
    ]:
        finished = scrapy_crawl(tmp_path, *arguments, list=listed, db=db)
        assert (finished.exit_status, "write to another file" in finished.err) == (2, True)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_train_refuses_its_own_input(sitegist, tmp_path):
    gold = json.dumps({"text": "We cast church bells in loam.", "keyphrases": ["church bells"]})
    (tmp_path / "gold.jsonl").symlink_to(write(tmp_path / "gold.npz", gold))
    assert "is an input" in sitegist.call("train", "gold.jsonl", "-o", "gold.npz", status=2).stderr
    assert (tmp_path / "gold.npz").read_text() == gold
