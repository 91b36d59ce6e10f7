"""Reading the files that users name: documents, stop lists, gold phrases and rating sheets."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike, fspath
from pathlib import Path
from typing import TypeVar

import msgspec

from crawler.files import FileError
from crawler.files.blocks import joined, read_blocks
from crawler.files.text import NOT_UTF_8, decode, has_undecoded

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


@contextmanager
def naming(file: FileName) -> Iterator[None]:
    """Put the file's name to an error in reading it."""
    try:
        yield
    except FileError as error:
        raise InputError(f"{label(file)}: {error}") from None


def read_bytes(file: FileName) -> bytes:
    with naming(file):
        blocks = [sys.stdin.buffer.read(LARGEST_FILE + 1)] if file == STDIN else read_blocks(Path(file))
        return joined(blocks, LARGEST_FILE)


def lines_of(data: bytes, file: FileName) -> list[str]:
    """Some may hold undecoded bytes."""
    with naming(file):
        return [line.lstrip("\ufeff") for line in "".join(decode([data])).split("\n")]


def text_of(data: bytes, file: FileName) -> str:
    lines = lines_of(data, file)
    for number, line in enumerate(lines, 1):
        if has_undecoded(line):
            raise InputError(f"{label(file, number)}: {NOT_UTF_8}")
    return "\n".join(lines)


def read_text(file: FileName) -> str:
    return text_of(read_bytes(file), file)


def json_lines(
    data: bytes, file: FileName, kind: type[Record], on_error: OnError = refuse
) -> Iterator[tuple[int, Record]]:
    """Each line's number and record. If the first is not even JSON, the file is refused as a whole."""
    lines = [(number, line.strip()) for number, line in enumerate(lines_of(data, file), 1) if line.strip()]
    if lines and lines[0][1].startswith("["):
        raise InputError(f"{label(file, lines[0][0])}: it is a JSON array; put one JSON object a line")
    decoder = msgspec.json.Decoder(kind)
    for position, (number, line) in enumerate(lines):
        try:
            yield number, decoder.decode(line)
        except UnicodeEncodeError:
            on_error(InputError(f"{label(file, number)}: {NOT_UTF_8}"))
        except msgspec.ValidationError as error:
            on_error(InputError(f"{label(file, number)}: {error}"))
        except (msgspec.DecodeError, RecursionError) as error:
            report = on_error if position else refuse
            report(InputError(f"{label(file, number)}: {error}; put one JSON object a line"))
