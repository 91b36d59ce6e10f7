"""What the walk of a site found."""

from datetime import datetime

from msgspec import Struct

from crawler.outcomes import Outcome


class WalkResult(Struct):
    """The addresses that a walk asked for, and what came of each. They are spelt as requested, before any redirect."""

    outcome: Outcome = Outcome.OK  # of the home page
    reason: str = ""
    home: str = ""
    home_url: str = ""  # after redirects
    moved: bool = False  # whether the home page lies outside the seed's scope
    pages: list[str] = []  # the home page first
    others: dict[str, Outcome] = {}  # the addresses that gave no page
    probe: str = ""  # set if the site answers a made-up address with a page
    stop: str = ""  # why the walk ended with links still to follow
    stopped_by: str = ""  # the option whose budget was spent, `CONVERGED` or `FAILURES`
    cut_off: Outcome | None = None  # the trouble that ended the walk, if any did
    rechecked: dict[str, Outcome] = {}  # stored addresses that nothing links to now, or a made-up one, asked for again
    redirected_out: dict[str, str] = {}  # addresses that redirect out of the site; equal values mean one target
    archived_at: datetime | None = None  # when the pages were captured, if they come from an archive
    notes: list[str] = []
