"""Small made-up sites for the tests of place and contact."""

from extraction.entry.contact import add_contact
from extraction.pages.parse import parse_page
from extraction.results import Summary

ROOT = "https://osierworks.test"


def entry(home="", *, footer="", head="", language="en", root=ROOT, **others):
    """The fields of a site with this home page, and with other pages named by their paths."""
    foot = f"<footer>{footer}</footer>"
    pages = [parse_page(f"<title>Osier Works</title>{head}<p>We weave baskets.</p>{home}{foot}", f"{root}/")]
    pages += [parse_page(f"<h1>{path}</h1>{html}{foot}", f"{root}/{path}") for path, html in others.items()]
    summary = Summary(language=language)
    add_contact(summary, pages)
    return summary


def lines(*texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def json_ld(fields):
    return f'<script type="application/ld+json">{{"@type": "LocalBusiness", {fields}}}</script>'
