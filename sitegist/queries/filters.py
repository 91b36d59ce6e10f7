"""Telling a mistyped filter from a question that has no answer."""

from collections.abc import Mapping

from storage.records import Filter
from storage.store import Store

_HINTS = {
    "list": "Give the path or the name of a file that has been run, such as sites.csv.",
    "category": "`sitegist category` lists the categories.",
    "language": "A language is a code, such as en.",
    "status": "`sitegist status` lists those that occur.",
}


def unmet_filter(store: Store, where: Mapping[str, str]) -> str | None:
    """A message about the first filter that on its own lets no site through, if there is one."""
    for name, value in where.items():
        if value and not store.overview.status(Filter(**{name: value})).sites:
            return f"No site has the {name} {value!r}. {_HINTS[name]}"
    return None
