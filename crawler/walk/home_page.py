"""Finding a site's real home page from the address that the user gave."""

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from msgspec.structs import replace

from crawler.addresses import folder_of
from crawler.options import Options
from crawler.outcomes import Outcome
from crawler.walk.languages import edition, language_of_edition
from crawler.walk.scope import Scope
from crawler.walk.urls import follow, host_of, page_key, split_key, split_origin
from crawler.walk.visit import PageRequest, Source, Visit

MAX_DOORWAYS = 5

# Another scheme or host name may do better after these. Any other answer is final.
_POOR_ANSWERS = (
    Outcome.PARKED,
    Outcome.HTTP_ERROR,
    Outcome.NOT_FOUND,
    Outcome.REDIRECT_LOOP,
    Outcome.ROBOTS_UNREACHABLE,
)
_WORTH_ANOTHER_TRY = (*_POOR_ANSWERS, Outcome.TLS_ERROR, Outcome.TIMEOUT, Outcome.UNREACHABLE)


class HomePage(NamedTuple):
    url: str  # as requested
    visit: Visit
    scope: Scope
    doorways: dict[str, Visit]  # the refresh and language pages passed on the way, by requested address
    notes: list[str]


async def find_home_page(attempts: Sequence[str], source: Source, options: Options) -> HomePage:
    """Try a seed's addresses in turn, then pass through refreshes and choices of language."""
    failures: dict[str, Visit] = {}
    url, home = await _first_answer(attempts, source, failures)
    scope = Scope(url, options).after_move(home.url)
    doorways: dict[str, Visit] = {}
    wanted = options.language
    while (onward := _onward(home, wanted)) and onward not in (url, *doorways) and len(doorways) < MAX_DOORWAYS:
        behind = await source.visit(PageRequest(onward, is_home=True))
        if not home.refresh and behind.outcome is not Outcome.OK:
            break
        if onward == home.editions.get(wanted):
            # Its links lead to the language that is being left. The edition's own lead to its other pages.
            home, wanted = replace(home, links=[]), ""
        doorways[url] = home
        url, home, scope = onward, behind, scope.after_move(behind.url)
    if home.refresh:
        home = Visit(home.url, Outcome.REDIRECT_LOOP, "its pages refresh to one another for ever")
    return HomePage(url, home, scope, doorways, _fallback_notes(home, failures))


def _fallback_notes(home: Visit, failures: dict[str, Visit]) -> list[str]:
    """A note if the site is read without TLS because its certificate was refused."""
    refusals = (visit.reason for visit in failures.values() if visit.outcome is Outcome.TLS_ERROR)
    reason = next((reason for reason in refusals if "certificate" in reason), "")
    return [f"It was read over plain http, as {reason}."] if reason and home.url.startswith("http:") else []


def _onward(home: Visit, language: str) -> str:
    """Where a page leads that is not yet the home page, or not that of the language asked for."""
    translation = home.editions.get(language, "")
    if home.refresh or not translation:
        return home.refresh or home.choice
    # The declared language is often wrong, so the address decides.
    is_there = page_key(translation) == page_key(home.url) or (
        language_of_edition(edition(*split_key(page_key(home.url)))) == language
    )
    return "" if is_there else translation


async def _first_answer(attempts: Sequence[str], source: Source, failures: dict[str, Visit]) -> tuple[str, Visit]:
    """The first address that works. Those that do not are added to `failures`."""
    offsite: dict[str, Visit] = {}
    for attempt in attempts:
        url = follow(attempt, attempt)
        if url is None:
            return attempt, Visit(attempt, Outcome.BAD_ADDRESS, "a browser would not accept this address")
        visit = await source.visit(PageRequest(url, is_home=True))
        if visit.outcome in _WORTH_ANOTHER_TRY:
            failures[url] = visit
        elif _is_guess(attempt, attempts[0]) and host_of(visit.refresh or visit.url) != host_of(url):
            offsite[url] = visit
        else:
            return url, visit
    if folder := await _folder_of_gone_page(failures, source):
        return folder
    # A platform sends names that it does not know to its own front page. So a guessed name may lead to another
    # site only if there is no answer under this one.
    if offsite and not any(visit.outcome in _POOR_ANSWERS for visit in failures.values()):
        return next(iter(offsite.items()))
    return min(failures.items(), key=lambda failure: _WORTH_ANOTHER_TRY.index(failure[1].outcome))  # the most telling


def _is_guess(attempt: str, first: str) -> bool:
    return urlsplit(attempt).hostname != urlsplit(first).hostname


async def _folder_of_gone_page(failures: dict[str, Visit], source: Source) -> tuple[str, Visit] | None:
    """A page that has gone stands for its folder, which may live on."""
    gone = [url for url, visit in failures.items() if visit.outcome is Outcome.NOT_FOUND and "?" not in url]
    if not gone:
        return None
    origin, path = split_origin(gone[0])
    if len(folder_of(path)) >= len(path):
        return None
    folder = origin + folder_of(path)
    visit = await source.visit(PageRequest(folder, is_home=True))
    return (folder, visit) if visit.outcome is Outcome.OK else None
