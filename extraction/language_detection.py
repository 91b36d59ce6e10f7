"""Detect the language of a text or a site from its words, since `lang` attributes are often wrong.

The word tables decide nearly always. py3langid knows more languages but is slow to load, so it is asked only about text
that fits no table.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, compress, count, filterfalse, pairwise
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from extraction.arrays import Bools, Ints
from extraction.filler import without_filler
from extraction.pages.length import count_words
from extraction.pages.page import Page, ParagraphKind
from extraction.text.language import LanguageError
from extraction.text.language_scores import LanguageScores, score_languages, scored_languages

_SAMPLE_CHARS = 600
_FIRST_PAGES = 3  # they give a first guess at the site's language
_MIN_WORDS = 10  # to name a text's language
_MIN_LINE_WORDS = 4  # to tell that a line is not in a given language
_MIN_HOME_SHARE = 0.2  # of the pages; below it, the home page's language is not the site's
_MIN_PAGE_SHARE = 0.25  # of a page's prose; with this much in a language, the page is in that one too
# Differences between two languages' scores for a text.
_CLOSE_LEAD, _CLEAR_LEAD, _CLEAR_LEAD_PER_WORD = 2, 6, 0.4
_GOOD_FIT, _NO_FIT = 0.5, 0.25  # text fits its own language's table by about 1
# Of the short words, at a fit of 1. With more, a text may be in a kindred language, such as Afrikaans for Dutch.
_MAX_STRAYS = 0.14
# The codes of the detector and of `lang` attributes that we treat as another language, or as none.
_SAME_CODES = {"nn": "no", "nb": "no", "wuu": "zh", "yue": "zh", "fil": "tl", "zxx": ""}
_NON_LATIN = re.compile(r"[\u0370-\u1dff\u3040-\ud7af]")


class _PageLanguage(NamedTuple):
    code: str = ""  # empty if it has too little text to tell
    is_sure: bool = True
    all_codes: frozenset[str] = frozenset()  # of a page in several languages


def detect_language(text: str) -> str:
    """A language code, or "" if the text is too short."""
    text = without_filler(text[: 4 * _SAMPLE_CHARS])
    found = _language_of(score_languages([text]))
    is_other_script = not found.code and 5 * len(_NON_LATIN.findall(text)) > len(text)  # so a few words are enough
    return _run_detector(text) if is_other_script or not found.is_sure else found.code


def split_by_language(pages: Sequence[Page], wanted: str = "", *, strict: bool = True) -> tuple[str, list[Page]]:
    """The site's main language, or the wanted one, and its pages without filler or what is in another language.

    If no page is in the wanted language, that is an error or, when not `strict`, all pages are taken to be in it.
    """
    texts = {text for page in pages for text in (*page.texts, page.title, page.description)}
    changed = {text: rest for text in texts if (rest := without_filler(text)) != text}
    pages = [_rewritten(page, changed) for page in pages]
    lines = _Lines(pages)
    found = _page_languages(pages, lines, wanted)
    counts = Counter(one.code for one in found if one.code)
    if wanted and counts and not any(wanted == one.code or wanted in one.all_codes for one in found):
        if not strict:
            return wanted, list(pages)
        message = f"none of its pages is in {wanted}; they are in {', '.join(sorted(counts))}"
        raise LanguageError(message, _commonest(counts))
    main = wanted or _main_language(pages, found, counts)

    def is_kept(page: Page, one: _PageLanguage) -> bool:
        """A page with too little text to tell is left out only if it declares another of the site's languages."""
        if one.code:
            return main == one.code or main in one.all_codes
        return _declared(page) == main or _declared(page) not in counts

    return main, lines.only_in(main, list(compress(pages, map(is_kept, pages, found))))


class _Lines:
    """The distinct lines of a site that are long enough to tell their language, with their scores."""

    def __init__(self, pages: Sequence[Page]) -> None:
        texts = dict.fromkeys(chain.from_iterable(map(_texts_of, pages)))
        split = {text: text.split("\n") for text in texts if "\n" in text}
        lines = dict.fromkeys(chain(filterfalse(split.__contains__, texts), *split.values()))
        self._texts = [line for line in lines if len(line) > _MIN_LINE_WORDS and count_words(line) >= _MIN_LINE_WORDS]
        first = _language_of(score_languages(list(map(_sample, pages[:_FIRST_PAGES]))))
        self._scored = score_languages(self._texts, likely=first.code if first.is_sure else "")
        rows = dict(compress(zip(self._texts, count()), (self._scored.words > 0).tolist()))
        self._rows = {line: [row] for line, row in rows.items()}  # for each text, those of its lines
        self._rows |= {text: [rows[line] for line in parts if line in rows] for text, parts in split.items()}

    def _rows_of(self, texts: Sequence[str]) -> Ints:
        return np.fromiter(chain.from_iterable(filter(None, map(self._rows.get, texts))), np.intp)

    def language_of(self, page: Page) -> _PageLanguage:
        """By its main text or, where that has too few words, by all of its text."""
        boilerplate = ParagraphKind.BOILERPLATE
        rows = self._rows_of(
            [text for text, kind in zip(page.texts, page.kinds, strict=True) if kind is not boilerplate]
        )
        rows = rows[self._scored.words[rows] >= _MIN_LINE_WORDS]
        if self._scored.words[rows].sum() < _MIN_WORDS:
            return _language_of(score_languages([_sample(page)]), _declared(page))
        return _language_of(LanguageScores(*(values[rows] for values in self._scored)), _declared(page))

    def only_in(self, code: str, pages: list[Page]) -> list[Page]:
        """The pages without the lines that are in another language."""
        is_foreign = self._are_foreign(code)
        foreign = set(compress(self._texts, is_foreign))

        def cleared(page: Page) -> Page:
            rows = self._rows_of(_texts_of(page))
            if not len(rows := rows[is_foreign[rows]]):
                return page
            words, scores, *_ = self._scored
            is_much = words[rows].sum() >= _MIN_PAGE_SHARE * words[self._rows_of(page.texts)].sum()
            near = page.texts if is_much else [before for before, text in pairwise(page.texts) if text in foreign]
            others = scores[rows[words[rows] >= _MIN_LINE_WORDS]].argmax(axis=1)
            return _without_lines(page, foreign | _leaning_lines(page, near, code, others))

        return list(map(cleared, pages)) if foreign else pages

    def _are_foreign(self, code: str) -> Bools:
        words, scores, fits, *_ = self._scored
        if code not in scored_languages():
            fitting: Bools = (words >= _MIN_WORDS) & (fits.max(axis=1) >= _GOOD_FIT)
            for row in np.flatnonzero(fitting).tolist():
                fitting[row] = _run_detector(self._texts[row]) == scored_languages()[scores[row].argmax()]
            return fitting
        own = scored_languages().index(code)
        leads = scores.max(axis=1) - scores[:, own]
        clear_leads = np.maximum(_CLEAR_LEAD, _CLEAR_LEAD_PER_WORD * words)
        is_foreign: Bools = (words >= _MIN_LINE_WORDS) & (leads >= clear_leads)
        # A short sentence may have too few words in small letters, above all in German.
        suspects = np.flatnonzero(~is_foreign & (words < _MIN_WORDS) & (leads >= _CLEAR_LEAD / 2)).tolist()
        suspects = [row for row in suspects if self._texts[row].endswith((".", "!", "?"))]
        whole = score_languages([self._texts[row] for row in suspects], capitalised=True).scores
        is_foreign[suspects] = whole.max(axis=1) >= 2 * whole[:, own] + _CLEAR_LEAD
        # Sentences in a language without a table. A list of rare words has no full stop, or many commas.
        for row in np.flatnonzero((words >= _MIN_WORDS) & (fits[:, own] < _NO_FIT)).tolist():
            text = self._texts[row]
            is_foreign[row] |= text.endswith(".") and 4 * text.count(",") < text.count(" ")
        return is_foreign


def _leaning_lines(page: Page, texts: list[str], code: str, others: Ints) -> set[str]:
    """The lines of these texts that are likelier in the page's `others` languages, unless they name its owner."""
    if not len(others) or code not in scored_languages():
        return set()
    names = " ".join([page.title, *page.owner_names])
    lines = [line for text in texts for line in text.split("\n") if line not in names]
    scores = score_languages(lines, capitalised=True).scores
    own = scores[:, scored_languages().index(code)]
    return set(compress(lines, scores[:, np.unique(others)].max(axis=1) > 2 * own + 1))


def _texts_of(page: Page) -> list[str]:
    return [*page.texts, page.description]


def _without_lines(page: Page, lines: set[str]) -> Page:
    changes = {text: "\n".join(filterfalse(lines.__contains__, text.split("\n"))) for text in _texts_of(page)}
    return _rewritten(page, changes)


def _rewritten(page: Page, changes: dict[str, str]) -> Page:
    """The page with some of its texts replaced. A paragraph that becomes empty is removed."""
    if not changes or changes.keys().isdisjoint([*_texts_of(page), page.title]):
        return page
    *texts, description, title = (changes.get(text, text) for text in (*_texts_of(page), page.title))
    places, kinds = list(compress(page.places, texts)), list(compress(page.kinds, texts))
    return replace(
        page, texts=list(filter(None, texts)), places=places, kinds=kinds, title=title, description=description
    )


def _language_of(lines: LanguageScores, declared: str = "") -> _PageLanguage:
    """The language that most words of these lines may be in. The declared one wins if it comes close."""
    words, scores, fits, strays, short_words = lines
    if words.sum() < _MIN_WORDS:
        return _PageLanguage()
    codes = scored_languages()
    may_be = scores >= scores.max(axis=1, keepdims=True) - _CLOSE_LEAD
    shares = words @ may_be / words.sum()
    best = int(np.argmax(scores.sum(axis=0) * (shares >= 0.8 * shares.max())))
    # The languages that have much of the page to themselves.
    others = np.flatnonzero(words @ (may_be & ~may_be[:, [best]]) >= _MIN_PAGE_SHARE * words.sum()).tolist()
    found = [best, *others]
    if declared in codes:
        named, totals = codes.index(declared), scores.sum(axis=0)
        is_close = (
            shares[named] >= 0.5 * shares[best] if named in others else totals[best] - totals[named] <= _CLOSE_LEAD
        )
        best = named if is_close else best
    own = may_be[:, best]
    fit = (words[own] @ fits[own, best]) / max(words[own].sum(), 1)
    is_sure = bool(fit >= _GOOD_FIT and strays[own, best].sum() <= _MAX_STRAYS * min(fit, 1) * short_words[own].sum())
    return _PageLanguage(codes[best], is_sure, frozenset(codes[one] for one in found))


def _page_languages(pages: Sequence[Page], lines: _Lines, wanted: str) -> list[_PageLanguage]:
    """The detector reads the pages if many fit no table, or if the site may be in a language that has none."""
    found = list(map(lines.language_of, pages))
    told = [one.is_sure for one in found if one.code]
    named = {wanted, *map(_declared, pages[:1])} - {"", *scored_languages()}
    if not named and 2 * sum(told) >= len(told):
        sure = {one.code for one in found if one.is_sure}
        if not found[0].code or found[0].code in sure:
            return found
    return [
        one._replace(code=_run_detector(_sample(page), _declared(page)))
        if one.code and (named or not one.is_sure)
        else one
        for page, one in zip(pages, found, strict=True)
    ]


def _main_language(pages: Sequence[Page], found: list[_PageLanguage], counts: Counter[str]) -> str:
    if counts:
        home = found[0].code
        sharing = sum(home == one.code or home in one.all_codes for one in found)
        return home if home and sharing >= _MIN_HOME_SHARE * counts.total() else _commonest(counts)
    # No page has enough prose, so headings and menus decide. A close call goes to the declared language, or to English.
    scored = score_languages(list(map(_sample, pages[:20])), capitalised=True)
    scores = dict(zip(scored_languages(), scored.scores.sum(axis=0).tolist(), strict=True))
    best, declared = max(scores, key=scores.__getitem__), _declared(pages[0]) if pages else ""
    is_terse = scored.words.sum() < _MIN_WORDS and not any(_NON_LATIN.search(page.title) for page in pages)
    for code, lead in ((declared, _CLOSE_LEAD), ("en", _CLEAR_LEAD)):
        if code in scores and scores[code] >= scores[best] - lead and (scores[code] or is_terse):
            return code
    is_clear = scored.words @ scored.fits[:, scored_languages().index(best)] >= 0.5 * scored.words.sum()
    return best if is_clear else _run_detector(" ".join(map(_sample, pages[:20])), declared) or "en"


def _commonest(counts: Counter[str]) -> str:
    return max(sorted(counts), key=counts.__getitem__)


def _declared(page: Page) -> str:
    code = page.declared_language.lower().replace("_", "-").partition("-")[0].strip()
    return _SAME_CODES.get(code, code)


def _sample(page: Page) -> str:
    """The start of the page's narrative or, where that is short, of its other text too."""
    chosen: list[str] = []
    size = 0
    for wanted in ParagraphKind:
        for text, kind in zip(page.texts, page.kinds, strict=True):
            if kind is wanted:
                chosen.append(text[:_SAMPLE_CHARS])
                size += len(text)
                if size >= _SAMPLE_CHARS:
                    break
        if size >= _SAMPLE_CHARS // 2:
            return " ".join(chosen)
    return " ".join([*chosen, page.title, page.description])


def _run_detector(text: str, declared: str = "") -> str:
    """The declared language wins if it is nearly as likely as the best."""
    from py3langid import rank

    ranked: list[tuple[str, float]] = [
        (_SAME_CODES.get(code, code), score) for code, score in rank(text[:_SAMPLE_CHARS])
    ]
    best, top = ranked[0]
    is_close = any(code == declared and top - score <= 0.02 * abs(top) for code, score in ranked[:3])
    return declared if declared and is_close else best
