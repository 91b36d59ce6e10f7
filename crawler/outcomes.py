"""What can become of a page or a site."""

from enum import StrEnum


class Outcome(StrEnum):
    """The `outcome` of a page. A site with no summary takes the outcome of its home page as its `status`."""

    OK = "ok"

    # No answer
    BAD_ADDRESS = "bad_address"
    PRIVATE = "private_address"
    UNREACHABLE = "unreachable"
    TLS_ERROR = "tls_error"
    TIMEOUT = "timeout"
    DISALLOWED = "robots_disallowed"
    ROBOTS_UNREACHABLE = "robots_unreachable"

    # An answer, but no page
    NOT_FOUND = "not_found"
    HTTP_ERROR = "http_error"
    RATE_LIMITED = "rate_limited"
    REDIRECT_LOOP = "redirect_loop"
    OUT_OF_SCOPE = "out_of_scope"
    TOO_LARGE = "too_large"
    NOT_HTML = "not_html"
    ERROR = "error"

    # A page, but none of the site's own words
    BLOCKED = "blocked"
    PARKED = "parked"
    NEEDS_SCRIPTS = "needs_scripts"
    SOFT_404 = "soft_404"
    REDIRECT = "redirect"
    DUPLICATE = "duplicate"
    EMPTY = "empty"
    LANGUAGE = "unsupported_language"
    SHRUNK = "shrunk"  # only a remnant is left of the stored site
    UNUSED = "unused"  # fetched, but left out when its site was stopped
    PROBE = "probe"  # a made-up or former address, asked for only to see how the site answers


# Trouble that may pass: a resumed run asks again, and too much of it in a row ends a site.
PASSING = frozenset(
    {Outcome.UNREACHABLE, Outcome.TIMEOUT, Outcome.HTTP_ERROR, Outcome.RATE_LIMITED, Outcome.ROBOTS_UNREACHABLE}
)


class NoPage(Exception):
    """Why an address gave no page."""

    def __init__(self, outcome: Outcome, reason: str, http_status: int = 0) -> None:
        super().__init__(outcome, reason, http_status)
        self.http_status = http_status
        self.outcome = outcome
        self.reason = reason
