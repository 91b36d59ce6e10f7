"""Dividing sites into groups by their vectors, and naming each group by phrases of its sites.

Ward's method gives the first groups, and k-means improves them. Neither step uses random numbers.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from extraction.arrays import Floats, Ints, unit_vectors
from extraction.blas import one_thread
from extraction.meaning.vectors import embed
from sitegist.choices import MAX_GROUPS
from sitegist.queries.near_topics import towards_topics
from sitegist.queries.site_vectors import site_vectors
from sitegist.queries.wording import content_stems, distinct_phrases, stems, weight
from storage.records import Filter, Row
from storage.store import Store

MAX_DEFAULT_COUNT = 30
CLEAR_SILHOUETTE = 0.3  # groups that are this distinct decide the default count
NAME_PHRASES, PHRASES = 3, 10
_WARD_SITES = 3000  # its cost is quadratic
_SYNONYMS = 0.75  # the cosine above which two phrases say the same
_NAMING_SITES, _CANDIDATES = 200, 300  # for each group


@dataclass(frozen=True)
class Group:
    number: int  # from 1, largest first
    name: str  # its first phrases
    phrases: list[str]
    rows: list[Row]  # the most typical first


@one_thread()
def find_groups(store: Store, count: int | None, where: Filter) -> list[Group]:
    if count is not None and not 1 <= count <= MAX_GROUPS:
        raise ValueError(f"count must be from 1 to {MAX_GROUPS:,}")
    rows = defaultdict(list)
    for row in store.rows.all(where):
        rows[row.site].append(row)
    sites, matrix = site_vectors(store, where)
    listed = [sorted(rows[site], key=lambda row: (row.id, row.url, row.list)) for site in sites.tolist()]
    # In an order that does not depend on that of the lists.
    order = sorted(
        (at for at, own in enumerate(listed) if own), key=lambda at: (matrix[at].tobytes(), listed[at][0].url)
    )
    if not order:
        return []
    listed, vectors = [listed[at] for at in order], matrix[order]
    labels = cluster(towards_topics(vectors), count)
    members = sorted(
        (np.flatnonzero(labels == each) for each in np.unique(labels)),
        key=lambda own: (-sum(len(listed[at]) for at in own), own[0]),
    )
    centroids = unit_vectors(np.array([vectors[own].mean(axis=0) for own in members]))
    [(language, _)] = Counter(own[0].language for own in listed).most_common(1)
    groups = []
    for index, own in enumerate(members):
        sample = own[:: -(-len(own) // _NAMING_SITES)]
        rivals = np.delete(centroids, index, axis=0)
        phrases = _phrases([listed[at][0] for at in sample], vectors[sample], rivals, language)
        typical = own[np.argsort(-(vectors[own] @ centroids[index]).round(4), kind="stable")]
        name = ", ".join(phrases[:NAME_PHRASES])
        groups.append(Group(index + 1, name, phrases, [row for at in typical for row in listed[at]]))
    return groups


def cluster(vectors: Floats, count: int | None) -> Ints:
    """Each vector's group. Equal vectors are never parted, so there may be fewer groups than `count`."""
    if len(vectors) < 2:
        return np.zeros(len(vectors), dtype=int)
    vectors = vectors.astype(float)
    step = -(-len(vectors) // _WARD_SITES)
    count = count or _default_count(vectors[::step], len(vectors))
    # The main axes hold the broad subjects, and the rest is detail that would blur a division into few groups.
    axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -max(2 * count, 8) :]
    points = unit_vectors(vectors @ axes)
    sample = points[::step]
    first = fcluster(linkage(sample.round(9), "ward"), count, "maxclust")
    centres = np.array([sample[first == each].mean(axis=0) for each in np.unique(first)])
    centres = np.unique(centres.round(6), axis=0)
    labels: Ints = KMeans(len(centres), init=centres, n_init=1).fit_predict(points)
    return labels


def _default_count(sample: Floats, sites: int) -> int:
    """Twice the square root of the number of sites, unless they fall clearly into fewer groups."""
    most = max(2, min(round(2 * sqrt(sites)), round(sites / 3), MAX_DEFAULT_COUNT))
    tree, distances = linkage(sample, "ward"), np.maximum(1 - sample @ sample.T, 0)
    np.fill_diagonal(distances, 0)
    cuts = {count: fcluster(tree, count, "maxclust") for count in range(2, most + 1)}
    silhouettes = {
        count: silhouette_score(distances, labels, metric="precomputed")
        for count, labels in cuts.items()
        if 1 < len(set(labels)) < len(sample)
    }
    enough = max(CLEAR_SILHOUETTE, max(silhouettes.values(), default=0) - 0.03)
    return next((count for count, value in silhouettes.items() if value >= enough), most)


def _phrases(rows: Sequence[Row], vectors: Floats, rivals: Floats, language: str) -> list[str]:
    """Phrases that are near these sites and far from the other groups. Each is for sites that the earlier ones miss."""
    merits = _candidates(rows, language)
    candidates = sorted(merits, key=merits.__getitem__, reverse=True)[:_CANDIDATES]
    meanings, weights = embed(candidates), np.array([merits[phrase] for phrase in candidates])
    elsewhere = (meanings @ rivals.T).max(axis=1, initial=0, keepdims=True)
    nearness = np.maximum(meanings @ vectors.T - elsewhere / 3, 1e-3)
    chosen, covered = list[str](), np.zeros(len(rows))
    while len(chosen) < PHRASES and weights.any():
        best = int((np.maximum(nearness - 0.7 * covered, 1e-6).mean(axis=1) * weights).argmax())
        weights[best] = 0
        if len(longer := distinct_phrases([*chosen, candidates[best]], PHRASES)) > len(chosen):
            chosen, covered = longer, np.maximum(covered, nearness[best])
            weights[meanings @ meanings[best] > _SYNONYMS] /= 4
    return chosen


def _candidates(rows: Sequence[Row], language: str) -> dict[str, float]:
    """The sites' phrases, each with a weight for how well it would serve in a name, whatever it means."""
    points, users = defaultdict[tuple[str, ...], float](float), Counter[str]()
    spellings, in_language = dict[tuple[str, ...], str](), set[tuple[str, ...]]()
    for row in rows:
        for rank, item in enumerate(row.phrases, 1):
            key = stems(item.phrase)
            points[key] += weight(rank)
            spellings[key] = max(
                spellings.get(key, item.phrase), item.phrase, key=lambda x: (x.islower(), not x.isupper())
            )
            if row.language == language:
                in_language.add(key)
        users.update({word for item in row.phrases for word in content_stems(item.phrase)})

    def merit(key: tuple[str, ...], phrase: str) -> float:
        """Best is a short phrase in the list's main language, whose words several sites use, and not a proper name."""
        shared = min([users[word] for word in content_stems(phrase)] or [1])
        is_name = len(key) > 1 and shared == 1 and all(not word[0].islower() for word in phrase.split() if word[3:])
        form = (1 if key in in_language else 0.5) * (0.7 if is_name else 1) * 0.85 ** max(len(key) - 2, 0)
        return float(form * (points[key] * shared) ** 0.12)

    return {phrase: merit(key, phrase) for key, phrase in spellings.items()}
