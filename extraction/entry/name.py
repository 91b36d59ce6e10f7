"""Choose the name of a site's owner, by weighing the evidence for each candidate."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from math import log1p
from typing import NamedTuple

from extraction.entry.linear import Features, Weights, score
from extraction.entry.name_candidates import (
    LEADING_PHRASES,
    MAX_PAGES,
    NameCandidate,
    has_legal_form,
    keys_overlap,
    name_candidates,
    name_key,
)
from extraction.entry.wording import count_wording
from extraction.pages.page import Page
from extraction.results import Phrase
from extraction.site_text import SiteText

MIN_SCORE = 3.5  # more than a key phrase gets if nothing else speaks for it
_MAX_TEXT_CHARS, _MAX_PLACES = 60_000, 20
_MAX_SHORT_CHARS = 4
_DECLARATIONS = ("home title", "markup", "logo", "copyright", "heading")
_HOST = re.compile(r"//(?:www\d?\.)?([^/:\s]+)")
_PROFILE = re.compile(r"(?:facebook|instagram|twitter|//x|linkedin|youtube|github)\.com/(?:company/|@)?([\w.-]+)")


class Name(NamedTuple):
    text: str
    url: str  # of a page that gives it


def choose_name(candidates: Sequence[tuple[Name, Features]], weights: Weights) -> Name | None:
    """The best of `described_names`, unless the evidence for it is weak."""
    name, features = max(candidates, key=lambda pair: score(pair[1], weights), default=(None, {}))
    is_confirmed = sum(source in features for source in _DECLARATIONS) > 1
    return name if is_confirmed or score(features, weights) >= MIN_SCORE else None


def described_names(site: SiteText, phrases: Sequence[Phrase]) -> list[tuple[Name, Features]]:
    """Each candidate for the name, with its features."""
    candidates = name_candidates(site.pages, phrases)
    evidence = _Evidence(site, phrases, candidates)
    described: list[tuple[Name, Features]] = []
    for candidate in candidates:
        name = Name(evidence.best_form(candidate), next(iter(candidate.sources.values()))[0])
        described.append((name, evidence.of_sources(candidate) | evidence.of_wording(name.text)))
    return described


def _host_keys(home: Page) -> set[str]:
    """The site's host name, whole and by its labels, as the keys of names."""
    hosts = _HOST.findall(f"{home.url} {home.canonical}")
    return {name_key(part) for host in hosts for part in (host, *host.split(".")[:-1]) if len(part) > 2}


class _Evidence:
    def __init__(self, site: SiteText, phrases: Sequence[Phrase], candidates: Sequence[NameCandidate]) -> None:
        self.language = site.language
        self.pages = min(len(site.pages), MAX_PAGES)
        self.text = "\n".join(site.texts)[:_MAX_TEXT_CHARS]
        self.lower_text = self.text.lower()
        self.description = name_key(site.pages[0].description)
        self.hosts = _host_keys(site.pages[0])
        profiles = _PROFILE.findall(" ".join(site.pages[0].link_targets))
        self.handles = self.hosts.union(map(name_key, profiles)) - {""}
        self.phrases = {name_key(phrase.phrase): phrase.score for phrase in reversed(phrases[:LEADING_PHRASES])}
        self.first_phrase = name_key(phrases[0].phrase) if phrases else ""
        self.home_title = name_key(site.pages[0].title)
        self.titles = [name_key(page.title) for page in site.pages[:MAX_PAGES]]
        self.declared = {kind: [name.key for name in candidates if kind in name.sources] for kind in _DECLARATIONS}

    def best_form(self, candidate: NameCandidate) -> str:
        """The commonest way of writing it, with both capitals and small letters if the site ever does so."""
        forms = candidate.forms.copy()
        for lower in dict.fromkeys(map(str.lower, candidate.forms)):
            written = (self.text[start : start + len(lower)] for start in islice(self._places(lower), _MAX_PLACES))
            forms.update(form for form in written if form.lower() == lower)
        return max(forms, key=lambda form: (not (form.isupper() or form.islower()), forms[form]))

    def _places(self, lower: str) -> Iterator[int]:
        start = -1
        while (start := self.lower_text.find(lower, start + 1)) >= 0:
            yield start

    def _uses(self, lower: str) -> int:
        """A short name is counted only as a whole word, since "Up" is also in "support"."""
        if len(lower) > _MAX_SHORT_CHARS or self.language.segmenter:
            return self.lower_text.count(lower)
        return len(re.findall(rf"{re.escape(lower)}(?<!\w.{{{len(lower)}}})(?!\w)", self.lower_text))

    def of_sources(self, candidate: NameCandidate) -> dict[str, float]:
        key, sources = candidate.key, candidate.sources
        features: dict[str, float] = dict.fromkeys(sources, 1)
        features |= {f"within {kind}": any(key in other for other in keys) for kind, keys in self.declared.items()}
        return features | {
            "copyright confirmed": "copyright" in sources and not {"logo", "markup", "title"}.isdisjoint(sources),
            "share of titles": len(sources.get("title", ())) / (self.pages + 1),
            "within titles": sum(key in title for title in self.titles) / (self.pages + 1),
            "kinds of source": log1p(len({source.removesuffix(" opening") for source in sources} - {"title"})),
            "opens the home title": self.home_title.startswith(key),
            "within the description": key in self.description,
            "opens the description": self.description.startswith(key),
            "is the host name": key in self.hosts and set(sources) != {"phrase"},
            "is a handle": key in self.handles,
            "is like a handle": any(keys_overlap(key, handle, 0.5) for handle in self.handles),
            "phrase score": self.phrases.get(key, 0),
            "first phrase": key == self.first_phrase,
            "holds the first phrase": bool(self.first_phrase) and self.first_phrase in key,
            "part of a declared name": any(
                key != other and key in other for kind in ("home title", "markup") for other in self.declared[kind]
            ),
        }

    def of_wording(self, name: str) -> dict[str, float]:
        lower, words = name.lower(), name.split()
        uses = self._uses(lower)
        content = [word for word in words if word.lower() not in self.language.stop_words]
        return {
            "uses": log1p(uses),
            "used once": uses < 2,
            "uses in small letters": min(self.text.count(lower), uses) / (uses + 1) if lower != name.upper() else 0,
            "small letters": sum(map(str.islower, content)) / max(len(content), 1),
            "function words": min(len(words) - len(content), 2),
            "one word": len(words) == 1,
            "extra words": max(len(words) - 4, 0),
            "short": len(name) < 4,
            "organisation": len(words) > 1 and (has_legal_form(name) or count_wording("organisation", name) > 0),
            "comma": "," in name,
        }
