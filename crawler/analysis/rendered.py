"""A page that comes from the browser, not from the server."""

from crawler.analysis.download import Download


class Rendered(Download):
    """The body is the page in UTF-8, as it stood once its scripts had run, and without them."""

    link_encoding: str = "utf-8"  # that of the page as the server sent it
