"""WARC digests. The standard leaves their spelling open, so tools write base 16, 32 or 64, in any case and padding."""

import hashlib
from base64 import b32decode, b64decode
from typing import IO, NamedTuple

_SIZES = {"md5": 16, "sha1": 20, "sha256": 32, "sha512": 64}  # bytes


class Digest(NamedTuple):
    algorithm: str
    value: bytes


def read_digest(text: str) -> Digest | None:
    """None if the algorithm is not one that we know. Raises `ValueError` if the value cannot be one of its digests."""
    name, _, written = text.partition(":")
    algorithm, written = name.strip().lower().replace("-", ""), written.strip().rstrip("=")
    if (size := _SIZES.get(algorithm)) is None:
        return None
    if len(written) == 2 * size:
        value = bytes.fromhex(written)
    elif len(written) == -(-8 * size // 5):
        value = b32decode(written + "=" * (-len(written) % 8), casefold=True)
    else:
        value = b64decode(written + "=" * (-len(written) % 4), altchars=b"-_")
    if len(value) != size:
        raise ValueError(f"{algorithm} has {size} bytes")
    return Digest(algorithm, value)


class HashingReader:
    """A stream that can tell whether all that was read from it has a given digest."""

    def __init__(self, stream: IO[bytes], expected: Digest) -> None:
        self._stream, self._expected = stream, expected.value
        self._hash = hashlib.new(expected.algorithm, usedforsecurity=False)

    def read(self, size: int) -> bytes:
        self._hash.update(data := self._stream.read(size))
        return data

    def readline(self, *size: int) -> bytes:
        self._hash.update(line := self._stream.readline(*size))
        return line

    @property
    def matches(self) -> bool:
        return self._hash.digest() == self._expected
