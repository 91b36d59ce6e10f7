"""Read Universal Dependencies treebanks as sentences of tagged words."""

import gzip
from pathlib import Path
from typing import NamedTuple


class Word(NamedTuple):
    form: str
    tag: str  # Penn for English, else universal
    universal_tag: str
    space_after: bool


def read_treebank(folder: Path, language: str, split: str) -> list[list[Word]]:
    """Sentences cut as our tokeniser cuts them: English "do n't" in two, but French "du" in one."""
    sentences = []
    for path in folder.glob(f"{language}_*.{split}.conllu.gz"):
        for block in gzip.decompress(path.read_bytes()).decode().strip().split("\n\n"):
            rows = [line.split("\t") for line in block.split("\n") if not line.startswith("#")]
            sentences.append(_words(rows, english=language == "en"))
    return sentences


def _words(rows: list[list[str]], english: bool) -> list[Word]:
    words, covered = [], 0
    for index, row in enumerate(rows):
        first, _, last = row[0].partition("-")
        if "." in first or int(first) <= covered or (last and english):
            continue
        tagged = rows[index + 1] if last else row
        covered = int(last or first)
        words.append(Word(row[1], tagged[4 if english else 3], tagged[3], "SpaceAfter=No" not in row[9]))
    return words
