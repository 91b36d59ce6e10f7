"""A stored directory entry in the commands, the workbook and the report."""

import zipfile
from dataclasses import replace
from datetime import date, datetime

import pytest
from msgspec import structs
from python_calamine import CalamineWorkbook
from sqlalchemy import update

from sitegist import Library
from storage.schema.tables import sites
from tests.storage.sample import crawl, good_result, sql

ENTRY = {
    "name": "Åsa’s Oars",
    "description": "Åsa’s Oars makes ash oars in Harnwick.",
    "town": "Harnwick",
    "country": "GB",
    "phone": "+44 1632 960007",
    "email": "post@oars.example",
    "social": ["https://www.facebook.com/oars"],
    "sells_online": True,
}
TYPED = ["007", "=1+1", "<r><t>bold</t></r>", "a\nb", "_x0041_", "http://a.example/", "1e5", "x" * 40_000]


def add(store, host, **listed):
    result = good_result(host, ["ash oars", "boat hooks"])
    sources = {"name": f"https://{host}/", "phone": f"https://{host}/contact", "sells_online": f"https://{host}/cart"}
    crawl(store, host, structs.replace(result, summary=replace(result.summary, **ENTRY, sources=sources)), **listed)


@pytest.fixture(autouse=True)
def oars(sitegist, store):
    columns = {"name": "Mine"} | {f"typed {number}": text for number, text in enumerate(TYPED)}
    add(store, "oars.example", id="007", list="oars.csv", columns=columns)


def test_the_entry_is_in_json_csv_and_the_view_beside_the_users_own_name(sitegist, store):
    row, line = sitegist.json("show", "007"), sitegist.csv("export", "--list", "oars.csv")[0]
    assert {name: row[name] for name in ENTRY} == ENTRY
    assert (line["name"], line["site_name"], line["site_town"]) == ("Mine", ENTRY["name"], "Harnwick")
    assert sql(store, "SELECT site_country FROM site_summaries WHERE site_sells_online") == [("GB",)]
    assert sitegist.json("show", "yard")["name"] is None


@pytest.mark.parametrize("command", ["show 007", "search oars", "export --format table", "export --by phrase"])
def test_the_name_labels_the_site(sitegist, command):
    assert ENTRY["name"] in sitegist(*command.split()).stdout


def test_a_name_stands_for_a_site_unless_it_is_ambiguous_or_an_id_or_to_be_removed(sitegist, store):
    assert sitegist.json("show", "åsa's  OARS")["id"] == "007"
    assert "No site" in sitegist("remove", ENTRY["name"], status=1).stderr
    add(store, "twin.example", id="twin")
    assert "2 sites have the name" in sitegist("show", ENTRY["name"], status=1).stderr
    assert sitegist.json("show", ENTRY["name"], "--list", "oars.csv")["id"] == "007"
    crawl(store, "other.example", id=ENTRY["name"])
    assert sitegist.json("show", ENTRY["name"])["url"] == "https://other.example/"


def test_the_country_is_a_filter(sitegist):
    for code in ("GB", "gb", "uk"):
        assert [row["id"] for row in sitegist.json("export", "--country", code)] == ["007"]
    assert "two-letter code" in sitegist("export", "--country", "England").stderr


def test_a_filter_of_none_keeps_all_sites(sitegist):
    with Library(sitegist.db) as library:
        assert list(library.sites(country=None, topic=None)) == list(library.sites())


def test_a_filter_that_passes_over_sites_of_the_first_release_says_so(sitegist, store, tmp_path):
    with store.database.write() as connection:
        connection.execute(update(sites).where(sites.c.name.is_(None)).values(vector=None))
    for command in (["export"], ["status"], ["changes"], ["report", str(tmp_path / "report")]):
        assert sitegist(*command, "--country", "GB").stderr.count("`sitegist summarize`") == 1
        assert "`sitegist summarize`" not in sitegist(*command).stderr


def test_summarize_names_a_filter_that_fits_no_site(sitegist):
    assert "No site has the country 'England'" in sitegist("summarize", "--country", "England", status=1).stderr


def test_why_may_come_before_the_site(sitegist):
    assert sitegist.json("show", "--why", "007") == sitegist.json("show", "007", "--why")
    assert "Missing argument 'SITE'" in sitegist("show", "--why", status=2).stderr


def test_a_description_that_is_a_key_sentence_is_shown_once(sitegist, store, tmp_path):
    with store.database.write() as connection:
        connection.execute(update(sites).values(sentences=[ENTRY["description"], "It mends them too."]))
    sitegist("report", str(tmp_path / "report"), "--country", "GB")
    [page] = (tmp_path / "report/sites").iterdir()
    for text in (sitegist("show", "007").stdout, page.read_text(encoding="utf-8").partition("<body")[2]):
        assert (text.count("makes ash oars"), text.count("It mends them too.")) == (1, 1)


def test_why_gives_the_page_behind_each_value(sitegist):
    found = sitegist.json("show", "007", "--why")
    assert [(each["field"], each["value"]) for each in found] == [
        (name, ENTRY[name]) for name in ("name", "phone", "sells_online")
    ]
    for asked in ("phone", ENTRY["phone"]):
        assert "https://oars.example/contact" in sitegist("show", "007", "--why", asked).stdout
    assert "no entry" in sitegist("show", "yard", "--why", status=1).stderr


@pytest.mark.parametrize("by", ["site", "phrase"])
def test_a_workbook_keeps_text_as_text(sitegist, tmp_path, by):
    path = tmp_path / "out.xlsx"
    sitegist("export", "-o", str(path), "--by", by, "--list", "oars.csv")
    header, first, *_ = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    row = dict(zip(header, first, strict=True))
    assert header[:3] == ["id", "url", "name"]
    assert [row[f"typed {number}"] for number in range(len(TYPED))] == [text[:32_767] for text in TYPED]
    assert (row["id"], row["site_name"], row["pages"]) == ("007", ENTRY["name"], 1)
    assert by == "phrase" or (row["site_phone"], row["summary"]) == (ENTRY["phone"], "ash oars; boat hooks")
    sheet = zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml").decode()
    assert ('state="frozen"' in sheet, "<autoFilter" in sheet, "<f>" in sheet) == (True, True, False)


def test_a_workbook_has_numbers_and_dates_in_the_columns_that_hold_nothing_else(sitegist, store, tmp_path):
    names = ["staff", "fee", "since", "postcode", "card", "phone", "due"]
    first = ["12", "-3.50", "1990-03-05", "10001", "1234567890123456", "+441632960007", "2025-02-28"]
    second = ["", "7", "2020-01-02 08:30:00", "02134", "1", "7", "2025-02-30"]
    for number, cells in enumerate([first, second]):
        add(store, f"{number}.example", id=str(number), list="typed.csv", columns=dict(zip(names, cells, strict=True)))
    sitegist("export", "-o", str(path := tmp_path / "out.xlsx"), "--list", "typed.csv")
    header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [[row[header.index(name)] for name in ["id", *names]] for row in rows] == [
        ["0", 12, -3.5, date(1990, 3, 5), *first[3:]],
        ["1", "", 7, datetime(2020, 1, 2, 8, 30), *second[3:]],
    ]


def test_too_many_rows_for_a_workbook_leave_the_earlier_file(sitegist, tmp_path, monkeypatch):
    monkeypatch.setattr("sitegist.cli.output.workbook.MAX_ROWS", 3)
    (path := tmp_path / "out.xlsx").write_text("earlier")
    assert "Export to CSV" in sitegist("export", "-o", str(path), status=1).stderr
    assert path.read_text() == "earlier"


def test_the_report_leads_with_the_entry(sitegist, tmp_path):
    sitegist("report", str(tmp_path / "out"), "--country", "GB")
    for page in [tmp_path / "out/index.html", *(tmp_path / "out/sites").iterdir()]:
        assert all(text in page.read_text("utf-8") for text in (ENTRY["description"], "Harnwick, GB"))
