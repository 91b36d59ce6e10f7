"""Distil the table of word vectors from two sentence models. The first run takes about half an hour of one core.

python -m training.vectors CACHE
"""

import argparse
from pathlib import Path

import numpy as np

from extraction.arrays import Floats
from extraction.text.vector_table import TABLE_FOLDER, ZIPF_BITS, key_of
from extraction.text.word_table import ZIPF_SCALE
from training.vectors.corrections import corrected, with_corrected_words
from training.vectors.distil import PIECES, fit_pieces, quantise, reduce, train_pieces, translate
from training.vectors.teachers import ENGLISH, MULTILINGUAL, encode
from training.vectors.word_lists import Entry, merge, word_lists

TRANSLATIONS = 50_000  # the commonest English words, among which the other languages' words find their translations


def word_vectors(entries: dict[str, Entry], english: list[str], cache: Path) -> dict[str, Floats]:
    """A vector for each word that is the source of an entry."""
    vectors = dict(zip(english, reduce(encode(english, ENGLISH, cache)), strict=True))
    vectors = {word: vector for word, vector in vectors.items() if entries[word].language == "en"}
    foreign = list(dict.fromkeys(entry.source for entry in entries.values() if entry.source not in vectors))
    translations = [word for word in english[:TRANSLATIONS] if word in vectors]
    targets = np.array([vectors[word] for word in translations])
    moved = translate(encode(foreign, MULTILINGUAL, cache), encode(translations, MULTILINGUAL, cache), targets)
    return corrected(vectors | dict(zip(foreign, moved, strict=True)), entries)


def save(entries: dict[str, Entry], vectors: dict[str, Floats], folder: Path) -> None:
    words, matrix = list(vectors), np.array(list(vectors.values()))
    model = train_pieces(words)
    codes, codebook = quantise(np.vstack([fit_pieces(model, words, matrix), matrix]))
    rows = {word: row for row, word in enumerate(words, PIECES)}
    # Of the few words that share a key, the commonest keeps it.
    by_key = {key_of(word): entries[word] for word in sorted(entries, key=lambda word: entries[word].zipf)}
    keys = sorted(by_key)
    folder.mkdir(exist_ok=True)
    (folder / "pieces.model").write_bytes(model)
    np.save(folder / "keys.npy", np.array(keys, dtype="<u4"))
    packed = [rows[by_key[key].source] << ZIPF_BITS | round(by_key[key].zipf * ZIPF_SCALE) for key in keys]
    np.save(folder / "rows.npy", np.array(packed, dtype="<u4"))
    np.save(folder / "codes.npy", codes)
    np.save(folder / "codebook.npy", codebook)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="keep the models' output here, and use it again")
    args = parser.parse_args()
    lists = word_lists()
    entries = with_corrected_words(merge(lists))
    save(entries, word_vectors(entries, list(dict.fromkeys(lists["en"].values())), args.cache), TABLE_FOLDER)


if __name__ == "__main__":
    main()
