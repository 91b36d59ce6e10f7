"""The fixed limits of a crawl. Those that users may change are in `crawler.options`."""

import sys

MAX_PAGE_BYTES = 16 * 2**20  # as sent, and again once decompressed
MAX_CODINGS = 2  # a server may compress what its application has compressed already
MAX_HEADER_BYTES = 256 * 2**10
MAX_ROBOTS_BYTES = 500 * 2**10  # the least that RFC 9309 asks for; the rest of the file is ignored
MAX_REDIRECTS = 10
ROBOTS_SECONDS = 24 * 3600  # RFC 9309 lets a copy be used this long
MAX_WAIT_SECONDS = 60  # the longest Crawl-delay or Retry-After that is waited out
FIRST_BACKOFF_SECONDS = 0.5
MAX_FAILURES_IN_A_ROW = 12

MAX_LINKS = 5_000  # the best of one page's or one sitemap's links
MAX_SITEMAPS = 4
MAX_SITEMAP_BYTES = 50 * 2**20  # this and the next are the limits of the sitemap protocol
MAX_SITEMAP_ADDRESSES = 50_000
SMALL_SITEMAP_BYTES = 2 * 2**20
LARGE_SITEMAPS_AT_A_TIME = 2  # over all sites
MAX_PATH_SEGMENTS = 16
MAX_SERIES = 20  # links in a row that only count a date or a query's number onward

# Requests, over all sites. The event loop on Windows takes 512 sockets, and http and https each keep their own.
MAX_IN_FLIGHT = 150 if sys.platform == "win32" else 400
MAX_CONNECTIONS = MAX_IN_FLIGHT * 5 // 4
MAX_BACKLOG_BYTES = 16 * 2**20  # requests wait while this much has been fetched and not yet stored

RENDER_TABS = 4  # pages open in the browser, over all sites
RENDER_TIMEOUTS = 3  # a page in the browser is read as it stands after this many times `--timeout`
MAX_HASH_VIEWS = 15  # `#/` links of one page
MAX_RENDER_REQUESTS = 100  # of one page's scripts
MAX_RENDER_BYTES = 32 * 2**20
SCRIPT_CACHE_BYTES = 64 * 2**20

PAGE_SECONDS = 30  # a worker's time for one step on a batch of pages
SUMMARY_SECONDS = 900


def backoff_seconds(retries_so_far: int) -> float:
    return min(FIRST_BACKOFF_SECONDS * 2.0**retries_so_far, MAX_WAIT_SECONDS)
