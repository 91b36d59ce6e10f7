"""DMOZ RDF dumps (`content.rdf.u8`).

Each `ExternalPage` record is parsed on its own. So a broken record does not affect the others, memory stays flat, and
the parser never sees a DTD that could make it expand or fetch an entity.
"""

import re
from collections.abc import Iterable, Iterator
from xml.parsers import expat

from crawler.lists.entry import ListRow
from userfiles import Warn
from userfiles.text import MAX_LINE, has_undecoded, split

_START = "<ExternalPage"
_END = re.compile(r"</ExternalPage\s*>")
_ROOT = re.compile(rf"<(?:\w+:)?RDF[\s>]|{_START}")
# Dumps and hand-made excerpts hold both of these, though XML forbids them.
_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;)", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]|&#(?:[0-8]|1[124-9]|2\d|3[01]);")
# The parser takes no undecoded bytes, so private-use characters stand in for them.
_HIDE_BYTES = {0xDC00 + byte: 0x10FE00 + byte for byte in range(0x80, 0x100)}
_RESTORE_BYTES = {hidden: byte for byte, hidden in _HIDE_BYTES.items()}


def is_dump(start: str) -> bool:
    """Whether markup that starts with this text is a DMOZ dump."""
    return bool(_ROOT.search(start))


def rows(chunks: Iterable[str], warn: Warn) -> Iterator[ListRow]:
    """A row for each record. The links under a `Topic` only repeat the records, and are skipped."""
    pieces = split(chunks, _START)
    line, piece = next(pieces)
    commented = _ends_in_comment(piece, False)
    for line, piece in pieces:
        if not commented:
            if end := _END.search(piece, 0, MAX_LINE):
                try:
                    yield _row(line, _START + piece[: end.end()])
                except expat.ExpatError as error:
                    warn(line + error.lineno - 1, f"record skipped: {expat.ErrorString(error.code)}")
            else:
                warn(line, f"record skipped: it does not end within {MAX_LINE:,} characters")
        commented = _ends_in_comment(piece, commented)
    if commented or not re.search(r"</(?:\w+:)?RDF", piece):
        warn(line, "the dump is cut short after this record")


def _ends_in_comment(text: str, began_in_one: bool) -> bool:
    opened, closed = text.rfind("<!--"), text.rfind("-->")
    return began_in_one if opened == closed else opened > closed


def _row(line: int, record: str) -> ListRow:
    fields: dict[str, str] = {}
    text: list[str] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        text.clear()
        if name == "ExternalPage":
            fields.update((_local_name(key), value) for key, value in attributes.items())

    def end(name: str) -> None:
        if value := " ".join("".join(text).split()):
            fields[_local_name(name)] = value
        text.clear()

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, text.append
    if is_undecoded := has_undecoded(record):
        record = record.translate(_HIDE_BYTES)
    if "&" in record:
        record = _BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", record)
    parser.Parse(_CONTROL.sub(" ", record), True)
    if is_undecoded:
        fields = {name: value.translate(_RESTORE_BYTES) for name, value in fields.items()}
    return ListRow(line, fields.pop("about", ""), category=fields.pop("topic", ""), columns=fields)


def _local_name(name: str) -> str:
    return name.rpartition(":")[2].lower()
