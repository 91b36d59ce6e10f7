"""Scrapy's settings for the project. `crawler.scrapy_settings` fits them to the `site` spider."""

from crawler.limits import MAX_CODINGS, MAX_CONNECTIONS, MAX_IN_FLIGHT, MAX_PAGE_BYTES
from crawler.options import Options

BOT_NAME = "sitegist"
SPIDER_MODULES = ["crawler.spider"]
COMMANDS_MODULE = "crawler.commands"

# Pages end in the last of these, so a pipeline with a higher number sees only the sites' rows.
ITEM_PIPELINES = {
    "crawler.pipelines.LengthPipeline": 10,
    "crawler.pipelines.NarrativePipeline": 20,
    "crawler.pipelines.StorePipeline": 30,
}

USER_AGENT = "sitegist/0.2 (a crawler that summarises websites)"
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml;q=0.9,*/*;q=0.8"}
ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY = Options().delay
DOWNLOAD_TIMEOUT = Options().timeout
CONCURRENT_REQUESTS_PER_DOMAIN = Options().per_host
CONCURRENT_REQUESTS = MAX_IN_FLIGHT
CONCURRENT_CONNECTIONS_PER_HANDLER = MAX_CONNECTIONS
CONNECTION_KEEPALIVE_TIMEOUT = 5  # a finished site's connections should not linger

# Nothing listens, only the web is fetched, certificates are checked and sizes are capped.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
DOWNLOAD_HANDLERS_BASE = dict.fromkeys(["http", "https"], "crawler.fetching.components.WebHandler")
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = MAX_PAGE_BYTES
DOWNLOAD_WARNSIZE = 0
COMPRESSION_MAX_ENCODINGS = MAX_CODINGS
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True
HTTPCACHE_IGNORE_HTTP_CODES = [304, 408, 429, *range(500, 600)]  # none of these stands for the page
DIRECT_DOWNLOADS = False  # `crawler.launch` skips Scrapy's queues and signals, as no component of a user's runs there
ENVIRONMENT_PROXIES = True  # the `site` spider sets this to the user's HTTPPROXY_ENABLED

LOG_LEVEL = "INFO"
LOG_LEVELS = {"scrapy": "ERROR"}  # what became of each page is in the database
LOG_FORMATTER = "crawler.logs.QuietFormatter"
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {"csv": "crawler.feeds.SpreadsheetExporter"}
FEED_MODE = "append"  # of a feed that names none, such as Scrapyd's
