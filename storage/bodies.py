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
from storage.schema.types import BigId

TEMPLATE_BYTES = 256 << 10

_SITE = bindparam("site", type_=BigId)
_TEMPLATES = select(templates.c.site_id, templates.c.html).where(templates.c.site_id.in_(bindparam("sites")))
_ADD_TEMPLATES = templates.insert()
_BODY = select(bodies.c.html).where(bodies.c.site_id == _SITE, bodies.c.digest == bindparam("digest"))
_DROP_UNUSED = delete(bodies).where(
    bodies.c.site_id == _SITE, bodies.c.digest.not_in(select(fetches.c.digest).where(fetches.c.site_id == _SITE))
)


def save(database: Database, connection: Connection, packed: Mapping[int, Mapping[str, bytes]]) -> None:
    """Store bodies by site and digest, each as `storage.packing.pack_body` made it. The caller has locked the sites."""
    if not packed:
        return
    known = _templates(connection, packed)
    new_templates, rows = [], []
    for site, own in packed.items():
        if site not in known:
            known[site] = compress(decompress(next(iter(own.values())))[:TEMPLATE_BYTES])
            new_templates.append({"site_id": site, "html": known[site]})
        compressor = zstandard.ZstdCompressor(dict_data=_dictionary(known[site]))
        for digest, body in own.items():
            rows.append({"site_id": site, "digest": digest, "html": compressor.compress(decompress(body))})
    if new_templates:
        connection.execute(_ADD_TEMPLATES, new_templates)
    connection.execute(database.upsert(bodies, replace=False), rows)


def read(connection: Connection, site: int, digests: Iterable[str]) -> Iterator[bytes | None]:
    """The bodies as they were fetched, in the order asked for."""
    template = _templates(connection, [site]).get(site)
    decompressor = zstandard.ZstdDecompressor(dict_data=_dictionary(template) if template else None)
    for digest in digests:
        packed = connection.scalar(_BODY, {"site": site, "digest": digest})
        yield None if packed is None else decompressor.decompress(packed)


def drop_unused(connection: Connection, site: int) -> None:
    connection.execute(_DROP_UNUSED, {"site": site})


def _templates(connection: Connection, sites: Iterable[int]) -> dict[int, bytes]:
    return dict(connection.execute(_TEMPLATES, {"sites": list(sites)}).all())


def _dictionary(template: bytes) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(decompress(template), dict_type=zstandard.DICT_TYPE_RAWCONTENT)
