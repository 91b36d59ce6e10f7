"""Reading documents from text, HTML or JSON Lines, with or without gold (known) key phrases."""

import re
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal

import msgspec

from userfiles.inputs import (
    FileName,
    InputError,
    OnError,
    decode_json_lines,
    decode_text,
    errors_with_name,
    file_label,
    raise_error,
    read_bytes,
    read_text,
)
from userfiles.text import decode, decode_html
from userfiles.unpacking import BLOCK_BYTES

Form = Literal["text", "html", "jsonl"]
GoldSource = FileName | Mapping[str, Any]  # a file of documents, or one document as a dict

_FORMS: dict[str, Form] = {
    **dict.fromkeys((".txt", ".md", ".rst"), "text"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
}
_PACKED = re.compile(r"\.(?:gz|bz2|xz|zip)$")
_HTML_START = re.compile(
    r"\ufeff?\s*(?:<\?xml[^>]*>\s*)?<(?:!--|(?:!doctype|html|head|body|meta|div|p|h[1-6]|table|[ou]l|li)[\s/>])", re.I
)
_SURE_TAG = re.compile(r"</[a-z][\w-]*>|<br ?/?>|<[a-z][\w-]*\s+[\w:-]+=", re.IGNORECASE)
_ONE_ELEMENT = re.compile(r"\ufeff?\s*<([a-z][\w-]*)>.*</\1>|.*<img\s+[\w-]+=", re.IGNORECASE | re.DOTALL)
_OPENING = re.compile(r'\s*(?:(?P<html><(?:!|\?xml|[a-zA-Z]\w*[\s>/]))|(?P<jsonl>\{\s*"))')


class Document(msgspec.Struct, kw_only=True):
    """One document. A line of JSON Lines has these keys; any others are ignored."""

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


def read_documents(file: FileName, form: Form | None = None, on_error: OnError = raise_error) -> Iterator[Document]:
    """The documents of a file, or of standard input for "-"."""
    try:
        data = read_bytes(file)
        form = form or form_of(file, data)
        if form == "html":
            yield Document(id=fspath(file), html=decode_html(data), _origin=file_label(file))
        elif form == "text" or not data.strip():
            yield Document(id=fspath(file), text=decode_text(data, file), _origin=file_label(file))
        else:
            for number, document in decode_json_lines(data, file, Document, on_error):
                document.id = f"{fspath(file)}:{number}" if document.id == "" else document.id
                document._origin = file_label(file, number)
                yield document
    except InputError as error:
        on_error(error)


def form_of(file: FileName, data: bytes) -> Form:
    """A file's format, by its extension or else by how it starts."""
    inner_name = _PACKED.sub("", fspath(file).lower())
    if form := _FORMS.get(Path(inner_name).suffix):
        return form
    with errors_with_name(file):
        start = next(decode([data[:BLOCK_BYTES]]))
    if opening := _OPENING.match(start):
        return "html" if opening["html"] else "jsonl"
    return "html" if is_html(start) else "text"


def is_html(text: str) -> bool:
    """Whether text is a web page or a piece of one, and not prose that mentions a tag."""
    start = text[:BLOCK_BYTES]
    return bool(_HTML_START.match(start) or _ONE_ELEMENT.match(start)) or len(_SURE_TAG.findall(start)) > 1


def gold_sources(gold: GoldSource | Iterable[GoldSource]) -> list[GoldSource]:
    return [gold] if isinstance(gold, str | PathLike | Mapping) else list(gold)


def gold_documents(gold: GoldSource | Iterable[GoldSource]) -> list[Document]:
    """Documents that all have gold phrases. A text or HTML file has its phrases in a .key file of the same name."""
    sources = enumerate(gold_sources(gold), 1)
    documents = [document for number, source in sources for document in _read_gold(source, number)]
    if not documents:
        raise InputError("there are no gold documents")
    for document in documents:
        if not any(map(str.strip, document.keyphrases or [])):
            raise InputError(f'{document.origin}: there are no gold phrases; give them as a list under "keyphrases"')
    return documents


def _read_gold(source: GoldSource, number: int) -> Iterator[Document]:
    if isinstance(source, Mapping):
        try:
            yield msgspec.convert({"id": number, **source}, Document)
        except msgspec.ValidationError as error:
            raise InputError(f"document {number}: {error}") from None
        return
    for document in read_documents(source):
        if document.id == str(source) and document.keyphrases is None:
            keys = Path(source).with_suffix(".key")
            if not (document.text or document.html or "").strip():
                raise InputError(f"{document.origin}: the file is empty")
            if not keys.exists():
                raise InputError(f"{document.origin}: it holds no JSON Lines, and there is no {keys} with its phrases")
            document.keyphrases = re.split(r"[\n;]", read_text(keys))
            if not any(map(str.strip, document.keyphrases)):
                raise InputError(f"{keys}: there are no gold phrases")
        yield document
