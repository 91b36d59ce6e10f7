import random
import shlex

import pytest

from sitegist import Library
from sitegist.queries import classifier
from sitegist.queries.categories_file import MAX_CATEGORIES, read_categories
from storage import Store
from tests.lists.workbooks import workbook
from tests.queries.filing import EXAMPLES, PHRASES, run_list
from tests.queries.test_docs import FILING, blocks
from tests.storage.sample import sql
from userfiles.inputs import InputError

TOWN = [(name, EXAMPLES.get(name, "")) for name in [*PHRASES, "gone"]]
FILED = {"brace": "Dentists", "zahn": "Dentists", "motel": "Hotels", "plea": "Law", "quasar": None, "gone": None}


def firsts(records):
    return {row["id"]: row["categories"][0]["category"] if row["categories"] else None for row in records}


@pytest.fixture
def town(store, db):
    return run_list(store, db, TOWN)


@pytest.fixture
def run(tmp_path):
    """Runs a list in a SQLite database."""
    with Store.open(path := str(tmp_path / "own.db")) as store:
        yield lambda rows, **options: run_list(store, path, rows, **options)


def test_rows_without_a_category_are_filed_and_nothing_is_changed(town, store):
    before = sql(store, "SELECT id, category FROM entries")
    records = town.json("classify")
    assert list(firsts(records).items()) == list(FILED.items())
    assert sql(store, "SELECT id, category FROM entries") == before
    motel = records[2]
    assert (motel["url"], motel["columns"]["owner"]) == ("https://motel.example/", "=motel")
    assert 0.7 < motel["categories"][0]["score"] <= 1
    assert motel["categories"][0]["phrases"][0] in PHRASES["motel"][1:]
    assert [row["note"] for row in records[-2:]] == ["none fits", "no summary (unreachable: it refuses connections)"]


def test_the_table_and_the_messages_say_it_in_words(town):
    result = town("classify")
    assert "3 categories and 6 examples. Cross-validated accuracy on 6 of them: 100% for the first" in result.stderr
    lines = {line.split()[0]: line for line in result.stdout.splitlines()}
    assert "(none fits)" in lines["quasar"]
    assert "(no summary)" in lines["gone"]


def test_csv_has_a_column_for_each_value_and_keeps_the_users_own(town):
    row = town.csv("classify")[0]
    assert (row["id"], row["suggestion"], row["owner"], row["list_score"]) == ("brace", "Dentists", "'=brace", "7")
    assert float(row["score"]) > 0.7


def test_a_filtered_list_learns_from_the_others(town, store, db):
    run_list(store, db, [("smile", ""), ("inn", "")], "new.csv", phrases=PHRASES | {"smile": ["tooth decay", "gums"]})
    records = town.json("classify", "--list", "new.csv")
    assert firsts(records) == {"smile": "Dentists", "inn": "Hotels"}
    assert records[1]["categories"][0]["score"] == 1  # the user has filed it in the other list
    assert "No site has the list 'old.csv'" in town("classify", "--list", "old.csv").stderr


def test_accuracy_is_measured_on_examples_that_were_held_out(run):
    """These categories cannot be learned, though a model would recall them."""
    rows = [("molar", "X"), ("crown", "Y"), ("inn", "X"), ("lodge", "Y"), ("brief", "X"), ("writ", "Y")]
    with Library(run(rows + rows).db) as library:
        accuracy = library.classify().accuracy
    assert (accuracy.examples, accuracy.first) == (6, 0)


def test_spellings_of_a_category_are_one_and_a_single_example_is_enough(run):
    rows = [("molar", "Health/Teeth"), ("crown", "top > health > TEETH"), ("brace", "Health/Teeth"), ("inn", "H1")]
    sitegist = run([*rows, ("zahn", ""), ("motel", "")])
    assert firsts(sitegist.json("classify")) == {"zahn": "Health/Teeth", "motel": "H1"}
    assert sitegist("classify").stderr.startswith("2 categories and 4 examples.")


def test_names_and_descriptions_alone_are_enough(run, tmp_path):
    sitegist = run([(name, "") for name in FILED])
    (file := tmp_path / "names.txt").write_text("Dentists\nHotels\nK9: lawyers and courts\n", "utf-8")
    assert firsts(sitegist.json("classify", "--categories", str(file))) == FILED | {"plea": "K9"}
    assert "accuracy is unknown" in sitegist("classify", "--categories", str(file)).stderr


def test_given_categories_are_the_only_ones_and_take_the_examples_below_them(run):
    rows = [("molar", "A/Teeth"), ("crown", "A"), ("inn", "B/Inns"), ("brief", "Law"), *((name, "") for name in FILED)]
    with Library(run(rows).db) as library:
        found = library.classify(["a", "B"])
        assert (found.categories, found.examples, found.unused_examples) == (["a", "B"], 3, 1)
        best = {each.row.id: each.categories[0].category for each in found if each.categories}
        assert (best["brace"], best["motel"]) == ("a", "B")
        assert library.classify(category="A").categories == ["A", "A/Teeth"]


@pytest.mark.parametrize(
    ("rows", "advice"),
    [([("molar", "")], "have no category"), ([("molar", "Teeth"), ("crown", "teeth"), ("inn", "")], "only one")],
)
def test_too_few_categories_get_advice(run, rows, advice):
    said = run(rows)("classify", status=1).stderr
    assert advice in said
    assert "--categories FILE" in said


def test_nothing_to_file_and_nothing_to_learn_from(run):
    sitegist = run([("gone", "Dentists"), ("lost", "Hotels")])
    assert "nothing to file" in sitegist("classify").stderr
    assert firsts(run([("inn", "")], list="new.csv").json("classify")) == {"inn": "Hotels"}


def test_sites_without_a_stored_vector_are_filed_by_their_phrases(run):
    sitegist = run(TOWN, vectors=False)
    assert firsts(sitegist.json("classify")) == FILED
    assert "`sitegist summarize`" in sitegist("classify").stderr


@pytest.mark.parametrize("limit", ["MAX_RIDGE_CATEGORIES", "MAX_RIDGE_EXAMPLES", "MAX_HELD_OUT"])
def test_lists_beyond_a_limit_are_still_filed(run, monkeypatch, limit):
    monkeypatch.setattr(classifier, limit, 2)
    assert firsts(run(TOWN).json("classify")) == FILED


def test_scores_are_probabilities_whatever_the_order_of_the_list(tmp_path):
    chance, results = random.Random(0), []
    words = [phrase for own in PHRASES.values() for phrase in own]
    phrases = {f"s{n}": chance.sample(words, 3) for n in range(40)}
    rows = [(name, chance.choice(["", "", "A", "B", "C", "D", "E"])) for name in phrases]
    for path in (str(tmp_path / f"{n}.db") for n in range(2)):
        chance.shuffle(rows)
        with Store.open(path) as store:
            records = run_list(store, path, rows, phrases=phrases).json("classify")
        results.append({row["id"]: row["categories"] for row in records})
    assert results[0] == results[1]
    for scores in ([each["score"] for each in own] for own in results[0].values()):
        assert scores == sorted(scores, reverse=True)[:3]
        assert sum(scores) < 1.02
    assert any(len(own) == 3 for own in results[0].values())


def test_the_documented_examples_run(run, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    sitegist = run(TOWN, list="new.csv")
    (tmp_path / "sectors.txt").write_text(blocks("results.md", "text")[0], "utf-8")
    for line in filter(FILING.match, "".join(blocks("results.md", "sh")).splitlines()):
        assert sitegist(*shlex.split(line.partition(" > ")[0], comments=True)[1:]).stdout
    exec("".join(blocks("results.md", "python")).replace("sitegist.db", "own.db"), {})
    assert "brace Dentists" in capsys.readouterr().out


DESCRIBED = {"Dentists": "teeth, braces", "Zoos, parks": "", "Cafés": "coffee"}


@pytest.mark.parametrize(
    "content",
    [
        "Dentists: teeth, braces\nZoos, parks\nCafés:coffee",
        "\ufeff# Ours\r\n\r\n1. Dentists : teeth, braces\r\n2. Zoos, parks:\r\n3. Cafés: coffee\r\n",
        "- Dentists – teeth, braces\n- Zoos, parks\n- Cafés - coffee",
        "Dentists: teeth,\nZoos, parks\nCafés: coffee\nDENTISTS: braces",
        'Dentists,"teeth, braces"\n"Zoos, parks",\nCafés,coffee',
        '"Dentists: teeth, braces"\n"Zoos, parks"\nCafés: coffee',
        "1;Dentists;teeth, braces\n2;Zoos, parks;\n3;Cafés;coffee",
        'Name, Description\nDentists, "teeth, braces"\n"Zoos, parks"\nCafés, coffee',
        "sep=;\nOur sectors;;\n\nDescription;Code;Category\nteeth, braces;d;Dentists\n;z;Zoos, parks\ncoffee;c;Cafés",
        "Dentists\tteeth, braces\nZoos, parks\nCafés\tcoffee".encode("utf-16"),
        workbook(Sheet=[["Category", "Description"], *map(list, DESCRIBED.items())]),
        workbook(Sites=[["url"]], Categories=list(map(list, DESCRIBED.items()))),
    ],
    ids=range(12),
)
def test_files_as_people_type_or_save_them(tmp_path, content):
    (file := tmp_path / "categories").write_bytes(content.encode() if isinstance(content, str) else content)
    assert read_categories(file) == DESCRIBED


def test_in_a_csv_file_a_space_may_follow_the_comma(tmp_path):
    (file := tmp_path / "typed.csv").write_text("Inns, beds, meals\nZoos\nPubs, beer", "utf-8")
    assert read_categories(file) == {"Inns": "beds meals", "Zoos": "", "Pubs": "beer"}


@pytest.mark.parametrize("names", [["Shops - Food", "Shops - Toys"], ["Zoos, parks", "Inns, pubs"], ["Art", "Class"]])
def test_names_are_not_cut_or_lost(tmp_path, names):
    for header in ([], ["Category"], ["Our list", "", "Category"]):
        (file := tmp_path / "names.txt").write_text("\n".join(header + names), "utf-8")
        assert read_categories(file) == dict.fromkeys(names, "")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"# nothing\n", "names no categories"),
        (b"Inns\nCaf\xe9s\n", "line 2: the text is not UTF-8"),
        (b"Inns: beds\n: teeth\n", "line 2: the category has no name"),
        (b'name,description\nInns,"beds\n', "line 2: a quote is never closed"),
        (b'["Inns", "Pubs"]', "it is JSON"),
        (b"url,category\na.example,Inns", "a list of sites"),
        (b"word " * 100, "line 1: the name is over"),
        (b"\n".join(b"c%d" % n for n in range(MAX_CATEGORIES + 1)), "over 10,000 categories"),
        (workbook(A=[["Inns"]], B=[["Pubs"]]), "several sheets"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, content, message):
    (file := tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(InputError, match=f"bad.txt.*{message}"):
        read_categories(file)
