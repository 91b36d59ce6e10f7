"""How to rank phrases: one set of options for sites and documents, on the command line and in Python."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self, get_args, get_origin

from msgspec.structs import replace

from crawler.outcomes import WRONG_CALL
from extraction.methods import METHODS
from extraction.methods.base import MethodOptions
from extraction.methods.kea import load_kea_model
from extraction.methods.stop_phrases import phrase_remover, web_phrases
from extraction.pages.page import Page
from extraction.profiles import Profile, language_for
from extraction.site_text import TextChoice
from extraction.text.clean import clean_text
from extraction.text.language import Language
from extraction.text.vocabulary import fold
from storage.records import GIST
from userfiles.inputs import FileName, InputError, file_label, read_text

MAX_STOP_PHRASE_WORDS = 6

_COMMENT = re.compile(r"(?:^|\s)[#|].*")
_SEPARATORS = re.compile(r"[,;\t]")
_COUNTS = ("top", "min_words", "max_words", "min_frequency")
_LANGUAGE_CODES = {"english": "en", "dutch": "nl", "french": "fr", "german": "de", "portuguese": "pt", "spanish": "es"}
# The methods that each option applies to. Options that are not listed apply to all.
_METHODS_OF = {
    "keep_fragments": ("kea", "cvalue", "sequitur"),
    **dict.fromkeys(("aggregate", "pages_counted", "candidates", "kea_model"), ("tfidf", "kea")),
    "context": ("cvalue",),
    **dict.fromkeys(("min_words", "max_words", "min_frequency"), ("sequitur", "frequency")),
    "start_rule": ("sequitur",),
}


class RankingOptionError(ValueError):
    """An unknown method, or an option that cannot be used. The message is one line for the user."""

    exit_status = WRONG_CALL


@dataclass(frozen=True)
class RankingConfig:
    """A method, the text that it reads, and its options."""

    method: str = GIST
    text: TextChoice = "narrative"
    top: int | None = None
    profile: Profile = "default"
    stop_list: frozenset[str] = frozenset()
    drop_web_phrases: bool = False
    options: MethodOptions = field(default_factory=MethodOptions)

    @classmethod
    def parse(cls, **given: Any) -> Self:
        """Validate keyword arguments for the fields of this class and of `MethodOptions`. `None` means the default."""
        values = {name: _checked(name, value) for name, value in given.items() if value is not None}
        method = values.setdefault("method", "cvalue" if values.get("profile") == "paper" else GIST)
        chosen = {name: values.pop(name) for name in _METHODS_OF if name in values}
        for name in chosen:
            if method not in _METHODS_OF[name]:
                raise RankingOptionError(f"{name} is an option of {' and '.join(_METHODS_OF[name])}, not of {method}")
        options = MethodOptions(**chosen)
        if options.min_words > options.max_words:
            raise RankingOptionError(f"min_words is {options.min_words}, but max_words is only {options.max_words}")
        if options.kea_model:
            trained_with = "paper" if load_kea_model(options.kea_model).of_paper_profile else "default"
            if trained_with != values.get("profile", "default"):
                raise RankingOptionError(
                    f"{options.kea_model} knows only the stems of the {trained_with} profile; use that"
                )
        return cls(**values, options=options)

    @property
    def is_stored(self) -> bool:
        """Whether to store the result. Lists are stored by method and text, so any other option must be the default."""
        return self == RankingConfig(self.method, self.text)

    def language(self, code: str) -> Language:
        return language_for(language_code(code), self.profile, self.stop_list)

    @cached_property
    def _stop_phrases(self) -> frozenset[str]:
        return frozenset(entry for entry in self.stop_list if " " in entry)

    def without_stop_phrases(self, pages: Sequence[Page], language: Language) -> Sequence[Page]:
        phrases = self._stop_phrases | web_phrases(language.code) if self.drop_web_phrases else self._stop_phrases
        if not phrases:
            return pages
        strike = phrase_remover(phrases)
        struck = {text: strike(text) for text in {text for page in pages for text in page.texts}}
        return [
            replace(
                page,
                texts=[struck[text] for text in page.texts],
                title=strike(page.title),
                description=strike(page.description),
                keywords=strike(page.keywords),
                link_texts=list(map(strike, page.link_texts)),
            )
            for page in pages
        ]


def language_code(name: str) -> str:
    """The code of a language as data sets write it: "fr", "fr-CA" or "French"."""
    name = name.strip().lower().replace("_", "-").partition("-")[0]
    return _LANGUAGE_CODES.get(name, name)


def method_options(method: str, given: dict[str, Any]) -> dict[str, Any]:
    """Those of the options that apply to this method."""
    return {name: value for name, value in given.items() if method in _METHODS_OF.get(name, (method,))}


def _choices(annotation: Any) -> tuple[Any, ...]:
    """The values that a field of this type may have."""
    if annotation is bool:
        return True, False
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return tuple(choice for member in get_args(annotation) for choice in _choices(member))


_CHOICES = {item.name: _choices(item.type) for item in (*fields(RankingConfig), *fields(MethodOptions))}
_CHOICES["method"] = (GIST, *METHODS)
del _CHOICES["options"]


def _checked(name: str, value: Any) -> Any:
    if name not in _CHOICES:
        raise RankingOptionError(f"there is no option {name!r}; the options are {', '.join(_CHOICES)}")
    if name == "stop_list":
        return _stop_list(value)
    if name == "kea_model":
        return Path(value)
    if name in _COUNTS:
        if not isinstance(value, int) or value < 1:
            raise RankingOptionError(f"{name} must be a whole number from 1, not {value!r}")
    elif value not in _CHOICES[name]:
        raise RankingOptionError(f"{name} cannot be {value!r}; choose from {', '.join(map(str, _CHOICES[name]))}")
    return value


def _stop_list(source: FileName | Iterable[str]) -> frozenset[str]:
    if isinstance(source, str | PathLike):
        return _read_stop_list(source)
    return frozenset(filter(None, map(_stop_entry, source)))


def _stop_entry(text: str) -> str:
    return fold(clean_text(text)).strip("\"'“”‘ ")


def _read_stop_list(file: FileName) -> frozenset[str]:
    """Words and phrases, one a line or separated by commas. `#` or `|` begins a comment."""
    entries = set()
    for number, line in enumerate(read_text(file).split("\n"), 1):
        for entry in map(_stop_entry, _SEPARATORS.split(_COMMENT.sub("", line))):
            if len(entry.split()) > MAX_STOP_PHRASE_WORDS:
                raise InputError(f"{file_label(file, number)}: put each stop word or phrase on a line of its own")
            entries.add(entry)
    if not entries - {""}:
        raise InputError(f"{file_label(file)}: the stop list holds no words")
    return frozenset(entries - {""})
