"""Which rule decides, by RFC 9309. test_politeness.py has how the file is fetched."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.fetching.robots import PRODUCT_TOKEN, Rules
from crawler.outcomes import FetchError
from crawler.walk.urls import follow


def is_allowed(path, *rules):
    parsed = Rules("\n".join(["User-agent: *", *rules]), frozenset([PRODUCT_TOKEN]))
    try:
        parsed.check(follow("http://example.org/", path))
    except FetchError:
        return False
    return True


@pytest.mark.parametrize(
    ("pattern", "path", "allowed"),
    [
        ("/größe", "/gr%C3%B6%C3%9Fe", False),
        ("/gr%c3%b6%c3%9fe", "/größe", False),
        ("/%6Biln", "/kiln", False),
        ("/kiln", "/%6Biln", False),
        ("/five-%2A", "/five-*", False),
        ("/five-%2A", "/five-star", True),
        ("/price-%24", "/price-$", False),
        ("/either%2For", "/either/or", True),
        ("/fire?in=a/b", "/fire?in=a%2Fb", False),
        ("/*?in=a%2fb", "/fire?in=a/b", False),
        ("/Kiln", "/kiln", True),
        ("*.php$", "/kiln.php?page=2", True),
        ("", "/", True),
        ("/", "/robots.txt", True),
    ],
)
def test_escapes_case_and_anchors(pattern, path, allowed):
    assert is_allowed(path, f"Disallow: {pattern}") == allowed


@pytest.mark.parametrize(("path", "allowed"), [("/kiln/index.html", True), ("/kiln/", False), ("/kiln/door", False)])
def test_allowing_an_index_page_does_not_allow_its_folder(path, allowed):
    assert is_allowed(path, "Disallow: /", "Allow: /kiln/index.html") == allowed


@pytest.mark.parametrize(
    ("rest", "allowed"),
    [
        ("User-agent: other\nDisallow: /", False),
        ("\nUser-agent: other\nDisallow: /kiln", False),
        ("\nUser-agent: other\nDisallow: /", True),
        ("\nDisallow: /", False),
        ("Disallow:\nUser-agent: other\nDisallow: /kiln", True),
    ],
)
def test_a_delay_does_not_end_a_list_of_agents(rest, allowed):
    assert is_allowed("/kiln", "Crawl-delay: 1", rest) == allowed


@pytest.mark.parametrize(
    "text",
    [
        "User-agent: other\nCrawl-delay: 600\nUser-agent: *\nCrawl-delay: 2",
        "User-agent: *\nDisallow: /kiln\nCrawl-delay: 2\nUser-agent: other\nCrawl-delay: 600",
        "User-agent: sitegist\nUser-agent: other\nCrawl-delay: 2\nUser-agent: *\nCrawl-delay: 600",
    ],
)
def test_a_delay_is_only_for_the_agents_just_above_it(text):
    assert Rules(text, frozenset([PRODUCT_TOKEN])).delay == 2


patterns = st.from_regex(r"/(\*?[ab/]){0,3}\*?\$?", fullmatch=True)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.from_regex(r"(/[ab]{1,2}){0,2}/?[ab]", fullmatch=True), st.lists(st.tuples(patterns, st.booleans())))
def test_the_longest_match_decides_and_allow_wins_a_tie(path, rules):
    path = "/" + path.lstrip("/")
    matches = [(len(pattern), allows) for pattern, allows in rules if re.match(pattern.replace("*", ".*"), path)]
    lines = [f"{'Allow' if allows else 'Disallow'}: {pattern}" for pattern, allows in rules]
    assert is_allowed(path, *lines) == max(matches, default=(0, True))[1]
