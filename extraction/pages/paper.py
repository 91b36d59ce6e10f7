"""Split and classify paragraphs as Zhang, Zincir-Heywood and Milios did in 2005.

A paragraph is whatever lies between blank lines of the page's plain text. One of 20 words or more is narrative if a
decision tree on the shares of 32 part-of-speech tags says so.
"""

import re
from collections.abc import Sequence
from functools import cache

import msgspec
import numpy as np
from msgspec.structs import replace

from extraction.arrays import Floats
from extraction.models import MODELS
from extraction.pages.length import LONG_WORDS, count_words
from extraction.pages.markdown import to_plain_text
from extraction.pages.page import Page, ParagraphKind
from extraction.pages.parse import parse_page
from extraction.text.clean import clean_lines
from extraction.text.corpus import Corpus
from extraction.text.language import load_language

_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
# Markdown that a text browser would not show. Bullets stay, as they do in Lynx.
_MARKS = re.compile(r"^(?:> ?)*(?:#+ )?|`|\\(?=[-+.\\*_#!\[\]()])", re.MULTILINE)

TREE_PATH = MODELS / "paper-tree.json"
TAGS = (
    *("CC", "CD", "DT", "EX", "FW", "IN", "JJR", "JJS", "JJ", "MD", "NNPS", "NNP", "NNS", "NN", "PRP$", "PRP"),
    *("RBR", "RBS", "RB", "SYM", "TO", "UH", "VBD", "VBG", "VBN", "VBP", "VBZ", "VB", "WDT", "WP$", "WP", "WRB"),
)
FEATURES = (*TAGS, "characters", "words")
_SYMBOL_TAGS = ("$", "#", "NFP", "ADD")  # the paper's SYM covers amounts and formulas


def parse_plain(html: str, url: str = "") -> Page:
    """Like `parse_page`, but with the paper's paragraphs, which have no `Place`."""
    page = parse_page(html, url)
    texts = [text for block in _BLANK_LINE.split(to_plain_text(html)) if (text := strip_markdown(block))]
    return replace(page, texts=texts, places=[0] * len(texts), layout=None)


def strip_markdown(block: str) -> str:
    return clean_lines(_MARKS.sub("", block).split("\n"))


class Split(msgspec.Struct):
    """A node of the tree. Each branch is another node, or a leaf that says whether the paragraph is narrative."""

    feature: str
    threshold: float
    at_most: "Split | bool"
    above: "Split | bool"


def tree_features(texts: Sequence[str]) -> Floats:
    """Return one row a paragraph and one column for each of `FEATURES`. Shares are percentages of its tokens."""
    if not texts:
        return np.zeros((0, len(FEATURES)))
    corpus = Corpus.of([texts], load_language("en"))
    names = ["SYM" if tag in _SYMBOL_TAGS else tag for tag in corpus.language.tagger.tags]
    columns = np.array([TAGS.index(name) if name in TAGS else len(TAGS) for name in names])
    counts = np.zeros((len(texts), len(TAGS) + 1))
    is_token = ~corpus.is_end
    np.add.at(counts, (corpus.paragraphs[is_token], columns[corpus.tags[is_token]]), 1)
    shares = 100 * counts[:, :-1] / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return np.column_stack([shares, list(map(len, texts)), list(map(count_words, texts))])


def is_narrative(tree: Split | bool, features: Sequence[float]) -> bool:
    while isinstance(tree, Split):
        tree = tree.at_most if features[FEATURES.index(tree.feature)] <= tree.threshold else tree.above
    return tree


@cache
def load_tree() -> Split:
    return msgspec.json.decode(TREE_PATH.read_bytes(), type=Split)


def classify_by_tree(pages: Sequence[Page]) -> list[Page]:
    """Class each paragraph as narrative or else as content: the paper has no third kind."""
    long = list({text: None for page in pages for text in page.texts if count_words(text) >= LONG_WORDS})
    rows = zip(long, tree_features(long).tolist(), strict=True)
    narrative = {text for text, features in rows if is_narrative(load_tree(), features)}
    return [
        replace(
            page,
            kinds=[ParagraphKind.NARRATIVE if text in narrative else ParagraphKind.CONTENT for text in page.texts],
            layout=None,
        )
        for page in pages
    ]
