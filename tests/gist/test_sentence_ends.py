"""A sentence ends where a reader would end it, and words stay whole."""

import numpy as np
import pytest

from extraction.text.corpus import Corpus
from extraction.text.language import load_language
from extraction.text.tokens import split_chunk
from tests.gist.sites import page, phrases_of, summary_of


def sentences_of(text, code, *others):
    corpus = Corpus.of([[text, *others]], load_language(code))
    size = int(corpus.paragraph_sizes[0])
    starts = np.flatnonzero(corpus.opens_sentence[:size]).tolist()
    return [corpus.text(*span) for span in zip(starts, [*starts[1:], size], strict=True)]


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("en", "It was built by J. R. Harn and Capt. Quell.|Visitors are welcome."),
        ("en", "Ask A. Harn or Ada B. Cole.|They know."),
        ("en", "We are at No. 5, est. 1921, approx. 3 miles out.|Parking is free."),
        ("en", "The answer is no.|Parking costs extra."),
        ("en", "We make gates, lamps, etc.|Prices vary."),
        ("en", "We make gates, lamps, etc., Harn says."),
        ("en", "Harn Co. Ltd. (Leeds) makes gates for the U.S. Navy.|So do we."),
        ("en", "We ship to the U.S.|We close at 5 p.m.|Visitors must leave."),
        ("en", "Kale has vitamin C.|Oranges have more."),
        ("en", "The walk is 10 km.|Dogs are welcome."),
        ("en", "We are 12.|Visitors are welcome."),
        ("en", "Yahoo! is a client.|“Why?” she asked.|Wonderful!!|Come in."),
        ("en", "He said (“Come in.”)|Nobody came.[1]|Later they did.|We make railings.|It pays."),
        ("en", "Visit us in Leeds!|Parking is free"),
        ("en", "We are on Mill St.|The shop is near St. Anne."),
        ("en", "Acme Inc. Europe owns Harn Bros. Forge at 2 Oak Ave. Suite 4.|We bought Quell & Co.|It pays."),
        ("en", "We close at 5 p.m. EST daily.|We make gates.¹|Visitors like them."),
        ("de", "Die Harn GmbH & Co. KG baut Tore.|Sie liefert."),
        ("es", "La Cía. Harn vende en EE. UU. desde 1990.|Llámenos."),
        ("fi", "Järjestämme 12. Kesäjuhlan Turussa."),
        ("de", "Wir sind ein Familienbetrieb in der 4. Generation.|Kunden schätzen das."),
        ("de", "Das Fest ist am Samstag 3. Mai und vom 1. bis 4. Juni.|Es gibt Kuchen."),
        ("de", "Wir sind im Mühlweg 12.|Parkplätze gibt es seit 1990.|Gäste parken frei."),
        ("de", "Wir bauen z. B. Tore bzw. Zäune inkl. Montage für ca. 900 Euro.|Fragen Sie uns."),
        ("de", "Dipl.-Ing. Harn aus der Hauptstr. 5 bietet tägl. Führungen.|Kinder sind willkommen."),
        ("de", "Der 1. FC Harn e.V. spielt seit dem XIX. Jahrhundert.|Er wurde 3.|Das freut uns."),
        ("fr", "M. Harn est au 5 av. Foch.|Il dit : « Entrez ! »|Nous entrons."),
        ("es", "La Lic. Ruiz está en la Avda. Sol, núm. 4.|¿Vienes?|Te esperamos."),
        ("it", "Lo studio del dott. Neri e della dott.ssa Bianchi è qui.|Venite."),
        ("nl", "Wij maken o.a. Franse hekken voor dhr. Harn.|Bel ons."),
        ("pl", "Szkoła im. Jana Harna jest przy ul. Długiej od 1990 r.|Uczniowie ją lubią."),
        ("cs", "Ordinaci vede MUDr. Harn na nám. Míru.|Přijďte."),
        ("ru", "Мы работаем в г. Твери на ул. Мира с 1995 г.|Мастер А. С. Харн ждёт вас."),
        ("tr", "Bu yıl 3. Demir Festivali yapıldı.|Herkes geldi."),
        ("hi", "हम फाटक बनाते हैं।|आप आइए।"),
        ("ja", "「門を作ります。」と彼は言った。|「本当です」"),
        ("zh", "我们做铁门。|“很好！”|大家都喜欢。"),
    ],
)
def test_a_sentence_ends_only_at_the_bars(code, marked):
    assert sentences_of(marked.replace("|", "" if code in ("ja", "zh") else " "), code) == marked.split("|")


def test_a_missing_space_does_not_join_two_sentences():
    assert sentences_of("We make railings.The shop is open.", "en") == ["We make railings.", "The shop is open."]


@pytest.mark.parametrize(
    ("title", "sentence"),
    [
        ("Clang! Forge", "Clang! Forge is a smithy that makes gates and railings for gardens in the valley."),
        (
            "Home | Why Not? Bikes",
            "Why Not? Bikes is a workshop that repairs cargo bikes for families in the old town.",
        ),
        ("Bloom. Studio | Flowers", "Bloom. Studio is a florist that arranges flowers for weddings in the county."),
        ("yes! Yoga", "The team at yes! Yoga teaches gentle classes for beginners every week."),
        ("Harn & Quell", "Harn & Quell is a smithy that was founded by Wm. J. Harn and makes gates for the U.S. Navy."),
        ("Schmiede Harn", "Die Schmiede Harn ist ein Familienbetrieb in der 4. Generation und baut Tore bzw. Zäune."),
    ],
)
def test_the_key_sentence_is_whole(title, sentence):
    more = "Wir liefern auch an alle, die weiter weg wohnen." if "Die " in sentence else "You can also visit us there."
    assert summary_of({"/": page(title, f"{sentence} {more}")}).sentences[0] == sentence


@pytest.mark.parametrize(
    "lead",
    [
        "Harnwick is a family smithy that makes wrought iron gates and railings for gardens in the valley",
        "Harnwick ist eine Schmiede, die seit vielen Jahren Tore und Geländer für die Gärten im ganzen Tal baut",
        "Harnwick on perheen paja, joka tekee portteja ja kaiteita koko laakson puutarhoihin ja on aina auki kesällä",
    ],
)
def test_a_lead_paragraph_needs_no_full_stop(lead):
    assert summary_of({"/": page("Harnwick", lead)}).sentences == [lead]


def test_a_paragraph_that_breaks_off_is_no_sentence():
    start = "Harnwick is a family smithy that makes wrought iron gates and"
    assert not summary_of({"/": page("Harnwick", start, "railings for gardens in the valley")}).sentences


GERMAN = (
    "Wir beraten {0} in der Stadt. Unsere {0} kommen gern zu uns, und für {0} ist die erste Stunde immer kostenlos."
)
FRENCH = "Nous aidons les {0} de la ville. Les {0} viennent chez nous, et pour les {0} la première heure est gratuite."


@pytest.mark.parametrize(
    ("prose", "word"),
    [(GERMAN, f"Kund{mark}innen") for mark in (":", "*", "_", "/", "/-", "·")]
    + [(FRENCH, word) for word in ("étudiant·e·s", "étudiant·es", "étudiant.e.s", "étudiant(e)s", "acteur·rice·s")],
)
def test_a_word_for_both_genders_stays_whole(prose, word):
    phrases = phrases_of({"/": page("Veldora", prose.format(word))})
    assert any(word in phrase for phrase in phrases), phrases
    assert not {"Kund", "innen", "étudiant", "acteur", "rice"} & {part for one in phrases for part in one.split()}


@pytest.mark.parametrize(
    "word", ["Kolleg∗innen", "amig@s", "alunos(as)", "profesor/a", "salarié/e", "medewerk(st)er", "child(ren)", "צה״ל"]
)
def test_a_mark_inside_a_word_does_not_part_it(word):
    assert split_chunk(word) == (word,)


@pytest.mark.parametrize("text", ["Note:indoor", "kilns·glazes", "out/in", "Gates*Lamps"])
def test_the_same_marks_still_part_other_words(text):
    assert len(Corpus.of([[text]], load_language("en"))) == 4
