"""The HTTP answer that a record holds."""

import io

from scrapy.utils import _compression  # the live crawl's decoders; warcio's have no size limit and no zstd
from warcio.bufferedreaders import ChunkedDataReader

from crawler.analysis.content_types import is_html
from crawler.limits import MAX_PAGE_BYTES
from crawler.outcomes import NoPage, Outcome
from crawler.sources.archives.records import Record

_DECODERS = {
    "gzip": _compression.gunzip,
    "x-gzip": _compression.gunzip,
    "deflate": _compression._inflate,
    "br": _compression._unbrotli,
    "zstd": _compression._unzstd,
}
_TOO_LARGE = f"the response is larger than the limit of {MAX_PAGE_BYTES // 2**20} MB"


def status_of(record: Record) -> int:
    """A record without HTTP headers stands for a good answer. 0 if the status cannot be read."""
    code = record.http.get_statuscode() if record.http else "200"
    return int(code) if len(code) == 3 and code.isascii() and code.isdigit() else 0


def content_type_of(record: Record) -> str:
    return str((record.http or record.warc).get("Content-Type", ""))


def body_of(record: Record) -> bytes:
    """The payload without its chunks and compression. Raises `NoPage`."""
    body, headers = record.payload, record.http or {}
    if len(body) > MAX_PAGE_BYTES:
        raise NoPage(Outcome.TOO_LARGE, _TOO_LARGE)
    if "chunked" in headers.get("Transfer-Encoding", "").lower():
        body = ChunkedDataReader(io.BytesIO(body)).read()
    if not (decode := _DECODERS.get(headers.get("Content-Encoding", "").strip().lower())):
        return body
    try:
        return decode(body, max_size=MAX_PAGE_BYTES)
    except _compression._DecompressionMaxSizeExceeded:
        raise NoPage(Outcome.TOO_LARGE, f"{_TOO_LARGE} once decompressed") from None
    except _compression._DECOMPRESSION_ERRORS:
        if is_html("", body):  # some crawlers store the decoded body under the original headers
            return body
        raise NoPage(Outcome.HTTP_ERROR, "the response could not be decompressed") from None
