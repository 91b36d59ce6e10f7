"""A damaged record is reported, and costs no other."""

import gzip
import io
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.sources.archives.scan import scan
from tests.archives.warcs import packed, record
from tests.crawl.web import answer, page

URLS = [f"http://osier.test/{number}" for number in range(5)]
PLAIN = [record(url, page(url)) for url in URLS]
PACKED = [packed(each) for each in PLAIN]
either_form = pytest.mark.parametrize("parts", [PLAIN, PACKED], ids=["plain", "gzip"])


def read(*parts):
    """The addresses of the sound records, and the complaints."""
    complaints = []
    found = scan(io.BytesIO(b"".join(parts)), io.BytesIO(), lambda *complaint: complaints.append(complaint))
    return [each.warc["WARC-Target-URI"] for _, _, each in found], complaints


def flipped(data, position):
    return data[:position] + bytes([data[position] ^ 0x55]) + data[position + 1 :]


@pytest.mark.parametrize(
    "parts",
    [PLAIN, PACKED, [gzip.compress(b"".join(PLAIN))], [gzip.compress(b"".join(PLAIN[:2])), *PACKED[2:4], PLAIN[4]]],
    ids=["plain", "gzip", "gzipped whole", "joined"],
)
def test_every_form_of_file_is_read(parts):
    assert read(*parts) == (URLS, [])


@either_form
def test_a_changed_byte_is_reported_with_the_offset_of_its_record(parts):
    urls, complaints = read(parts[0], flipped(parts[1], len(parts[1]) - 60), *parts[2:])
    assert urls == [URLS[0], *URLS[2:]]
    assert [offset for offset, _ in complaints] == [len(parts[0])]


@either_form
def test_a_file_that_is_cut_off_gives_its_whole_records(parts):
    assert read(*parts[:4], parts[4][:-40]) == (URLS[:4], [(len(b"".join(parts[:4])), "is cut off")])


def test_a_cut_off_file_that_was_gzipped_whole_gives_its_whole_records():
    urls, complaints = read(gzip.compress(b"".join(PLAIN), 0)[:-60])
    assert urls == URLS[:4]
    assert all("cut off" in problem for _, problem in complaints)
    assert complaints


@pytest.mark.parametrize("pack", [bytes, packed])
@pytest.mark.parametrize("length", [0, 30, 700, 10**30, -1, "many"])
def test_a_wrong_length_swallows_no_other_record(pack, length):
    urls, complaints = read(*map(pack, [record("http://osier.test/odd", page("odd"), Content_Length=length), *PLAIN]))
    assert (urls, len(complaints)) == (URLS, 1)


@either_form
@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.data())
def test_whatever_befalls_one_record_the_others_are_read(parts, data):
    victim = data.draw(st.integers(0, 4))
    start = data.draw(st.integers(0, len(parts[victim])))
    lost, junk = data.draw(st.integers(0, 800)), data.draw(st.binary(max_size=40))
    damaged = parts[victim][:start] + junk + parts[victim][start + lost :]
    urls, _ = read(*parts[:victim], damaged, *parts[victim + 1 :])
    assert set(URLS) - {URLS[victim]} <= set(urls)


@pytest.mark.parametrize(
    "huge",
    [
        lambda: record("http://osier.test/film", answer(bytes(2**26), content_type="video/mp4")),
        lambda: b"WARC/1.1\r\nEndless: " + b"a" * 2**26,
    ],
    ids=["body", "header"],
)
def test_memory_does_not_grow_with_a_record(huge):
    member = gzip.compress(huge(), 1)
    tracemalloc.start()
    try:
        urls, _ = read(member, *PACKED)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert urls[-5:] == URLS
    assert peak < 2**23
