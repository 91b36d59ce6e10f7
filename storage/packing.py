"""Compressing and cleaning what is stored. It needs no database, so worker processes can share the work."""

import hashlib
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import msgspec
import zstandard
from xxhash import xxh3_64_intdigest

from storage.records import NARRATIVE, Paragraphs

# A stored paragraph is one letter for its kind, followed by its text.
MARKS = {"narrative": "n", "content": "c", "boilerplate": "b"}
KINDS = {mark: kind for kind, mark in MARKS.items()}
_ROW_BYTES = 32  # about what it costs to store a paragraph by itself

PageTexts = tuple[str, list[str]]  # a page's address and marked texts


class _Codecs(threading.local):
    """Zstandard's contexts are worth reusing, but not safe to share between threads."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=3)
        self.quick_compressor = zstandard.ZstdCompressor(level=-5)
        self.decompressor = zstandard.ZstdDecompressor()


_codecs = _Codecs()


def compress(content: bytes) -> bytes:
    return _codecs.compressor.compress(content)


def pack_body(body: bytes) -> bytes:
    """Compress a body lightly, for `Fetch.html`. The store compresses it again, against the site's template."""
    return _codecs.quick_compressor.compress(body)


def decompress(packed: bytes) -> bytes:
    return _codecs.decompressor.decompress(packed)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def pack_paragraphs(pages: Iterable[tuple[str, Sequence[str], Sequence[str]]]) -> Paragraphs:
    """Pack each page's address, texts and kinds, keeping a paragraph that repeats only once."""
    marked = {url: _marked(texts, kinds) for url, texts, kinds in pages}
    counts = Counter(chain.from_iterable(marked.values()))
    repeated = [item for item, count in counts.items() if count > 1 and count * len(item) > _ROW_BYTES]
    index = {item: number for number, item in enumerate(repeated)}
    arrays = ((url, msgspec.json.encode(list(map(index.get, items, items)))) for url, items in marked.items())
    return Paragraphs([(url, compress(array)) for url, array in arrays], repeated)


def _marked(texts: Sequence[str], kinds: Sequence[str]) -> list[str]:
    whole = "".join(texts)  # one test nearly always clears them all
    stored = texts if storable(whole) == whole else map(storable, texts)
    return [MARKS[kind] + text for text, kind in zip(stored, kinds, strict=True)]


def unpack_paragraphs(paragraphs: Paragraphs) -> Iterator[PageTexts]:
    for url, packed in paragraphs.pages:
        yield url, marked_texts(decompress(packed), paragraphs.repeated)


def marked_texts(array: bytes | str, repeated: Sequence[str]) -> list[str]:
    """Decode a page's JSON array of paragraphs, in which a number is an index into `repeated`."""
    return [repeated[item] if isinstance(item, int) else item for item in msgspec.json.decode(array)]


def narrative_texts(pages: Iterable[PageTexts]) -> Iterator[str]:
    """A site's distinct narrative paragraphs, in order. A large site's are never all in memory."""
    seen, mark = set(), MARKS[NARRATIVE]
    for _, items in pages:
        for item in items:
            if item[0] == mark and (fingerprint := xxh3_64_intdigest(item.encode())) not in seen:
                seen.add(fingerprint)
                yield item[1:]


def storable(text: str) -> str:
    """The text without what a database refuses: NUL, and the lone surrogates of undecodable input."""
    return (text if text.isascii() else text.encode(errors="replace").decode()).replace("\0", "")
