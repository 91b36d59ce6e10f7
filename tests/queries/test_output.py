import csv
import io
import json
import os
import subprocess
import sys

import click
import pytest
from rich.cells import cell_len

from extraction.results import Phrase
from sitegist.cli.main import main
from sitegist.cli.output import write_records
from sitegist.cli.output.site import write_phrases
from storage import Store
from tests.queries.conftest import Sitegist, fill
from tests.storage.sample import begin, crawl, good_result, listing

COMMAND = [sys.executable, "-m", "sitegist"]
NASTY = "oars \x1b]0;title\x07 \x9b2J \u202egnp [bold]x[/bold]"


class Screen(io.StringIO):
    def isatty(self):
        return True


def written(records, format, out=None):
    write_records(records, format, out=(out := out or io.StringIO()))
    return out.getvalue()


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "＝1", "\x00=1"])
def test_no_text_becomes_a_formula(text):
    header, row = csv.reader(io.StringIO(written([{text: text}], "csv").removeprefix("\ufeff")))
    assert header[0][0] == row[0][0] == "'"


def test_plain_cells_stay_as_they_are():
    record = {"a": "-12.5", "b": -0.5, "c": 'C++, "x"', "d": None, "e": 0}
    assert written([record], "csv") == '\ufeffa,b,c,d,e\r\n-12.5,-0.5,"C++, ""x""",,0\r\n'


@pytest.mark.parametrize("format", ["table", "json", "jsonl", "csv"])
def test_crawled_text_cannot_steer_a_terminal(sqlite_db, format):
    with Store.open(sqlite_db) as store:
        for phrases in (["oars"], [NASTY]):
            for id in "ab":
                result = good_result(id, phrases, [NASTY], notes=[NASTY], reason=NASTY, final_url=NASTY)
                vars(result.summary).update(dict.fromkeys(["name", "description", "town", "phone", "email"], NASTY))
                vars(result.summary).update(social=[NASTY], sources={"name": NASTY, "social": NASTY})
                crawl(store, id, result, category=NASTY, columns={NASTY: NASTY})
    commands = [
        "show a",
        "show a --why oars",
        "show a --why=",
        "groups",
        "export",
        "status",
        "search oars",
        "similar a",
        "compare a b",
        "changes",
        "changes a",
        "category",
        "category /",
    ]
    for command in commands:
        shown = Sitegist(sqlite_db)(*command.split(), "--format", format).stdout
        assert "[bold]x[/bold]" in shown, command
        assert not set(shown) & set("\x1b\x07\x9b\u202e"), command


def test_json_keeps_the_text_exactly():
    assert json.loads(written([{"a": NASTY}] * 2, "json")) == [{"a": NASTY}] * 2
    assert json.loads(written([], "json")) == []


def test_a_table_fits_the_screen_and_loses_no_text(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    lines = written([{"id": 7, "text": "整備 " * 30 + "z" * 90}], "table", Screen()).splitlines()[2:]
    assert max(map(cell_len, lines)) <= 40
    assert ("".join(lines).count("整備"), "".join(lines).count("z")) == (30, 90)


def test_phrases_fit_a_narrow_screen_by_shorter_bars(monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    write_phrases([Phrase("clinker-built rowing boats", 2, 12), Phrase("oars", 1, 1)], screen := Screen())
    first, second = click.unstyle(screen.getvalue()).splitlines()
    assert len(first) == 50
    assert first.count("█") > second.count("█") > 0


@pytest.mark.parametrize(
    "locale", [{"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, {"PYTHONIOENCODING": "cp1252"}]
)
def test_output_is_utf_8_under_any_locale(sqlite_db, tmp_path, locale):
    with Store.open(sqlite_db) as store:
        fill(store, sqlite_db)
    env = os.environ | locale | {"SITEGIST_DB": sqlite_db}
    shown = subprocess.run([*COMMAND, "show", "yard"], env=env, capture_output=True, check=True).stdout
    subprocess.run([*COMMAND, "export", "-o", tmp_path / "out.csv"], env=env, check=True)
    for content in (shown, (tmp_path / "out.csv").read_bytes()):
        assert "Łódź depot" in content.decode()
        assert "2×4 timber" in content.decode()


def test_a_closed_pipe_ends_the_command_quietly(sqlite_db):
    with Store.open(sqlite_db) as store:
        begin(store, *(listing(n, f"s{n}.example") for n in range(5000)))
    with subprocess.Popen(
        [*COMMAND, "export", "--db", sqlite_db], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


def test_a_query_does_not_import_numpy(tmp_path):
    with Store.open(db := tmp_path / "one.db") as store:
        crawl(store, "a.example")
    script = "import sys, sitegist.cli.main as cli; cli.main(standalone_mode=False); print('numpy' in sys.modules)"
    for command in (["show", "a.example"], ["export"]):
        printed = subprocess.run([sys.executable, "-c", script, *command, "--db", db], capture_output=True, check=True)
        assert printed.stdout.endswith(b"False\n")


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from sitegist.cli.main import main; main(['--help'], standalone_mode=False);"
        "print({'sqlalchemy', 'scrapy', 'numpy', 'rich', 'lxml', 'sklearn', 'nltk'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.endswith(b"set()\n")


@pytest.mark.parametrize("name", main.list_commands(None))
def test_every_module_is_a_command_with_help(name):
    assert main.get_command(None, name).help
