"""Stops downloads that are not wanted, decompresses bodies, and flags each response with its `Completeness`."""

from functools import partial

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes
from scrapy.utils.asyncio import run_in_thread

from crawler.analysis.content_types import may_be_html
from crawler.fetching.bodies import Completeness, Framing, read_body
from crawler.fetching.failures import TIMED_OUT, header_list
from crawler.middlewares import SiteMiddleware
from crawler.outcomes import FetchError, Outcome

_THREAD_BYTES = 2**16  # a smaller body is decompressed in less time than a thread takes to start on it


class BodyMiddleware(SiteMiddleware):
    """With `meta["html_only"]` no other kind of file is downloaded, and with `meta["up_to"]` only so many bytes.

    It takes the place of Scrapy's compression middleware, which returns half of a stream as if it were all of it.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._is_compression_asked = crawler.settings.getbool("COMPRESSION_ENABLED")
        crawler.signals.connect(_stop_unless_html, signals.headers_received)
        crawler.signals.connect(_stop_past_limit, signals.bytes_received)

    def process_request(self, request: Request) -> None:
        if self._is_compression_asked:
            request.headers.setdefault("Accept-Encoding", "gzip, deflate, br, zstd")
        request.meta["bytes_received"] = 0

    async def process_response(self, request: Request, response: Response) -> Response:
        if not 100 <= response.status <= 999:  # Twisted takes any whole number
            raise FetchError(
                Outcome.HTTP_ERROR, "the server answered with a status that is not a number of three digits"
            )
        up_to = request.meta.get("up_to", 0)
        if "download_stopped" in response.flags and not up_to:  # it is not a page, and no body was wanted
            return response
        header = partial(header_list, response)
        read = partial(read_body, response.body, response.status, header, _framing(response), up_to)
        is_slow = len(response.body) > _THREAD_BYTES and b"Content-Encoding" in response.headers
        content, completeness = await run_in_thread(read) if is_slow else read()
        if "download_stopped" in response.flags:
            completeness = Completeness.OVER_LIMIT
        if completeness is not Completeness.WHOLE:  # neither Scrapy's cache nor a later 304 may keep such a body
            request.meta["dont_cache"] = True
            for name in (b"ETag", b"Last-Modified"):
                response.headers.pop(name, None)
        if content is not response.body:
            response.headers.pop(b"Content-Encoding", None)
            kind = responsetypes.from_args(headers=response.headers, url=response.url, body=content)
            kept = {name: getattr(response, name) for name in Response.attributes if name != "body"}
            response = kind(body=content, **kept)
        if response.status == 206 and completeness is Completeness.WHOLE:
            response.headers.pop(b"Content-Range", None)  # it counts the bytes as they were compressed
            response.status = 200
        response.flags.append(completeness)
        return response


def _framing(response: Response) -> Framing:
    if "dataloss" in response.flags or TIMED_OUT in response.flags:
        return Framing.SHORT
    return Framing.UNKNOWN if "partial" in response.flags else Framing.COMPLETE


def _stop_past_limit(data: bytes, request: Request) -> None:
    if up_to := request.meta.get("up_to"):
        request.meta["bytes_received"] += len(data)
        if request.meta["bytes_received"] > up_to:
            raise StopDownload(fail=False)


def _stop_unless_html(headers: Headers, request: Request) -> None:
    content_type = (headers.get(b"Content-Type") or b"").decode("latin-1")
    if request.meta.get("html_only") and not may_be_html(content_type) and b"Location" not in headers:
        raise StopDownload(fail=False)
