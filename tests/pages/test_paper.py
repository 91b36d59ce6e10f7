import numpy as np
import pytest

from extraction.pages.markdown import to_markdown
from extraction.pages.page import ParagraphKind
from extraction.pages.paper import FEATURES, TAGS, classify_by_tree, is_narrative, parse_plain, tree_features
from tests.pages.sample import ABOUT
from training.paper_tree import export, new_tree


def test_a_paragraph_is_what_lies_between_blank_lines():
    page = parse_plain(
        "<head><title>Yard</title></head><h2>1. Our <b>café</b></h2><ul><li><a href=/a>Oars</a><li>Sails</ul>"
        "<blockquote><p>Use <code>tar</code></p><p>often</p></blockquote>"
    )
    assert (page.title, page.texts) == ("Yard", ["1. Our café", "* Oars\n* Sails", "Use tar", "often"])


def test_features_are_the_shares_of_32_tags_and_two_lengths():
    text = "The boats cost $ 500"
    features = dict(zip(FEATURES, tree_features([text])[0], strict=True))
    assert len(TAGS) == 32
    assert [features[name] for name in ("DT", "NNS", "SYM", "CD", "characters", "words")] == [
        20,
        20,
        20,
        20,
        len(text),
        5,
    ]


def test_only_long_prose_is_narrative():
    menu = "".join(f"<li>{name} Boats" for name in ["Harrow", "Saltby", "London"] * 4)
    (page,) = classify_by_tree([parse_plain(f"<p>{ABOUT}</p><p>We build the boats in the shed.</p><ul>{menu}</ul>")])
    assert page.kinds == [ParagraphKind.NARRATIVE, ParagraphKind.CONTENT, ParagraphKind.CONTENT]


def test_a_page_with_no_long_paragraph_is_classified():
    assert [page.kinds for page in classify_by_tree([parse_plain(""), parse_plain("Ahoy")])] == [
        [],
        [ParagraphKind.CONTENT],
    ]


def test_the_exported_tree_answers_as_the_fitted_one():
    features = np.random.default_rng(0).integers(0, 30, (400, len(FEATURES)))
    model = new_tree().fit(features, (features[:, 0] > 9) & (features[:, 5] + features[:, 7] < 30))
    tree = export(model)
    assert [is_narrative(tree, row) for row in features] == model.predict(features).tolist()


def test_markdown_keeps_structure_and_resolves_links():
    html = "<h1>Café</h1><p>See <a href='boats.html'>our <b>boats</b></a>.</p><ul><li>Oars</li></ul>"
    assert to_markdown(html, "https://yard.test/a/") == (
        "# Café\n\nSee [our **boats**](https://yard.test/a/boats.html).\n\n  * Oars\n"
    )


@pytest.mark.parametrize(
    ("html", "danger"),
    [
        ("Go &lt;script&gt;run()", "<script"),
        ("<a href=' JavaScript:run()'>Go</a>", "run"),
        ("<img src=a.png alt='Go <script>'>", "<script"),
        ("Go \x1b[2J", "\x1b"),
    ],
)
def test_markdown_holds_nothing_to_run(html, danger):
    markdown = to_markdown(html)
    assert "Go" in markdown
    assert danger not in markdown
