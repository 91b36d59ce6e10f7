"""The functions that the crawl sends to its workers.

Each imports what it needs when called, so that the crawl's own process can name them without loading NumPy or a model.
"""

from crawler.analysis.download import Download, ParsedPage
from crawler.analysis.packing import pack_page
from crawler.walk.result import WalkResult
from extraction.pages.page import Page, ParagraphKind
from storage.records import OK, CrawlResult, Fetch

# Loaded by a worker as it starts, while the crawl's own process is still loading Scrapy.
# What a summary needs is not among them, since most workers only read pages.
PRELOADED = ("crawler.analysis.parsing", "extraction.pages.classify")


def load_models() -> None:
    """Load the models now, so that the first page and the first summary do not wait for them."""
    import crawler.analysis.post_crawl  # noqa: F401
    from extraction.pages.model.classifier import load_classifier
    from extraction.text.language import load_language

    load_classifier()
    load_language("en")


def parse_downloads(downloads: list[Download], *, classify: bool = False) -> list[ParsedPage]:
    """Notices and probes do not go through the item pipelines, so they are classified here even without `classify`."""
    from crawler.analysis.parsing import parse

    parsed = [parse(download) for download in downloads]
    due = [
        (result, result.unclassified)
        for download, result in zip(downloads, parsed, strict=True)
        if result.unclassified and (classify or download.is_probe or result.fetch.outcome != OK)
    ]
    for (result, _), analysis in zip(due, class_narrative(class_by_length([page for _, page in due])), strict=True):
        result.fetch.analysis, result.unclassified = analysis, None
    return parsed


def class_by_length(pages: list[Page]) -> list[Page]:
    from extraction.pages.classify import classify_length

    return classify_length(pages)


def class_narrative(pages: list[Page]) -> list[bytes]:
    from extraction.pages.classify import classify_narrative

    for page in pages:  # with the length pipeline switched off, every paragraph counts as long
        page.kinds = page.kinds or [ParagraphKind.NARRATIVE] * len(page.texts)
    return [pack_page(page) for page in classify_narrative(pages)]


def summarize_site(walk: WalkResult, fetches: list[Fetch], language: str) -> CrawlResult:
    from crawler.analysis.post_crawl import summarize_walk

    return summarize_walk(walk, fetches, language)
