"""Small invented sites, as the post-crawl job gets them."""

from functools import cache

from extraction.pages.classify import classify_pages
from extraction.pages.parse import parse_page
from extraction.pages.repetition import demote_repeated
from extraction.summary import summarize_pages
from sitegist.demo import site_files


def pages_of(html_by_path):
    pages = [parse_page(html, f"https://example.org{path}") for path, html in html_by_path.items()]
    return demote_repeated(classify_pages(pages))


def page(title, *paragraphs, head=""):
    body = "".join(text if text.startswith("<") else f"<p>{text}</p>" for text in paragraphs)
    return f"<title>{title}</title>{head}<body><main><h1>{title}</h1>{body}</main></body>"


def summary_of(html_by_path, language=""):
    return summarize_pages(pages_of(html_by_path), language)


def phrases_of(html_by_path, language=""):
    return [item.phrase for item in summary_of(html_by_path, language).lists["gist"]]


@cache
def nursery():
    """The demo's site, home page first."""
    return pages_of({path: body.decode() for path, body in sorted(site_files().items()) if not path.endswith(".txt")})
