"""Reading the files that users name, in the same way for site lists, documents, stop lists and rating sheets."""

from collections.abc import Callable

Line = tuple[int, str]  # with its number, from 1
Complain = Callable[[int, str], None]  # takes a line number and what is wrong there


class FileError(ValueError):
    """A file cannot be read at all. The message gives the cause, and the caller adds the file's name."""
