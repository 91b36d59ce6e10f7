"""Filler counts for nothing, and each paragraph is read in its own language."""

import subprocess
import sys

import pytest

from extraction.language_detection import detect_language
from tests.gist.sites import page, phrases_of, summary_of
from tests.gist.test_languages import WORKSHOPS

ENGLISH, GERMAN = WORKSHOPS["en"][0], WORKSHOPS["de"][0]
FILLERS = [
    "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut labore et dolore "
    "magna aliqua. Ut enim ad minim veniam, quis nostrud exercitation ullamco laboris nisi ut aliquip ex ea commodo.",
    "Cras justo odio, dapibus ac facilisis in, egestas eget quam. Morbi leo risus, porta ac consectetur ac, "
    "vestibulum at eros. Integer a ante. Praesent commodo cursus magna, vel scelerisque nisl consectetur et.",
    "I’m a paragraph. Click here to add your own text and edit me. It’s easy to change the font and the colour.",
    "<h2>Dolor Sit Amet</h2>",
]
WITHOUT_TABLES = {
    "et": "Veldora on jalgrattatöökoda vanalinnas. Me parandame perede kastirattaid ja müüme kasutatud jalgrattaid "
    "koos garantiiga. Meie mehaanikud korraldavad iga kuu ka hoolduskursuse, mis on kõigile tasuta.",
    "af": "Veldora is 'n fietswinkel in die ou dorp. Ons herstel vragfietse vir gesinne en ons verkoop ook gebruikte "
    "fietse met 'n waarborg. Ons werktuigkundiges bied elke maand 'n kursus aan, en dit is vir almal gratis.",
    "gl": "Veldora é un obradoiro de bicicletas que está na cidade vella. Arranxamos as bicicletas das familias e "
    "tamén vendemos pezas. Os nosos mecánicos dan unha clase cada mes, que é de balde para toda a xente.",
}


@pytest.mark.parametrize("filler", FILLERS)
@pytest.mark.parametrize("prose", [ENGLISH, GERMAN])
def test_filler_changes_nothing(filler, prose):
    summary = summary_of({"/": page("Veldora", filler, filler + " ", prose)})
    plain = summary_of({"/": page("Veldora", prose)})
    assert (summary.language, summary.sentences) == (plain.language, plain.sentences)
    assert [one.phrase for one in summary.lists["gist"]] == [one.phrase for one in plain.lists["gist"]]


def test_filler_is_cut_from_a_paragraph_that_also_has_prose():
    summary = summary_of({"/": page("Veldora", f"{ENGLISH} {ENGLISH} {FILLERS[0]}")})
    phrases = [one.phrase for one in summary.lists["gist"]]
    assert "cargo bikes" in phrases and all(phrase in ENGLISH for phrase in phrases)


def test_a_name_that_filler_also_has_is_kept():
    assert "Vivamus" in phrases_of({"/": page("Vivamus", ENGLISH.replace("Veldora", "Vivamus"))})


@pytest.mark.parametrize("other", [*(WORKSHOPS[code][0] for code in ("de", "fr", "nl", "ja")), WITHOUT_TABLES["et"]])
def test_a_paragraph_in_another_language_gives_no_phrases(other):
    mixed = '<html lang="en">' + page("Veldora", other, ENGLISH)
    assert phrases_of({"/": mixed}) == phrases_of({"/": page("Veldora", ENGLISH)})


@pytest.mark.parametrize("line", ["Wir beraten Gemeinden und Vereine.", "Nous réparons les vélos de ville."])
def test_nor_does_one_short_sentence(line):
    assert phrases_of({"/": page("Veldora", ENGLISH, line)}) == phrases_of({"/": page("Veldora", ENGLISH)})


def test_its_heading_goes_with_it():
    mixed = '<html lang="en">' + page("Veldora", ENGLISH, "<h2>Für Gemeinden und Vereine</h2>", GERMAN)
    assert phrases_of({"/": mixed}) == phrases_of({"/": page("Veldora", ENGLISH)})


def test_a_borrowed_term_is_not_another_language():
    site = {"/": page("Veldora", "<h2>Bike Fitting</h2>", GERMAN + " Das Bike Fitting machen wir im Hof.")}
    assert "Bike Fitting" in phrases_of(site)


@pytest.mark.parametrize(
    ("code", "kept", "lost"), [("en", "cargo bikes", "Lastenräder"), ("de", "Lastenräder", "cargo bikes")]
)
def test_lang_or_the_user_chooses_between_the_languages_of_a_page(code, kept, lost):
    html = page("Veldora", ENGLISH, GERMAN)
    for phrases in (phrases_of({"/": f'<html lang="{code}">{html}'}), phrases_of({"/": html}, code)):
        assert kept in phrases and lost not in phrases


@pytest.mark.parametrize(("declared", "code"), [("da", "da"), ("nb-NO", "no")])
def test_lang_settles_a_close_call(declared, code):
    prose = "Vi er et firma i byen, og vi har en stor park med mange blomster som alle kan se på hver dag."
    assert summary_of({"/": f'<html lang="{declared}">' + page("Veldora", prose)}).language == code


@pytest.mark.parametrize("code", WITHOUT_TABLES)
def test_a_language_without_a_word_table_is_still_found(code):
    prose = WITHOUT_TABLES[code]
    assert detect_language(prose) == summary_of({"/": page("Veldora", prose)}).language == code
    assert "cargo bikes" not in phrases_of({"/": f'<html lang="{code}">' + page("Veldora", prose, prose[8:], ENGLISH)})


def test_a_language_with_a_word_table_needs_no_detector():
    program = (
        "import sys; from extraction.language_detection import detect_language;"
        "assert detect_language(sys.argv[1]) == 'de' and 'py3langid' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, GERMAN], check=True)
