"""Page bodies, inside the caller's transaction.

A site's pages share most of their markup, so each is compressed against the first one stored, the site's template.
That halves them.
"""

from collections.abc import Iterable, Iterator, Mapping

import zstandard
from sqlalchemy import Connection, bindparam, delete, select

from storage.database import Database
from storage.packing import compress, decompress
from storage.schema.tables import bodies, fetches, templates
from storage.schema.types import Serial

TEMPLATE_BYTES = 256 << 10

_SITE = bindparam("site", type_=Serial)
_TEMPLATE = select(templates.c.html).where(templates.c.site_id == _SITE)
_BODY = select(bodies.c.html).where(bodies.c.site_id == _SITE, bodies.c.digest == bindparam("digest"))
_DROP_UNUSED = delete(bodies).where(
    bodies.c.site_id == _SITE, bodies.c.digest.not_in(select(fetches.c.digest).where(fetches.c.site_id == _SITE))
)


def save(database: Database, connection: Connection, site: int, compressed: Mapping[str, bytes]) -> None:
    """Store bodies by digest, each as `storage.packing.pack_body` made it."""
    if (template := _template(connection, site)) is None:
        first = compress(decompress(next(iter(compressed.values())))[:TEMPLATE_BYTES])
        connection.execute(database.upsert(templates, replace=False), {"site_id": site, "html": first})
        template = _template(connection, site)  # another writer's may have come first
    compressor = zstandard.ZstdCompressor(dict_data=template)
    rows = [
        {"site_id": site, "digest": digest, "html": compressor.compress(decompress(body))}
        for digest, body in compressed.items()
    ]
    connection.execute(database.upsert(bodies, replace=False), rows)


def read(connection: Connection, site: int, digests: Iterable[str]) -> Iterator[bytes | None]:
    """The bodies as they were fetched, in the order asked for."""
    decompressor = zstandard.ZstdDecompressor(dict_data=_template(connection, site))
    for digest in digests:
        packed = connection.scalar(_BODY, {"site": site, "digest": digest})
        yield None if packed is None else decompressor.decompress(packed)


def drop_unused(connection: Connection, site: int) -> None:
    connection.execute(_DROP_UNUSED, {"site": site})


def _template(connection: Connection, site: int) -> zstandard.ZstdCompressionDict | None:
    packed = connection.scalar(_TEMPLATE, {"site": site})
    if packed is None:
        return None
    return zstandard.ZstdCompressionDict(decompress(packed), dict_type=zstandard.DICT_TYPE_RAWCONTENT)
