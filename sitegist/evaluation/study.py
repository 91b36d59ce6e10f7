"""The user study: blind, shuffled rating sheets, and the key that says which lists held each phrase."""

import csv
import os
import random
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from sitegist.ranking.config import RankingConfig, RankingOptionError, method_options
from userfiles.escaping import escape_formula
from userfiles.inputs import FileName, InputError, read_text

KEY_FILE = "key.json"
PAPER_LISTS = tuple(f"{method}/{text}" for method in ("tfidf", "kea", "cvalue") for text in ("all", "narrative"))
_TEXTS: dict[str, dict[str, Any]] = {
    "narrative": {"text": "narrative"},
    "all": {"text": "all"},
    "no-web": {"text": "all", "drop_web_phrases": True},
}


class StudySite(Struct, frozen=True):
    """A site in the study's key, with the phrases of each list by the list's name."""

    id: str
    url: str
    lists: dict[str, list[str]]

    def item(self, phrase: str) -> str:
        """A phrase's code on the sheets. A spreadsheet may turn the phrase into a date or a number, but not this."""
        return "p" + blake2b(f"{self.id}\n{self.url}\n{phrase.casefold()}".encode(), digest_size=6).hexdigest()

    def items(self) -> dict[str, str]:
        """Each distinct phrase of all lists, by its code."""
        return {self.item(phrase): phrase for phrases in self.lists.values() for phrase in phrases}


def config_of(name: str, **options: Any) -> RankingConfig:
    """The ranking that a list's name stands for: METHOD or METHOD/TEXT, where TEXT is narrative, all or no-web."""
    method, _, text = name.partition("/")
    if text and text not in _TEXTS:
        raise RankingOptionError(f"in {name!r}, the text must be one of {', '.join(_TEXTS)}")
    return RankingConfig.parse(method=method, **method_options(method, options) | _TEXTS[text or "narrative"])


def write_study(
    folder: FileName,
    sites: Sequence[str] = (),
    lists: Sequence[str] = PAPER_LISTS,
    *,
    raters: int = 1,
    seed: int = 0,
    db: str | os.PathLike[str] | None = None,
    **options: Any,
) -> list[Path]:
    """Write a sheet for each rater, and the key, for these stored sites or all. Return the sheets."""
    # Reading a study needs neither, and they are slow to import.
    from sitegist.queries import Library
    from sitegist.ranking.stored import rank_rows

    configs = {name: config_of(name, **options) for name in lists}
    with Library(db) as library:
        chosen = [library.site(name) for name in sites] or [row for row in library.sites() if row.crawled_at]
        rows = list({row.site or row.url: row for row in chosen}.values())
        ranked = {
            name: [[item.phrase for item in found] for _, found in rank_rows(library.store, rows, config)]
            for name, config in configs.items()
        }
    study = [StudySite(row.id, row.url, {name: ranked[name][n] for name in ranked}) for n, row in enumerate(rows)]
    if sites and (empty := [site.url for site in study if not site.items()]):
        raise InputError(f"{empty[0]} has no phrases to rate")
    return write_sheets(Path(folder), [site for site in study if site.items()], raters, seed)


def write_sheets(folder: Path, sites: Sequence[StudySite], raters: int, seed: int) -> list[Path]:
    if not sites:
        raise InputError("no stored site has phrases to rate")
    sheets = [folder / f"rater-{number}.csv" for number in range(1, raters + 1)]
    if taken := [path for path in (folder / KEY_FILE, *sheets) if path.exists()]:
        raise InputError(f"{taken[0]} is already there, and may belong to a study under way; choose a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / KEY_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(sites)))
    for sheet in sheets:
        with sheet.open("x", encoding="utf-8-sig", newline="") as out:  # Excel needs the byte-order mark
            csv.writer(out).writerows(_rows(sites, random.Random(f"{seed} {sheet.name}")))
    return sheets


def _rows(sites: Sequence[StudySite], rng: random.Random) -> Iterator[list[object]]:
    yield ["item", "site", "phrase", "rating"]
    for site in rng.sample(sites, len(sites)):
        items = sorted(site.items().items())
        for item, phrase in rng.sample(items, len(items)):
            yield [item, escape_formula(site.url), escape_formula(phrase), ""]


def read_key(file: FileName) -> list[StudySite]:
    try:
        return msgspec.json.decode(read_text(file), type=list[StudySite])
    except msgspec.DecodeError as error:
        raise InputError(f"{file}: it is not the key of a study ({error})") from None
