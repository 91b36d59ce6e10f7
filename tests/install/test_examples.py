"""The manual's examples work: every command line is a valid call, and those about crawling are run on loopback.

`tests/queries/test_docs.py`, `tests/evaluation/test_docs.py` and `test_manual.py` run the other pages.
"""

import re
import shlex
import shutil
import subprocess
from contextlib import chdir
from zipfile import ZipFile

import click
import pytest

from crawler.options import Options, described_options
from sitegist.cli.main import main
from tests.archives import warcs
from tests.crawl.conftest import web  # noqa: F401
from tests.crawl.web import page
from tests.install import guide
from tests.install.test_manual import PAGES, RESEARCH, ROOT, commands
from tests.lists.workbooks import workbook

HOME = page("home", body="<p>We also grow fruit trees for the village, and sell the fruit trees each winter.</p>")
EXAMPLE_HOST = re.compile(r"(https://)?example\.(org|net)")
OUTSIDE = re.compile(r"://(?!127\.)|\w\.(com|net|org|example)\b")  # only loopback may be crawled
# A list of loopback addresses must be allowed, and our own server needs no pause.
ON_LOOPBACK = {
    "sitegist run ": "sitegist run --allow-private --delay 0 --workers 1 ",
    "scrapy crawl site ": "scrapy crawl site -a allow_private=1 -a delay=0 -a workers=1 ",
}
RUNNABLE = re.compile(r"(.*\| )?(sitegist (run|search|report|schedule add) |scrapy crawl |sqlite3 )")


def blocks_of(path):
    return re.findall(r"^```(\w*)\n(.*?)^```", path.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def calls_in(text):
    """The arguments of each `sitegist` command, at a prompt, in a pipe, in a crontab or in a systemd unit."""
    for found in re.findall(r"(?m)(?:^ *|^\$ |\| |/bin/)sitegist ([a-z]+(?: [^ \n].*)?)$", text):
        yield shlex.split(re.split(r" [>|] ", found)[0], comments=True)


def check_call(arguments):
    """Raises if the command, an option or an option's value is unknown."""
    command, context = main, click.Context(main)
    while isinstance(command, click.Group):
        _, command, arguments = command.resolve_command(context, arguments)
    given = command.make_context(command.name, arguments, context).params
    if "max_pages" in given:
        Options.parse({name: given[name] for name, *_ in described_options() if name in given})


def test_every_command_in_the_manual_and_the_help_is_a_valid_call():
    texts = [block for path in PAGES + RESEARCH for _, block in blocks_of(path)]
    texts += [command.help.partition("Example")[2] for _, command in [("", main), *commands()]]
    calls = [call for text in texts for call in calls_in(text)]
    assert len(calls) > 80
    for call in calls:
        check_call(call)
    with pytest.raises(click.UsageError):
        check_call(["schedule", "list", "--no-such-option"])


def test_the_grammar_example_prints_what_the_manual_shows():
    [block] = [block for language, block in blocks_of(ROOT / "docs/methods.md") if "sitegist grammar -" in block]
    command, _, shown = block.partition("\n")
    assert shell(command.removeprefix("$ "), ROOT) == shown


def test_the_guide_can_be_followed(tmp_path):
    """Phrases and scores change with the models, so the output is held to what the guide's sentences say of it."""
    printed = {}
    with guide.town(tmp_path / "town") as run:
        for command, shown in guide.STEP.findall(guide.GUIDE.read_text("utf-8")):
            assert not OUTSIDE.search(command)
            if command.startswith("sqlite3") and not shutil.which("sqlite3"):
                continue
            status, output = run(command)
            some_sites_fail = command.startswith(("sitegist run town.csv", "sitegist schedule run"))
            assert (status, bool(output)) == (3 if some_sites_fail else 0, bool(shown)), (command, output)
            printed[" ".join(command.split()[:2])] = output
    assert "6 summarised, 3 failed" in printed["sitegist status"]
    assert "Zahnarztpraxis" in printed["sitegist search"]
    assert re.findall(r"(?m)^\w+ .*?  (Boats|Health|Food) ", printed["sitegist classify"]) == [
        "Boats",
        "Health",
        "Food",
    ]
    assert all(words in printed["sitegist changes"] for words in ("2 failed", "bakery", "tearoom"))


@pytest.fixture
def url(web, tmp_path):  # noqa: F811
    """The address of a site, with the files that the examples name in `tmp_path`."""
    url = web.site({"/": HOME, "/lab/": page("lab")}).url.rstrip("/")
    for name in ("sites.csv", "clients.csv", "acme/sites.csv", "zen/sites.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"id,category,url,owner\nosier,Shops,{url}/,Ida\n", "utf-8")
    (tmp_path / "clients.xlsx").write_bytes(workbook(Clients=[["url"], [f"{url}/"]]))
    (tmp_path / "export.csv").write_text(f"7,Osier Works,{url}/\n", "utf-8")
    dump = f'<RDF><ExternalPage about="{url}/"><topic>Top/Science/Biology</topic></ExternalPage></RDF>'
    (tmp_path / "content.rdf.u8.gz").write_bytes(warcs.packed(dump.encode()))
    for name in ("crawl.warc.gz", "crawl-1.warc.gz", "extra.warc"):
        warcs.write(tmp_path / name, warcs.records(url, {"/": HOME}))
    with ZipFile(tmp_path / "collection.wacz", "w") as wacz:
        wacz.write(tmp_path / "crawl.warc.gz", "archive/data.warc.gz")
    (tmp_path / "mirror").mkdir()
    (tmp_path / "mirror/index.html").write_text(HOME, "utf-8")
    return url


@pytest.mark.parametrize("name", ["../README", "analysis", "crawling", "inputs", "schedules", "scrapy"])
def test_the_examples_of_a_page_run(name, url, tmp_path):
    ran = 0
    for language, block in blocks_of(ROOT / f"docs/{name}.md"):
        block = EXAMPLE_HOST.sub(url, block)
        if block.startswith("# crawler/"):  # lines for a file of the project; `test_scrapy_examples.py` runs them
            continue
        if language == "python":
            assert not OUTSIDE.search(block)
            with chdir(tmp_path):
                exec(block, {"html": HOME})
            ran += 1
            continue
        for line in filter(RUNNABLE.match, (line.removeprefix("$ ") for line in block.splitlines())):
            if not line.startswith("sqlite3") or shutil.which("sqlite3"):
                run_line(line, tmp_path)
                ran += 1
    assert ran


def run_line(line, folder):
    assert not OUTSIDE.search(line)
    for typed, adapted in ON_LOOPBACK.items():
        line = line.replace(typed, adapted)
    shell(line, folder)


def shell(line, folder):
    environment = guide.environment() | {"SCRAPY_SETTINGS_MODULE": "crawler.settings"}
    done = subprocess.run(line, shell=True, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, (line, done.stdout, done.stderr)
    return done.stdout
