import gzip
import io
import json
import textwrap

import pytest

import sitegist
from extraction.text.clean import split_paragraphs
from sitegist.documents.document import form_of
from tests.documents.samples import PAGE, PROSE, write, write_lines


def listed(document):
    return [item["phrase"] for item in document["phrases"]]


@pytest.mark.parametrize("method", ["gist", "tfidf", "kea", "cvalue", "sequitur", "frequency"])
def test_the_command_and_python_agree(cli, method):
    [document] = cli.json("phrases", write("bells.txt", PROSE), "--method", method, "--top", 2)
    expected = [{"phrase": item.phrase, "score": item.score} for item in sitegist.keyphrases(PROSE, method, 2)]
    assert document == {"id": "bells.txt", "phrases": expected}
    assert len(expected) == 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("windows.txt", "\ufeff" + textwrap.fill(PROSE, 60).replace("\n", "\r\n")),
        ("soft.txt", PROSE.replace("church bells", "chu\u00adrch\u00a0be\u200blls")),
        ("coloured.txt", PROSE.replace("church", "\x1b[1;32mchurch\x1b[0m")),
        ("packed.txt.gz", gzip.compress(PROSE.encode(), mtime=0)),
        ("unicode.txt", PROSE.encode("utf-16")),
        ("unicode-lines", json.dumps({"text": PROSE}).encode("utf-16")),
        ("page.html", PAGE),
        ("page", PAGE),
        ("cut-off.html", PAGE + "<META"),
        ("lines", json.dumps({"text": PROSE, "year": 1890})),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_every_form_of_a_document_gives_its_phrases(cli, name, content):
    expected = listed(cli.json("phrases", "--method", "cvalue", stdin=PROSE)[0])
    assert listed(cli.json("phrases", write(name, content), "--method", "cvalue")[0]) == expected
    assert expected[0] == "church bells"


def test_wrapped_prose_is_joined_but_titles_and_items_are_not():
    text = "A history of the bells in the valley and its towns\nThe foundry casts bells in a mould and sends\n"
    text += "them by road to the towers of the upper Ombrey\nValley, where they hang.\n- oak\n- iron\nrope\nleather"
    assert split_paragraphs(text) == [
        "A history of the bells in the valley and its towns",
        "The foundry casts bells in a mould and sends them by road to the towers of the upper Ombrey Valley, "
        "where they hang.",
        *("- oak", "- iron", "rope", "leather"),
    ]


def test_all_text_includes_the_menus(cli):
    arguments = ("phrases", write("page.html", PAGE), "--method", "cvalue", "--text", "all", "--top", 50)
    assert "Privacy policy" in listed(cli.json(*arguments)[0])
    assert {"church bells", "Privacy policy"} & set(listed(cli.json(*arguments, "--drop-web-phrases")[0])) == {
        "church bells"
    }


def test_documents_are_ranked_apart_or_as_one_corpus(cli):
    name = write_lines("two.jsonl", [{"id": 7, "text": PROSE}, {"title": "The oak frame", "text": "It is dry."}])
    assert [document["id"] for document in cli.json("phrases", name)] == [7, "two.jsonl:2"]
    [corpus] = cli.json("phrases", name, "--corpus", "--method", "frequency")
    assert {"phrase": "oak frame", "score": 3, "pages": 2} in corpus["phrases"]
    assert "church bells" in listed(cli.json("phrases", name, "--corpus")[0])


def test_all_noun_phrases_and_the_grammar_can_be_printed(cli):
    assert {"church bells", "loam mould"} <= set(listed(cli.json("phrases", "--noun-phrases", stdin=PROSE)[0]))
    printed = cli("grammar", "-", "--symbols", "words", stdin="ding dong bell ding dong").stdout
    assert printed == "S -> <1> bell <1>\n<1> -> ding dong   (2 times: ding dong)\n"


def test_the_language_is_detected(cli):
    text = "Nous fondons des cloches anciennes dans un atelier de la vallée, et nous les livrons avec les cordes. " * 2
    assert listed(cli.json("phrases", "--method", "cvalue", stdin=text)[0]) == ["cloches anciennes"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.txt", " \n", "empty.txt: the document is empty"),
        ("empty.jsonl", "", "empty.jsonl: the document is empty"),
        ("blank.html", "<html><body></body></html>", "blank.html: the document is empty"),
        ("blank.jsonl", '\n{"text": ""}', "blank.jsonl, line 2: the document is empty"),
        ("keyless.jsonl", '{"body": "bells"}', 'keyless.jsonl, line 1: the document is empty, as it has no "text"'),
        ("wrong.jsonl", '{"text": 5}', "wrong.jsonl, line 1: Expected `str | null`"),
        ("pretty.json", '{\n"text": "bells"\n}', "pretty.json, line 1: "),
        ("array.json", '[{"text": "bells"}]', "array.json, line 1: it is a JSON array"),
        ("latin.txt", b"bells\ncaf\xe9", "latin.txt, line 2: the text is not UTF-8"),
        ("latin.jsonl", b'{"text": "caf\xe9"}', "latin.jsonl, line 1: the text is not UTF-8"),
        ("paper.pdf", b"%PDF-1.7 bells", "paper.pdf: it is not a text file"),
        ("broken.txt.gz", gzip.compress(b"bells", mtime=0)[:-4], "broken.txt.gz: it is damaged or cut short"),
    ],
)
def test_a_bad_document_is_named_and_the_others_are_still_ranked(cli, name, content, message):
    result = cli("phrases", write(name, content), write("good.txt", PROSE), status=3)
    assert result.stderr.startswith(message)
    assert result.stderr.count("\n") == 1
    assert "church bells" in result.stdout
    cli("phrases", name, status=1)


BELLS = "The foundry casts church bells, and it hangs the church bells in an oak frame."


@pytest.mark.parametrize(
    "html",
    [
        f'<!DOCTYPE html><html class="no-js"><script src="a.js">var menu;</script><p>{BELLS}',
        f'\ufeff\n<!-- top --><div class="row"><p>{BELLS}</p></div>'.encode(),
        BELLS.replace("church bells", '<a href="/shop">church bells</a>'),
        [f'<app-root ng-version="17">{BELLS}</app-root>'],
        f"<article>{BELLS}</article>",
        f'{BELLS} <img src="tower.png" class="hero image">',
        io.StringIO(f"<html>\n<script>\nvar menu = open menu;\n</script>\n<p>{BELLS}</p>"),
        io.BytesIO(f"<html>\n<p>\n{BELLS}\n</p>".encode()),
    ],
)
def test_html_gives_the_phrases_of_its_text(html):
    found = [item.phrase for item in sitegist.keyphrases(html, "cvalue")]
    assert found == [item.phrase for item in sitegist.keyphrases(BELLS, "cvalue")]


def test_text_that_mentions_a_tag_stays_text_and_the_caller_may_decide():
    text = f"Put a <script> tag on the page. {BELLS}"
    assert "church bells" in [item.phrase for item in sitegist.keyphrases(text)]
    assert "church bells" not in [item.phrase for item in sitegist.keyphrases(text, html=True)]


@pytest.mark.parametrize("empty_cell", [None, float("nan")])
def test_what_is_not_text_is_named(empty_cell):
    with pytest.raises(TypeError, match=f"takes a str, or several, not {type(empty_cell).__name__}"):
        sitegist.keyphrases(empty_cell)


def test_a_file_past_the_limit_is_refused(cli, monkeypatch):
    monkeypatch.setattr("userfiles.inputs.LARGEST_FILE", 1_000_000)
    assert "over 1 MB" in cli("phrases", write("big.txt.gz", gzip.compress(b"a " * 600_000)), status=1).stderr


def test_an_unknown_method_or_a_misplaced_option_is_a_wrong_call(cli):
    assert "'rake' is not one of" in cli("phrases", "--method", "rake", status=2).stderr
    assert "not of gist" in cli("phrases", "--aggregate", "W", stdin=PROSE, status=2).stderr
    for wrong, message in (
        ({"method": "rake"}, "choose from gist"),
        ({"top": 0}, "from 1"),
        ({"size": 1}, "no option"),
    ):
        with pytest.raises(ValueError, match=message):
            sitegist.keyphrases(PROSE, **wrong)


@pytest.mark.parametrize("content", ["church\noak frame\n", "\ufeff# ours\r\n Church | a note\r\n\r\n", '"church","x"'])
def test_a_stop_list_is_read_as_people_write_it(cli, content):
    [document] = cli.json("phrases", "--method", "tfidf", "--stop-list", write("stop.txt", content), stdin=PROSE)
    assert listed(document)[0] == "bells"
    assert not {"church", "the"} & set(listed(document))


@pytest.mark.parametrize(("content", "message"), [("# none\n", "holds no words"), ("a\nb c d e f g h i", "line 2")])
def test_a_bad_stop_list_is_named(cli, content, message):
    assert message in cli("phrases", "--stop-list", write("stop.txt", content), stdin=PROSE, status=1).stderr


def test_the_papers_profile_stems_as_porter_did():
    text = "A generous gift, a general rule."  # one stem to Porter, two to Snowball
    assert len(sitegist.keyphrases(text, "tfidf")) == 4
    assert len(sitegist.keyphrases(text, "tfidf", profile="paper")) == 3


def test_a_cap_on_the_corpus_is_stated(cli, monkeypatch):
    monkeypatch.setattr("sitegist.documents.keyphrases.MAX_CHARACTERS", 100)
    result = cli("phrases", write("a.txt", PROSE), write("b.txt", "It has an oak frame."), "--corpus")
    assert result.stderr == "The gist reads only the documents in the first 100 characters.\n"


@pytest.mark.parametrize("ending", ["", ".gz", ".GZ", ".bz2", ".xz", ".zip"])
def test_a_packed_document_has_the_form_of_its_inner_name(ending):
    assert form_of(f"notes.txt{ending}", b"<p> is the tag of a paragraph.") == "text"


def test_a_page_is_loaded_from_a_path_object(tmp_path):
    (file := tmp_path / "page.html").write_text(PAGE, "utf-8")
    assert sitegist.load_html(file) == (PAGE, "")
    with pytest.raises(ValueError, match="missing"):
        sitegist.load_html(tmp_path / "missing")
