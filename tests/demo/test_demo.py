import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from sitegist.demo import serve_site, site_files
from storage import Store
from tests.storage.sample import crawl, sql


def sitegist(folder, *arguments):
    """Run the command in `folder/here`, with temporary files in `folder`."""
    (folder / "here").mkdir(exist_ok=True)
    environment = {name: value for name, value in os.environ.items() if name != "SITEGIST_DB"}
    command = [sys.executable, "-m", "sitegist", *arguments]
    done = subprocess.run(
        command, cwd=folder / "here", env=environment | {"TMPDIR": str(folder)}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def test_the_demo_finds_the_trade_leaves_the_folder_alone_and_gives_advice_that_works(tmp_path):
    done = sitegist(tmp_path, "demo", "--format", "jsonl")
    row = json.loads(done.stdout)
    phrases = "; ".join(item["phrase"].lower() for item in row["phrases"])
    assert (row["status"], row["pages"], len(row["phrases"])) == ("ok", 10, 25)
    assert "fruit tree" in phrases and "orchard" in phrases
    assert not re.search("cookie|newsletter|privacy", phrases)

    readme = (Path(__file__).parents[2] / "README.md").read_text("utf-8")
    shown = re.findall(r"^ +\d+  (.+?) +█", readme, re.MULTILINE)
    assert shown == [item["phrase"] for item in row["phrases"]][: len(shown)] != [], "the README's output is stale"

    advice = re.findall(r"^  sitegist ((?:show|report) .*)", done.stderr, re.MULTILINE)
    assert len(advice) == 2
    for command in advice:
        sitegist(tmp_path, *shlex.split(command))
    assert not list((tmp_path / "here").iterdir())


def test_a_named_database_gains_one_demo_site_and_loses_nothing(tmp_path):
    db = tmp_path / "mine.db"
    with Store.open(db) as store:
        crawl(store, "a.example.org")
        for _ in range(2):
            sitegist(tmp_path, "demo", "--db", str(db))
        assert sql(store, "SELECT id FROM site_summaries ORDER BY id") == [("a.example.org",), ("tollowmere",)]


def test_every_link_leads_to_a_page_or_to_what_robots_txt_forbids():
    files = site_files()
    links = {link.decode() for page in files.values() for link in re.findall(rb'href="([^"]*)"', page)}
    assert links == set(files) - {"/robots.txt"} | {"/account/"}


def test_the_server_gives_out_only_the_site_and_looks_up_no_name(monkeypatch):
    monkeypatch.delattr("socket.getfqdn")
    fetch = build_opener(ProxyHandler({})).open
    with serve_site() as address:
        assert b"Disallow: /account/" in fetch(address + "robots.txt").read()
        with pytest.raises(HTTPError, match="404"):
            fetch(address + "../server.py")
