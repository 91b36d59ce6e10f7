import pytest

from extraction.pages.classify import classify_pages
from extraction.pages.page import Page, ParagraphKind, Place
from extraction.pages.parse import parse_page
from extraction.pages.repetition import demote_repeated
from tests.pages.sample import ABOUT, WORK, site_page


def page_of(*texts, place=0):
    return Page(texts=list(texts), places=[place] * len(texts), kinds=[ParagraphKind.NARRATIVE] * len(texts))


def test_good_prose_on_every_page_is_boilerplate():
    htmls = [site_page(f"<p>{WORK} This is boat {n}.</p><p>{ABOUT}</p>") for n in range(20)]
    pages = classify_pages(list(map(parse_page, htmls)))
    position = pages[0].texts.index(ABOUT)
    assert {page.kinds[position] for page in pages} == {ParagraphKind.NARRATIVE}
    assert {tuple(page.kinds[position - 1 : position + 1]) for page in demote_repeated(pages)} == {
        (ParagraphKind.NARRATIVE, ParagraphKind.BOILERPLATE)
    }


@pytest.mark.parametrize(
    ("size", "copies", "demoted"),
    [(2, 2, False), (3, 3, True), (20, 5, False), (20, 6, True), (500, 19, False), (500, 20, True)],
)
def test_how_many_copies_make_a_repeat_depends_on_the_site(size, copies, demoted):
    pages = [page_of("shared" if n < copies else "", f"own {n}") for n in range(size)]
    assert demote_repeated(pages)[0].kinds == [
        ParagraphKind.BOILERPLATE if demoted else ParagraphKind.NARRATIVE,
        ParagraphKind.NARRATIVE,
    ]


def test_one_page_under_many_addresses_keeps_its_text():
    pages = [page_of(ABOUT, WORK)] * 5
    assert demote_repeated(pages) == pages


def test_a_heading_is_not_demoted_for_being_in_every_menu():
    menus = [page_of("Boat repair", f"own {n}", place=Place.MENU) for n in range(9)]
    assert demote_repeated([page_of("Boat repair", place=Place.HEADING), *menus])[0].kinds == [ParagraphKind.NARRATIVE]


def test_no_pages_is_no_error():
    assert demote_repeated([]) == classify_pages([]) == []
