"""Where the walk of a site went."""

from datetime import datetime

from msgspec import Struct

from crawler.outcomes import Outcome


class Route(Struct):
    """Addresses are those requested, before any redirect."""

    outcome: Outcome = Outcome.OK  # of the home page
    reason: str = ""
    home: str = ""
    home_url: str = ""  # where that led
    moved: bool = False  # whether the home page lies outside the seed's scope
    pages: list[str] = []  # the home page first
    others: dict[str, Outcome] = {}
    probe: str = ""  # set if the site answers a made-up address with a page
    stop: str = ""  # why the walk ended with links still to follow
    stopped_by: str = ""  # the option whose budget was spent, or `FAILURES`
    cut_off: Outcome | None = None  # the trouble that ended the walk, if any did
    rechecked: dict[str, Outcome] = {}  # stored addresses that nothing links to any more, or else a made-up one
    exits: dict[str, str] = {}  # equal values for the addresses that redirect to one page outside the site
    archived_at: datetime | None = None  # when the pages were captured, if they come from an archive
    notes: list[str] = []
