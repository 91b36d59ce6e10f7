"""The statistics of a study's ratings, as the 2005 paper reports them. A subject is one rater with one site."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from pathlib import Path
from statistics import fmean, variance

from sitegist.evaluation.sheets import read_sheets, sheets_in
from sitegist.evaluation.study import KEY_FILE, StudySite, read_key
from userfiles.inputs import FileName, InputError

ACCEPTABLE = 3  # the lowest acceptable rating
MEASURES = ("acceptable", "quality")
_ROUNDING = 1e-12  # differences of means that are this close count as equal

Ratings = Mapping[str, Mapping[str, int]]  # by rater, then by item
_Subjects = dict[tuple[str, int], list[int]]  # the ratings that one list got from each subject


@dataclass(frozen=True)
class ListResult:
    """One list's means and sample variances over subjects. A figure is None if there are too few ratings for it."""

    list: str
    subjects: int
    rated: float | None  # the share of its phrases that these subjects rated
    acceptable: float | None
    acceptable_variance: float | None
    quality: float | None
    quality_variance: float | None


@dataclass(frozen=True)
class AnovaResult:
    """A repeated-measures ANOVA of two lists, with 1 and `subjects - 1` degrees of freedom."""

    measure: str
    a: str
    b: str
    subjects: int
    difference: float  # the mean of b minus a
    f: float | None  # None if every subject shows the same difference
    p: float


@dataclass(frozen=True)
class Agreement:
    """Agreement between raters, over the phrases that two or more of them rated."""

    raters: int
    phrases: int
    alpha: float  # Krippendorff's, on the scale of 1 to 5 as intervals
    alpha_acceptable: float  # on acceptable or not


@dataclass(frozen=True)
class StudyResult:
    lists: list[ListResult]
    anova: list[AnovaResult]
    agreement: Agreement | None


def read_study(folder: FileName, sheets: Iterable[FileName] = ()) -> StudyResult:
    """Analyse filled sheets, one for each rater: by default, those beside the study's key."""
    sites = read_key(Path(folder, KEY_FILE))
    items = {item for site in sites for item in site.items()}
    ratings = read_sheets(list(sheets) or sheets_in(Path(folder)), items)
    if not ratings:
        raise InputError(f"{folder}: no sheet holds a rating; fill in the rating column with 1 to 5")
    return analyse(sites, ratings)


def analyse(sites: Sequence[StudySite], ratings: Ratings) -> StudyResult:
    given: dict[str, _Subjects] = {name: {} for site in sites for name in site.lists}
    offered = Counter[str]()
    for number, site in enumerate(sites):
        items = site.items()
        for rater, rated in ratings.items():
            if any(item in rated for item in items):
                for name, phrases in site.lists.items():
                    offered[name] += len(phrases)
                    if found := [rated[item] for item in map(site.item, phrases) if item in rated]:
                        given[name][rater, number] = found
    lists = [_list_result(name, subjects, offered[name]) for name, subjects in given.items()]
    return StudyResult(lists, list(_comparisons(given)), agreement(ratings))


def _comparisons(given: Mapping[str, _Subjects]) -> Iterator[AnovaResult]:
    """Compare each pair of lists, over the subjects that rated both."""
    for measure, (a, b) in product(MEASURES, combinations(given, 2)):
        shared = sorted(given[a].keys() & given[b].keys())
        pairs = [(_measure(measure, given[a][subject]), _measure(measure, given[b][subject])) for subject in shared]
        if len(pairs) > 1:
            yield compare(measure, a, b, pairs)


def _measure(measure: str, ratings: list[int]) -> float:
    return fmean(ratings) if measure == "quality" else fmean(rating >= ACCEPTABLE for rating in ratings)


def _list_result(name: str, subjects: _Subjects, offered: int) -> ListResult:
    figures: list[float | None] = []
    for measure in MEASURES:
        values = [_measure(measure, found) for found in subjects.values()]
        figures += fmean(values) if values else None, variance(values) if len(values) > 1 else None
    return ListResult(name, len(subjects), sum(map(len, subjects.values())) / offered if offered else None, *figures)


def compare(measure: str, a: str, b: str, pairs: Sequence[tuple[float, float]]) -> AnovaResult:
    """With two conditions, the F of a repeated-measures ANOVA is the square of the paired t, and p is the same."""
    from scipy.stats import ttest_rel  # slow to import, and not needed for one subject

    differences = [second - first for first, second in pairs]
    if math.isclose(min(differences), max(differences), abs_tol=_ROUNDING):
        f, p = None, float(abs(differences[0]) < _ROUNDING)
    else:
        test = ttest_rel(*zip(*pairs, strict=True))
        f, p = float(test.statistic**2), float(test.pvalue)
    mean = fmean(differences)
    return AnovaResult(measure, a, b, len(pairs), 0.0 if abs(mean) < _ROUNDING else mean, f, p)


def agreement(ratings: Ratings) -> Agreement | None:
    raters_of = Counter(item for rated in ratings.values() for item in rated)
    shared = [
        (rater, item, rating) for rater in ratings for item, rating in ratings[rater].items() if raters_of[item] > 1
    ]
    if not shared:
        return None
    from nltk.metrics import AnnotationTask, interval_distance  # slow to import, and not needed for one rater

    return Agreement(
        raters=len({rater for rater, _, _ in shared}),
        phrases=len({item for _, item, _ in shared}),
        alpha=float(AnnotationTask(shared, interval_distance).alpha()),
        alpha_acceptable=float(AnnotationTask([(*who, rating >= ACCEPTABLE) for *who, rating in shared]).alpha()),
    )
