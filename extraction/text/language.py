"""Load a language: its stemmer, stop words, tagger, word table and grammar."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

import Stemmer

from extraction.models import MODELS
from extraction.text.segmenters import SEGMENT_TAGS, SEGMENTERS, Segmenter
from extraction.text.tagger import NounTagger, Tagger
from extraction.text.word_table import WordTable
from extraction.wordlists import load_wordlist

_STOP_ZIPF = 6.1  # words this common are function words, where there is no list of those


class LanguageError(ValueError):
    """A language that cannot be analysed. The message is one line for the user."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message, code)
        self.code = code

    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True, eq=False)
class Language:
    """The fields from `stop_pattern` on come from extraction/wordlists/languages.toml, which explains them.

    Use `dataclasses.replace` for another stemmer or stop list.
    """

    code: str
    stem: Callable[[str], str]
    stop_words: frozenset[str]
    tagger: Tagger | NounTagger
    word_table: WordTable
    segmenter: Segmenter | None
    stop_pattern: re.Pattern[str] | None
    oblique_pattern: re.Pattern[str] | None
    linking_words: frozenset[str]
    loose_links: frozenset[str]
    conjunction: str
    adjectives_follow: bool
    capital_nouns: bool
    verbless: bool
    cues: Mapping[str, frozenset[str]]

    @property
    def is_tagged(self) -> bool:
        return isinstance(self.tagger, Tagger) or self.segmenter is not None


def load_language(code: str = "en") -> Language:
    """The language with this ISO 639 code. Its data is read once, when it is first asked for."""
    return _load(code)


@cache
def _load(code: str) -> Language:
    if not re.fullmatch("[a-z]{2,3}", code):
        raise LanguageError(f"{code!r} is not a language code, such as en or de", code)
    facts = load_wordlist("languages").get(code, {})
    segmenter = _segmenter(code, facts["without_spaces"], facts.get("segmenter")) if "without_spaces" in facts else None
    path = MODELS / f"tagger-{code}.npz"
    tagger = Tagger(path) if path.exists() else NounTagger(SEGMENT_TAGS) if segmenter else NounTagger()
    table = WordTable.load(MODELS / "words" / f"{code}.npz")
    linking_words = frozenset(facts.get("linking_words", "").split())
    listed = linking_words.union(facts.get("function_words", "").split())
    return Language(
        code=code,
        stem=_stemmer(code),
        stop_words=(tagger.function_words or _stop_words(code, table)) | listed,
        tagger=tagger,
        word_table=table,
        segmenter=segmenter,
        stop_pattern=re.compile(facts["stop_pattern"]) if "stop_pattern" in facts else None,
        oblique_pattern=re.compile(facts["oblique_pattern"]) if "oblique_pattern" in facts else None,
        linking_words=linking_words,
        loose_links=frozenset(facts.get("loose_links", "").split()),
        conjunction=facts.get("conjunction", "&"),
        adjectives_follow=facts.get("adjectives_follow", False),
        capital_nouns=facts.get("capital_nouns", False),
        verbless=facts.get("verbless", False),
        cues={name: frozenset(words.split()) for name, words in facts.get("cues", {}).items()},
    )


def _stemmer(code: str) -> Callable[[str], str]:
    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(code, 0).stemWord
    except KeyError:
        return str
    if code == "tr":  # An apostrophe parts a name from its endings, and "I" is the capital of a dotless i.
        return lambda word: stem(word.partition("'")[0] or word).replace("\u0131", "i")
    return stem


def _stop_words(code: str, table: WordTable) -> frozenset[str]:
    from stopwordsiso import stopwords  # only for a language without a tagger

    return frozenset(stopwords(code) or (word for word, row in table.rows.items() if table.zipf[row] > _STOP_ZIPF))


def _segmenter(code: str, name: str, library: str | None) -> Segmenter:
    if library is None:
        raise LanguageError(f"it is in {name}, which sitegist cannot cut into words", code)
    try:
        return SEGMENTERS[library]()
    except ImportError:
        advice = 'install the cjk extra, with pip install ".[cjk]" in sitegist\'s folder'
        raise LanguageError(f"it is in {name}: {advice}", code) from None
