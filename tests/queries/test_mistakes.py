"""What people type wrongly, and what they are told."""

import pkgutil
import subprocess
import sys

import pytest

from extraction import methods
from sitegist import Library, summarize
from sitegist.atomic import atomic_write
from sitegist.choices import METHODS
from sitegist.cli import commands
from sitegist.cli.main import NAMES
from tests.queries.conftest import Sitegist, fill
from tests.storage.sample import begin, crawl, good_result, listing


@pytest.fixture
def db(sqlite_db):
    return sqlite_db


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("shwo yard", "Did you mean 'show'?"),
        ("summarise", "'summarize'"),
        ("crawl", "`sitegist run` crawls"),
        ("--db mine.db status", "options go after its name"),
        ("export -o all.ods", ".xlsx, .csv"),
    ],
)
def test_a_wrong_call_is_told_the_right_one(sitegist, typed, advice):
    assert advice in sitegist(*typed.split(), status=2).stderr


def test_part_of_a_name_is_answered_with_the_site_that_has_it(sitegist, store):
    with store.database.write() as connection:
        connection.exec_driver_sql("UPDATE sites SET name = 'Marram Sails Ltd' WHERE key = 'loft.example'")
    assert "Did you mean loft (Marram Sails Ltd)?" in sitegist("show", "marram sails", status=1).stderr


def test_a_category_that_is_spelt_in_several_ways_is_counted_once(sitegist, store):
    for host in ("band.example", "opera.example"):
        crawl(store, host, good_result(host, ["concerts"], ["We give concerts."]), id=host, category="arts")
    counts = {row["category"]: row["sites"] for row in sitegist.json("category")}
    assert (counts["arts"], "Arts" in counts) == (3, False)


def test_help_lists_every_command_and_no_empty_default():
    sitegist = Sitegist("unused.db")
    assert sorted(NAMES) == [module.name for module in pkgutil.iter_modules(commands.__path__)]
    assert [name for name in NAMES if f"\n  {name} " not in sitegist("--help").stdout] == []
    assert '""' not in sitegist("search", "--help").stdout


@pytest.mark.parametrize("command", ["search boats", "similar yard", "changes", "export", "status", "report out"])
def test_a_filter_that_fits_no_site_is_named(sitegist, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in {"list": "town", "category": "Boats", "language": "english", "status": "okay"}.items():
        said = sitegist(*command.split(), f"--{name}", value, status=int(command == "report out")).stderr
        assert f"No site has the {name} '{value}'." in said


def test_a_good_filter_is_not_blamed(sitegist):
    assert sitegist("search", "zebra", "--list", "town.csv").stderr == "No site matches.\n"


def test_an_export_of_a_list_that_was_never_made_says_so(sitegist):
    assert (
        "not stored for 4 sites. `sitegist summarize --method cvalue" in sitegist("export", "--method", "cvalue").stderr
    )
    assert sitegist("export").stderr == ""


def test_every_list_that_can_be_stored_can_be_shown():
    assert set(METHODS) == {"gist", *methods.METHODS}


def test_a_site_that_is_still_waiting_says_what_to_do(sitegist, store):
    begin(store, listing(0, "new.example", "new"))
    assert "run it again" in sitegist("show", "new", status=1).stdout
    assert "run it again" in sitegist("similar", "new", status=1).stderr


def test_each_removed_row_is_named_once(sitegist):
    assert sitegist("remove", "typo", "typo").stderr == "Removed typo  http://[\n"


def test_a_limit_may_be_any_size(sitegist):
    assert len(sitegist.json("search", "wooden", "--limit", "9" * 30)) == 3


def test_closed_output_is_no_traceback(store, db):
    fill(store, db)
    command = ["sh", "-c", '"$0" -m sitegist status --db "$1" >&-', sys.executable, db]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_python_refuses_an_unknown_method_and_what_is_no_address(sitegist, db):
    with Library(db) as library, pytest.raises(ValueError, match="choose from gist, tfidf"):
        library.sites("KEA")
    for value in (None, float("nan"), []):
        with pytest.raises(TypeError, match="one address as a str"):
            summarize(value)


def test_an_export_to_the_file_of_standard_output_adds_to_it(store, db, tmp_path):
    fill(store, db)
    (log := tmp_path / "all.jsonl").write_text("earlier\n")
    command = [sys.executable, "-m", "sitegist", "export", "-o", "/dev/stdout", "--format", "jsonl", "--db", db]
    with log.open("a") as out:
        subprocess.run(command, stdout=out, check=True)
    assert log.read_text("utf-8").startswith('earlier\n{"id":"yard"')


def test_a_file_that_cannot_be_written_is_named_rather_than_its_draft(tmp_path):
    path = tmp_path / "gone" / "out.csv"
    with pytest.raises(FileNotFoundError) as raised, atomic_write(path) as draft:
        draft.write_text("rows")
    assert raised.value.filename == str(path)
