"""What reading a list gives: entries, bad lines, or an error for the whole file."""

from dataclasses import dataclass, field

import msgspec

from crawler.addresses import Seed


class ListError(ValueError):
    """A list that cannot be read at all, or a selection that makes no sense."""


class Entry(msgspec.Struct, frozen=True):  # many times faster to create than a frozen dataclass
    """One row of a list, with its address parsed. It has either a `seed` to crawl or a `problem`."""

    list_name: str
    id: str  # the list's own id, else the address
    url: str  # the address as listed, without any password
    seed: Seed | None
    problem: str = ""
    category: str = ""
    columns: dict[str, str] = msgspec.field(default_factory=dict)  # the user's other columns, in their order
    line: int = 0
    is_damaged: bool = False  # part of the line could not be read


@dataclass(frozen=True, slots=True)
class BadLine:
    """A line that the user should look at."""

    list_name: str
    line: int
    reason: str
    is_unread: bool = False  # it gave no entry, though it may name a site

    def __str__(self) -> str:
        return f"{self.list_name}, line {self.line}: {self.reason}"


@dataclass(slots=True)
class ListRow:
    """One row as the reader of a format gives it, before its address is parsed."""

    line: int
    address: str
    id: str = ""
    category: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    problem: str = ""  # why its cells may be in the wrong columns
    has_bad_bytes: bool = False  # some cell is not UTF-8
    address_has_bad_bytes: bool = False
    member: str = ""  # the file that it is in, if the list is a tar archive
