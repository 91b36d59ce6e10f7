"""What the analysis needs to know of a language. What differs by language is data, in languages.toml."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import Stemmer

from extraction.models import MODELS
from extraction.text.tagger import Tagger


@dataclass(frozen=True, eq=False)
class Language:
    """Use `dataclasses.replace` for another stemmer or stop list."""

    code: str
    stem: Callable[[str], str]
    stop_words: frozenset[str]
    tagger: Tagger
    linking_words: frozenset[str]  # may stand inside a phrase, between its nouns
    conjunction: str  # what "&" stands for
    cues: Mapping[str, frozenset[str]]  # short lists of words by what they signal; see languages.toml


@cache
def _facts() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))


@cache
def load_language(code: str = "en") -> Language:
    facts = _facts()[code]
    tagger = Tagger(MODELS / f"tagger-{code}.npz")
    return Language(
        code=code,
        stem=Stemmer.Stemmer(code, 0).stemWord,
        stop_words=tagger.function_words,
        tagger=tagger,
        linking_words=frozenset(facts["linking_words"].split()),
        conjunction=facts["conjunction"],
        cues={name: frozenset(words.split()) for name, words in facts["cues"].items()},
    )
