"""Which of a page's captures is read, and how digests may be spelt."""

import hashlib
from base64 import b32encode, b64encode

import pytest

from tests.archives.warcs import record, sha1, write
from tests.crawl.running import run
from tests.crawl.web import answer, page, prose

JANUARY, FEBRUARY = page("january"), page("february")
HEAD = answer(FEBRUARY).partition(b"\r\n\r\n")[0] + b"\r\n\r\n"
HALF = answer(page("march"))[:-150]

LATER_RECORDS = {
    "by-digest": {"block": HEAD, "kind": "revisit", "WARC_Payload_Digest": sha1(FEBRUARY.encode())},
    "by-hex": {
        "block": HEAD,
        "kind": "revisit",
        "WARC_Payload_Digest": f"SHA1:{hashlib.sha1(FEBRUARY.encode()).hexdigest()}",
    },
    "by-date": {"block": HEAD, "kind": "revisit", "WARC_Refers_To_Date": "2025-02-01T08:00:00Z"},
    "not-modified": {"block": answer(status=304), "kind": "revisit"},
    "truncated": {"block": page("march"), "WARC_Truncated": "length"},
    "short": {"block": HALF},
    "future": {"block": page("march"), "date": "2199-01-01"},
}
SPELLINGS = {
    "lower": lambda block: sha1(block).lower(),
    "upper": lambda block: sha1(block).upper(),
    "hex": lambda block: "sha1:" + hashlib.sha1(block).hexdigest().upper(),
    "unpadded": lambda block: "sha256:" + b32encode(hashlib.sha256(block).digest()).decode().rstrip("=").lower(),
    "base64": lambda block: "sha-256:" + b64encode(hashlib.sha256(block).digest()).decode(),
}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder, records = tmp_path_factory.mktemp("captures"), []
    for name, later in LATER_RECORDS.items():
        url = f"http://{name}.test/"
        records += [record(url, JANUARY, date="2025-01-01"), record(url, FEBRUARY, date="2025-02-01")]
        records.append(record(url, **{"date": "2025-03-01"} | later))
    for name, spell in SPELLINGS.items():
        records.append(record(f"http://{name}.test/", FEBRUARY, WARC_Block_Digest=spell(answer(FEBRUARY))))
    records.append(record("http://only-cut.test/", FEBRUARY, WARC_Truncated="time"))
    return run(folder, write(folder / "crawl.warc", records))


@pytest.mark.parametrize("name", [*LATER_RECORDS, *SPELLINGS])
def test_the_latest_whole_page_is_read(finished, name):
    assert prose("february") in finished.sites[f"http://{name}.test/"].text
    assert finished.exit_status == 0


def test_a_page_captured_only_in_part_is_read_with_a_note(finished):
    assert "only the beginning of 1 of its pages" in " ".join(finished.sites["http://only-cut.test/"].notes)


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_a_wrong_digest_is_damage_in_any_spelling(tmp_path, spell):
    records = [record("http://a.test/", JANUARY), record("http://b.test/", JANUARY, WARC_Block_Digest=spell(b"other"))]
    finished = run(tmp_path, write(tmp_path / "crawl.warc", records))
    assert (finished.exit_status, list(finished.sites)) == (3, ["http://a.test/"])
