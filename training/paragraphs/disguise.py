"""English pages disguised as foreign ones, from which the networks learn to manage without knowing the words."""

import re
import zlib
from string import ascii_lowercase

from msgspec.structs import replace

from extraction.pages.page import Page

_WORD = re.compile("[A-Za-z]+")
_SHIFTED = ascii_lowercase[7:] + ascii_lowercase[:7]
_CIPHER = str.maketrans(ascii_lowercase + ascii_lowercase.upper(), _SHIFTED + _SHIFTED.upper())
_SPACE_BY_HAN = re.compile("(?<=[\u4e00-\u9fff.,]) | (?=[\u4e00-\u9fff])")
STYLES = ("romance", "german", "romance", "german", "han")


def disguise(page: Page, seed: int) -> Page:
    """Return the page with most of its words unknown, and the habits of one of a few kinds of language."""
    style = STYLES[seed % len(STYLES)]

    def translate(match: re.Match[str]) -> str:
        word = match[0]
        luck = zlib.crc32(word.lower().encode(), seed)
        if style == "han":
            return word if luck % 30 == 0 else "".join(chr(0x4E00 + (luck >> 4 * i) % 20_000) for i in range(2))
        if luck % 8 == 0:  # languages share some words, by loan or by chance
            return word
        word = word.translate(_CIPHER)
        if style == "german" and len(word) > 3 and luck % 5 < 3:
            return word.capitalize() + "en" * (luck % 3)
        return word

    def rewrite(text: str) -> str:
        text = _WORD.sub(translate, text)
        return _SPACE_BY_HAN.sub("", text) if style == "han" else text

    assert page.layout
    texts = list(map(rewrite, page.texts))
    sizes = zip(page.layout.link_chars, texts, page.texts, strict=True)
    layout = replace(page.layout, link_chars=[round(chars * len(new) / len(old)) for chars, new, old in sizes])
    return replace(page, title=rewrite(page.title), description=rewrite(page.description), texts=texts, layout=layout)
