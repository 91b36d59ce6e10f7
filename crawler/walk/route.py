"""Where the walk of a site went."""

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
    notes: list[str] = []
