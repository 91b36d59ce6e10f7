import pytest
from pytest import approx

import sitegist
from tests.documents.samples import PROSE, write, write_lines

GOLD = [
    {"id": 1, "text": PROSE, "keyphrases": ["Church Bell", "oak-frames", "foundry", "absent words"]},
    {"id": 2, "text": "It has a brass lamp.", "keyphrases": ["brass lamp"]},
]


def figures(rows):
    return [figure for row in rows for figure in (row["precision"], row["recall"], row["f"])]


def test_precision_recall_and_f_of_a_worked_example(cli):
    found = [{"id": "1", "phrases": ["church bells", "church bell", {"phrase": "lathe"}, "oak frame", "foundry"]}]
    arguments = (
        "evaluate",
        "gold",
        write_lines("gold.jsonl", GOLD),
        "--predictions",
        write_lines("found.jsonl", found),
    )
    # The second document has no prediction, so each figure is half of the first one's.
    assert figures(cli.json(*arguments, "--at", 2, "--at", 5)) == approx([1 / 4, 1 / 8, 1 / 6, 3 / 10, 3 / 8, 1 / 3])
    assert figures(cli.json(*arguments, "--at", 2, "--multiword")) == approx([1 / 2, 1 / 3, 2 / 5])


def test_methods_stand_beside_the_baseline_at_lius_cutoffs(cli):
    rows = cli.json("evaluate", "gold", write_lines("gold.jsonl", GOLD), "--method", "cvalue", "--no-context")
    cutoffs = (5, 10, 15, 20, 30, 40, 60, 80, 100)
    assert [(row["method"], row["cutoff"]) for row in rows] == [
        (m, k) for m in ("cvalue", "frequency") for k in cutoffs
    ]
    assert rows[-1]["recall"] == (2 / 4 + 1) / 2


def test_gold_stems_are_not_stemmed_again():
    document = {"text": "It is a university house.", "keyphrases": ["univers hous"], "stemmed": True}
    assert sitegist.evaluate(document, "cvalue", cutoffs=[1])[0].f == 1


@pytest.mark.parametrize(
    "line",
    ['{"text": "bells"}', '{"text": "bells", "keyphrases": "a; b"}', '{"text": "", "keyphrases": ["a"]}', '{"text": '],
)
def test_a_malformed_gold_line_is_named(cli, line):
    name = write("gold.jsonl", '{"text": "oak frame", "keyphrases": ["oak frame"]}\n' + line)
    assert "gold.jsonl, line 2: " in cli("evaluate", "gold", name, status=1).stderr


@pytest.mark.parametrize(
    ("ids", "message"), [([1, 1], "line 2: the id 1 comes twice"), ([9], "line 1: the id 9 is not")]
)
def test_predictions_must_fit_the_gold(cli, ids, message):
    found = write_lines("found.jsonl", [{"id": id, "phrases": []} for id in ids])
    assert message in cli("evaluate", "gold", write_lines("gold.jsonl", GOLD), "--predictions", found, status=1).stderr


def test_an_empty_gold_file_is_called_so(cli):
    assert "gold.jsonl: the file is empty" in cli("evaluate", "gold", write("gold.jsonl", ""), status=1).stderr
