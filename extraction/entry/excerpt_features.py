"""What is weighed in choosing among excerpts."""

import re
from collections.abc import Sequence
from math import log, log1p

import numpy as np

from extraction.arrays import Floats
from extraction.entry.excerpts import DAY_OR_PRICE, Excerpt, word_count
from extraction.entry.linear import Features
from extraction.entry.name_candidates import name_key
from extraction.entry.wording import count_wording
from extraction.gist.analysis import SiteAnalysis
from extraction.results import Phrase

_ZONES = (
    "home description",
    "home opening",
    "home body",
    "about opening",
    "about body",
    "dated page",
    "heading",
    "link",
    "list",
    "footer",
    "quotation",
)
_CUES = ("we", "offer", "reader", "writer")
_LEADING_PHRASES = 10
_ENOUGH_WORDS = 4
_WORDS = re.compile(r"[^\W_]+")
_YEAR = re.compile(r"\b20\d\d\b")


def without_name(text: str, name: str) -> str:
    """What a text says besides the name, in lower case."""
    return text.lower().replace(name.lower(), " ") if name else text.lower()


def excerpt_features(
    excerpts: Sequence[Excerpt],
    vectors: Floats,
    analysis: SiteAnalysis,
    name: str,
    phrases: Sequence[Phrase],
    site_vector: Floats,
) -> list[Features]:
    """`vectors` has a row for each excerpt."""
    subjects = [one.phrase.lower() for one in phrases[:_LEADING_PHRASES] if name_key(one.phrase) not in name_key(name)]
    stop_words = analysis.site.language.stop_words
    closeness = vectors @ site_vector
    typicality = (vectors @ vectors.T).mean(axis=1)
    mean_typicality = float(np.mean(typicality))
    described: list[Features] = []
    for excerpt, close, typical in zip(excerpts, closeness.tolist(), typicality.tolist(), strict=True):
        lower = without_name(excerpt.text, name)
        features = _place(excerpt, analysis) | _wording(excerpt.text, analysis) | _naming(excerpt, name)
        subject = {
            "closeness": 3 * close,
            "content": log1p(min(sum(word not in stop_words for word in _WORDS.findall(lower)), _ENOUGH_WORDS)),
            "offer or definition": features["defines"] or features["offer"],
            "typicality": 3 * (typical - mean_typicality),
            "key phrases": log1p(sum(phrase in lower for phrase in subjects)),
        }
        if excerpt.kind in ("metadata", "title", "line"):  # with no relevance, these must count for more
            features |= {f"{feature}, unranked": value for feature, value in subject.items()}
        described.append(features | subject)
    return described


def _place(excerpt: Excerpt, analysis: SiteAnalysis) -> dict[str, float]:
    features = {"bias": 1, excerpt.kind: 1, "relevance": 3 * excerpt.relevance}
    features["root of relevance"] = 3 * max(excerpt.relevance, 0) ** 0.5
    features["tagged"] = analysis.site.language.is_tagged
    return features | {zone: bool(analysis.zones.of_texts[zone][excerpt.paragraph]) for zone in _ZONES}


def _wording(text: str, analysis: SiteAnalysis) -> dict[str, float]:
    cues, words = analysis.site.language.cues, _WORDS.findall(text.lower())
    features: dict[str, float] = {cue: not cues.get(cue, frozenset()).isdisjoint(words) for cue in _CUES}
    return features | {
        "length": log(word_count(text) / 15),
        "refers back": bool(words) and words[0] in cues.get("refers_back", ()),
        "defines": count_wording("definition", text) > 0,
        "founding": count_wording("founding", text) > 0,
        "praise": log1p(count_wording("praise", text)),
        "appeal": count_wording("appeal", text) > 0,
        "instruction": count_wording("instruction", text) > 0,
        "year": bool(_YEAR.search(text)) and not count_wording("founding", text),
        "organisation": count_wording("organisation", text) > 0,
        "day or price": bool(DAY_OR_PRICE.search(text)),
        "exclaims or asks": "!" in text or "?" in text,
        "commas": log1p(text.count(",")),
        "capitals": sum(word[0].isupper() for word in text.split()) / len(text.split()),
    }


def _naming(excerpt: Excerpt, name: str) -> dict[str, float]:
    key, text = name_key(name), name_key(excerpt.text)
    is_added = excerpt.text.startswith(f"{name}: ")
    return {
        "name added": is_added,
        "has the name": bool(key) and key in text and not is_added,
        "opens with the name": bool(key) and text.startswith(key) and not is_added,
    }
