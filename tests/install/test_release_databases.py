"""A database written by any release opens whole."""

import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

import sitegist
from sitegist.cli.main import main

DATABASES = Path(__file__).with_name("databases")
RELEASES = ["0.1.0"]
VIEWS = ["site_summaries", "site_phrases", "site_pages", "page_paragraphs"]


@pytest.fixture(params=RELEASES)
def db(request, tmp_path):
    return shutil.copy(DATABASES / f"{request.param}.db", tmp_path)


def read(db, view, columns=("*",)):
    with closing(sqlite3.connect(db)) as connection:
        cursor = connection.execute(f"SELECT {', '.join(columns)} FROM {view}")
        return [column[0] for column in cursor.description], Counter(cursor)


@pytest.mark.parametrize("view", VIEWS)
def test_opening_keeps_every_value_of_the_views(db, view):
    columns, rows = read(db, view)
    sitegist.Library(db).close()
    assert rows
    assert read(db, view, columns) == (columns, rows)


def test_rows_evidence_history_and_the_index_are_read(db):
    with sitegist.Library(db) as library:
        site, typo = library.sites()
        assert (site.id, site.pages, len(site.phrases), site.columns) == ("tollowmere", 10, 25, {"owner": "Åsa"})
        assert site.sentences
        assert typo.status == "bad_address"
        assert library.why(site.id, site.phrases[0].phrase).sentences
        assert library.changes(site.id).came
        assert [match.row.id for match in library.search("rootstocks")] == [site.id]


@pytest.mark.parametrize("profile", ["default", "paper"])  # from the stored analyses, and from the stored HTML
def test_stored_pages_can_be_ranked_again(db, profile):
    ranked = sitegist.rank_stored("tollowmere", "cvalue", db=db, profile=profile)
    assert "fruit trees" in [item.phrase.lower() for item in ranked.phrases]


def test_schedules_are_read(db):
    assert "0 3 * * 1" in CliRunner().invoke(main, ["schedule", "list", "--db", db]).stdout
