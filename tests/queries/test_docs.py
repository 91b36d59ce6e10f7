import re
import shlex
from pathlib import Path

import pytest
from sqlalchemy import text

from storage import Store
from storage.schema.views import views
from tests.queries.conftest import fill

DOCS = Path(__file__).parents[2] / "docs"
FILING = re.compile("sitegist (classify|groups) ")  # `test_classify.py` runs these, on a list with examples


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def test_every_sql_recipe_finds_rows(sitegist, store):
    recipes = blocks("database.md", "sql")
    assert recipes
    with store.database.read() as connection:
        assert [recipe for recipe in recipes if not connection.execute(text(recipe)).all()] == []


def test_every_column_of_the_views_is_documented(store):
    page = (DOCS / "database.md").read_text("utf-8")
    with store.database.read() as connection:
        for view in views("sqlite"):
            columns = connection.exec_driver_sql(f"SELECT * FROM {view}").keys()
            section = page.partition(f"### {view}")[2].partition("\n#")[0]
            assert [name for name in columns if f"`{name}`" not in section and name not in ("id", "site_id")] == []


def test_the_documented_commands_run(sitegist, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = "".join(blocks("results.md", "sh")).splitlines()
    commands = [shlex.split(line, comments=True) for line in lines if not FILING.match(line)]
    assert len(commands) > 10
    for command in commands:
        sitegist(*command[1:])


def test_the_documented_pandas_recipe_runs(tmp_path, monkeypatch, capsys):
    pytest.importorskip("pandas")
    monkeypatch.chdir(tmp_path)
    with Store.open("sitegist.db") as store:
        fill(store, "sitegist.db")
    for block in blocks("database.md", "python"):
        exec(block, {})
    assert "sail repair" in capsys.readouterr().out
