"""Documents with known key phrases."""

import re
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from sitegist.documents.reading import Document, read_documents
from sitegist.files import FileName, InputError, read_text

GoldSource = FileName | Mapping[str, Any]


def gold_documents(gold: GoldSource | Iterable[GoldSource]) -> list[Document]:
    """Read files or dicts. A text or HTML file has its phrases in a .key file of the same name."""
    sources = [gold] if isinstance(gold, str | PathLike | Mapping) else gold
    documents = [document for number, source in enumerate(sources, 1) for document in _documents(source, number)]
    if not documents:
        raise InputError("there are no gold documents")
    for document in documents:
        if not any(map(str.strip, document.keyphrases or [])):
            raise InputError(f'{document.origin}: there are no gold phrases; give them as a list under "keyphrases"')
    return documents


def _documents(source: GoldSource, number: int) -> Iterator[Document]:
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
