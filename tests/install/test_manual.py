"""The manual keeps up with the code."""

import re
import tomllib
from pathlib import Path

import click
import numpy as np
import pytest

import sitegist
from crawler.options import described_options
from crawler.outcomes import Outcome
from extraction.models import MODELS
from sitegist.cli.main import main
from sitegist.demo import serve_site
from tests.queries.test_docs import blocks

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RESEARCH = sorted((ROOT / "benchmarks").rglob("README.md"))
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def commands(group=main, path="sitegist"):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield f"{path} {name}", command
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")


def test_every_command_is_listed_and_has_an_example():
    assert [name for name, _ in commands() if f"`{name}" not in page("commands.md")] == []
    assert [name for name, command in commands() if not re.search(rf"(?s)Examples?:.*{name}", command.help)] == []


def test_every_setting_and_extra_is_listed():
    sources = [path for package in ("crawler", "sitegist", "storage") for path in (ROOT / package).rglob("*.py")]
    settings = {name for path in sources for name in re.findall(r"SITEGIST_[A-Z_]+", path.read_text("utf-8"))}
    extras = PROJECT["optional-dependencies"]
    assert "SITEGIST_DB" in settings
    assert [name for name in [*settings, *extras] if f"`{name}`" not in page("commands.md")] == []


def test_every_option_of_a_crawl_is_listed():
    flags = [f"`--{name.replace('_', '-')}`" for name, *_ in described_options()]
    assert [flag for flag in flags if flag not in page("crawling.md")] == []


def test_every_status_is_listed():
    shown = set(Outcome) - {Outcome.PROBE}
    assert [outcome for outcome in shown if f"`{outcome}`" not in page("crawling.md")] == []


def test_every_page_is_in_the_readme():
    assert [path.name for path in PAGES[1:] if f"(docs/{path.name})" not in PAGES[0].read_text("utf-8")] == []


def test_every_runtime_dependency_has_its_licence_listed():
    extras = [line for extra in ("browser", "cjk", "postgres") for line in PROJECT["optional-dependencies"][extra]]
    names = [re.match(r"[\w.-]+", line)[0] for line in PROJECT["dependencies"] + extras]
    assert [name for name in names if f"`{name}`" not in page("licences.md")] == []


def test_every_name_of_the_api_is_listed():
    assert [name for name in dir(sitegist) if f"sitegist.{name}" not in page("python.md")] == []


def test_the_python_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with serve_site() as url:
        exec("".join(blocks("python.md", "python")).replace("https://example.org", url.rstrip("/")), {})
    printed = capsys.readouterr().out
    assert all(words in printed for words in ("fruit trees", "not_found", "church bells", "narrative"))


@pytest.mark.parametrize("path", PAGES + RESEARCH, ids=lambda path: str(path.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(path):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        target = path.parent / file if file else path
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def anchors_of(path):
    headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("name", ["architecture.md", "contributing.md", "licences.md"])
def test_a_page_names_real_modules(name):
    paths = re.findall(r"`((?:crawler|extraction|sitegist|storage|tests|userfiles)/[a-z_/.]*)`", page(name))
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_every_model_is_credited_and_is_plain_data():
    notice = (MODELS / "NOTICE.md").read_text("utf-8")
    assert [path.name for path in [*MODELS.glob("*.npz"), *MODELS.glob("*.json")] if path.name not in notice] == []
    for path in MODELS.rglob("*.npz"):
        with np.load(path, allow_pickle=False) as arrays:
            assert all(arrays[name].dtype != object for name in arrays)
