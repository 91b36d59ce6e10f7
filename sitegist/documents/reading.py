"""Documents from files of text, HTML or JSON Lines."""

import re
from collections.abc import Iterator
from os import fspath
from pathlib import Path
from typing import Literal

from msgspec import Struct

from crawler.files.blocks import BLOCK_BYTES
from crawler.files.text import decode, decode_html
from sitegist.files import FileName, InputError, OnError, json_lines, label, naming, read_bytes, refuse, text_of

Form = Literal["text", "html", "jsonl"]

_FORMS: dict[str, Form] = {
    **dict.fromkeys((".txt", ".md", ".rst"), "text"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
}
_PACKED = re.compile(r"\.(?:gz|bz2|xz|zip)$")
_OPENING = re.compile(r'\s*(?:(?P<html><(?:!|\?xml|[a-zA-Z]\w*[\s>/]))|(?P<jsonl>\{\s*"))')


class Document(Struct, kw_only=True):
    """Also the shape of a line of JSON Lines, which may have other keys too."""

    id: str | int = ""
    title: str | None = None
    text: str | None = None
    html: str | None = None
    language: str | None = None
    keyphrases: list[str] | None = None  # the gold phrases
    stemmed: bool = False  # whether those are given as Porter stems
    _origin: str = ""

    @property
    def origin(self) -> str:
        """The file and line, for messages."""
        return self._origin or f"document {self.id}".strip()


def read_documents(file: FileName, form: Form | None = None, on_error: OnError = refuse) -> Iterator[Document]:
    """The documents of a file, or of standard input for "-". The form goes by the name, or else by the opening."""
    try:
        data = read_bytes(file)
        form = form or form_of(file, data)
        if form == "html":
            yield Document(id=fspath(file), html=decode_html(data), _origin=label(file))
        elif form == "text" or not data.strip():
            yield Document(id=fspath(file), text=text_of(data, file), _origin=label(file))
        else:
            for number, document in json_lines(data, file, Document, on_error):
                document.id = f"{fspath(file)}:{number}" if document.id == "" else document.id
                document._origin = label(file, number)
                yield document
    except InputError as error:
        on_error(error)


def form_of(file: FileName, data: bytes) -> Form:
    inner_name = _PACKED.sub("", fspath(file).lower())
    if form := _FORMS.get(Path(inner_name).suffix):
        return form
    with naming(file):
        opening = _OPENING.match(next(decode([data[:BLOCK_BYTES]])))
    return "text" if not opening else "html" if opening["html"] else "jsonl"
