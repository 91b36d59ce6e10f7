"""Where the walk of a site went."""

from msgspec import Struct

from crawler.outcomes import PASSING, Outcome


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

    def unless_outage(self, known_pages: list[str]) -> "Route":
        """A failure in place of this route, if more of the pages last kept are failing than pages could be read."""
        failures = [self.others[url] for url in known_pages if self.others.get(url) in PASSING]
        if not self.pages or len(failures) <= len(self.pages):
            return self
        reason = f"{len(failures)} pages that it had before now fail, and only {len(self.pages)} could be read"
        return Route(failures[0], reason, others=self.others)
