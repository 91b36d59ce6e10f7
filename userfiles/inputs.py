"""Reading a whole file, such as a document, stop list or rating sheet, with errors that name the file and line."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike, fspath
from pathlib import Path
from typing import TypeVar

import msgspec

from userfiles import STDIN, FileError
from userfiles.text import NOT_UTF_8, decode, has_undecoded
from userfiles.unpacking import join_blocks, read_blocks

FileName = str | PathLike[str]
Parsed = TypeVar("Parsed")

LARGEST_FILE = 100_000_000  # bytes, unpacked


class InputError(ValueError):
    """A file cannot be used. The message is one line that names the file and, where there is one, the line."""


OnError = Callable[[InputError], None]


def raise_error(error: InputError) -> None:
    raise error from None


def file_label(file: FileName, line: int | None = None) -> str:
    name = "standard input" if file == STDIN else fspath(file)
    return f"{name}, line {line}" if line else name


@contextmanager
def errors_with_name(file: FileName) -> Iterator[None]:
    """Turn a `FileError` into an `InputError` that names the file."""
    try:
        yield
    except FileError as error:
        raise InputError(f"{file_label(file)}: {error}") from None


def read_bytes(file: FileName) -> bytes:
    with errors_with_name(file):
        blocks = [sys.stdin.buffer.read(LARGEST_FILE + 1)] if file == STDIN else read_blocks(Path(file))
        return join_blocks(blocks, LARGEST_FILE)


def decode_lines(data: bytes, file: FileName) -> list[str]:
    """The file's lines, in which bytes that are not UTF-8 are lone surrogates."""
    with errors_with_name(file):
        return [line.lstrip("\ufeff") for line in "".join(decode([data])).split("\n")]


def decode_text(data: bytes, file: FileName) -> str:
    """The file's text. Bytes that are not UTF-8 are an error."""
    lines = decode_lines(data, file)
    for number, line in enumerate(lines, 1):
        if has_undecoded(line):
            raise InputError(f"{file_label(file, number)}: {NOT_UTF_8}")
    return "\n".join(lines)


def read_text(file: FileName) -> str:
    return decode_text(read_bytes(file), file)


def decode_json_lines(
    data: bytes, file: FileName, kind: type[Parsed], on_error: OnError = raise_error
) -> Iterator[tuple[int, Parsed]]:
    """Each line's number and object. Bad lines go to `on_error`, but a first line that is not JSON always raises."""
    lines = [(number, line.strip()) for number, line in enumerate(decode_lines(data, file), 1) if line.strip()]
    if lines and lines[0][1].startswith("["):
        raise InputError(f"{file_label(file, lines[0][0])}: it is a JSON array; put one JSON object a line")
    decoder = msgspec.json.Decoder(kind)
    for position, (number, line) in enumerate(lines):
        try:
            yield number, decoder.decode(line)
        except UnicodeEncodeError:
            on_error(InputError(f"{file_label(file, number)}: {NOT_UTF_8}"))
        except msgspec.ValidationError as error:
            on_error(InputError(f"{file_label(file, number)}: {error}"))
        except (msgspec.DecodeError, RecursionError) as error:
            report = on_error if position else raise_error
            report(InputError(f"{file_label(file, number)}: {error}; put one JSON object a line"))
