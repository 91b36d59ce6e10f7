"""Liu's experiments: all noun phrases against a treebank, and key noun phrases against authors' own."""

import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import sitegist
from benchmarks.reproduce.tables import print_table
from extraction.text.corpus import phrase_keys
from extraction.text.language import load_language
from sitegist.evaluation.matching import CUTOFFS

NOUNS = ("NOUN", "PROPN")
MODIFIERS = ("amod", "compound", "flat", "nmod:desc")


class Node(NamedTuple):
    text: str  # with the space that follows it
    tag: str
    head: int  # its index in the sentence
    relation: str


def read_trees(path: Path) -> Iterator[list[Node]]:
    for block in gzip.decompress(path.read_bytes()).decode().strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if line.partition("\t")[0].isdigit()]
        spaced = ["SpaceAfter=No" not in row[9] for row in rows]
        yield [
            Node(row[1] + " " * space, row[3], int(row[6]) - 1, row[7]) for row, space in zip(rows, spaced, strict=True)
        ]


def _belongs(tree: list[Node], index: int, head: int) -> bool:
    """Whether a word is the head, or modifies it through nouns, adjectives and what joins them."""
    while index != head:
        node = tree[index]
        modifies = node.relation in MODIFIERS and node.tag in (*NOUNS, "ADJ")
        joined = node.relation == "conj" and node.tag in (*NOUNS, "ADJ") and index < head
        joins = node.relation == "cc" and node.head != head
        if node.head < 0 or not (modifies or joined or joins or node.text == "-"):
            return False
        index = node.head
    return True


def _span(tree: list[Node], head: int) -> tuple[int, int]:
    start, end = head, head + 1
    while start and _belongs(tree, start - 1, head):
        start -= 1
    while end < len(tree) and _belongs(tree, end, head):
        end += 1
    while tree[start].tag not in (*NOUNS, "ADJ"):
        start += 1
    while start > 1 and tree[start - 1].text == "-":  # a hyphenated word is kept whole
        start -= 2
    while tree[end - 1].tag not in NOUNS:
        end -= 1
    return start, end


def gold_phrases(tree: list[Node]) -> tuple[list[str], list[str]]:
    """A sentence's longest simple noun phrases, and all that are correct: also their conjuncts and inner phrases."""
    spans = {head: _span(tree, head) for head, node in enumerate(tree) if node.tag in NOUNS and node.relation != "flat"}
    found = set(spans.values())
    for head, (start, end) in spans.items():
        first = spans.get(tree[head].head)
        if first and tree[head].relation == "conj" and first[1] == start - 1 and tree[start - 1].relation == "cc":
            found.add((first[0], end))
    longest = {(a, b) for a, b in found if not any(c <= a and b <= d and (c, d) != (a, b) for c, d in found)}
    correct = {(start, b) for a, b in found for start in range(a, b) if tree[start].tag != "CCONJ"}

    def written(chosen: set[tuple[int, int]]) -> list[str]:
        texts = ("".join(node.text for node in tree[start:end]).strip() for start, end in chosen)
        return [text for text in texts if " " in text or "-" in text]

    return written(longest), written(correct)


def _keys(phrases: list[str]) -> set[int]:
    return set(phrase_keys(phrases, load_language("en")).tolist())


def report_noun_phrases(path: Path) -> None:
    trees = list(read_trees(path))
    text = "\n\n".join("".join(node.text for node in tree) for tree in trees)
    gold = list(map(gold_phrases, trees))
    longest, correct = (_keys([phrase for pair in gold for phrase in pair[side]]) for side in (0, 1))
    found = _keys([item.phrase for item in sitegist.noun_phrases(text, max_words=20)])
    shares = (len(found & correct) / len(found), len(found & longest) / len(found), len(found & longest) / len(longest))
    header = ["gold", "found", "precision, as Liu counts", "precision, longest only", "recall"]
    print_table("All noun phrases", header, [[len(longest), len(found), *(f"{100 * share:.1f}" for share in shares)]])


def report(data: Path) -> None:
    report_noun_phrases(data / "data/pos/en_ewt.test.conllu.gz")
    methods = ("sequitur", "frequency")
    scores = sitegist.evaluate(data / "data/keyphrases/pmc.test.jsonl.gz", methods, multiword=True)
    rows = [
        [measure, method, *(f"{100 * getattr(score, measure):.1f}" for score in scores if score.method == method)]
        for measure in ("precision", "recall", "f")
        for method in methods
    ]
    print_table(f"Key noun phrases of {scores[0].documents} papers", ["measure", "method", *CUTOFFS], rows)
