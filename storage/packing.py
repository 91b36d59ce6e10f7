"""Shrinking what is stored. These functions are pure, so that worker processes can share the work."""

import hashlib
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import msgspec
import zstandard
from xxhash import xxh3_64_intdigest

from storage.records import NARRATIVE, Paragraphs

# A stored paragraph is its text behind one letter for its kind.
MARKS = {"narrative": "n", "content": "c", "boilerplate": "b"}
KINDS = {mark: kind for kind, mark in MARKS.items()}
_ROW_BYTES = 32  # about what it costs to store a paragraph by itself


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
    """For `Fetch.html`. Only lightly compressed, for the journey: the store does better against the site's template."""
    return _codecs.quick_compressor.compress(body)


def decompress(packed: bytes) -> bytes:
    return _codecs.decompressor.decompress(packed)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def pack_paragraphs(pages: Iterable[tuple[str, Sequence[str], Sequence[str]]]) -> Paragraphs:
    """Pack each page's address, texts and kinds, keeping a paragraph that repeats only once."""
    marked = {
        url: [MARKS[kind] + text.replace("\0", "") for text, kind in zip(texts, kinds, strict=True)]
        for url, texts, kinds in pages
    }
    counts = Counter(chain.from_iterable(marked.values()))
    repeated = [item for item, count in counts.items() if count > 1 and count * len(item) > _ROW_BYTES]
    index = {item: number for number, item in enumerate(repeated)}
    packed = [(url, msgspec.json.encode(list(map(index.get, items, items)))) for url, items in marked.items()]
    return Paragraphs(packed, repeated)


def unpack_paragraphs(paragraphs: Paragraphs) -> Iterator[tuple[str, list[str]]]:
    """Each page's address and marked texts."""
    for url, packed in paragraphs.pages:
        items = msgspec.json.decode(packed)
        yield url, [paragraphs.repeated[item] if isinstance(item, int) else item for item in items]


def narrative_texts(paragraphs: Paragraphs) -> Iterator[str]:
    """A site's distinct narrative paragraphs, in order. A large site's are never all in memory."""
    seen = set()
    for _, items in unpack_paragraphs(paragraphs):
        for item in items:
            if KINDS[item[0]] == NARRATIVE and (fingerprint := xxh3_64_intdigest(item.encode())) not in seen:
                seen.add(fingerprint)
                yield item[1:]
