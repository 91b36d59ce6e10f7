"""A browser sends the query of a link in the encoding of its page, and the rest of the link in UTF-8."""

import re
from functools import cache
from string import punctuation
from urllib.parse import quote

from w3lib.encoding import to_unicode

from extraction.pages.page import Page

# The encodings are named as w3lib names them.
_SENT_AS_UTF_8 = ("utf-8", "utf-16-be", "utf-16-le", "replacement")
_WITH_LONG_SEQUENCES = ("gb18030", "iso2022_jp")
# The first bytes of the two-byte characters that a browser writes. It reads a few more.
_FIRST_BYTES = {
    "big5hkscs": range(0xA1, 0xFF),
    "cp932": [*range(0x81, 0xED), *range(0xFA, 0xFD)],
    **dict.fromkeys(("cp949", "euc_jp", "gbk"), range(0x81, 0xFF)),
}
# Where the Encoding Standard's encoders are not simply its decoders reversed.
_JAPANESE = {"¥": b"\\", "‾": b"~"}
_EXCEPTIONS = {
    "big5hkscs": {"十": b"\xa4\x51", "卅": b"\xa4\xca"},
    "cp932": _JAPANESE | {"−": b"\x81\x7c"},
    "euc_jp": _JAPANESE | {"−": b"\xa1\xdd"},
}
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_UNESCAPED = punctuation.replace("#", "")


def encode_queries(page: Page, encoding: str) -> None:
    """Percent-encode the queries of the addresses in a page, as https://url.spec.whatwg.org/#query-state says."""
    if encoding in _SENT_AS_UTF_8:
        return
    page.link_targets = [_encoded(target, encoding) for target in page.link_targets]
    page.frames = [_encoded(frame, encoding) for frame in page.frames]
    page.translations = {tag: _encoded(address, encoding) for tag, address in page.translations.items()}
    page.refresh = _encoded(page.refresh, encoding)


def _encoded(address: str, encoding: str) -> str:
    if address.isascii():
        return address
    path, mark, query = address.partition("?")
    if encoding in _WITH_LONG_SEQUENCES:
        written = _NOT_ASCII.sub(lambda found: _if_encodable(found[0], encoding), query).encode(encoding)
    else:
        table = _bytes_by_character(encoding)
        written = b"".join(table.get(character) or _reference(character).encode() for character in query)
    return path + mark + quote(written, safe=_UNESCAPED)


def _if_encodable(character: str, encoding: str) -> str:
    return character if character.encode(encoding, "ignore") else _reference(character)


def _reference(character: str) -> str:
    """What is sent for a character that the encoding lacks."""
    return quote(f"&#{ord(character)};")


@cache
def _bytes_by_character(encoding: str) -> dict[str, bytes]:
    """The browser's decoder, reversed. Python's codecs lack some of its characters and give others different bytes."""
    singles = [bytes([byte]) for byte in range(0x100)]
    pairs = [bytes([first, second]) for first in _FIRST_BYTES.get(encoding, ()) for second in range(0x40, 0xFF)]
    table = {to_unicode(sequence, encoding): sequence for sequence in reversed(singles + pairs)}  # the first one wins
    table.pop("\ufffd", None)
    return table | _EXCEPTIONS.get(encoding, {})
