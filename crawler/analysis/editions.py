"""The translations that a home page offers, for a crawl that asks for a language."""

from crawler.analysis.doorways import is_related_host
from crawler.walk.languages import edition, language_named, language_of_edition
from crawler.walk.links import link_to
from crawler.walk.scope import FRONT_PAGE
from crawler.walk.urls import page_key, resolve, split_key
from extraction.pages.page import Page


def editions_of(page: Page) -> dict[str, str]:
    """Addresses by language code: those declared with `hreflang`, else those of its language links."""
    found: dict[str, str] = {}
    for tag in sorted(page.translations, key=len):  # `de` before `de-CH`
        if url := resolve(page.base, page.translations[tag]):
            found.setdefault(language_of_edition(tag), url)

    own_host, own_path, _ = split_key(page_key(page.url))
    own_folders = _folders(own_path)
    own_root = "".join(f"/{folder}" for folder in own_folders)
    offered = []
    for target, text in zip(page.link_targets, page.link_texts, strict=True):
        if not (link := link_to(page.base, target, text)):
            continue
        host, path, query = split_key(link.key)
        tag = edition(host if host != own_host else "", path, query) or edition("", path.removeprefix(own_root), "")
        code = language_named(text) or language_of_edition(tag)
        # The switch on a department's page may lead to the whole university's translation.
        if code and is_related_host(host, own_host) and set(own_folders) <= set(path.split("/")):
            offered.append((len(path), code, link.url))
    for _, code, url in sorted(offered):
        found.setdefault(code, url)
    return found


def _folders(path: str) -> list[str]:
    """The segments of a path that name no language, file or front page."""
    steps = (step for step in path.split("/") if step and "." not in step)
    return [step for step in steps if not (edition("", f"/{step}", "") or FRONT_PAGE.fullmatch(step))]
