"""Join the lines of a sentence that `<br>` wraps, and leave those of an address, a poem or a list apart."""

import re
from collections.abc import Iterator
from itertools import pairwise

from extraction.pages.wording import word_set

# The words in an average line of a wrapped sentence that has a full stop, and of one that has none.
MIN_LINE_WORDS, MIN_LINE_WORDS_UNENDED = 2.5, 6
MIN_VERSES = 4
MAX_UNSPACED_LINES = 6

_SENTENCE_END = re.compile(r"[.!?…。！？؟।][\"'’”»)」]?$")
# A bullet, a number or letter in a list, a label, or an address on the web.
_ITEM = re.compile(r"[^\w\"'“„‘«(「$€£&]|\w{1,2}[.)] |\S+(?: \S+)?: |\S*(?:@|\w\.[a-z]{2}|://)")
_UNSPACED_LINE = re.compile(r"[\u3041-\u30ff\u3400-\u9fff、，]{4,}")
_UNSPACED_CLAUSE_END = "、，をにがはのでとへもやてなる"  # commas, and Japanese particles and endings


def join_wrapped(lines: list[str]) -> str:
    """Make a paragraph of clean lines. Nothing is joined across an empty one."""
    return "\n".join(map(_joined, _runs(lines)))


def _runs(lines: list[str]) -> Iterator[list[str]]:
    """Group the lines that could be one sentence."""
    run: list[str] = []
    for line in lines:
        if run and (not line or run[-1].endswith(":") or _ends_sentence(run[-1]) or _ITEM.match(line)):
            yield run
            run = []
        if line:
            run.append(line)
    if run:
        yield run


def _joined(run: list[str]) -> str:
    if len(run) == 1 or _is_verse(run):
        return "\n".join(run)
    is_sentence = _is_sentence(run)
    return run[0] + "".join(_joint(before, line, run, is_sentence) + line for before, line in pairwise(run))


def _joint(before: str, line: str, run: list[str], is_sentence: bool) -> str:
    """What stands between two lines of a run."""
    if before[-1] in _UNSPACED_CLAUSE_END or _is_unspaced_sentence(run):
        return "" if _ends_sentence(run[-1]) else "\n"
    if before[-1] == "-" and before[-2:-1].isalpha() and line[0].islower():
        return " " if _is_connective(line.partition(" ")[0]) else ""
    last_word = before.rpartition(" ")[2]
    if _is_connective(last_word) or (before.isupper() and len(last_word) > 2 and _is_connective(last_word.lower())):
        return " "
    if not is_sentence:
        return "\n"
    # A name or a German noun may start a line, but not after a heading or a line of an address.
    goes_on = before.count(" ") >= 2 and (last_word.islower() or before[-1] == "," or before[0].islower())
    return " " if _starts_small(line) or (goes_on and not _starts_sentence(line)) else "\n"


def _is_sentence(run: list[str]) -> bool:
    """Whether lines start as a sentence does, go on in mid-sentence somewhere, and are longer than a list's."""
    if run[0].partition(" ")[0].islower() or _ITEM.match(run[0]):
        return False
    words = sum(line.count(" ") + 1 for line in run) / len(run)
    at_breaks = [(before.rpartition(" ")[2], line.partition(" ")[0]) for before, line in pairwise(run)]
    is_ended = _ends_sentence(run[-1])
    if any(_is_connective(last) or _is_connective(first) for last, first in at_breaks):
        return is_ended or words >= MIN_LINE_WORDS
    return words >= (MIN_LINE_WORDS if is_ended else MIN_LINE_WORDS_UNENDED) and any(map(_starts_small, run[1:]))


def _is_unspaced_sentence(run: list[str]) -> bool:
    """Whether these are Chinese or Japanese lines of one sentence. Two lines may be a heading and its text."""
    return 2 < len(run) <= MAX_UNSPACED_LINES and run[-1][-1] == "。" and all(map(_UNSPACED_LINE.fullmatch, run[:-1]))


def _is_verse(run: list[str]) -> bool:
    """Whether every line has a capital that only verse explains, or every line ends at a pause."""
    if all(line[0].isupper() for line in run) and any(map(_starts_sentence, run[1:])):
        return True
    return len(run) >= MIN_VERSES and all(line[-1] in ",;" for line in run[:-1])


def _is_connective(word: str) -> bool:
    return word in word_set("lines", "connectives")


def _starts_small(line: str) -> bool:
    """Whether it starts with a small letter, or in a script that has spaces but no capitals."""
    return line[0].islower() or "\u05d0" <= line[0] <= "\u0dff" or "\uac00" <= line[0] <= "\ud7a3"


def _starts_sentence(line: str) -> bool:
    word = line.partition(" ")[0]
    return word.istitle() and (_is_connective(word.lower()) or word.lower() in word_set("lines", "openers"))


def _ends_sentence(line: str) -> bool:
    return _SENTENCE_END.search(line[-2:]) is not None
