from pathlib import Path

import pytest

from crawler.lists import ListError
from tests.lists.test_sources import capped
from tests.lists.test_tables import facts
from tests.lists.workbooks import packed_sheets, sheet_xml, workbook

SITES = [["id", "url"], [1, "a.org"]]


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
def test_a_workbook_that_libreoffice_saved_gives_its_numbers_and_dates_as_text(read, ending):
    assert facts(read((Path(__file__).parent / "saved" / f"libreoffice.{ending}").read_bytes())) == [
        ("7", "https://a.example.org/", "Food", ["Tarn, Ltd", "1990-03-05"]),
        ("8", "b.example.org", "Tools", ["Müller", "2.5"]),
    ]


def test_lines_are_the_sheets_row_numbers(read):
    rows = [[], ["", "Members"], ["", "id", "url", "note"], ["", "007", "a.org", 'two\n"lines"'], ["", 8, "http://["]]
    reading = read(workbook(Sites=rows))
    assert facts(reading)[0] == ("007", "a.org", "", ['two\n"lines"'])
    assert reading.bad_lines == [5]


def test_the_one_visible_sheet_with_addresses_is_read(read):
    assert read(workbook(Notes=[["Ask Ann"]], Empty=[], Old=SITES, New=[["b.org"]], hidden=["Old"])).urls == ["b.org"]


@pytest.mark.parametrize(
    ("sheets", "cause"),
    [({"North": SITES, "South": SITES}, "'North' and 'South' both hold"), ({"Notes": [["Ask Ann"]]}, "none of its")],
)
def test_no_sheet_is_guessed_at(read, sheets, cause):
    with pytest.raises(ListError, match=cause):
        read(workbook(**sheets))


@capped
def test_a_stray_cell_far_out_is_refused_and_does_not_end_the_process(read, capfd):
    xml = sheet_xml([["a.org"], ["stray"]]).replace('r="A2"', 'r="XFD5000"')
    with pytest.raises(ListError, match="too many rows and columns"):
        read(packed_sheets({"Sites": xml}))
    assert not capfd.readouterr().err
