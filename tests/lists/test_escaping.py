import pytest

from userfiles.escaping import escape_formula


@pytest.mark.parametrize(
    ("cell", "written"),
    [("=1+1", "'=1+1"), ("a;=1+1", "a; =1+1"), ('a;"@b', 'a; "@b'), ("a;b", "a;b"), ("-2.5", "-2.5"), (-3, -3)],
)
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits_the_line(cell, written):
    assert escape_formula(cell) == written
