"""Column types that behave alike on SQLite and PostgreSQL."""

import hashlib
from datetime import UTC, datetime
from typing import Any

import msgspec
from sqlalchemy import BigInteger, DateTime, Dialect, Integer, Text, TypeDecorator

from storage.packing import storable as storable


class UtcDateTime(TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no zone, so it is put back on reading."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class SafeText(TypeDecorator[str]):
    """Untrusted text. Characters that a database refuses are removed."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and storable(value)


class SafeInteger(TypeDecorator[int]):
    """An untrusted integer. One that does not fit PostgreSQL's 32 bits is stored as 0."""

    impl = Integer
    cache_ok = True

    def process_bind_param(self, value: int | None, dialect: Dialect) -> int | None:
        return value if value is None or -(2**31) <= value < 2**31 else 0


# SQLite numbers rows by itself only in a column called INTEGER, which has 64 bits there.
BigId = BigInteger().with_variant(Integer, "sqlite")


def as_json(value: Any) -> str:
    """Encode a JSON column's value without NUL, which PostgreSQL would store and then fail on in queries."""
    return msgspec.json.encode(_storable_within(value)).decode()


def _storable_within(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable(name): _storable_within(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_storable_within(item) for item in value]
    return storable(value) if isinstance(value, str) else value


def text_digest(text: str) -> bytes:
    """A short digest by which to index an address or a path, as PostgreSQL cannot index values above 2.7 kB."""
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).digest()


def now() -> datetime:
    return datetime.now(UTC)
