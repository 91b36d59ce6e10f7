import pickle
from html import escape
from unicodedata import category, is_normalized

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.pages.classify import classify_length, classify_pages
from extraction.pages.markdown import to_markdown
from extraction.pages.markup import BLOCK_TAGS, NON_TEXT_TAGS
from extraction.pages.model.batch import ParagraphBatch
from extraction.pages.model.lexicon import WHOLE_PAGE_SHARE, inherited_terms
from extraction.pages.paper import parse_plain
from extraction.pages.parse import parse_page
from extraction.text.clean import clean_text
from tests.pages.sample import ABOUT, WORK, site_page, texts_of

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)

OTHER_TAGS = [
    "a",
    "abbr",
    "area",
    "b",
    "base",
    "br",
    "code",
    "frame",
    "frameset",
    "head",
    "html",
    "img",
    "meta",
    "noframes",
]
tags = st.sampled_from(sorted(BLOCK_TAGS | NON_TEXT_TAGS) + OTHER_TAGS * 3)
attributes = st.builds(
    '{}="{}"'.format,
    st.sampled_from(["href", "src", "class", "role", "style", "start", "title", "http-equiv=refresh content"]),
    st.text(max_size=8) | st.sampled_from(["http://[", "//[x]", "0;url=/a", "nav", "a:b", "//\u2100"]),
)
pieces = st.one_of(
    tags.map("<{}>".format),
    tags.map("</{}>".format),
    st.builds("<{} {}>".format, tags, attributes),
    st.text(st.characters(), max_size=12),
    st.sampled_from([ABOUT, "<!--", "-->", "<![x[", "<?", "&#0;", "&#x110000;", "&#xd800;", "&", "<", "\0", " "]),
)
soups = st.lists(pieces, max_size=40).map("".join)
words = st.text("abcé", min_size=1, max_size=5)


@seeded
@given(soups)
def test_any_markup_gives_clean_paragraphs_each_with_a_kind(html):
    (page,) = classify_pages([pickle.loads(pickle.dumps(parse_page(html, "https://yard.test/")))])
    assert len(page.texts) == len(page.places) == len(page.kinds)
    assert len(set(page.link_targets)) == len(page.link_texts) == len(page.link_places)
    for line in (line for text in page.texts for line in text.split("\n")):
        assert line == " ".join(line.split()) != ""
        assert is_normalized("NFC", line)
        assert not {category(character) for character in line} & {"Cc", "Cf", "Cs"}


@seeded
@given(soups)
def test_any_markup_has_a_plain_text_and_markdown(html):
    assert all(parse_plain(html).texts)
    assert "\0" not in to_markdown(html, "https://yard.test/")


@seeded
@given(soups)
def test_each_paragraph_lies_in_its_box_and_each_box_in_its_parent(html):
    batch = ParagraphBatch(classify_length([parse_page(site_page(ABOUT)), parse_page(html)]))
    for paragraph, box in enumerate(batch.boxes):
        assert batch.box_starts[box] <= paragraph < batch.box_ends[box]
    assert (batch.box_starts[batch.parents] <= batch.box_starts).all()
    assert (batch.box_ends[batch.parents] >= batch.box_ends).all()


@seeded
@given(soups)
def test_a_paragraph_inherits_each_name_around_it_once(html):
    batch = ParagraphBatch(classify_length([parse_page(site_page(ABOUT)), parse_page(html)]))
    labels = batch.labels
    expected = {
        (term, paragraph)
        for box in np.flatnonzero(batch.box_shares < WHOLE_PAGE_SHARE)
        for terms in (labels.words, labels.pairs)
        for term in terms[labels.word_texts == batch.box_labels[box]]
        for paragraph in range(batch.box_starts[box], batch.box_ends[box])
    }
    stretches = zip(*inherited_terms(batch), strict=True)
    assert sorted(expected) == [(term, paragraph) for term, start, end in stretches for paragraph in range(start, end)]


@seeded
@given(st.lists(soups, max_size=3), soups)
def test_a_page_has_the_same_kinds_in_any_batch(others, extra):
    page = parse_page(site_page(f"<p>{WORK}</p>{extra}"))
    batch = [*map(parse_page, others), page, *map(parse_page, others)]
    assert classify_pages(batch)[len(others)] == classify_pages([page])[0]


@seeded
@given(st.lists(st.tuples(st.sampled_from(["span", "b", "em", "font", "u"]), words | st.just(" "))))
def test_inline_tags_never_change_the_text(runs):
    marked = "".join(f"<{tag}>{text}</{tag}>" for tag, text in runs)
    assert texts_of(f"<p>{marked}</p>") == texts_of(f"<p>{''.join(text for _, text in runs)}</p>")


@seeded
@given(st.lists(st.tuples(st.sampled_from(sorted(BLOCK_TAGS - {"hr"})), words)))
def test_blocks_never_join_or_lose_words(blocks):
    assert texts_of("".join(f"<{tag}>{word}</{tag}>" for tag, word in blocks)) == [word for _, word in blocks]


@seeded
@given(st.text())
def test_escaped_text_comes_back_clean(text):
    clean = clean_text(text)
    assert clean_text(clean) == clean
    assert texts_of(f"<p>{escape(text)}</p>") == ([clean] if clean else [])
