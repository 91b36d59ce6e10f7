"""Cut Japanese and Chinese into words with parts of speech, using the libraries of the `cjk` extra.

A prefix or suffix becomes part of its noun, so that no phrase begins or ends between them.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from extraction.wordlists import load_wordlist

# Universal tags, and Penn's VBG for a verb that may be used as a noun. The first is for words in other scripts.
SEGMENT_TAGS = ("X", "NOUN", "PROPN", "ADJ", "VBG", "NUM", "VERB", "ADV", "CCONJ", "ADP", "DET", "PART")
_PREFIX, _SUFFIX = "prefix", "suffix"
_NOMINAL = ("NOUN", "PROPN", "VBG")

Tagged = tuple[str, str]  # a word and its tag
Segmenter = Callable[[str], list[Tagged]]

# IPADIC's classes, by their first one, two or three levels. The most specific entry applies.
_JAPANESE = {
    "名詞": "NOUN",
    "名詞,固有名詞": "PROPN",
    "名詞,数": "NUM",
    "名詞,代名詞": "PART",
    "名詞,非自立": "PART",
    "名詞,特殊": "PART",
    "名詞,副詞可能": "ADV",
    "名詞,接尾": _SUFFIX,
    "名詞,接尾,人名": "PART",
    "名詞,接尾,助動詞語幹": "PART",
    "名詞,接尾,副詞可能": "ADV",
    "名詞,接尾,助数詞": "NUM",
    "接頭詞,名詞接続": _PREFIX,
    "接頭詞,数接続": "NUM",
    "動詞": "VERB",
    "助動詞": "VERB",
    "形容詞": "ADJ",
    "副詞": "ADV",
    "連体詞": "DET",
    "接続詞": "CCONJ",
    "助詞": "ADP",
}
_MOST_JAPANESE_CHARS = 1024  # at a time, since MeCab fails on a very long text
_MAKES_A_VERB = frozenset(
    ["する", "できる", "出来る", "いたす", "致す", "くださる", "下さる", "いただく", "いただける", "頂く"]
)

# Jieba's tags, whole or by their first letter.
_CHINESE = {
    **dict.fromkeys(["n", "vn", "an", "j", "l", "s", "x", "g", "eng"], "NOUN"),
    **dict.fromkeys(["nr", "nrt", "nrfg", "ns", "nt", "nz"], "PROPN"),
    **dict.fromkeys(["a", "b"], "ADJ"),
    **dict.fromkeys(["d", "ad", "t", "z", "i"], "ADV"),
    **dict.fromkeys(["m", "q"], "NUM"),
    **{"v": "VERB", "c": "CCONJ", "p": "ADP", "r": "DET", "h": _PREFIX, "k": _SUFFIX},
}
_ENDS_A_QUANTITY = "一二两三四五六七八九十百千万亿几多余半些个家所间位名种项次年月日号天元米批条台套份座期届直"
_BEFORE_A_VERB, _AFTER_A_VERB = ("r", "d", "ad", "uv"), ("ul", "uz", "ug", "p", "r", "m")


def _with_affixes_joined(words: Iterable[Tagged]) -> list[Tagged]:
    joined: list[Tagged] = []
    for word, tag in words:
        before = joined[-1][1] if joined else ""
        if before == _PREFIX and tag in (*_NOMINAL, _PREFIX, _SUFFIX):
            joined[-1] = (joined[-1][0] + word, "NOUN" if tag == _SUFFIX else tag)
        elif tag == _SUFFIX and before in (*_NOMINAL, "ADJ", "NUM", "ADV"):
            joined[-1] = (joined[-1][0] + word, before if before in ("PROPN", "NUM") else "NOUN")
        else:  # a suffix that opens the text follows a word in another script, as in IT化
            joined.append((word, "NOUN" if tag == _SUFFIX and not joined else tag))
    return [(word, "PART" if tag in (_PREFIX, _SUFFIX) else tag) for word, tag in joined]


@lru_cache(maxsize=256)
def _usual_japanese_tag(*classes: str) -> str:
    levels = (",".join(classes[:depth]) for depth in (3, 2, 1))
    return next(filter(None, map(_JAPANESE.get, levels)), "PART")


def _tag_japanese(tokens: list[tuple[str, list[str], str]]) -> Iterator[Tagged]:
    """From each word's spelling, classes and dictionary form."""
    for (word, classes, _), (after, after_classes, after_base) in zip(
        tokens, [*tokens[1:], ("", [""], "")], strict=False
    ):
        tag = _usual_japanese_tag(*classes[:3])
        if classes[1] == "サ変接続" and after_base in _MAKES_A_VERB:  # 修理します
            tag = "VERB"
        elif classes[1] == "形容動詞語幹" and after in ("な", "に", "です", "だ"):  # 気軽に
            tag = "ADV"
        elif tag == "ADJ" and after_classes[0] != "名詞":  # a predicate
            tag = "VERB"
        yield word, tag


def _tag_chinese(tokens: list[Tagged], verbs: frozenset[str]) -> Iterator[Tagged]:
    """Jieba gives a word one tag wherever it stands, so its neighbours decide whether a verb is used as a noun."""
    padded = ["", *(kind for _, kind in tokens), ""]
    previous = ""
    for (word, kind), before, after in zip(tokens, padded, padded[2:], strict=False):
        tag = _CHINESE.get(kind) or _CHINESE.get(kind[:1], "PART")
        if word in verbs:
            tag = "VERB"
        elif kind == "m" and word[-1] not in _ENDS_A_QUANTITY:  # 二手, 零件
            tag = "NOUN"
        elif len(word) == 1:
            tag = _SUFFIX if tag == "NOUN" and previous in _NOMINAL else tag
        elif tag == "VERB" and before not in _BEFORE_A_VERB and after not in _AFTER_A_VERB:
            tag = "NOUN" if before == "uj" or (previous in _NOMINAL and after[:1] in ("n", "")) else "VBG"
        previous = tag
        yield word, tag


def _fugashi() -> Segmenter:
    from fugashi import GenericTagger
    from ipadic import MECAB_ARGS

    parse = GenericTagger(f"{MECAB_ARGS} --max-grouping-size={_MOST_JAPANESE_CHARS}").parse

    def segment(text: str) -> list[Tagged]:
        known = text.replace("令和", "平成")  # IPADIC is older than the present era, so it reads the one before
        tokens, end = [], 0
        for start in range(0, len(text), _MOST_JAPANESE_CHARS):
            *lines, _ = parse(known[start : start + _MOST_JAPANESE_CHARS]).splitlines()
            for line in lines:
                word, fields = line.split("\t")
                *classes, _, _, base = fields.split(",")[:7]
                end += len(word)
                tokens.append((text[end - len(word) : end], classes, base))
        return _with_affixes_joined(_tag_japanese(tokens))

    return segment


def _rjieba() -> Segmenter:
    from rjieba import tag

    verbs = frozenset(load_wordlist("languages")["zh"]["verbs"].split())
    return lambda text: _with_affixes_joined(_tag_chinese(tag(text), verbs))


SEGMENTERS = {"fugashi": _fugashi, "rjieba": _rjieba}
