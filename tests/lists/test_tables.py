import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.lists import ListError

CLEAN = 'id,name,website,category\n007,"Tarn, Ltd",https://a.example.org/,Food\n8,Müller,b.example.org,Tools\n'


def facts(reading):
    return [(entry.id, entry.url, entry.category, list(entry.columns.values())) for entry in reading.entries]


def test_id_category_and_other_columns_are_kept(read):
    first, second = read(CLEAN).entries
    assert (first.list_name, first.id, first.category, first.line) == ("sites.csv", "007", "Food", 2)
    assert first.columns == {"name": "Tarn, Ltd"}
    assert second.seed.key == "b.example.org"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n,,,\n\n"),
        CLEAN.replace("id,name,website,category", " ID , Name , Web Site , CATEGORY "),
        CLEAN.replace(",", ";").replace("Tarn;", "Tarn,"),
        CLEAN.replace(",", "\t").replace("Tarn\t", "Tarn,"),
        "sep=,\n" + CLEAN,
        "Members of the guild,,,\nSource,guild.example.org,,\n\n" + CLEAN,
        "# kept by hand\n" + CLEAN + "# 9,Gone,c.example.org,Tools\n",
        CLEAN + "Total,2,,\n",
        CLEAN.replace("\n8", "\n\ufeffid,name,website,category\n8"),
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, saved):
    assert facts(read(saved)) == facts(read(CLEAN))


def test_a_spreadsheet_export_gives_only_the_address(read):
    reading = read('\ufeffurl;name\r\nexample.org;"Tarn; Daughters"\r\n')
    assert facts(reading) == [("example.org", "example.org", "", ["Tarn; Daughters"])]
    assert not reading.bad


def test_a_bad_line_is_reported_by_number_and_fails_alone(read):
    reading = read(" example.org \n\nhttp://[oops\nhttps://b.example.org/\n")
    assert [entry.seed and entry.seed.key for entry in reading.entries] == ["example.org", None, "b.example.org"]
    assert "brackets" in reading.entries[1].problem
    assert [str(bad)[:18] for bad in reading.bad] == ["sites.csv, line 3:"]


def test_plain_lines_keep_their_commas_and_lose_bullets_and_remarks(read):
    reading = read("Sites to try\n- a.example.org\n2. http://b.example.org/0,,1.html\nc.example.org  # new\n")
    assert reading.urls == ["a.example.org", "http://b.example.org/0,,1.html", "c.example.org"]
    assert reading.bad_lines == [1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,a.org\n2,b.org\n", [("a.org", "a.org", "", ["1"]), ("b.org", "b.org", "", ["2"])]),
        ("1 a.org\n2 b.org\n", [("a.org", "a.org", "", ["1"]), ("b.org", "b.org", "", ["2"])]),
        ("41,http://a.org/,Arts,\n", [("41", "http://a.org/", "Arts", [])]),
        ("tarn,http://a.org/\n", [("tarn", "http://a.org/", "", [])]),
        ("Tarn Ltd,a.org\n", [("a.org", "a.org", "", ["Tarn Ltd"])]),
        ("a.org, b.org\n", [("a.org", "a.org", "", []), ("b.org", "b.org", "", [])]),
        ("Firma;Netz\nTarn;a.org\n", [("a.org", "a.org", "", ["Tarn"])]),
        ("```\n| id | url |\n|---|---|\n| 1 | a.org |\n```", [("1", "a.org", "", [])]),
        (",tarn,http://a.org/,\n", [("tarn", "http://a.org/", "", [])]),
        (",id,url,fee\n,1,a.org,2\n,Total,,2\n", [("1", "a.org", "", ["2"])]),
        ("name,url\n#N/A,a.org\n#gone\n", [("a.org", "a.org", "", ["#N/A"])]),
        ("#,URL\n1,a.org\n", [("a.org", "a.org", "", ["1"])]),
        ("url\nhttp://a.org/x,y\n", [("http://a.org/x,y", "http://a.org/x,y", "", [])]),
    ],
)
def test_common_shapes(read, text, expected):
    assert facts(read(text)) == expected


def test_the_address_column_is_told_from_its_lookalikes(read):
    text = "Address,Town,E-mail,Profile,Website\n1 Quay St,St.Ives,ann@a.org,https://social.example/a,a.org\n"
    assert read(text).urls == ["a.org"]


def test_two_equally_likely_address_columns_are_not_guessed_between(read):
    with pytest.raises(ListError, match="'old url' and 'new url' both hold addresses"):
        read("old url,new url\na.org,b.org\n")


def test_a_name_with_a_dot_is_not_crawled(read):
    assert read("tarn.co,http://a.org/\nfell.co,http://b.org/\n").urls == ["http://a.org/", "http://b.org/"]


def test_an_address_above_the_header_is_not_dropped_in_silence(read):
    reading = read("a.org\nurl,name\nb.org,Fell\n")
    assert (reading.urls, reading.bad_lines) == (["b.org"], [1])


def test_a_row_with_an_id_and_no_address_still_comes_back(read):
    reading = read("id,url\n1,\n2,n/a\n3,a.org\n")
    assert [(entry.id, bool(entry.problem)) for entry in reading.entries] == [("1", True), ("2", True), ("3", False)]
    assert reading.bad_lines == [2, 3]


def test_an_unclosed_quote_costs_no_other_row(read):
    reading = read('url,name\na.org,"Tarn\nb.org,Fell\nc.org,"Beck,\nand Gill"\nd.org,"Open\ne.org,Last\n')
    assert [(entry.url[0], entry.line) for entry in reading.entries] == list(zip("abcde", [2, 3, 4, 6, 7], strict=True))
    assert reading.bad_lines == [2, 6]


def test_extra_cells_are_kept_and_reported(read):
    reading = read("url,name,name\na.org,x,y,z\n")
    assert reading.entries[0].columns == {"name": "x", "name 3": "y", "column 4": "z"}
    assert reading.bad_lines == [2]


def test_spaces_cannot_show_an_empty_cell(read):
    assert read("url since fee\na.org 1990 3\nb.org  4\n").bad_lines == [3]


def test_no_cell_keeps_a_password_or_a_control_character(read):
    url = "https://ann:hunter@a.org/"
    reading = read(f"id,url,note\n{url},{url},see {url}\x00\x1b\n2,ftp://ann:hunter@a.org,\n")
    assert "hunter" not in repr(reading)
    assert reading.entries[0].columns == {"note": "see https://a.org/"}
    assert reading.entries[0].seed.login == ("ann", "hunter")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    notes=st.lists(st.text("ab é,;|\"'\n#", max_size=12).map(str.strip), min_size=1, max_size=6),
    order=st.permutations(range(3)),
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_writes_is_read_back(read, notes, order, delimiter, quoting):
    rows = [(str(number), f"http://s{number}.example.org/", f"n{note}") for number, note in enumerate(notes)]
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, quoting=quoting)
    writer.writerows([row[at] for at in order] for row in [("id", "url", "note"), *rows])
    reading = read(file.getvalue())
    assert [(entry.id, entry.url, entry.columns["note"]) for entry in reading.entries] == rows
    assert not reading.bad


@pytest.mark.parametrize(
    ("text", "name", "id", "columns"),
    [
        ("Clients\nRef;url;id\n007;a.org;x\n", "Ref", "007", {"id": "x"}),
        ("url,Kunden-Nr.\na.org,7\n", " kunden nr", "7", {}),
        ("url,ref,Ref,Refs\na.org,1,2,3\n", "Ref", "2", {"ref": "1", "Refs": "3"}),
        ("#,url\n7,a.org\n", "#", "7", {}),
        ("url,Ref\na.org\n", "Ref", "a.org", {}),
        ("1,a.org\n", "rank", "1", {}),
    ],
)
def test_the_id_column_may_be_named(read, text, name, id, columns):
    (entry,) = read(text, id_column=name).entries
    assert (entry.id, entry.url, entry.columns) == (id, "a.org", columns)


def test_an_id_column_that_is_not_there_is_an_error(read):
    with pytest.raises(ListError, match=r"no column 'Ref' .* are 'id', 'url'"):
        read("id,url\n1,a.org\n", id_column="Ref")
    with pytest.raises(ListError, match="not a table"):
        read("<a href='http://a.org/'>A</a>", id_column="Ref")


def test_the_category_column_may_be_named(read):
    (entry,) = read("url;Trade sector;topic\na.org;Boats;x\n", category_column="trade sector").entries
    assert (entry.category, entry.columns) == ("Boats", {"topic": "x"})
    with pytest.raises(ListError, match="no column 'Sector' to take categories from"):
        read("id,url\n1,a.org\n", category_column="Sector")


@pytest.mark.parametrize(
    ("cell", "url", "note"),
    [
        ("a.org (old site, was b.org)", "a.org", "(old site, was b.org)"),
        ("http://a.org/lab [check]", "http://a.org/lab", "[check]"),
        ("http://a.org/ - new", "http://a.org/", "new"),
        ("www.a.org – ask ann@a.org", "www.a.org", "ask ann@a.org"),
        ("a.org \nrang them 3/4", "a.org", "rang them 3/4"),
        ("http://a.org/ down in May", "http://a.org/", "down in May"),
        ("a.org, closed", "a.org", "closed"),
    ],
)
def test_a_note_after_an_address_is_kept_apart(read, cell, url, note):
    reading = read(f'id,url\n1,"{cell}"\n2,c.org\n')
    assert (reading.urls, reading.entries[0].columns, reading.bad) == ([url, "c.org"], {"address note": note}, [])


@pytest.mark.parametrize("cell", ["sold to b.org", "St.Ives office", "a.org, b.org", "a.org\nb.org", "none (closed)"])
def test_no_address_is_guessed_from_words_or_from_several(read, cell):
    assert read(f'id,url\n1,"{cell}"\n').entries[0].seed is None


def test_a_space_in_a_path_starts_no_note(read):
    assert read("id,url\n1,http://a.org/our lab/\n").entries[0].seed.key == "a.org/our%20lab"
