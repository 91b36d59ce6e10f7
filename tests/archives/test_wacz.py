"""WACZ files."""

import gzip
import io
import json
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_STORED, ZipFile

import pytest

from crawler.lists import ListError, Selection
from crawler.sources.archives.archive import Archive
from crawler.sources.archives.responses import body_of
from tests.archives.warcs import packed, record, records
from tests.crawl.running import run
from tests.crawl.web import linked_pages, page

ROUTES = linked_pages(4)
RECORDS = records("http://osier.test", ROUTES)
WARC = b"".join(map(packed, RECORDS))


def zipped(files, compression=ZIP_STORED):
    with ZipFile(file := io.BytesIO(), "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def opened(tmp_path, content, on_bad_record=pytest.fail):
    (tmp_path / "crawl.wacz").write_bytes(content)
    return Archive([tmp_path / "crawl.wacz"], on_bad_record)


@pytest.mark.parametrize("compression", [ZIP_STORED, ZIP_DEFLATED])
@pytest.mark.parametrize("is_nested", [False, True])
def test_every_page_is_read_back_however_it_is_packed(tmp_path, compression, is_nested):
    files = {
        "archive/a.warc": RECORDS[0],
        "archive/b.warc.gz": packed(RECORDS[1]),
        "archive/whole.warc.gz": gzip.compress(b"".join(RECORDS[2:])),
        "__MACOSX/archive/._a.warc": b"\0\5",
    }
    content = zipped(files, compression)
    archive = opened(
        tmp_path, zipped({"datapackage.json": "{}", "1.wacz": content}, compression) if is_nested else content
    )
    found = {path: body_of(archive.record(archive.index.find(f"http://osier.test{path}"))).decode() for path in ROUTES}
    assert found == ROUTES


def test_only_the_hosts_of_its_listed_pages_get_rows_and_it_is_known_by_content(tmp_path):
    pages = [{"format": "json-pages-1.0"}, {"url": "http://osier.test/", "text": "willow " * 50_000}]
    advert = packed(record("http://adverts.test/frame", page("advert")))
    files = {"archive/data.warc.gz": advert + WARC, "pages/pages.jsonl": "\n".join(map(json.dumps, pages))}
    (tmp_path / "download.zip").write_bytes(zipped(files))
    finished = run(tmp_path, "download.zip")
    assert (finished.exit_status, finished.site.id, finished.site.pages) == (0, "http://osier.test/", 4)


def test_a_damaged_record_is_reported_with_its_file(tmp_path):
    problems = []
    archive = opened(tmp_path, zipped({"archive/data.warc.gz": WARC[:100] + WARC}), problems.append)
    assert [str(each).partition(":")[0] for each in problems] == ["crawl.wacz, archive/data.warc.gz, byte 0"]
    assert len(archive.index.pages_of("osier.test")) == 4


REFUSED = {
    "cut short": lambda: zipped({"archive/a.warc.gz": WARC})[:-40],
    "nested more than 2 deep": lambda: zipped({"a.wacz": zipped({"b.wacz": zipped({"archive/a.warc.gz": WARC})})}),
    "over 200 times its size": lambda: zipped({"archive/a.warc": bytes(40_000_000)}, ZIP_DEFLATED),
    "packed twice over": lambda: zipped({"archive/a.warc.gz": packed(bytes(10**6)) * 1000}, ZIP_DEFLATED),
    "does not allow": lambda: zipped({"archive/a.warc.gz": WARC}, ZIP_BZIP2),
    "no web page": lambda: zipped({"datapackage.json": "{}"}),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_file_that_cannot_be_used_is_refused(tmp_path, message):
    with pytest.raises(ListError, match=f"crawl.wacz: .*{message}"):
        list(opened(tmp_path, REFUSED[message]()).entries(Selection()))
