"""Compose a description from a site's name and phrases, for a site that has none to quote."""

from collections.abc import Sequence

import numpy as np

from extraction.arrays import Floats
from extraction.entry.name_candidates import name_key
from extraction.entry.wording import wording
from extraction.gist.analysis import SiteAnalysis
from extraction.meaning.vectors import embed
from extraction.results import Phrase
from extraction.wordlists import load_wordlist

_SUBJECTS = 3
_MAX_WORDS = 3  # of a phrase
_MIN_CLOSENESS = 0.3  # of a phrase to the site
_MAX_LIKENESS = 0.7  # of two subjects
_CANDIDATES_SEARCHED = 150


def composed_descriptions(
    analysis: SiteAnalysis, name: str, phrases: Sequence[Phrase], vector: Floats
) -> dict[str, str]:
    """A sentence in the site's language, or none. `vector` is the site's."""
    language, sentences = analysis.site.language, load_wordlist("entry")
    if not name or language.code not in sentences["sentence_of_subjects"]:
        return {}
    kind = _kind_of_owner(analysis, name, vector)
    subjects = _subjects(analysis, name, kind, phrases, vector)
    if not subjects:
        return {}
    listed = f" {language.conjunction} ".join(filter(None, (", ".join(subjects[:-1]), subjects[-1])))
    forms = ["sentence_of_subjects"] + ["sentence_of_kind"] * bool(kind)
    article = "an" if kind.startswith(tuple("aeio")) else "a"
    return {
        form: sentences[form][language.code].format(name=name, a=article, kind=kind, subjects=listed) for form in forms
    }


def _kind_of_owner(analysis: SiteAnalysis, name: str, vector: Floats) -> str:
    """A phrase such as "chess club", whose main word is a kind of organisation that the name or home title has."""
    language, candidates = analysis.site.language, analysis.candidates
    heads = {word.lower() for word in wording("organisation").findall(f"{name} {analysis.site.pages[0].title}")}
    if not heads:
        return ""
    spans = zip(candidates.starts[:_CANDIDATES_SEARCHED].tolist(), candidates.ends.tolist(), strict=False)
    texts = [analysis.corpus.text(start, end) for start, end in spans]
    kinds = [
        text
        for text in texts
        if " " in text and _is_common_noun(text, analysis) and text.lower().split()[0 if language.adjectives_follow else -1] in heads
    ]
    return kinds[int(np.argmax(embed(kinds) @ vector))] if kinds else ""


def _subjects(analysis: SiteAnalysis, name: str, kind: str, phrases: Sequence[Phrase], vector: Floats) -> list[str]:
    """The key phrases that are nearest to the site's subject and unlike each other."""
    common = [one for one in phrases if _is_common_noun(one.phrase, analysis)]
    common = [one for one in common if name_key(name) not in name_key(one.phrase) and one.phrase not in kind]
    vectors = embed([one.phrase for one in common])
    closeness = vectors @ vector
    chosen: list[int] = []
    for one in np.argsort(-(closeness + [one.score for one in common]), kind="stable").tolist():
        if closeness[one] >= _MIN_CLOSENESS and (vectors[chosen] @ vectors[one] < _MAX_LIKENESS).all():
            chosen.append(one)
    return [common[one].phrase for one in chosen[:_SUBJECTS]]


def _is_common_noun(phrase: str, analysis: SiteAnalysis) -> bool:
    words = phrase.split()
    if analysis.site.language.capital_nouns:  # then only a lone noun is sure to fit the sentence
        return len(words) == 1 and phrase.istitle()
    return len(words) <= _MAX_WORDS and phrase.islower()
