"""What a recrawl has found out about a site, for its history: a new subject, a move or a change.

It runs in the transaction that ends the crawl. NumPy is loaded only once a site's text differs.
"""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from crawler.outcomes import Outcome
from crawler.walk.urls import host_of, page_key, split_key
from storage.packing import unpack_paragraphs
from storage.records import CrawlResult, Difference, EventDetails, EventKind, StoredCrawl

if TYPE_CHECKING:
    from crawler.run.subject import Version

PHRASES_QUOTED, CHARACTERS_QUOTED = 4, 80
FEWEST_PAGES_LOST = 3  # for the loss of half a site to be a change by itself


def between(stored: StoredCrawl, result: CrawlResult, *, has_left_scope: bool) -> Difference:
    """How a good crawl differs from the stored one. What other options bring about is no event."""
    if result.coverage.scope != stored.coverage.scope:
        return Difference()
    details = EventDetails()
    if has_moved := _has_moved(stored.final_url, result.final_url, has_left_scope):
        details = EventDetails(old_url=stored.final_url, new_url=result.final_url)
    versions = _versions(stored, result)
    if versions and (found := _new_subject(*versions, details)):
        return found

    change = _change(stored, result, *versions, details) if versions else Difference()
    if has_moved:
        details = change.details if change.event else details
        return replace(change, event=EventKind.MOVED, reason=f"it now leads to {result.final_url}", details=details)
    return change


def with_new_subject(failure: CrawlResult, stored: StoredCrawl, remnant: CrawlResult) -> CrawlResult:
    """The failure of a site that has collapsed. If what is left has another subject, the reason says what it shows."""
    versions = _versions(stored, remnant) if remnant.coverage.scope == stored.coverage.scope else None
    details = EventDetails()
    if _has_moved(stored.final_url, remnant.final_url, has_left_scope=False):
        details = EventDetails(old_url=stored.final_url, new_url=remnant.final_url)
    if versions and (found := _new_subject(*versions, details)):
        return replace(failure, reason=f"{found.reason}; {failure.reason}", difference=found)
    if details.new_url:
        failure = replace(failure, reason=f"it now leads to {details.new_url}; {failure.reason}")
    return replace(failure, difference=Difference(details=details))


def _versions(stored: StoredCrawl, result: CrawlResult) -> "tuple[Version, Version] | None":
    """The site before and after. None if its text is the same."""
    old, new = [page.texts for page in stored.pages], [texts for _, texts in unpack_paragraphs(result.paragraphs)]
    if old == new or not new:
        return None
    from crawler.run.subject import Version

    return Version(old, stored.summary), Version(new, result.summary)


def _new_subject(old: "Version", new: "Version", details: EventDetails) -> Difference | None:
    from crawler.run.subject import compare_subjects

    if not (subject := compare_subjects(old, new)):
        return None
    if subject.is_home_only:
        text = " · ".join(new.home)
        start = text if len(text) <= CHARACTERS_QUOTED else text[:CHARACTERS_QUOTED].rsplit(" ", 1)[0] + "…"
        shows = f"its home page now shows {_described(start, subject.topic)}"
    else:
        shows = f"it now shows {_described(new.summary.name, subject.topic)}"
        if phrases := [phrase for phrase in new.phrases if phrase != new.summary.name]:
            shows += f", about {', '.join(phrases[:PHRASES_QUOTED])}"
    where = f", at {details.new_url}" if details.new_url else ""
    was = f"; it was {_described(old.summary.name, old.topic)}" if old.summary.name or old.topic else ""
    details = replace(details, old_name=old.summary.name, new_name=new.summary.name)
    details = replace(details, old_topic=old.topic, new_topic=subject.topic)
    return Difference(EventKind.NEW_SUBJECT, shows + where + was, details)


def _change(
    stored: StoredCrawl, result: CrawlResult, old: "Version", new: "Version", details: EventDetails
) -> Difference:
    """What has changed in a site that has kept its subject."""
    from crawler.run.phrase_changes import notable_moves
    from crawler.run.subject import has_another_home

    if not result.coverage.is_like(stored.coverage):
        return Difference()
    before, after = len(old.pages), len(new.pages)
    stays_shrunk = stored.status == Outcome.SHRUNK and (2 * after <= before or 2 * len(new.words) <= len(old.words))
    came, went = notable_moves(old, new)
    if 2 * after <= before and (stays_shrunk or before - after >= FEWEST_PAGES_LOST):
        reason = f"it has shrunk from {before} pages to {after}"
    elif stays_shrunk:
        reason = "it has shrunk to a small part of its text"
    else:
        reason = "its text has changed" if came or went else ""
    details = replace(details, came=came, went=went)
    return Difference(EventKind.CHANGED if reason else None, reason, details, stays_shrunk, has_another_home(new, old))


def _described(name: str | None, topic: str | None) -> str:
    return (f"“{name}”" if name else "a site with no name") + (f" ({topic})" if topic else "")


def _has_moved(old_url: str, new_url: str, has_left_scope: bool) -> bool:
    """Another scheme, `www` or first page is no move. Another folder is one if it lies outside the listed address."""
    if not (old_url and new_url):
        return False
    if host_of(old_url) != host_of(new_url):
        return True
    old_folder, new_folder = (
        split_key(page_key(url.partition("?")[0].rpartition("/")[0]))[1] for url in (old_url, new_url)
    )
    return has_left_scope and old_folder != new_folder
