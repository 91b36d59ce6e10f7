from pathlib import Path

import numpy as np
import pytest

import sitegist
from tests.documents.samples import labelled, write, write_lines

NEW = "We saw the copper kettle, and then we saw a wool blanket."


def test_a_trained_model_ranks_by_what_it_learnt(cli):
    result = cli("train", write_lines("gold.jsonl", labelled()), "--candidates", "nouns", "--output", "mine.npz")
    assert "56 documents" in result.stderr
    [document] = cli.json("phrases", "--method", "kea", "--model", "mine.npz", stdin=NEW)
    assert [item["phrase"] for item in document["phrases"]] == ["wool blanket", "copper kettle"]
    assert sitegist.keyphrases(NEW, "kea", candidates="nouns")[0].phrase == "copper kettle"


def test_a_models_document_frequencies_serve_tfidf_on_a_lone_text(tmp_path):
    sitegist.train_kea(labelled(), model := tmp_path / "mine.npz")
    text = "We saw, we saw, we saw a kettle."
    assert [sitegist.keyphrases(text, "tfidf", kea_model=given)[0].phrase for given in (None, model)] == [
        "saw",
        "kettle",
    ]


@pytest.mark.parametrize(("trained", "used"), [("paper", "default"), ("default", "paper")])
def test_a_model_is_refused_with_another_stemmer(tmp_path, trained, used):
    sitegist.train_kea(labelled(), model := tmp_path / "mine.npz", profile=trained)
    assert sitegist.keyphrases(NEW, "kea", kea_model=model, profile=trained)
    with pytest.raises(ValueError, match=f"stems of the {trained} profile"):
        sitegist.keyphrases(NEW, "kea", kea_model=model, profile=used)


def test_text_files_have_their_phrases_in_key_files(cli):
    names = [write(f"{row['id']}.txt", row["text"]) for row in labelled()]
    assert "there is no 0.key" in cli("train", *names, status=1).stderr
    for row in labelled():
        write(f"{row['id']}.key", row["keyphrases"][0] + "\r\n")
    cli("train", *names, "--candidates", "nouns")
    assert sitegist.keyphrases(NEW, "kea", kea_model="kea.npz")[0].phrase == "wool blanket"


@pytest.mark.parametrize(
    ("documents", "message"),
    [(labelled()[:1], "at least two"), ([row | {"keyphrases": ["absent"]} for row in labelled()], "no candidate")],
)
def test_documents_that_teach_nothing_are_refused(cli, documents, message):
    assert message in cli("train", write_lines("gold.jsonl", documents), status=1).stderr
    assert not Path("kea.npz").exists()


def test_training_never_writes_over_a_document(cli):
    name = write_lines("gold.jsonl", labelled())
    assert "must end in .npz" in cli("train", name, "--output", name, status=1).stderr


def test_a_missing_or_damaged_model_gets_a_clear_message(cli):
    sitegist.train_kea(labelled(), "good.npz")
    with np.load("good.npz") as arrays:
        np.savez("misshapen.npz", **{**arrays, "tfidf_odds": np.zeros(99)})
        np.savez("pickled.npz", **{**arrays, "keys": np.array([{}])})
    np.savez("other.npz", weights=np.zeros(3))
    np.save("array.npy", np.zeros(3))
    cut = write("cut.npz", Path("good.npz").read_bytes()[:500])
    for name in (
        "misshapen.npz",
        "pickled.npz",
        "other.npz",
        "array.npy",
        cut,
        write("0.npz", ""),
        write("a.npz", "a"),
    ):
        result = cli("phrases", "--method", "kea", "--model", name, stdin=NEW, status=1)
        assert f"{name} is not a KEA model" in result.stderr
    assert "lost.npz cannot be read" in cli("phrases", "--method", "kea", "--model", "lost.npz", status=1).stderr
