"""Reading the files that users name: documents, stop lists, gold phrases and rating sheets."""

import gzip
import sys
import zlib
from collections.abc import Callable, Iterator
from os import PathLike, fspath
from pathlib import Path
from typing import TypeVar

import msgspec

FileName = str | PathLike[str]
Record = TypeVar("Record")

STDIN = "-"
LARGEST_FILE = 100_000_000  # bytes, unpacked


class InputError(ValueError):
    """A file cannot be used. The message is one line that names the file and, where there is one, the line."""


OnError = Callable[[InputError], None]


def refuse(error: InputError) -> None:
    raise error from None


def label(file: FileName, line: int | None = None) -> str:
    name = "standard input" if file == STDIN else fspath(file)
    return f"{name}, line {line}" if line else name


def read_bytes(file: FileName) -> bytes:
    """The file's bytes, unpacked if its name ends in .gz."""
    try:
        if file == STDIN:
            data = sys.stdin.buffer.read(LARGEST_FILE + 1)
        else:
            with gzip.open(file) if Path(file).suffix == ".gz" else Path(file).open("rb") as stream:
                data = stream.read(LARGEST_FILE + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{label(file)}: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > LARGEST_FILE:
        raise InputError(f"{label(file)}: it holds over {LARGEST_FILE // 10**6} MB; split it")
    return data


def decode(data: bytes, file: FileName) -> str:
    """UTF-8 text, with `\\n` for every kind of line end."""
    if b"\0" in data or data.startswith(b"%PDF-"):
        raise InputError(f"{label(file)}: it is a binary or UTF-16 file; save it as UTF-8 text")
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{label(file, line)}: it is not UTF-8; save the file as UTF-8") from None


def read_text(file: FileName) -> str:
    return decode(read_bytes(file), file)


def json_lines(
    text: str, file: FileName, kind: type[Record], on_error: OnError = refuse
) -> Iterator[tuple[int, Record]]:
    """Each line's number and record. If the first is not even JSON, the file is refused as a whole."""
    if text.lstrip().startswith("["):
        raise InputError(f"{label(file, 1)}: it is a JSON array; put one JSON object a line")
    decoder = msgspec.json.Decoder(kind)
    lines = ((number, line.lstrip("\ufeff").strip()) for number, line in enumerate(text.split("\n"), 1))
    for count, (number, line) in enumerate(pair for pair in lines if pair[1]):
        try:
            yield number, decoder.decode(line)
        except msgspec.ValidationError as error:
            on_error(InputError(f"{label(file, number)}: {error}"))
        except (msgspec.DecodeError, RecursionError) as error:
            (on_error if count else refuse)(InputError(f"{label(file, number)}: {error}; put one JSON object a line"))
