"""What introduces a site: its name, which also leads its phrases, its description and its key sentences."""

import re
from collections.abc import Sequence

import numpy as np

from extraction.arrays import Floats
from extraction.entry.description import choose_description, choose_sentences, site_choices
from extraction.entry.linear import shipped_models
from extraction.entry.name import Name, choose_name, described_names
from extraction.entry.name_candidates import keys_overlap, name_key
from extraction.gist.analysis import SiteAnalysis
from extraction.gist.evidence import MAX_PAGE_URLS
from extraction.gist.sentences import RankedSentence
from extraction.results import Evidence, Phrase, Summary
from extraction.site_text import SiteText

_VARIANT_SHARE = 0.66  # a phrase that is this much of the name, or the other way round, is a variant of it
_QUOTED_CHARS = 150  # on each side of the name


def introduce(summary: Summary, analysis: SiteAnalysis, sentences: Sequence[RankedSentence], vector: Floats) -> None:
    """Fill in the name, description and key sentences of a summary that has its gist and town."""
    site, phrases, models = analysis.site, summary.lists["gist"], shipped_models()
    name, summary.lists["gist"] = named_phrases(site, phrases)
    if name:
        summary.name, summary.sources["name"] = name
    choices = site_choices(analysis, name, summary.town, phrases, sentences, vector)
    summary.sentences = choose_sentences(choices, models.description, models.sentence)
    if excerpt := choose_description(choices, models.description):
        page = site.use_pages[np.argmax(site.use_texts == excerpt.paragraph)]
        summary.description, summary.sources["description"] = excerpt.text, site.pages[page].url


def named_phrases(site: SiteText, phrases: list[Phrase]) -> tuple[Name | None, list[Phrase]]:
    """The site's name, and its key phrases with that name in front, which may make them one more."""
    name = choose_name(described_names(site, phrases), shipped_models().name) if phrases else None
    return name, lead_with_name(site, name, phrases) if name else phrases


def lead_with_name(site: SiteText, name: Name, phrases: Sequence[Phrase]) -> list[Phrase]:
    """The name, with the best phrase's score, then the phrases that are not variants of it."""
    key = name_key(name.text)
    same = next((one for one in phrases if one.phrase.lower() == name.text.lower()), None)
    pages, evidence = (same.pages, same.evidence) if same else _uses(site, name)
    others = [one for one in phrases if not keys_overlap(name_key(one.phrase), key, _VARIANT_SHARE)]
    return [Phrase(name.text, phrases[0].score, pages, evidence), *others]


def _uses(site: SiteText, name: Name) -> tuple[int, Evidence]:
    """How many pages write the name, and the evidence. One that is only a logo's text has the page that gave it."""
    lower = name.text.lower()
    whole = re.compile(rf"(?<![a-z0-9]){re.escape(name.text)}(?![a-z0-9])", re.IGNORECASE)
    found = {
        number: match
        for number, text in enumerate(site.texts)
        if lower in text.lower() and (match := whole.search(text))
    }
    if not found:
        return 1, Evidence((name.url,), name.text)
    pages = np.unique(site.use_pages[np.isin(site.use_texts, list(found))]).tolist()
    match = next((one for one in found.values() if one.string.endswith(".")), next(iter(found.values())))
    start, end = max(match.start() - _QUOTED_CHARS, 0), match.end() + _QUOTED_CHARS
    quoted = "… " * (start > 0) + " ".join(match.string[start:end].split()) + " …" * (end < len(match.string))
    return len(pages), Evidence(tuple(site.pages[page].url for page in pages[:MAX_PAGE_URLS]), quoted)
