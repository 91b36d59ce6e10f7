"""Each parser of ours, called as the product calls it."""

import bz2
import gzip
import lzma
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

import sitegist
from crawler.addresses import AddressError, parse_seed, without_password
from crawler.lists import ListError, Selection, read_list
from tests.archives.warcs import record
from tests.fuzz import samples
from tests.fuzz.harness import Parser
from tests.lists.test_sources import zipped
from tests.lists.workbooks import packed_sheets
from userfiles.inputs import InputError

DATABASE = Path(__file__).parents[1] / "install" / "databases" / "0.1.0.db"


def ignore(*_):
    pass


def typed(file):
    """As the command line gives it."""
    return file.read_bytes().decode(errors="surrogateescape")


def address(file):
    without_password(typed(file))
    parse_seed(typed(file))


def site_list(file):
    for entry in read_list(file, on_bad_line=ignore):
        assert bool(entry.seed) != bool(entry.problem)
        stored = [entry.id, entry.url, entry.problem, entry.category, *entry.columns, *entry.columns.values()]
        assert b"\0" not in "".join(stored).encode()


def sheet(file):
    """In a sound workbook, so that the zip file's checksum does not stop it first."""
    file.write_bytes(packed_sheets({"Sites": file.read_bytes()}))
    site_list(file)


def page(file):
    from crawler.analysis.download import Download
    from crawler.analysis.parsing import parse
    from storage.records import Fetch

    fetch = Fetch("http://a.example/", "ok", location="http://a.example/")
    parse(Download(fetch, "text/html", file.read_bytes(), is_home=True))


def paragraphs(file):
    sitegist.paragraphs(typed(file))


def tokens(file):
    sitegist.keyphrases(typed(file), language="en")


def rating_sheet(file):
    from sitegist.evaluation.sheets import read_sheet

    read_sheet(file, {"pa1", "pb2"})


def gold(file):
    sitegist.evaluate(file, "frequency", language="en")


def stop_list(file):
    sitegist.keyphrases("We cast church bells in loam.", "frequency", language="en", stop_list=file)


def categories(file):
    from sitegist.queries.categories_file import read_categories

    assert all(read_categories(file))


def warc(file):
    from crawler.outcomes import FetchError
    from crawler.sources.archives.archive import Archive
    from crawler.sources.archives.responses import body_of

    archive = Archive([file], ignore)
    list(archive.entries(Selection()))
    for url in archive.index.pages_of("a.example"):
        with suppress(FetchError):
            body_of(archive.record(archive.index.find(url)))


def warc_answer(file):
    """In a sound record, so that its length and checksum do not stop it first."""
    file.write_bytes(record("http://a.example/", file.read_bytes()))
    warc(file)


def sitemap(file):
    from crawler.analysis.sitemaps import read_sitemap

    read_sitemap("http://a.example/sitemap.xml", file.read_bytes())


def search(file):
    _library(file.parent).search(typed(file))


@cache
def _library(folder):
    return sitegist.Library(shutil.copy(DATABASE, folder))


_TABLE = samples.TABLES[0]
_CATEGORIES = [
    b"1;Inns;beds\n2;Zoos;\n",
    b"- Inns: beds\nZoos, parks\n",
    b'Sectors\nname,description\nInns,"beds, meals"\nZoos,\n',
]
_PACKED = [gzip.compress(_TABLE, mtime=0), bz2.compress(_TABLE), lzma.compress(_TABLE), zipped(_TABLE)]

PARSERS = {
    "address": Parser(address, samples.ADDRESSES, (AddressError,)),
    "table": Parser(site_list, [*samples.TABLES, _TABLE.decode().encode("utf-16")], (ListError,)),
    "dmoz": Parser(site_list, samples.DMOZ, (ListError,)),
    "curlie": Parser(site_list, samples.CURLIE_SITES, (ListError,)),
    "directory-page": Parser(site_list, samples.DIRECTORY_PAGES, (ListError,)),
    "packed-list": Parser(site_list, _PACKED, (ListError,)),
    "workbook": Parser(sheet, samples.SHEETS, (ListError,)),
    "page": Parser(page, samples.PAGES),
    "paragraphs": Parser(paragraphs, samples.PAGES),
    "tokens": Parser(tokens, samples.TEXTS),
    "rating-sheet": Parser(rating_sheet, samples.RATING_SHEETS, (InputError,)),
    "gold": Parser(gold, samples.GOLD, (InputError,)),
    "stop-list": Parser(stop_list, samples.STOP_LISTS, (InputError,)),
    "categories": Parser(categories, _CATEGORIES, (InputError,)),
    "warc": Parser(warc, samples.WARCS, (ListError,)),
    "warc-answer": Parser(warc_answer, samples.ANSWERS, (ListError,)),
    "sitemap": Parser(sitemap, samples.SITEMAPS),
    "search": Parser(search, samples.QUERIES),
}
