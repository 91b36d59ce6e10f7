"""The project's Scrapy settings. Every way of crawling obeys them; docs/scrapy.md has examples.

The module that `SCRAPY_SETTINGS_MODULE` names is laid over this one.
"""

from crawler.limits import MAX_CODINGS, MAX_CONNECTIONS, MAX_PAGE_BYTES

BOT_NAME = "sitegist"
SPIDER_MODULES = ["crawler.spider"]
COMMANDS_MODULE = "crawler.commands"
ADDONS: dict[str, int | None] = {"crawler.configuration.Defaults": 0}

# Your own components. They join the project's, which `crawler.spider.COMPONENTS` lists; None switches one off.
DOWNLOADER_MIDDLEWARES: dict[str, int | None] = {}
SPIDER_MIDDLEWARES: dict[str, int | None] = {}
ITEM_PIPELINES: dict[str, int | None] = {}  # from 21 to 29 for pages, and above 30 for the sites' rows

# These are the defaults. A command's option, such as --delay, outranks its setting.
# DOWNLOAD_DELAY = 0.25
# DOWNLOAD_TIMEOUT = 20
# CONCURRENT_REQUESTS_PER_DOMAIN = 2
# USER_AGENT = "sitegist/0.2 (a crawler that summarises websites)"
# LOG_LEVEL = "INFO"

ROBOTSTXT_OBEY = True
CONCURRENT_CONNECTIONS_PER_HANDLER = MAX_CONNECTIONS
CONNECTION_KEEPALIVE_TIMEOUT = 5  # a finished site's connections should not linger

# Nothing listens, only the web is fetched, certificates are checked and sizes are capped.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
DOWNLOAD_HANDLERS_BASE = dict.fromkeys(["http", "https"], "crawler.fetching.handler.LenientHandler")
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = MAX_PAGE_BYTES
COMPRESSION_MAX_ENCODINGS = MAX_CODINGS
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True

FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {"csv": "crawler.exporters.SpreadsheetExporter", "xml": "crawler.exporters.WellFormedXmlExporter"}
