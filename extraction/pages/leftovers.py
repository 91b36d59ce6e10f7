"""Remove what site builders leave in titles and descriptions: escapes, markup, placeholders and default wording."""

import re
from contextlib import suppress
from functools import lru_cache
from html import unescape
from urllib.parse import unquote

from extraction.pages.wording import plain, wording
from extraction.text.clean import clean_text

MAX_ESCAPINGS = 8  # how many times over a text may have been escaped

_MAY_HOLD_CODE = re.compile(r"[&<\[{%#$@\\*]|__|[Â-Ñâã][^\0-\x7fÀ-ÿ]")
# UTF-8 that was read as Windows-1252, as in "CafÃ©".
_MISREAD = re.compile(r"(?:[ÂÃ]{0}|â€{0})+".format("[\xa0-\xbfŒœŠšŸŽžƒˆ˜–—‘-„†-•…‰‹›€™]"))
_ENTITY = re.compile(r"&#?\w{1,32};|&(?:amp|nbsp|quot|#\d{2,5}(?= ))\b")
_ESCAPED_CHARACTER = re.compile(
    r"\\(?:u(?![dD])|x(?=2))((?<=u)[0-9a-fA-F]{4}|(?<=x)2[0-9a-fA-F])|\\+(['\"/])|(?:\\r)?\\[nt](?![a-z]+\\)"
)
# A lone tag without attributes, as in "The <table> element", is the subject and not markup.
_HAS_MARKUP = re.compile(r"</[a-z]|<(?:br|p|div|span|b|strong|em)\s*/?>|<[a-z]\w*\s+[\w-]+=|<!", re.IGNORECASE)
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|font|sub|small|mark)\b[^<>]*>", re.I)
_TAG = re.compile(r"<(script|style)\b.*?(?:</\1>|$)|<!\[CDATA\[|\]\]>|<!--.*?(?:-->|$)|</?[a-z][^<>]*(?:>|$)", re.I)
_MARKDOWN = re.compile(r"(?<!\w)\*\*(\w[^*]*)(?<! )\*\*|\[([^\[\]]+)\]\((?:https?:|[/#])[^ ()]*\)|^#{2,4} ")
_CODE = re.compile(
    r"""
      \{\{.*?\}\}+ | \{%.*?%\} | <[?%].*?[?%]> | \[\[[\w.*+ -]+\]\]             # the placeholders of templates
    | [$\#]?\{\$?[A-Za-z_][\w.:|-]*\} | %%\w+%% | %[A-Za-z_]{3,}% | \b__[A-Z_]+__
    | \[(?:site|node|term|current-page):[\w:-]+\] | @(?:Model|View[BD]\w+)\.\w+ | (?<!\S)(?:%s|\$[a-z_]{4,})(?!\S)
    | \#(?:site|post|separator|taxonomy|archive)_[a-z]+ | \#tagline\b | \[object\ Object\]
    | \[([a-z][\w-]*)\](?=.*\[/\1\]) | \[/[a-z][\w-]*\]                         # shortcodes
    | \[[a-z][\w-]*\ [^\[\]=]{0,40}=[^\[\]]*(?:\]|$)
    | \[(?:[a-z]+[_-][a-z][^\[\]]*|gallery|embed|caption|title|sitename|year)(?:\]|$)
    | &\#\w*$ | (?<=\ )&[a-z]{2,6}$                                             # an entity that was cut off
    """,
    re.VERBOSE,
)
# From the first selector or comment of a style sheet to its last rule, which may be cut off.
_HAS_STYLE_RULE = re.compile(r"\{ ?[a-z-]+ ?:[^{}]*[;}]|/\*!")
_STYLE_SHEET = re.compile(r"(?:/\*|(?<!\S)(?:[.#@][a-z]|[a-z\d]+ ?\{))(?:.*(?:\}|\*/))?(?: ?[.#@][a-z].*|[^{]*\{.*)?")
_CUT_MARK = re.compile(r" ?\[(?:…|\.\.\.)\].{0,200}$|(?:…|\.\.\.) ?(?:Continue reading|Read [mM]ore)\b.{0,200}$")
_SEPARATOR = re.compile(r"((?:^| )(?:[|–—·•»:~/-]{1,2}(?: |$))+)")


@lru_cache(maxsize=1 << 10)
def without_leftovers(raw: str) -> str:
    """Return a field of metadata as one clean line, which is empty if the owner wrote none of it."""
    text = clean_text(raw)
    bare = _without_code(text) if _MAY_HOLD_CODE.search(text) else text
    parts = _SEPARATOR.split(_CUT_MARK.sub("…", bare))
    is_default = wording("defaults", "fields").fullmatch
    kept = [pair for pair in zip(["", *parts[1::2]], parts[::2], strict=True) if not is_default(plain(pair[1]))]
    if bare == text and len(kept) > len(parts) // 2 and (parts[-1] or len(parts) == 1):
        return "".join(parts)
    # What was removed leaves no separator behind.
    written = [(f" {mark.split()[0]} " if mark else "", part) for mark, part in kept if part.strip(" .,…")]
    return "".join(mark * bool(number) + part for number, (mark, part) in enumerate(written))


def _without_code(text: str) -> str:
    for _ in range(MAX_ESCAPINGS):
        text = _ENTITY.sub(lambda entity: unescape(entity[0]), text)
    text = _ESCAPED_CHARACTER.sub(lambda found: chr(int(found[1], 16)) if found[1] else found[2] or " ", text)
    if "%20" in text and " " not in text and "/" not in text:
        text = unquote(text)
    text = clean_text(_MISREAD.sub(lambda found: _reread(found[0]), _reread(text)))
    if _HAS_MARKUP.search(text):
        text = _TAG.sub(" ", _INLINE_TAG.sub("", text))
    if _HAS_STYLE_RULE.search(text):
        text = _STYLE_SHEET.sub(" ", text, count=1)
    return clean_text(_CODE.sub(" ", _MARKDOWN.sub(r"\1\2", text)))


def _reread(text: str) -> str:
    with suppress(UnicodeError):
        return text.encode("cp1252").decode()
    return text
