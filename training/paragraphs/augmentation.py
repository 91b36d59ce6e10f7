"""Data augmentation: English pages made to look foreign, and small synthetic pages."""

import re
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from random import Random
from string import ascii_lowercase

from msgspec.structs import replace

from extraction.pages.model.hashing import HashedTexts
from extraction.pages.model.service_wording import count_service_terms, is_legal_title, service_terms
from extraction.pages.page import Page
from training.paragraphs.corpus import Document

_ENGLISH_TERM = re.compile(rf"\b({'|'.join(service_terms()['en'])})\b", re.IGNORECASE)
_FOREIGN_TERMS = [term for code, terms in service_terms().items() if code != "en" for term in terms if term.isascii()]
_WORD = re.compile("([A-Za-z]+)")
_SHIFTED = ascii_lowercase[7:] + ascii_lowercase[:7]
_CIPHER = str.maketrans(ascii_lowercase + ascii_lowercase.upper(), _SHIFTED + _SHIFTED.upper())
_SPACE_BY_HAN = re.compile("(?<=[\u4e00-\u9fff.,]) | (?=[\u4e00-\u9fff])")
STYLES = ("romance", "german", "romance", "german", "han")

SYNTHETIC_PAGES = 300
SYNTHETIC_WEIGHT = 0.25
_SUBJECTS = (*("cookies", "cookie") * 4, "privacy", "browsers", "newsletters", "consent", "passwords", "copyright")
_LONG_WORD = re.compile(r"\b[a-z]{5,}\b")
_TEMPLATES = (
    "{text}",
    "<h1>{title}</h1>{text}",
    "<table><tr><td><a href=a>Home</a><br><a href=b>Contact</a></td><td>{text}</td></tr></table>",
    "<nav><ul><li><a href=a>Home</a><li><a href=b>About</a></ul></nav><main><h1>{title}</h1>{text}</main>"
    "<footer><p>Copyright 2020</p><a href=c>Terms</a></footer>",
)


def as_foreign(page: Page, seed: int) -> Page:
    """The page with most of its words enciphered, and the capitals and spacing of one of `STYLES`.

    From these the networks learn to manage without knowing the words. Service terms are translated at random, and a
    legal title is kept, since those are known in many languages.
    """
    style = STYLES[seed % len(STYLES)]

    @cache
    def translate(word: str) -> str:
        digest = zlib.crc32(word.lower().encode(), seed)
        if style == "han":
            return word if digest % 30 == 0 else "".join(chr(0x4E00 + (digest >> 4 * i) % 20_000) for i in range(2))
        if digest % 8 == 0:  # languages share some words, by loan or by chance
            return word
        word = word.translate(_CIPHER)
        if style == "german" and len(word) > 3 and digest % 5 < 3:
            return word.capitalize() + "en" * (digest % 3)
        return word

    def rewrite(text: str, has_terms: bool = False) -> str:
        if has_terms and style != "han":
            parts = _ENGLISH_TERM.split(text)
            parts[::2] = map(rewrite, parts[::2])
            parts[1::2] = (
                _FOREIGN_TERMS[zlib.crc32(term.encode(), seed) % len(_FOREIGN_TERMS)] for term in parts[1::2]
            )
            return "".join(parts)
        parts = _WORD.split(text)
        parts[1::2] = map(translate, parts[1::2])
        text = "".join(parts)
        return _SPACE_BY_HAN.sub("", text) if style == "han" else text

    assert page.layout
    texts = list(map(rewrite, page.texts, count_service_terms(HashedTexts(page.texts)) > 0))
    sizes = zip(page.layout.link_chars, texts, page.texts, strict=True)
    layout = replace(page.layout, link_chars=[round(chars * len(new) / len(old)) for chars, new, old in sizes])
    title = page.title if is_legal_title(page.title) else rewrite(page.title)
    return replace(page, title=title, description=rewrite(page.description), texts=texts, layout=layout)


def synthetic_pages(documents: Sequence[Document]) -> Iterator[Document]:
    """Small pages made of labelled paragraphs, for two cases that are rare in the real ones.

    On a page of a few paragraphs, one notice must not make the rest boilerplate. And a word that usually marks service
    text may be the page's subject, as cookies are a bakery's.
    """
    random = Random(0)
    labelled = [pair for document in documents for pair in document.labelled]
    narrative = [text for label, text in labelled if label == "N"]
    others = [pair for pair in labelled if pair[0] != "N"]
    for number in range(SYNTHETIC_PAGES):
        texts = random.sample(narrative, random.randint(1, 2))
        subject = random.choice(_SUBJECTS) if number % 2 else ""
        if subject:
            texts = [_about(subject, text, random) for text in texts]
        title = " ".join([*_LONG_WORD.findall(texts[0])[:2], subject]).capitalize()
        parts = [("N", text) for text in texts] + random.sample(others, random.randint(0, 2))
        random.shuffle(parts)
        body = "".join(f"<p>{escape(text)}</p>" for _, text in parts)
        if random.random() < 0.5:
            body = f'<div class="{subject}">{body}</div>'
        html = f"<title>{title}</title>{random.choice(_TEMPLATES).format(title=title, text=body)}"
        main_text = "\n".join([title, *(text for label, text in parts if label != "S")])
        yield Document("synthetic", str(number), "synthetic", html, main_text, parts, weight=SYNTHETIC_WEIGHT)


def _about(subject: str, text: str, random: Random) -> str:
    """Put the subject in place of up to three of a text's words."""
    words = _LONG_WORD.findall(text)
    chosen = random.sample(words, min(len(words), random.randint(1, 3)))
    return _LONG_WORD.sub(lambda match: subject if match[0] in chosen else match[0], text)
