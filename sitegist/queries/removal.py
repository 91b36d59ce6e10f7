"""Removing sites: their rows, their addresses in the records of runs, and their bytes in the file."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from crawler.addresses import AddressError, parse_seed, without_password
from storage.database import Database
from storage.erasing import erase_deleted, rewrite_mentions, site_with_key
from storage.errors import StoreError, UnknownSiteError
from storage.records import UNLISTED, Row
from storage.schedules import Schedules
from storage.store import Store

REMOVED = "(removed)"
_WORD = re.compile(r"\S+")
_LEFTOVERS_COMMAND = "`sitegist remove --leftovers`"


def delete_sites(
    store: Store, names: Sequence[str], find: Callable[[str], Row], on_left: Callable[[str], None]
) -> list[Row]:
    rows = [_find(store.database, name, find) for name in dict.fromkeys(names)]
    addresses = _AddressRedactor(store.database, rows)
    # First, so that a removal which is interrupted can be repeated.
    rewrite_mentions(store.database, addresses.replace_each, addresses.cut_at_first)
    for row in rows:
        if row.site is None:
            store.rows.remove_unusable(row)
        else:
            store.sites.remove(row.site)
    for schedule, _ in Schedules(store.database).all():
        if addresses.occur_in(" ".join([schedule.name, *schedule.crawl["targets"]])):
            on_left(
                f"The schedule {schedule.name} still holds the address, and may crawl it again. "
                f"Remove or replace that schedule, and then run {_LEFTOVERS_COMMAND}."
            )
    return rows


def erase(database: Database, on_left: Callable[[str], None]) -> None:
    """Erase the bytes of deleted rows, as soon as no stream of rows is open."""

    def erase_now() -> None:
        try:
            erase_deleted(database)
        except StoreError as error:
            on_left(f"What was removed may still be in the database's files. {error} Run {_LEFTOVERS_COMMAND} later.")

    database.after_reads(erase_now)


def _find(database: Database, name: str, find: Callable[[str], Row]) -> Row:
    """Find a site's row, or make one: a site that left its list during a stopped run has pages but no row."""
    try:
        return find(name)
    except UnknownSiteError:
        if not (key := _key_of(str(name))) or (site := site_with_key(database, key)) is None:
            raise
    url = without_password(name)
    return Row(id=url, url=url, status=UNLISTED, site=site)


class _AddressRedactor:
    """Finds the removed rows' hosts in a text, in any spelling, but not within the address of another stored site."""

    def __init__(self, database: Database, rows: Sequence[Row]) -> None:
        self._database = database
        self._sites = {row.site for row in rows}
        hosts = {re.split("[/?]", key)[0] for row in rows if (key := _key_of(row.url))}
        self._host = re.compile(rf"(?<![a-z0-9])({'|'.join(map(re.escape, hosts)) or '(?!)'})(?![a-z0-9])")

    def occur_in(self, text: str) -> bool:
        return any(map(self._is_in, text.split()))

    def replace_each(self, text: str) -> str:
        return _WORD.sub(lambda word: REMOVED if self._is_in(word[0]) else word[0], text)

    def cut_at_first(self, text: str) -> str:
        """Cut a message at the first address, as the rest of it is about that site."""
        first = next((word for word in _WORD.finditer(text) if self._is_in(word[0])), None)
        return text[: first.start()] + REMOVED if first else text

    def _is_in(self, word: str) -> bool:
        key = _key_of(word.rstrip(":;,."))
        if not self._host.search(f"{word.lower()} {key}"):
            return False
        site = site_with_key(self._database, key)
        return site is None or site in self._sites


def _key_of(address: str) -> str:
    with suppress(AddressError):
        return parse_seed(address).key
    return ""
