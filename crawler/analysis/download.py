"""What goes to a worker to be parsed, and what comes back."""

from msgspec import Struct

from crawler.walk.visit import Visit
from extraction.pages.page import Page
from storage.records import Fetch


class Download(Struct):
    """A response to parse."""

    fetch: Fetch
    content_type: str = ""
    body: bytes | None = None  # None if the page is unchanged since `earlier`
    earlier: Fetch | None = None  # the same page as it was last stored
    is_home: bool = False
    is_probe: bool = False
    # For a page from the browser, the encoding that its server used. The body is then the rendered page, in UTF-8.
    rendered_from: str = ""


class ParsedPage(Struct):
    fetch: Fetch
    visit: Visit
    unclassified: Page | None = None  # the page, if it is new and the item pipelines have yet to class its paragraphs
    is_shell: bool = False  # whether its text appears only once its scripts have run
    body_size: int = 0
