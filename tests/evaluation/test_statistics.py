from pytest import approx

from sitegist.evaluation.ratings import agreement, analyse, compare
from sitegist.evaluation.study import StudySite


def test_anova_of_students_sleep_data():
    first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
    second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    result = compare("quality", "a", "b", list(zip(first, second, strict=True)))
    # Sums of squares: 12.482 for the condition on 1 degree of freedom, 6.808 for the error on 9.
    assert (result.f, result.p, result.difference) == approx((12.482 / (6.808 / 9), 0.002833, 1.58), rel=1e-4)


def test_a_constant_difference_has_no_f():
    same, shifted = (compare("quality", "a", "b", [(1, 1 + shift), (3, 3 + shift)]) for shift in (0, 1))
    assert (same.f, same.p, shifted.f, shifted.p) == (None, 1, None, 0)


def test_alpha_of_krippendorffs_example_with_missing_ratings():
    rows = {"a": "123321412...", "b": "1233224125.3", "c": ".3332342251.", "d": "12332441251."}
    ratings = {rater: {str(n): int(cell) for n, cell in enumerate(row) if cell != "."} for rater, row in rows.items()}
    result = agreement(ratings)
    assert (result.raters, result.phrases, result.alpha) == (4, 11, approx(0.849, abs=5e-4))
    assert agreement({"a": ratings["a"]}) is None


def test_means_and_variances_are_over_pairs_of_rater_and_site():
    bells = StudySite("bells", "https://bells.example/", {"a": ["bell", "menu"], "b": ["Bell", "rope"]})
    clocks = StudySite("clocks", "https://clocks.example/", {"a": ["bell", "dial"], "b": []})
    ratings = {
        "first": {bells.item("bell"): 5, bells.item("menu"): 1, bells.item("rope"): 3, clocks.item("bell"): 2},
        "second": {bells.item("bell"): 4, bells.item("menu"): 4, bells.item("rope"): 2},
    }
    result = analyse([bells, clocks], ratings)
    a, b = result.lists
    assert (a.subjects, a.rated, a.acceptable, a.acceptable_variance) == (3, 5 / 6, 0.5, 0.25)
    assert (a.quality, a.quality_variance, b.subjects, b.quality) == (3, 1, 2, 3.5)
    assert [(test.measure, test.subjects) for test in result.anova] == [("acceptable", 2), ("quality", 2)]
