"""Filing the rows that have no category, by the rows that have one and by the categories' names."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain, islice

import numpy as np
from msgspec.structs import replace
from scipy.sparse import csr_array
from sklearn.preprocessing import MultiLabelBinarizer

from extraction.arrays import Floats, unit_vectors
from extraction.blas import one_thread
from extraction.meaning.vectors import embed
from sitegist.queries.categories_file import read_categories
from sitegist.queries.classifier import Accuracy, Calibration, Classifier, Features, cross_validate, features_of
from sitegist.queries.near_topics import name_vectors
from sitegist.queries.site_vectors import site_vectors
from sitegist.queries.wording import distinct_phrases, weight
from storage.records import Filter, Row, category_key
from storage.store import Store

Categories = str | os.PathLike[str] | Mapping[str, str] | Iterable[str]

HOME_CHARACTERS = 1500  # of the home page, whose words are used beside those of the phrases
PHRASES_SHOWN = 3
_BATCH = 500  # rows


class CategoriesError(ValueError):
    """There are too few categories to choose between."""


@dataclass(frozen=True)
class Suggestion:
    category: str
    score: float  # the probability that it is the right one
    phrases: list[str]  # those of the site that are nearest to it


@dataclass(frozen=True)
class FiledRow:
    row: Row
    categories: list[Suggestion]  # best first; empty if none fits, or if the site has no summary


class Classification:
    """A model of the user's categories. Iterating over it files the rows, as a stream in list order.

    The filter's `category` chooses the categories, and its other fields choose the rows. Examples come from all lists.
    """

    @one_thread()
    def __init__(self, store: Store, categories: Categories | None, where: Filter) -> None:
        self._store, self._where = store, replace(where, category="")
        filed = [(site, name) for site, name in store.overview.site_categories() if category_key(name)]
        offered = _offered(_described(categories), [name for _, name in filed], where.category)
        self.categories = [name for name, _ in offered.values()]
        labels = _labels(filed, list(offered))
        unfiled = {site for site, name in store.overview.site_categories(self._where) if not category_key(name)}
        vectors = _vectors(store, self._where, unfiled | set(labels))
        # In an order that does not depend on that of the lists.
        examples = sorted(vectors.keys() & labels, key=lambda site: (vectors[site].tobytes(), labels[site]))
        sites = examples + sorted(vectors.keys() - labels)
        self.examples = len(examples)
        self.unused_examples = len({site for site, _ in filed if site} - set(labels))  # of other categories
        self._own = labels
        self._places = {site: place for place, site in enumerate(sites, len(offered))}

        self._features = features_of_sites(store, offered, {site: vectors[site] for site in sites})
        names, known = self._features[: len(offered)], self._features[len(offered) : len(offered) + len(examples)]
        binarizer = MultiLabelBinarizer(classes=range(len(offered)), sparse_output=True)
        truth = csr_array(binarizer.fit_transform([labels[site] for site in examples]), dtype="f4")
        self.accuracy: Accuracy | None = None
        self._calibration = Calibration()
        if examples:
            self.accuracy, self._calibration = cross_validate(names, known, truth)
        self._classifier = Classifier(names, known, truth)
        centroids = self._classifier.centroids.vectors
        self._distinctive = centroids - centroids.mean(axis=0) / 2

    def __iter__(self) -> Iterator[FiledRow]:
        rows = self._store.rows.without_category(self._where)
        while batch := list(islice(rows, _BATCH)):
            suggested = self._suggest({row.site or 0 for row in batch})
            phrases = [row.phrase_texts for row in batch]
            vectors = np.split(embed(list(chain(*phrases))), list(accumulate(map(len, phrases))))
            for row, texts, own in zip(batch, phrases, vectors, strict=False):
                found = suggested.get(row.site or 0, [])
                yield FiledRow(row, [self._explained(category, score, texts, own) for category, score in found])

    def _suggest(self, sites: set[int]) -> dict[int, list[tuple[int, float]]]:
        """A site that another row has filed keeps the categories that it has there."""
        found = {site: [(each, 1.0) for each in self._own[site][:3]] for site in sites if site in self._own}
        if new := sorted(site for site in sites - found.keys() if site in self._places):
            scores = self._classifier.scores(self._features[np.array([self._places[site] for site in new])])
            found |= zip(new, scores.suggestions(self._calibration), strict=True)
        return found

    def _explained(self, category: int, score: float, phrases: Sequence[str], vectors: Floats) -> Suggestion:
        nearness = vectors @ self._distinctive[category] * _rank_weights(len(phrases))
        floor = min(nearness.max(initial=-1), nearness.max(initial=-1) / 2)
        near = (phrases[at] for at in np.argsort(-nearness, kind="stable").tolist() if nearness[at] >= floor)
        return Suggestion(self.categories[category], max(round(score, 2), 0.01), distinct_phrases(near, PHRASES_SHOWN))


@cache
def _rank_weights(phrases: int) -> Floats:
    return np.array([weight(rank) ** 0.25 for rank in range(1, phrases + 1)])


def _described(categories: Categories | None) -> Mapping[str, str] | None:
    if isinstance(categories, str | os.PathLike):
        return read_categories(categories)
    return categories if categories is None or isinstance(categories, Mapping) else dict.fromkeys(categories, "")


def _offered(described: Mapping[str, str] | None, used: Iterable[str], below: str) -> dict[str, tuple[str, str]]:
    """The name and description of each category that may be suggested, by key. The commonest spelling is its name."""
    uses = Counter(used)
    given = described if described is not None else dict.fromkeys(sorted(uses, key=lambda x: (-uses[x], x)), "")
    offered: dict[str, tuple[str, str]] = {}
    for name, description in given.items():
        if (key := category_key(name)) and key.startswith(category_key(below)):
            offered.setdefault(key, (name, description))
    if len(offered) >= 2:
        return dict(sorted(offered.items()))
    found = f"only one category, {next(iter(offered.values()))[0]!r}" if offered else "no category"
    if category_key(below):
        raise CategoriesError(f"There is {found} in {below!r}. Filing needs at least two to choose between.")
    if described is not None:
        raise CategoriesError(f"You have named {found}. Filing needs at least two: give each on a line of its own.")
    raise CategoriesError(
        f"The lists have {found}, and filing needs at least two. Fill in the `category` column for a few sites of "
        "each, or name yours with --category-column, and run the list again. Or give the names with --categories FILE."
    )


def _labels(filed: Iterable[tuple[int | None, str]], keys: Sequence[str]) -> dict[int, list[int]]:
    """Each example's categories, as places in `keys`. One that is not there counts as its nearest parent."""
    places, labels = {key: place for place, key in enumerate(keys)}, defaultdict(set)
    for site, name in filed:
        key = category_key(name)
        while key and key not in places:
            key = key[: key.rfind("/", 0, -1) + 1]
        if site and key:
            labels[site].add(places[key])
    return {site: sorted(own) for site, own in labels.items()}


def _vectors(store: Store, where: Filter, wanted: set[int | None]) -> dict[int, Floats]:
    filters = [Filter(), where] if where.status else [Filter()]  # only that filter reaches unlisted rows
    found = (site_vectors(store, each) for each in filters)
    pairs = chain.from_iterable(zip(sites.tolist(), matrix, strict=True) for sites, matrix in found)
    return {site: vector for site, vector in pairs if site in wanted}


def features_of_sites(store: Store, offered: Mapping[str, tuple[str, str]], vectors: Mapping[int, Floats]) -> Features:
    """Those of the categories, followed by those of the sites. The last step of a category's path counts most."""
    paths, descriptions = list(offered), [description for _, description in offered.values()]
    last_steps = [path.split("/")[-2] for path in paths]
    meanings = unit_vectors(unit_vectors(name_vectors(paths) + name_vectors(last_steps)) + name_vectors(descriptions))
    texts = chain(
        map(" ".join, zip(paths, descriptions, strict=True)),
        (f"{phrases} {' '.join(home)[:HOME_CHARACTERS]}" for phrases, home in store.sites.home_texts(list(vectors))),
    )
    return features_of(np.vstack([meanings, *vectors.values()]), texts)
