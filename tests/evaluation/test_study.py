import csv
import json
from pathlib import Path

import pytest

from sitegist.evaluation.ratings import read_study
from sitegist.evaluation.sheets import read_sheet
from sitegist.evaluation.study import StudySite, write_sheets
from tests.documents.samples import write
from tests.lists.workbooks import workbook
from userfiles.inputs import InputError

ITEMS = {"pa1", "pb2", "pc3"}


def rows_of(sheet):
    with Path(sheet).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fill(sheet, rate):
    write(sheet, "item;rating\n" + "".join(f"{row['item']};{rate(row['phrase'])}\n" for row in rows_of(sheet)))


def test_sheets_are_blind_shuffled_and_hold_each_phrase_once(stored):
    stored("evaluate", "sheet", "study", "--raters", 2)
    first, second = rows_of("study/rater-1.csv"), rows_of("study/rater-2.csv")
    key = json.loads(Path("study/key.json").read_bytes())
    assert list(first[0]) == ["item", "site", "phrase", "rating"]
    assert first != second
    wanted = {(site["url"], phrase.lower()) for site in key for found in site["lists"].values() for phrase in found}
    for sheet in (first, second):
        assert sorted((row["site"], row["phrase"].lower()) for row in sheet) == sorted(wanted)
    assert [(site["id"], len(site["lists"])) for site in key] == [("bells", 6), ("baskets", 6)]
    assert "already there" in stored("evaluate", "sheet", "study", status=1).stderr


def test_a_study_from_sheets_to_report(stored):
    stored("evaluate", "sheet", "study", "--raters", 3, "--list", "tfidf/no-web", "--list", "cvalue", "--top", 5)
    assert "no sheet holds a rating" in stored("evaluate", "ratings", "study", status=1).stderr
    for sheet in ("study/rater-1.csv", "study/rater-2.csv"):
        fill(sheet, lambda phrase: 5 if " " in phrase else 2)
    report = stored.json("evaluate", "ratings", "study")
    figures = [(row["list"], row["subjects"], row["acceptable"], row["quality"]) for row in report["lists"]]
    assert figures == [("tfidf/no-web", 4, 0, 2), ("cvalue", 4, 1, 5)]
    assert report["agreement"]["alpha"] == 1
    result = stored("evaluate", "ratings", "study")
    assert "at 1%" in result.stdout
    assert "rater-3.csv: it holds no ratings" in result.stderr


def test_a_sheet_saved_in_two_formats_is_one_rater(tmp_path, recwarn):
    site = StudySite("a", "https://a.example/", {"kea": ["bell"]})
    [sheet] = write_sheets(tmp_path, [site], 1, 0)
    write(sheet.with_suffix(".xlsx"), workbook(Sheet=[["item", "rating"], [site.item("bell"), 4]]))
    write(tmp_path / "~$rater-1.xlsx", "Excel's lock")
    assert [(each.subjects, each.quality) for each in read_study(tmp_path).lists] == [(1, 4)]
    assert not recwarn

    fill(sheet, lambda phrase: 4)
    assert read_study(tmp_path).lists[0].subjects == 1
    write(sheet, f"item,rating\n{site.item('bell')},2")
    with pytest.raises(InputError, match="holds other ratings"):
        read_study(tmp_path)


def test_an_unknown_list_or_a_dead_site_writes_nothing(stored):
    stored("evaluate", "sheet", "study", "--list", "kea/most", status=2)
    assert "no phrases to rate" in stored("evaluate", "sheet", "study", "gone", status=1).stderr
    assert not Path("study").exists()


def test_a_phrase_is_no_formula(tmp_path):
    [sheet] = write_sheets(tmp_path, [StudySite("a", "https://a.example/", {"kea": ["=1+1"]})], 1, 0)
    assert rows_of(sheet)[0]["phrase"] == "'=1+1"


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffitem,site,phrase,rating\r\npa1,x,bell,4\r\npb2,x,rope,1\r\npc3,x,oak,\r\n",
        "sep=;\nMy ratings\n\nRating ; Item;Note\n4,0;PA1;\n;;\n 1 ;pb2;hm\n",
        'item\tphrase\trating\rpb2\t"two\rlines"\t1.0\rpa1\t02-Jan\t4\r',
        '"item","phrase","rating"\n"pa1","café, bar","4"\n"pb2","x","1"\n'.encode("cp1252"),
        "item\tphrase\trating\r\npa1\tcafé\t4\r\npb2\t#rope\t1\r\n".encode("utf-16"),
        workbook(Notes=[["Rate from 1 to 5"]], Sheet=[["item", "rating"], ["pa1", 4], ["pb2", 1], ["pc3", ""]]),
    ],
    ids=["commas", "semicolons", "tabs", "windows-1252", "UTF-16", "workbook"],
)
def test_a_sheet_is_read_as_spreadsheets_save_it(tmp_path, content):
    assert read_sheet(write(tmp_path / "sheet.csv", content), ITEMS) == {"pa1": 4, "pb2": 1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("item,rating\npa1,4\npb2,6", "line 3: the rating is '6'"),
        ("item;rating\npa1;3,5", "line 2: the rating is '3,5'"),
        ("item,rating\npz9,4", "line 2: the item 'pz9' is not in this study"),
        ("item,rating\npa1,4\npa1,5", "line 3: the item pa1 already has"),
        ('item,site,phrase,rating\npa1,x,"bell,4\npb2,x,rope,1\n', "line 2: a quote is never closed"),
        ("phrase,score\nbell,4", "line 1: there is no header"),
        ("item,rating,rating\n", "line 1: two columns"),
        ('item,phrase,rating\npa1,"bell,4\np0123456789ab,3" nail,1\n', "line 2: a quote is never closed"),
    ],
)
def test_a_malformed_sheet_is_named_with_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"sheet\.csv.*{message}"):
        read_sheet(write(tmp_path / "sheet.csv", content), ITEMS)
