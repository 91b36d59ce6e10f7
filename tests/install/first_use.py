"""A newcomer's first hour, on whichever sitegist is installed. `.ci/install-check` runs it in an empty folder.

It uses each extra that is present, and prints the demo site's phrases so that installations can be compared.
"""

import asyncio
import json
import os
import subprocess
import sys
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

import sitegist
from sitegist.cli.main import main
from sitegist.demo import serve_site

CHECKOUT = Path(__file__).parents[2]
PROSE = "The foundry casts church bells for village towers. It hangs the church bells in an oak frame."
LOADED_LATER = "<script>document.write('<p>' + {!r} + '</p>')</script>"


def call(*command, **environment):
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, (command, done.stderr)
    assert "Warning" not in done.stderr and "Traceback" not in done.stderr, (command, done.stderr)
    return done.stdout


def phrases_in(output):
    return [item["phrase"] for item in json.loads(output)["phrases"]]


def crawl_in_every_way(url):
    phrases = phrases_in(call("sitegist", "run", url, "--delay", "0", "--format", "jsonl"))
    assert len(phrases) == 25

    arguments = ["-a", f"url={url}", "-a", "delay=0", "-O", "out.jsonl"]
    call("scrapy", "crawl", "site", *arguments, SCRAPY_SETTINGS_MODULE="crawler.settings")
    assert phrases_in(Path("out.jsonl").read_text("utf-8")) == phrases

    async def as_in_a_notebook():
        return sitegist.summarize(url, delay=0)

    assert [item.phrase for item in asyncio.run(as_in_a_notebook()).phrases] == phrases
    assert sitegist.summarize(url, max_pages=1).pages == 1
    return phrases


def use_the_results(url, phrase):
    assert url in call("sitegist", "search", phrase, "--format", "csv")
    assert phrase in call("sitegist", "export")
    call("sitegist", "show", url, "--why", phrase)
    call("sitegist", "similar", url)
    Path("categories.txt").write_text("Plants: trees, gardens\nLawyers\n", "utf-8")
    assert url in call("sitegist", "classify", "--categories", "categories.txt", "--format", "csv")
    assert url in call("sitegist", "groups", "--format", "csv")
    call("sitegist", "summarize", "--profile", "paper", "--method", "kea")
    call("sitegist", "schedule", "add", "weekly", url, "--cron", "@weekly", "--now", "--delay", "0")
    call("sitegist", "schedule", "run", "--once")
    call("sitegist", "changes", url)
    call("sitegist", "report", "report")
    assert phrase in Path("report/index.html").read_text("utf-8")


def use_documents():
    assert "church bells" in [item.phrase for item in sitegist.keyphrases(PROSE)]
    assert [paragraph.text for paragraph in sitegist.paragraphs(f"<p>{PROSE}</p>")] == [PROSE]
    gold = [{"text": text, "keyphrases": ["church bells"]} for text in (PROSE, f"Bronze rings true. {PROSE}")]
    Path("gold.jsonl").write_text("\n".join(map(json.dumps, gold)), "utf-8")
    call("sitegist", "train", "gold.jsonl", "--output", "mine.npz")
    call("sitegist", "evaluate", "gold", "gold.jsonl")


def use_cjk():
    for text, word in [
        ("私たちの工房は陶器を作ります。陶器は窯で焼きます。", "陶器"),
        ("我们生产茶叶。茶叶很香。", "茶叶"),
    ]:
        assert any(word in item.phrase for item in sitegist.keyphrases(text))


def use_browser():
    from tests.crawl.web import Web

    web = Web()
    url = web.site({"/": LOADED_LATER.format(PROSE)}).url
    assert "church bells" in call("sitegist", "run", url, "--render", "--no-sandbox", "--format", "jsonl")
    web.close()


def use_postgres(url, phrases):
    from benchmarks.postgres import running_server

    with running_server() as server:
        db = f"{server.url}/postgres"
        call("sitegist", "enqueue", url, "--delay", "0", SITEGIST_DB=db)
        call("sitegist", "worker", "--until-empty", SITEGIST_DB=db)
        assert phrases_in(call("sitegist", "export", "--format", "jsonl", SITEGIST_DB=db)) == phrases


if __name__ == "__main__":
    assert not Path(sitegist.__file__).is_relative_to(CHECKOUT), "this is the checkout, not an installation"
    sys.path.append(str(CHECKOUT))  # for the test servers; the installed packages come first
    for package in ("crawler", "extraction", "sitegist", "storage", "userfiles"):
        assert (files(package) / "py.typed").is_file()
    for name in main.list_commands(None):
        assert "Usage:" in call("sitegist", name, "--help")
    call("sitegist", "demo")
    with serve_site() as url:
        phrases = crawl_in_every_way(url)
        use_the_results(url, phrases[0])
        if find_spec("procrastinate"):
            use_postgres(url, phrases)
    use_documents()
    if find_spec("fugashi"):
        use_cjk()
    assert not list(Path.home().iterdir())  # root can write there all the same, and so will its Chromium
    if find_spec("scrapy_playwright"):
        use_browser()
    print(*phrases, sep="\n")
