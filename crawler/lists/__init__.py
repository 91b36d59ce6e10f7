"""Reading site lists. `reader.py` detects a list's format, and turns the rows of that format into entries."""

from crawler.lists.entry import BadLine, Entry, ListError
from crawler.lists.reader import address_entry, is_list, read_list
from crawler.lists.selection import Selection

__all__ = ["BadLine", "Entry", "ListError", "Selection", "address_entry", "is_list", "read_list"]
