import bz2
import gzip
import io
import lzma
import subprocess
import sys
import tarfile
import zipfile

import pytest

from crawler.lists import ListError, is_list, read_list
from tests.lists.test_directories import dump, record

TEXT = b"1,a.org\n2,b.org\n"

# Reads standard input or a file with little memory and time to spare.
CAPPED = """
import resource, sys
from crawler.lists import ListError, read_list
resource.setrlimit(resource.RLIMIT_AS, (250 << 20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
try:
    for entry in read_list(sys.argv[1], on_bad_line=print):
        print(entry.list_name, entry.url)
except ListError as error:
    print(error)
"""
capped = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on memory")


def read_capped(path, **options):
    return subprocess.check_output([sys.executable, "-c", CAPPED, path], **options).decode().splitlines()


def zipped(data, names=("top.csv", "__MACOSX/._top.csv")):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def tarred():
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("top.csv"))
    return file.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zipped])
def test_packed_lists_are_known_by_content(read, pack):
    assert read(pack(TEXT)).urls == ["a.org", "b.org"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, zipped])
def test_a_spreadsheet_saved_as_unicode_text_is_read(read, encoding, pack):
    (entry,) = read(pack("\ufeffurl\tname\r\na.org\tŁódź\r\n".encode(encoding))).entries
    assert (entry.url, entry.columns) == ("a.org", {"name": "Łódź"})


UNREADABLE = {
    "lists no sites": b"",
    "no web address": b"Nothing but prose here.\n",
    "UTF-16": TEXT.decode().encode("utf-16-le"),
    "UTF-32": TEXT.decode().encode("utf-32"),
    "not a text file": bytes(500),
    "cut short": gzip.compress(TEXT)[:-9],
    "not a workbook": zipped(b"", ["[Content_Types].xml", "xl/workbook.xml"]),
    "holds 2 files": zipped(TEXT, ["a.csv", "b.csv"]),
    "tar archive": tarred(),
    "JSON": b'[{"url": "a.org"}]',
    "1,000 columns": b"url" + b",n" * 1000 + b"\na.org",
    "over 10 MB": b"<html>" + b"words " * 2_000_000,
    "nested too deeply": b"<html>" + b"<div>" * 5000 + b'<a href="http://a.org/">a</a>',
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_an_unreadable_list_names_itself_and_the_cause(read, cause):
    with pytest.raises(ListError, match=rf"sites\.csv: .*{cause}"):
        read(UNREADABLE[cause])


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ListError, match=r"gone\.csv: No such file"):
        next(read_list(tmp_path / "gone.csv"))


def test_a_cell_in_another_encoding_is_named_and_costs_its_row_nothing_unless_it_is_the_address(read):
    lines = "Clientèle\nid,url,name\nZoé,a.org,x\n# Zoë\n3,c.org,Café\n4,d.org/bücher/,x\n5,e.org,x\n"
    reading = read(lines.encode("cp1252"))
    assert [(entry.id, entry.seed and entry.seed.key) for entry in reading.entries] == [
        (r"Zo\xe9", "a.org"),
        ("3", "c.org"),
        ("4", None),
        ("5", "e.org"),
    ]
    assert [str(bad).partition(" is not UTF-8; save the file as UTF-8")[0] for bad in reading.bad] == [
        r"sites.csv, line 3: 'Zo\xe9' in the id",
        r"sites.csv, line 5: 'Caf\xe9' in the column 'name'",
        r"sites.csv, line 6: 'd.org/b\xfccher/' in the address",
    ]


def test_a_header_in_another_encoding_is_named_once(read):
    reading = read("url,Société\na.org,x\nb.org,y\n".encode("cp1252"))
    assert [entry.seed.key for entry in reading.entries] == ["a.org", "b.org"]
    assert [bad.reason.partition(" is ")[0] for bad in reading.bad] == [r"'Soci\xe9t\xe9' in the header"]


def test_a_message_about_a_cell_holds_no_password(read):
    reading = read("url,note\nhttps://ann:hünter@a.org/,x\nb.org,à https://ann:hunter@b.org/\n".encode("cp1252"))
    assert reading.bad_lines == [2, 3]
    assert "nter" not in repr(reading)


def test_a_list_with_no_readable_address_names_the_encoding_as_the_cause(read):
    with pytest.raises(ListError, match="on line 1, the text is not UTF-8"):
        read("пример.рф\n".encode("cp1251"))


def test_a_stray_byte_costs_a_dump_no_record(read):
    reading = read(dump(record("a.org", "Café"), record("b.org/é/"), record("c.org")).encode("cp1252"))
    assert [entry.seed and entry.seed.key for entry in reading.entries] == ["a.org", None, "c.org"]
    assert r"'Caf\xe9' in the column 'title'" in reading.bad[0].reason


def test_a_saved_page_is_read_in_the_encoding_that_it_declares(read):
    page = '<html><meta charset="iso-8859-2"><h2>Łódź</h2><a href="http://a.org/">Tarn</a>'
    assert read(page.encode("iso-8859-2")).entries[0].category == "Łódź"


def test_a_replacement_character_is_text_like_any_other(read):
    assert not read("url,name\na.org,Caf\ufffd\n").bad


@capped
def test_standard_input_may_be_packed():
    assert read_capped("-", input=gzip.compress(TEXT)) == ["stdin a.org", "stdin b.org"]


@capped
def test_a_line_larger_than_memory_allows_is_skipped():
    packed = gzip.compress(b"a.org\n") + gzip.compress(b"x" * 10**6) * 240 + gzip.compress(b"\nb.org\n")
    too_long = "stdin, line 2: it is longer than 65,536 characters, and is not read"
    assert read_capped("-", input=packed) == [too_long, "stdin a.org", "stdin b.org"]


@capped
def test_a_compression_bomb_is_refused(tmp_path):
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(b"x" * 10**7) * 10)
    assert "times its size" in read_capped(tmp_path / "bomb.gz")[-1]


@capped
def test_an_entity_bomb_is_refused():
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(12))
    bomb = f'<!DOCTYPE RDF [<!ENTITY e0 "ha">{entities}]><RDF>{record("a.org", "&e12;")}</RDF>'
    assert "XML entities" in read_capped("-", input=bomb.encode())[-1]


@capped
def test_headings_left_open_do_not_slow_a_page():
    page = "<html>" + "<h2>" * 1500 + "<a href='/x'>x</a>" * 50_000 + "<a href='http://a.org'>x</a>"
    assert read_capped("-", input=page.encode()) == ["stdin http://a.org"]


def test_targets_are_told_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").touch()
    (tmp_path / "example.org").mkdir()
    lists = ["-", "mine", "gone.csv", "data/gone.tsv.gz", "./gone", "C:\\lists\\gone"]
    sites = ["example.org", "example.org/a.html", "localhost:80/a.txt", "https://x.zip", "a" * 5000, "a\0.org"]
    assert [target for target in lists + sites if is_list(target)] == lists
