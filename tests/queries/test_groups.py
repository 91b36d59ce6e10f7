import random

import numpy as np
import pytest

from extraction.arrays import unit_vectors
from sitegist import Library
from sitegist.queries import groups
from storage import Store
from tests.queries.filing import PHRASES, run_list

SUBJECTS = [{"molar", "crown", "brace", "zahn"}, {"brief", "writ", "plea"}, {"inn", "lodge", "motel"}]
TOWN = [(name, "") for name in [*PHRASES, "gone"] if name != "quasar"]


@pytest.fixture
def town(store, db):
    return run_list(store, db, TOWN)


def test_alike_sites_are_grouped_and_named_by_their_phrases(town):
    found = town.json("groups")
    members = [{site["id"] for site in group["sites"]} for group in found]
    assert sorted(map(sorted, members)) == sorted(map(sorted, SUBJECTS))
    assert [(group["group"], group["size"]) for group in found] == [(1, 4), (2, 3), (3, 3)]
    assert found[0]["name"].startswith("dent")
    for group, own in zip(found, members, strict=True):
        assert set(group["phrases"]) <= {phrase for name in own for phrase in PHRASES[name]}


def test_the_table_has_a_row_for_each_group_and_csv_for_each_site(town):
    result = town("groups", "--count", "2")
    assert len(result.stdout.splitlines()) == 4
    assert "Left out, for want of a summary: 1 row." in result.stderr
    rows = {row["id"]: row for row in town.csv("groups")}
    assert (len(rows), rows["zahn"]["group"], rows["zahn"]["owner"]) == (10, "1", "'=zahn")
    assert rows["zahn"]["group_name"].startswith("dent")


def test_filters_choose_the_rows_and_a_site_listed_twice_stays_together(town, store, db):
    run_list(store, db, [("inn", "")], "new.csv")
    with Library(db) as library:
        assert [[row.id for row in group.rows] for group in library.groups(list="new.csv")] == [["inn"]]
        assert sorted([row.id for row in group.rows].count("inn") for group in library.groups()) == [0, 0, 2]
        assert [len(group.rows) for group in library.groups()] == [4, 4, 3]
        with pytest.raises(ValueError, match="count must be"):
            library.groups(0)
    assert "No site has the language 'xx'" in town("groups", "--language", "xx").stderr


def test_there_are_no_more_groups_than_different_sites(store, db):
    phrases = {"a": ["dentist"], "b": ["dentist"], "c": ["hotel"], "d": ["2026"]}
    sitegist = run_list(store, db, [(name, "") for name in phrases], phrases=phrases)
    assert [group["size"] for group in sitegist.json("groups", "--count", "9")] == [2, 1, 1]
    assert "too few different sites" in sitegist("groups", "--count", "9").stderr
    assert [group["size"] for group in sitegist.json("groups", "--count", "1")] == [4]


def test_the_order_of_the_list_makes_no_difference(tmp_path):
    chance, results = random.Random(0), []
    words = [phrase for own in PHRASES.values() for phrase in own]
    phrases = {f"s{n}": chance.sample(words, 2) for n in range(60)}
    for path in (str(tmp_path / f"{n}.db") for n in range(2)):
        with Store.open(path) as store:
            rows = [(name, "") for name in chance.sample(list(phrases), len(phrases))]
            results.append(run_list(store, path, rows, phrases=phrases)("groups", "--format", "json").stdout)
    assert results[0] == results[1]


@pytest.mark.parametrize("subjects", [2, 5, 9])
def test_clear_groups_decide_the_count_even_from_a_sample(subjects, monkeypatch):
    monkeypatch.setattr(groups, "_WARD_SITES", 100)
    chance = np.random.default_rng(subjects)
    truth = chance.integers(subjects, size=300)
    vectors = unit_vectors(chance.normal(size=(subjects, 64))[truth] + chance.normal(size=(300, 64)) / 2)
    labels = groups.cluster(vectors, None)
    assert len(set(labels)) == len(set(zip(labels, truth, strict=True))) == subjects
