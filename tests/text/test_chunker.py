"""The one grammar of noun phrases, from which the gists and the papers' methods take their candidates."""

import pytest

from extraction.gist.analysis import SiteAnalysis
from extraction.gist.document import DocumentCandidates
from extraction.methods import candidates
from extraction.methods.base import MethodOptions
from extraction.site_text import SiteText
from extraction.text.chunker import MAX_TOKENS, Chunker
from extraction.text.language import load_language
from tests.gist.sites import page, pages_of
from tests.methods.ranking import corpus_of, said, scores


def verdicts(spans, are_kept):
    return dict(zip(spans.surface_forms(), are_kept.tolist(), strict=True))


def phrases(text, language="en"):
    """Each phrase of the text, and whether it is whole."""
    chunker = Chunker(corpus_of(text, language=language))
    spans = chunker.phrases()
    return verdicts(spans, chunker.is_whole(spans))


def whole(text, language="en"):
    return {phrase for phrase, is_whole in phrases(text, language).items() if is_whole}


@pytest.mark.parametrize(
    ("language", "text", "phrase"),
    [
        ("en", "We sell old church bells.", "old church bells"),
        ("en", "We sell the baker's bread.", "baker's bread"),
        ("en", "We teach glass blowing.", "glass blowing"),
        ("en", "She joined the Friends of the River.", "Friends of the River"),
        ("en", "We sell ropes and clocks.", "ropes and clocks"),
        ("de", "Wir verkaufen alte Glocken.", "alte Glocken"),
        ("fr", "Nous avons un four à bois.", "four à bois"),
        ("fr", "Nous avons des pains biologiques.", "pains biologiques"),
    ],
)
def test_a_noun_phrase_is_found_whole(language, text, phrase):
    assert phrase in whole(text, language)


def test_a_phrase_does_not_end_in_an_adjective_nor_start_with_one_that_follows_its_noun():
    assert "old" not in phrases("We sell old church bells.")
    assert "biologiques" not in phrases("Nous avons des pains biologiques.", "fr")


def test_an_adjective_that_only_counts_is_left_out():
    assert set(phrases("Many lenders offer loans.")) == {"lenders", "loans"}


def test_a_number_belongs_only_to_a_name_or_an_acronym():
    assert whole("He leads Troop 58 and has 12 tents.") == {"Troop 58", "tents"}
    assert whole("We are certified to ISO 9001.") == {"ISO 9001"}


def test_a_gerund_with_an_object_ends_no_phrase():
    found = phrases("We have a machine making the bells.")
    assert "machine" in found
    assert not [phrase for phrase in found if phrase.endswith("making")]


@pytest.mark.parametrize("between", [". ", ", ", "\n\n"])
def test_no_phrase_crosses_a_mark_or_a_paragraph(between):
    assert set(phrases(f"We sell bronze{between}Bells are here.")) == {"bronze", "Bells"}


def test_a_long_run_gives_phrases_up_to_the_limit():
    found = phrases("We have a bell tower clock frame oak beam iron bolt head.")
    assert max(len(phrase.split()) for phrase in found) == MAX_TOKENS


def test_a_part_is_a_fragment_until_it_is_seen_in_another_group():
    text = said("ground source heat pump", 3)
    assert whole(text) == {"ground source heat pump"}
    assert whole(text + said("heat pump", 1)) == {"ground source heat pump", "heat pump"}
    assert "heat pump" in whole(text + said("garden heat pump", 1))


def test_an_adjective_becomes_part_of_a_term_at_its_third_use():
    assert phrases(said("musical instrument", 2))["instrument"]
    assert not phrases(said("musical instrument", 3))["instrument"]


def test_a_loose_link_holds_only_in_a_name_a_line_or_two_paragraphs():
    once = "We store boats in winter."
    assert not phrases(once)["boats in winter"]
    assert not phrases(f"{once} Ask us about boats in winter.")["boats in winter"]
    assert phrases(f"{once}\n\nAsk us about boats in winter.")["boats in winter"]
    assert phrases("Boats in winter")["Boats in winter"]
    assert phrases("We have joined Women in Sailing this year.")["Women in Sailing"]


def test_without_a_tagger_no_part_of_a_run_is_a_fragment():
    assert phrases("Myymme vanhoja kirkon kelloja.", "fi")["kirkon kelloja"]


@pytest.mark.parametrize("text", ["", "of the and", "12, 13."])
def test_a_text_without_content_words_has_no_phrases(text):
    assert phrases(text) == {}


TEXT = said("ground source heat pump", 4) + said("church tower clock face", 3) + said("clock face", 2)
TERMS = {"ground source heat pump", "church tower clock face", "clock face"}
FRAGMENTS = {"ground source", "source heat", "heat pump", "ground source heat", "source heat pump"}
FRAGMENTS |= {"church tower", "tower clock", "church tower clock", "tower clock face"}


def kept_by_the_site_gist():
    site = SiteText(pages_of({"/": page("Home", TEXT)}), load_language("en"))
    return set(SiteAnalysis(site, {}).spans.surface_forms())


def kept_by_the_document_gist():
    found = DocumentCandidates(corpus_of(TEXT))
    return {phrase for phrase, is_whole in verdicts(found.spans, found.is_whole).items() if is_whole}


def kept_by_the_methods():
    spans = candidates.terms(corpus_of(TEXT))
    listed = candidates.is_listed(spans, MethodOptions())
    return {phrase for phrase, is_listed in verdicts(spans, listed).items() if is_listed}


@pytest.mark.parametrize("kept", [kept_by_the_site_gist, kept_by_the_document_gist, kept_by_the_methods])
def test_the_gists_and_the_methods_reject_the_same_fragments(kept):
    assert {phrase for phrase in phrases(TEXT) if " " in phrase} == TERMS | FRAGMENTS
    assert {phrase for phrase in kept() if " " in phrase} == TERMS


@pytest.mark.parametrize("method", ["kea", "cvalue", "sequitur"])
def test_no_method_lists_a_fragment(method):
    found = set(scores(method, TEXT))
    assert found & TERMS
    assert not found & FRAGMENTS


@pytest.mark.parametrize("method", ["kea", "cvalue", "sequitur"])
def test_the_methods_list_the_whole_group_after_a_possessive(method):
    found = scores(method, "We sell Ombrey's brass tower bells. " * 3)
    assert [phrase for phrase in found if " " in phrase] == ["brass tower bells"]


def test_the_papers_keep_fragments_when_asked():
    assert "source heat" in scores("kea", TEXT, keep_fragments=True)


def test_a_word_that_follows_a_number_by_habit_starts_no_phrase():
    found = whole(
        "We hire a 16 berth yacht. We hire a 4 berth yacht. The 6 berth barge is here. We own 12 sailing boats."
    )
    assert "berth yacht" not in found
    assert "sailing boats" in found


def test_a_word_that_modifies_by_habit_ends_no_phrase():
    text = "We sell a linear equation solver. We teach linear equation solving. We have an equation editor."
    assert "linear equation" not in whole(text)
    assert "linear equation" in whole(f"{text} We solve a linear equation.")
