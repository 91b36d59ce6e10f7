"""The labelled sites, each with its candidate names and excerpts."""

import json
import runpy
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from extraction.arrays import Floats
from extraction.entry.contact import add_contact
from extraction.entry.description import Choices, site_choices
from extraction.entry.linear import Features, Weights
from extraction.entry.name import Name, choose_name, described_names
from extraction.gist.analysis import SiteAnalysis
from extraction.gist.sentences import RankedSentence
from extraction.gist.site import site_gist
from extraction.language_detection import split_by_language
from extraction.meaning.site_vector import site_vector
from extraction.pages.page import Page
from extraction.results import SUMMARY_SIZE, Phrase, Summary
from extraction.site_text import SiteText
from extraction.summary import method_top_keys
from extraction.text.language import load_language

# Model-labelled, blind to source and rank, in the form that score_profiles.py takes with --ratings.
RATINGS = Path(__file__).with_name("ratings.jsonl")


@dataclass(frozen=True)
class LabelledSite:
    id: str
    analysis: SiteAnalysis
    town: str | None
    phrases: list[Phrase]
    sentences: list[RankedSentence]
    vector: Floats
    names: list[tuple[Name, Features]]
    is_accepted: Callable[[str], bool]  # as its name
    rating: Callable[[str], int | None]  # of an excerpt

    def choices(self, name_weights: Weights) -> Choices:
        name = choose_name(self.names, name_weights)
        return site_choices(self.analysis, name, self.town, self.phrases, self.sentences, self.vector)


def labelled_sites(shared: Path, crawled: Iterable[tuple[str, list[Page]]]) -> list[LabelledSite]:
    scorer = runpy.run_path(str(shared / "tools/score_profiles.py"))
    profiles, own = _by_id(shared / "directory/profiles.jsonl"), _by_id(RATINGS)

    def labelled(site_id: str, pages: list[Page]) -> LabelledSite:
        code, kept = split_by_language(pages)
        text = SiteText(kept, load_language(code))
        analysis = SiteAnalysis(text, method_top_keys(text))
        phrases, sentences = site_gist(analysis, SUMMARY_SIZE)
        contact = Summary(language=code, lists={})
        add_contact(contact, pages)
        accepted = set(map(scorer["name_key"], profiles[site_id]["names"]))
        ratings = own.get(site_id, {}).get("ratings", {}) | profiles[site_id]["ratings"]
        return LabelledSite(
            site_id,
            analysis,
            contact.town,
            phrases,
            sentences,
            site_vector(analysis.text_vector, phrases),
            described_names(text, phrases),
            lambda name: scorer["name_key"](name) in accepted,
            lambda excerpt: ratings.get(scorer["text_key"](excerpt)),
        )

    return sorted((labelled(*site) for site in crawled if site[0] in profiles), key=lambda site: site.id)


def _by_id(path: Path) -> dict[str, Any]:
    return {row["id"]: row for row in map(json.loads, path.read_text(encoding="utf-8").splitlines())}
