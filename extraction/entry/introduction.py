"""What introduces a site: its name, which also leads its phrases, its description and its key sentences."""

from collections.abc import Sequence

import numpy as np

from extraction.arrays import Floats
from extraction.entry.description import choose_description, choose_sentences, site_choices
from extraction.entry.linear import shipped_models
from extraction.entry.name import Name, choose_name, described_names
from extraction.entry.name_candidates import keys_overlap, name_key
from extraction.gist.analysis import SiteAnalysis
from extraction.gist.evidence import name_evidence
from extraction.gist.sentences import RankedSentence
from extraction.results import Phrase, Summary
from extraction.site_text import SiteText

_VARIANT_SHARE = 0.66  # a phrase that is this much of the name, or the other way round, is a variant of it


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
    evidence = (same and same.evidence) or name_evidence(site, name.text, name.url)
    others = [one for one in phrases if not keys_overlap(name_key(one.phrase), key, _VARIANT_SHARE)]
    return [Phrase(name.text, phrases[0].score, len(evidence.page_urls), evidence), *others]
