import pytest

from extraction.text.segmenters import SEGMENTERS

japanese = SEGMENTERS["fugashi"]()


def test_the_present_era_is_one_name_and_keeps_its_spelling():
    assert japanese("平成から令和へ") == [("平成", "PROPN"), ("から", "ADP"), ("令和", "PROPN"), ("へ", "ADP")]


def test_a_noun_before_any_form_of_suru_is_a_verb():
    assert japanese("自転車を修理します")[:3] == [("自転車", "NOUN"), ("を", "ADP"), ("修理", "VERB")]


@pytest.mark.parametrize("piece", ["ア", "龘", "自転車を修理します"])
def test_a_very_long_run_loses_no_character(piece):
    text = piece * (200_000 // len(piece))
    assert "".join(word for word, _ in japanese(text)) == text
