"""How to read the small inline elements that are no part of the word beside them, such as footnote marks."""

import re

_SIGNS = {"TM": "™", "(TM)": "™", "SM": "℠", "R": "®", "(R)": "®", "(C)": "©", "MC": "™", "MD": "®"}
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_NUMBER = re.compile(r"[-−+]?\d{1,3}[+−-]?")
_NOTE = re.compile(
    r"(?:\[[^\[\]]{1,30}\] ?)+|\(\w{1,3}\)|[*†‡§¶]+|[^\W\d]{1,8}\.? \d{1,3}|i{2,3}|iv|vi{1,3}|ix|"
    r"\d{1,3}\)?(?: ?[,–-] ?\d{1,3}\)?)*"
)
# What a power may follow: a number that is no year, a unit or a variable.
_BASE = re.compile(r"(?:(?<!\d)\d{1,3}|(?<![^\W\d])(?:[^\W\d]|[kcdmµn]m|ft|in|yd|mi|mc|[A-Z][a-zO]|sec|км|см))$")
_PRICE = re.compile(r"[$£€]\d+$|(?<!\d)\d{1,3}[.,]$")
_WORD_OR_CLAUSE_END = re.compile(r"\S$|[.,;!?] $")
_WHOLE_WORD = re.compile(r"[a-z]{3}$")
_NOTE_ADDRESS = re.compile(r"#.*(?:fn|ftn|edn|note|ref|cite)", re.IGNORECASE)
_MAX_LINKED_CHARS = 8


def superscript(text: str, before: str, is_link: bool) -> str:
    """What a `<sup>` adds to the text before it: nothing if it is a footnote mark."""
    mark = text.strip()
    if mark.upper() in _SIGNS and not is_link and (len(mark) > 1 or (mark.isupper() and not _BASE.search(before))):
        return _SIGNS[mark.upper()]
    if is_link and before and len(mark) <= _MAX_LINKED_CHARS:
        return ""
    if len(mark) == 2 and mark.isdigit() and _PRICE.search(before):
        return f".{mark}" if before[-1].isdigit() else mark
    if _NUMBER.fullmatch(mark) and (_BASE.search(before) or not _WORD_OR_CLAUSE_END.search(before)):
        return text.translate(_RAISED)
    is_lettered_note = len(mark) == 1 and mark in "abcd" and before[-4:].rstrip(".,").isalpha() and len(before) > 3
    if before and (_NOTE.fullmatch(mark) or is_lettered_note):
        return ""
    # Letters end a number or a short abbreviation, as in "4th" and "Mme". After a whole word they are a badge.
    return f" {text}" if len(mark) > 2 and mark.isalpha() and _WHOLE_WORD.search(before) else text


def is_note_link(href: str, text: str, before: str) -> bool:
    """Whether a link to a place in a page is a footnote mark, which a style sheet may raise."""
    if not (before and len(text) <= _MAX_LINKED_CHARS and _NOTE.fullmatch(text)):
        return False
    touches_word = before[-1].isalpha() or before[-1] in ".,"
    return touches_word or text[0] == "[" or bool(_NOTE_ADDRESS.search(href) and _WORD_OR_CLAUSE_END.search(before))
