"""The crawl and the gist know a kind of page by the same names."""

import subprocess
import sys

import pytest

from crawler.walk.languages import edition, language_named, names_english, names_language_or_region
from crawler.walk.links import link_to
from tests.gist.sites import page, phrases_of
from tests.methods.ranking import said

HOME = "https://example.org/"
FIRM = "Harrow Point Boatyard builds wooden dinghies and restores classic yachts for sailors on the estuary."


def cost(path, text=""):
    return link_to(HOME, path, text, in_menu=True).cost


def gives_phrases(path):
    site = {"/": page("Harrow Point Boatyard", FIRM), path: page("Notes", said("supervisory authority", 12))}
    return "supervisory authority" in phrases_of(site)


@pytest.mark.parametrize(
    "path",
    ["/privacy_policy.html", "/datenschutzerklaerung", "/confidentialité", "/polityka-prywatnosci", "/利用規約"],
)
def test_a_legal_page_is_crawled_last_and_gives_no_phrases(path):
    assert cost(path) > cost("/a/b/c/d/e")
    assert not gives_phrases(path)


@pytest.mark.parametrize("path", ["/glossary-of-terms", "/privacy-law", "/datenschutz-beratung", "/termostatos"])
def test_a_page_about_such_a_subject_is_an_ordinary_page(path):
    assert cost(path) == cost("/boats")
    assert gives_phrases(path)


@pytest.mark.parametrize("path", ["/cookies", "/privacy-policy-templates"])
def test_a_page_that_may_be_legal_is_crawled_last_but_gives_phrases(path):
    assert cost(path) > cost("/a/b/c/d/e")
    assert gives_phrases(path)


@pytest.mark.parametrize(("path", "text"), [("/aboutus.php", ""), ("/quem-somos", ""), ("/p7", "Über uns")])
def test_an_about_page_is_crawled_first(path, text):
    assert cost(path, text) < cost("/services") < cost("/boats")


def test_an_edition_is_known_by_its_code_an_alias_a_name_or_a_region():
    assert [edition("", path, "") for path in ("/de/", "/ger/", "/tw/", "/und/")] == ["de", "de", "tw", ""]
    assert [language_named(text) for text in ("DE", "Français (CA)", "IT", "Hi")] == ["de", "fr", "", ""]
    assert all(map(names_language_or_region, ("Österreich", "日本語サイト", "US")))
    assert not any(map(names_language_or_region, ("Francesca", "About us")))
    assert names_english("United Kingdom")


def test_ordering_links_does_not_load_numpy():
    code = "import sys, crawler.walk.links, crawler.walk.languages; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
