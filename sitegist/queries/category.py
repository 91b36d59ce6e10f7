"""A category's own summary, drawn from those of its sites."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from heapq import nlargest
from math import sqrt
from statistics import fmean

from sitegist.queries.wording import content_stems, stems, weight


@dataclass(frozen=True)
class CommonPhrase:
    phrase: str
    score: float  # 1 for the first
    sites: int


def common_phrases(summaries: Iterable[Sequence[str]], top: int = 25) -> list[CommonPhrase]:
    """A phrase scores by its ranks in the summaries, and by how many of them use its words at all."""
    points: dict[tuple[str, ...], float] = defaultdict(float)
    sites, sites_by_word = Counter[tuple[str, ...]](), Counter[str]()
    spelling: dict[tuple[str, ...], str] = {}
    for phrases in summaries:
        own = {key: phrase for phrase in phrases if (key := stems(phrase))}
        for rank, (key, phrase) in enumerate(own.items(), 1):
            points[key] += weight(rank)
            # A form in lower case is the one from running text.
            spelling[key] = max(spelling.get(key, phrase), phrase, key=str.islower)
        sites.update(own.keys())
        sites_by_word.update(set(content_stems(" ".join(phrases))))

    def spread(phrase: str) -> float:
        return fmean([sites_by_word[word] for word in content_stems(phrase)] or [1])

    scores = {key: value * sqrt(spread(spelling[key])) for key, value in points.items()}
    best = nlargest(top, scores, key=scores.__getitem__)
    return [CommonPhrase(spelling[key], round(scores[key] / scores[best[0]], 4), sites[key]) for key in best]
