"""Curlie's dump as it is downloaded: one tar archive."""

import gzip
import io
import tarfile

import pytest

from crawler.lists import ListError, Selection, read_list

FILES = {
    "curlie-rdf/README.txt": "Sites: http://readme.example/\n",
    "curlie-rdf/._rdf-Arts-c.tsv": "\0\5\0\0" * 50,
    "curlie-rdf/rdf-Arts-c.tsv": "http://a.org/\tA\tPots.\t1\nhttp://b.org/\tB\tRugs.\t2",
    "curlie-rdf/rdf-Arts-s.tsv": "1\tArts/Pottery\t1\t\t\t\n",
    "curlie-rdf/rdf-Deutsch-s.tsv": "2\tArts/Weaving\t1\t\t\t\n3\tWorld/Deutsch/Küche\t1\t\t\t\n",
    "curlie-rdf/rdf-Deutsch-c.tsv": "http://c.de/\tC\tKuchen.\t3\nhttp://d.de/\tD\n",
}


def tarred(files, *headers):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
        file.write(b"".join(header.tobuf(tarfile.GNU_FORMAT) for header in headers))
    return file.getvalue()


def header(name, **fields):
    member = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(member, field, value)
    return member


@pytest.mark.parametrize("pack", [gzip.compress, bytes])
def test_all_files_are_read_with_their_categories_in_any_order(tmp_path, pack):
    (tmp_path / "other.tsv").write_text("http://outside.org/\tO\tOutside.\t1\n")
    link = header("curlie-rdf/rdf-Link-c.tsv", type=tarfile.SYMTYPE, linkname=str(tmp_path / "other.tsv"))
    (path := tmp_path / "all.tar.gz").write_bytes(pack(tarred(FILES, link)))
    bad_lines = []
    assert [(entry.url, entry.category) for entry in read_list(path, on_bad_line=bad_lines.append)] == [
        ("http://a.org/", "Arts/Pottery"),
        ("http://b.org/", "Arts/Weaving"),
        ("http://c.de/", "World/Deutsch/Küche"),
        ("http://d.de/", ""),
    ]
    assert [str(each).partition(":")[0] for each in bad_lines] == ["all.tar.gz, rdf-Deutsch-c.tsv, line 2"]
    assert [entry.columns["title"] for entry in read_list(path, Selection("World", limit=1))] == ["C"]


REFUSED = {
    "gzip data that ends early": (lambda: gzip.compress(tarred(FILES))[:-9], "cut short"),
    "a file that ends early": (lambda: tarred(FILES)[:2570], "cut short"),
    "an end between files": (lambda: tarred(FILES)[:3072], "cut short"),
    "a huge file": (lambda: tarred(FILES, header("x-c.tsv", size=10**11)), "over 4 GB"),
    "a huge name": (lambda: tarred(FILES, header("x", type=tarfile.GNUTYPE_LONGNAME, size=10**9)), "impossible size"),
    "many files": (lambda: tarred(dict.fromkeys(map(str, range(1001)), "")), "over 1,000 files"),
    "an archive within": (lambda: tarred({"all.tar.gz": "x"}), "no Curlie file"),
}


@pytest.mark.parametrize(("make", "message"), REFUSED.values(), ids=REFUSED)
def test_an_archive_that_cannot_be_used_is_refused_before_any_row(tmp_path, make, message):
    (tmp_path / "all.tar.gz").write_bytes(make())
    with pytest.raises(ListError, match=message):
        next(read_list(tmp_path / "all.tar.gz"))
