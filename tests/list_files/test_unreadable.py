"""A line that can no longer be read costs no stored row."""

from tests.crawl.web import page
from tests.list_files.lists import ids_by_list, run, write

# A list, and the encoding in which a spreadsheet saves it again.
SAVED = {
    "id": ("id,url\nZoë,@ash/\nZoé,@ash/\n", "cp1252"),
    "category": ("url,category\n@ash/,Cafés\n@ash/,Thés\n", "cp1252"),
    "around": ("Clientèle\nid,url\n# août\n1,@ash/\n", "cp1252"),
    "address": ("id,url\n1,@bücher/\n2,@ash/\n", "cp1252"),
    "plain": ("@bücher/\n@ash/\n", "cp1252"),
    "padded": ("id,url\n1,@ash/\xa0\n2,@elm/\n", "cp1252"),
    "cyrillic": ("id,url,name\nИван,@книги/,Лавка\nОлег,@ash/,Пекарня\n", "cp1251"),
    "japanese": ("id,url,name\n太郎,@ash/,山田商店\n花子,@elm/,和菓子\n", "shift_jis"),
}


def stored(sitegist):
    return sorted(
        str([row[key] for key in ("list", "id", "url", "category", "columns")]) for row in sitegist.json("export")
    )


def test_a_list_saved_again_in_another_encoding_keeps_its_rows(sitegist, tmp_path):
    run(sitegist, *(write(tmp_path / name, text) for name, (text, _) in SAVED.items()))
    before = stored(sitegist)
    for name, (text, encoding) in SAVED.items():
        write(tmp_path / name, text, encoding)
    for options in (["--limit", "1"], []):
        run(sitegist, *SAVED, *options)
        assert stored(sitegist) == before


def test_a_plain_address_is_crawled_whatever_its_other_cells_hold(sitegist, web, tmp_path):
    old, new = (web.site({"/": page(name)}) for name in ("old", "new"))
    text = f"id,url,Société,town\n1,{old.url},Café Müller,Köln\n"
    run(sitegist, write(tmp_path / "sites.csv", text + "gone,@gone/,,\n"))
    old.requests.clear()
    edited = text.replace("Köln", "Zürich") + f"2,{new.url},Crêperie,\n"
    finished = run(sitegist, write(tmp_path / "sites.csv", edited, "cp1252"))

    assert (finished.exit_status, "/" in old.paths) == (0, True)
    assert r"line 2: 'Caf\xe9 M\xfcller' in the column 'Soci\xe9t\xe9' is not UTF-8" in finished.err
    assert [(row["status"], *row["columns"].values()) for row in sitegist.json("export")] == [
        ("ok", "Café Müller", r"Z\xfcrich"),
        ("ok", r"Cr\xeaperie", ""),
    ]


def test_a_broken_line_unlists_nothing_until_it_is_mended(sitegist, tmp_path):
    good = "id,name,url\n1,Ash,@ash/\n2,Elm,@elm/\n3,Yew,@yew/\n"
    broken = {
        "long": good.replace("Elm", "x" * 70_000),
        "quote": good.replace("Elm", '"Elm, Ltd'),
        "comma": good.replace("Elm", "Elm, Ltd"),
        "swallowed": good.replace("Elm", '"Elm').replace("Yew", 'Yew"'),
    }
    run(sitegist, *(write(tmp_path / name, good) for name in broken))
    finished = run(sitegist, *(write(tmp_path / name, text) for name, text in broken.items()))
    assert [name for name in broken if f"{name}, line 3: until this line can be read" not in finished.err] == []
    assert ids_by_list(sitegist, "--status", "unlisted") == ids_by_list(sitegist, "--status", "bad_address") == {}
    assert [ids for name, ids in ids_by_list(sitegist).items() if name != "swallowed"] == ["1 2 3"] * 3

    run(sitegist, *(write(tmp_path / name, good.replace("3,Yew,@yew/\n", "")) for name in broken))
    assert ids_by_list(sitegist) == dict.fromkeys(broken, "1 2")
