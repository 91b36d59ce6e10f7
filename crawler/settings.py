"""Scrapy's settings. Pace, robots.txt, redirects, retries and cookies are per site: see `crawler.fetching`."""

from crawler.limits import MAX_IN_FLIGHT, MAX_PAGE_BYTES

BOT_NAME = "sitegist"
SPIDER_MODULES = ["crawler.spider"]
COMMANDS_MODULE = "crawler.commands"

ITEM_PIPELINES = {
    "crawler.pipelines.LengthPipeline": 100,
    "crawler.pipelines.NarrativePipeline": 200,
    "crawler.pipelines.StorePipeline": 300,
}

USER_AGENT = "sitegist/0.1 (a crawler that summarises websites)"
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml;q=0.9,*/*;q=0.8"}

# Nothing listens, only the web is fetched, certificates are checked and sizes are capped.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
DOWNLOAD_HANDLERS = dict.fromkeys(["data", "file", "ftp", "s3"])
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = MAX_PAGE_BYTES
DOWNLOAD_WARNSIZE = 0
HTTPPROXY_ENABLED = False  # the spider turns it on for its `proxy` option; the environment is never consulted

# A request reaches Scrapy only when its turn has come, so Scrapy holds none back.
CONCURRENT_REQUESTS = MAX_IN_FLIGHT
CONCURRENT_REQUESTS_PER_DOMAIN = MAX_IN_FLIGHT
CONCURRENT_CONNECTIONS_PER_HANDLER = MAX_IN_FLIGHT + 100
CONNECTION_KEEPALIVE_TIMEOUT = 5  # an idle TLS connection holds half a megabyte
RESPONSE_MAX_ACTIVE_SIZE = 0
# Send requests straight through the downloader middlewares, past Scrapy's queues and their signals. That saves a fifth
# of the event loop's time, and `crawler.launch` turns it on, since no extension or middleware of a user's runs there.
DIRECT_DOWNLOADS = False

# Only the components that the crawl uses. Switching the others off one by one would still import them, which takes
# as long as a small site's crawl. Your own go in DOWNLOADER_MIDDLEWARES and the like, as ever.
DOWNLOADER_MIDDLEWARES_BASE = {
    "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": 590,
    "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": 750,
}
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}
EXTENSIONS_BASE = {
    "scrapy.extensions.corestats.CoreStats": 0,
    "scrapy.extensions.closespider.CloseSpider": 0,
    "scrapy.extensions.feedexport.FeedExporter": 0,
}

LOG_LEVEL = "INFO"
LOG_LEVELS = {"scrapy": "ERROR"}  # what became of each page is in the database
LOG_FORMATTER = "crawler.logs.QuietFormatter"
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {"csv": "crawler.feeds.SpreadsheetExporter"}
FEED_MODE = "append"  # of a feed that names none, such as Scrapyd's
