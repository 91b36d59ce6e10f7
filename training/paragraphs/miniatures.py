"""Small pages made up from labelled paragraphs, for two cases that real pages teach too seldom.

On a page of a few paragraphs, one notice must not condemn the rest. And a word that usually marks service text may be
the page's subject, as cookies are a bakery's.
"""

import re
from collections.abc import Iterator, Sequence
from html import escape
from random import Random

from training.paragraphs.corpus import Document

PAGES = 300
WEIGHT = 0.25
_SUBJECTS = (*("cookies", "cookie") * 4, "privacy", "browsers", "newsletters", "consent", "passwords", "copyright")
_LONG_WORD = re.compile(r"\b[a-z]{5,}\b")
_FRAMES = (
    "{text}",
    "<h1>{title}</h1>{text}",
    "<table><tr><td><a href=a>Home</a><br><a href=b>Contact</a></td><td>{text}</td></tr></table>",
    "<nav><ul><li><a href=a>Home</a><li><a href=b>About</a></ul></nav><main><h1>{title}</h1>{text}</main>"
    "<footer><p>Copyright 2020</p><a href=c>Terms</a></footer>",
)


def miniatures(documents: Sequence[Document]) -> Iterator[Document]:
    random = Random(0)
    labelled = [pair for document in documents for pair in document.labelled]
    narrative = [text for label, text in labelled if label == "N"]
    others = [pair for pair in labelled if pair[0] != "N"]
    for number in range(PAGES):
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
        html = f"<title>{title}</title>{random.choice(_FRAMES).format(title=title, text=body)}"
        main_text = "\n".join([title, *(text for label, text in parts if label != "S")])
        yield Document("miniatures", str(number), "miniatures", html, main_text, parts, weight=WEIGHT)


def _about(subject: str, text: str, random: Random) -> str:
    """Put the subject in place of up to three of a text's words."""
    words = _LONG_WORD.findall(text)
    chosen = random.sample(words, min(len(words), random.randint(1, 3)))
    return _LONG_WORD.sub(lambda match: subject if match[0] in chosen else match[0], text)
