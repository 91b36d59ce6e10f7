"""Whether a new crawl replaces a site's stored summary. This is the only rule, for every source of pages.

It compares the two crawls, so it does not depend on the wording or language of a notice. It runs in the transaction
that ends the crawl.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import chain, islice
from statistics import mean

from crawler.options import Options
from crawler.outcomes import TRANSIENT, Outcome
from crawler.walk.result import WalkResult
from crawler.walk.scope import passes_patterns
from crawler.walk.urls import page_key
from storage.packing import MARKS, unpack_paragraphs
from storage.records import Coverage, CrawlResult, Shrinkage, StoredCrawl

REMNANT_SHARE = 0.2  # a crawl with this share of the stored pages or different words, or less, is only a remnant
REMNANT_PAGES = 10  # more pages than this are a site, however large it was
NOTICE_PAGES = 2  # a notice may have a second page, such as its log-in form
SHORT_NOTICE_PAGES = 5  # a short one may stand beside the site's legal pages
NOTICE_WORDS = 50  # a page with fewer different words than this may be a notice
OWN_CHARACTERS = 80  # a page with less text of its own has only a heading beside the text that it shares
OWN_WORDS = 8  # the same limit in different words a page, averaged over a site
CHARACTERS_COUNTED = 2000  # of a page's main text, so that one long page cannot outweigh the rest
WORDS_COUNTED = 2000  # of a site; the remnant of a larger one is no larger
CONFIRMED_AFTER = timedelta(hours=12)  # a shrunk site is stored if it is still small this much later, on a later date

# The start of the reason that the user is given, for each way in which a page can exist and yet be unreadable.
_CAUSES: dict[Outcome, str] = {
    Outcome.BLOCKED: "it now refuses",
    Outcome.RATE_LIMITED: "a limit on requests now keeps back",
    Outcome.DISALLOWED: "robots.txt now disallows",
    Outcome.ROBOTS_UNREACHABLE: "robots.txt could not be read for",
    Outcome.UNREACHABLE: "there was no connection for",
    Outcome.TIMEOUT: "time ran out for",
    Outcome.TLS_ERROR: "TLS failed for",
    Outcome.PRIVATE: "a private address now stands for",
    Outcome.HTTP_ERROR: "it now answers with an error for",
    Outcome.REDIRECT_LOOP: "it now redirects for ever at",
    Outcome.TOO_LARGE: "the answer is now too large for",
    Outcome.NOT_HTML: "it now sends no web page for",
    Outcome.NEEDS_SCRIPTS: "it now needs scripts (--render) for",
    Outcome.ERROR: "the analysis failed for",
    Outcome.SOFT_404: "it now shows one text or notice in place of",
}
_ONE_TEXT = (Outcome.DUPLICATE, Outcome.REDIRECT, Outcome.PARKED)
_REFUSALS = TRANSIENT | {Outcome.BLOCKED}

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{2}|[^\W\d_]{2,}")
_ADDRESS_OR_ID = re.compile(r"/|(?:\d\D*){4}")  # what a notice may repeat of a request
_NUMBER = re.compile(r"\d+")
_BOILERPLATE = MARKS["boilerplate"]

Texts = Mapping[str, Sequence[str]]  # the marked paragraphs of pages, by page key


def is_older(stored: StoredCrawl, result: CrawlResult) -> bool:
    """Whether the crawl read an archive that is older than the stored pages. WARC dates have whole seconds."""
    if result.archived_at is None or stored.captured_at is None:
        return False
    return result.archived_at < stored.captured_at.replace(microsecond=0)


def is_narrower(stored: StoredCrawl, result: CrawlResult) -> bool:
    """Whether the crawl has fewer pages because its options asked for fewer."""
    return len(result.paragraphs.pages) < len(stored.pages) and _asks_for_less(stored, result.coverage)


def failure(
    stored: StoredCrawl, result: CrawlResult, walk: WalkResult, rechecked: Texts, options: Options, now: datetime
) -> CrawlResult | None:
    """The failure that takes the place of a good result, or None if that result may replace the stored summary.

    `rechecked` has the paragraphs now found at the addresses of `walk.rechecked`.
    """
    if options.accept_changes:
        return None
    comparison = _Comparison(stored, result, walk, rechecked, options)
    known, readable = comparison.known, comparison.readable
    if not comparison.is_remnant and (2 * readable > known or comparison.is_rebuilt):
        return None

    unreadable = comparison.unreadable()
    if unreadable and 2 * unreadable.total() >= known - readable:
        cause = unreadable.most_common(1)[0][0]
        lost = f"most of the {known} pages that it had" if known > 1 else "the page that it had"
        reason = f"{_CAUSES[cause]} {lost}; --accept-changes stores what is left"
        return CrawlResult(cause, reason)
    if walk.outcome is not Outcome.OK:
        return CrawlResult(walk.outcome, walk.reason)
    if comparison.has_notice_at_home:
        return CrawlResult(Outcome.SOFT_404, "its home page now shows a notice, and most of its other pages are gone")
    if not comparison.is_remnant and 2 * readable == known:
        return None

    seen = Shrinkage(result.archived_at or now, comparison.words)
    if (first := stored.shrinkage) and 2 * min(first.words, seen.words) >= max(first.words, seen.words):
        if seen.since - first.since >= CONFIRMED_AFTER and seen.since.date() > first.since.date():
            return None
        seen = first
    what = f"from {known} pages to {readable}" if 2 * readable <= known else "to a small part of its text"
    reason = f"it has shrunk {what}; a crawl on a later day will store that if it stays so, or use --accept-changes"
    return CrawlResult(Outcome.SHRUNK, reason, shrinkage=seen)


class _Comparison:
    """A new crawl beside the stored pages that it was expected to find."""

    def __init__(
        self, stored: StoredCrawl, result: CrawlResult, walk: WalkResult, rechecked: Texts, options: Options
    ) -> None:
        self._walk = walk
        self._new: Texts = {page_key(url): texts for url, texts in unpack_paragraphs(result.paragraphs)}
        self._outcomes = _outcomes(walk, result)
        self._rechecked = {page_key(url): _as_cause(outcome) for url, outcome in walk.rechecked.items()}
        self._old = self._expected(stored, result.coverage, options)

        leading_to = Counter(walk.redirected_out.values())
        to_one_page = [page_key(url) for url, target in walk.redirected_out.items() if leading_to[target] > 1]
        for key in [*self._with_one_text(rechecked), *self._with_other_text(rechecked), *to_one_page]:
            (self._rechecked if key in self._rechecked else self._outcomes)[key] = Outcome.SOFT_404
        self._read = [key for key in self._new if key not in self._outcomes]
        self.known, self.readable = min(len(self._old), options.page_budget), len(self._read)
        self.words = _count_words(self._new.values())
        # A site of one page may show it at every address, so that marks only a short page as a notice.
        may_be_notice = len(stored.pages) > 1 or self.words < NOTICE_WORDS
        self._is_catch_all = self.known == 1 and may_be_notice and Outcome.SOFT_404 in self._rechecked.values()
        self.is_remnant = self._is_remnant()
        # Old addresses that lead to the home page are usual in a rebuilt site, and so are duplicates.
        not_home = (page_key(url) for url, outcome in walk.rechecked.items() if outcome is not Outcome.DUPLICATE)
        trouble = _REFUSALS | (_CAUSES.keys() & map(self._rechecked.__getitem__, not_home))
        self._is_mostly_trouble = sum(outcome in trouble for outcome in self._outcomes.values()) >= self.readable

    @property
    def is_rebuilt(self) -> bool:
        """Whether the site has moved its pages to new addresses, and let the crawl read them."""
        at_new_addresses = sum(key not in self._old for key in self._read[1:])
        return 2 * at_new_addresses > self.readable and not (self._is_mostly_trouble or self._walk.cut_off)

    @property
    def has_notice_at_home(self) -> bool:
        return page_key(self._walk.home) not in self._new

    def unreadable(self) -> Counter[Outcome]:
        """How many of the stored pages are still there but cannot be read, by cause."""
        is_in_doubt = self.is_remnant or self._is_mostly_trouble
        causes = Counter(
            outcome
            for key, outcome in self._outcomes.items()
            if outcome in _CAUSES and (key in self._old or outcome in _REFUSALS or is_in_doubt)
        )
        untried = sum(key not in self._new and key not in self._outcomes for key in islice(self._old, 1, None))
        if self._walk.cut_off:
            causes[self._walk.cut_off] += untried
        else:
            for outcome in filter(_CAUSES.__contains__, self._rechecked.values()):
                # A site that was only pruned may answer its old addresses as it likes, if its links work.
                if is_in_doubt or outcome in causes:
                    causes[outcome] += untried // len(self._rechecked) + 1
        if self.is_remnant and self.readable > REMNANT_PAGES and self.words < OWN_WORDS * self.readable:
            causes[Outcome.SOFT_404] += self.readable  # one sentence, with each page's title in it
        return +causes

    def _expected(self, stored: StoredCrawl, coverage: Coverage, options: Options) -> Texts:
        """The stored pages, home page first, less those that the user's options or components left out."""
        home, *others = stored.pages
        pages = {page_key(page.url): page for page in others}
        if coverage.scope != stored.coverage.scope:  # another language has another home page
            home = pages.pop(page_key(self._walk.home), home)
        is_other_scope = coverage.scope != stored.coverage.scope or _is_shallower(coverage, stored.coverage)
        is_other_scope |= Outcome.DROPPED in self._walk.others.values()  # a page that is not fetched hides its links
        is_stopped_as_asked = coverage.stopped_by in ("max_time", "max_requests") and _asks_for_less(stored, coverage)
        # Without these options the crawl would have come to such pages, unless a check has shown otherwise.
        are_untried_spared = is_stopped_as_asked or (
            is_other_scope and not self._walk.cut_off and not set(self._rechecked.values()) & _CAUSES.keys()
        )
        return {page_key(home.url): home.texts} | {
            key: page.texts
            for key, page in pages.items()
            if passes_patterns(page.url, key, options)
            and self._outcomes.get(key) is not Outcome.DROPPED
            and (options.max_depth is None or page.depth <= options.max_depth)
            and (key in self._new or key in self._outcomes or not are_untried_spared)
        }

    def _with_one_text(self, rechecked: Texts) -> list[str]:
        """The old addresses whose text has given way to one that others show too, and any new ones that show it."""
        found = {**self._new, **rechecked}
        old_home = next(iter(self._old.values()))
        compared = [key for key in islice(found, 1, None) if key in self._old or key in rechecked]
        changed = [key for key in compared if not _is_kept(self._old.get(key, old_home), found[key])]
        if not changed:
            return []
        plain = {text: _without_ids(text[1:]) for text in set(chain.from_iterable(found.values()))}
        pages_with = Counter(chain.from_iterable({plain[text] for text in texts} for texts in found.values()))
        shared = min(3, len(found))  # two pages of a larger site may well quote each other

        def own_text(page: Sequence[str]) -> list[str]:
            return [text for text in page if pages_with[plain[text]] < shared]

        def has_one_text(old: Sequence[str], new: Sequence[str]) -> bool:
            own, old_size = own_text(new), _size(_main(old) or old)
            if _size(map(plain.__getitem__, own)) < min(OWN_CHARACTERS, old_size / 2):
                return True
            # A notice may leave a page's headings and lists of links around it.
            before = {text[1:] for text in old}
            has_notice = any(text[1:] not in before and pages_with[plain[text]] >= shared for text in new)
            new_words = _words_in(_main(own)) - _words_in(before)
            return has_notice and _size(_main(own)) < old_size / 2 and len(new_words) < OWN_WORDS

        lost = [key for key in changed if has_one_text(self._old.get(key, old_home), found[key])]
        linked = [{plain[text] for text in found[key]} for key in lost if key in self._new]
        if 2 * len(linked) <= len(compared):
            return lost
        # The crawl may have read further than the stored one, and met the same notice there.
        before = {_without_ids(text[1:]) for text in set(chain.from_iterable(self._old.values()))}
        notice = {text for text, count in Counter(chain(*linked)).items() if 2 * count > len(linked)} - before
        usual_size = mean(_size(_main(texts)) for texts in self._old.values())
        return lost + [
            key
            for key, texts in islice(self._new.items(), 1, None)
            if key not in self._old
            and notice <= {plain[text] for text in texts}
            and 2 * _size(_main(own_text(texts))) < usual_size
        ]

    def _with_other_text(self, rechecked: Texts) -> list[str]:
        """The unlinked old addresses that show neither their own text nor a page that has taken their place."""
        inner = list(islice(self._new.values(), 1, None))
        return [
            key
            for key, texts in rechecked.items()
            if key in self._old and not any(_is_kept(page, texts) for page in (self._old[key], *inner))
        ]

    def _is_remnant(self) -> bool:
        old_words = _count_words(islice(self._old.values(), self.known))
        if self.readable <= min(REMNANT_SHARE * self.known, REMNANT_PAGES) or self.words < REMNANT_SHARE * old_words:
            return True
        old_home, new_home = (next(iter(pages.values())) for pages in (self._old, self._new))
        if self.readable > SHORT_NOTICE_PAGES or _is_kept(old_home, list(chain.from_iterable(self._new.values()))):
            return False
        if self.readable < self.known and _count_words([new_home]) < min(NOTICE_WORDS, _count_words([old_home]) / 2):
            return True
        is_halved = 2 * self.readable <= self.known or 2 * self.words < old_words
        return self.readable <= NOTICE_PAGES and (is_halved or self._is_catch_all)


def _asks_for_less(stored: StoredCrawl, coverage: Coverage) -> bool:
    before, budget = stored.coverage, coverage.stopped_by
    is_lower = coverage.budgets.get(budget, 0) < before.budgets.get(budget, 0)
    return is_lower or coverage.scope != before.scope or _is_shallower(coverage, before)


def _is_shallower(coverage: Coverage, before: Coverage) -> bool:
    return coverage.max_depth is not None and (before.max_depth is None or coverage.max_depth < before.max_depth)


def _outcomes(walk: WalkResult, result: CrawlResult) -> dict[str, Outcome]:
    """Why each address that the crawl asked for gave no page, by page key."""
    used = {page_key(url) for url, _ in result.paragraphs.pages}
    outcomes = walk.others | {url: Outcome(outcome) for url, outcome in result.outcomes.items()}
    outcomes |= {url: Outcome.ERROR for url in walk.pages[1:] if outcomes.get(url, Outcome.UNUSED) is Outcome.UNUSED}
    return {
        key: _as_cause(outcome)
        for url, outcome in outcomes.items()
        if outcome not in (Outcome.PROBE, Outcome.UNUSED) and (key := page_key(url)) not in used
    }


def _as_cause(outcome: Outcome) -> Outcome:
    return Outcome.SOFT_404 if outcome in _ONE_TEXT else outcome


def _main(texts: Iterable[str]) -> list[str]:
    return [text[1:] for text in texts if text[0] != _BOILERPLATE]


def _size(texts: Iterable[str]) -> int:
    return sum(map(len, texts))


def _is_kept(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether at least half of a page's main text is still there, with the same numbers or others."""
    if old == new:
        return True
    main, present = _main(old) or [text[1:] for text in old], {_NUMBER.sub("0", text[1:]) for text in new}
    return 2 * _size(text for text in main if _NUMBER.sub("0", text) in present) >= _size(main)


def _count_words(pages: Iterable[Sequence[str]]) -> int:
    """How many different words the main text of pages has."""
    words: set[str] = set()
    for texts in pages:
        words |= _words_in([" ".join(_main(texts))[:CHARACTERS_COUNTED]])
        if len(words) > WORDS_COUNTED:
            break
    return len(words)


def _words_in(texts: Iterable[str]) -> set[str]:
    return set(_WORD.findall(" ".join(texts).lower()))


def _without_ids(text: str) -> str:
    return " ".join(word for word in text.split() if word.isalpha() or not _ADDRESS_OR_ID.search(word))
