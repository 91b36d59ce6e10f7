"""What goes to a worker to be read, and what comes back."""

from msgspec import Struct

from crawler.walk.visit import Visit
from storage.records import Fetch


class Download(Struct):
    """An answer to read. With no body, `earlier` stands for it."""

    fetch: Fetch
    content_type: str = ""
    body: bytes | None = None
    earlier: Fetch | None = None  # the same page as it was last stored
    is_home: bool = False
    refresh: str = ""  # the header of that name


class Reading(Struct):
    fetch: Fetch
    visit: Visit
    parsed: bytes | None = None  # an encoded page that is still to be classified
    is_shell: bool = False  # whether its text appears only once its scripts have run
