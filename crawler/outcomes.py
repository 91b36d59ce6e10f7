"""What can become of a page, a site or a whole command."""

from enum import StrEnum

# The exit statuses of `sitegist` and `scrapy crawl site`.
SUCCESS, FAILURE, WRONG_CALL, PARTIAL = 0, 1, 2, 3
INTERRUPTED, CLOSED_PIPE = 130, 141  # as a shell reports SIGINT and SIGPIPE

_PACKAGES = {"crawler", "extraction", "sitegist", "storage", "userfiles"}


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
    DROPPED = "dropped"  # by one of the user's own Scrapy components
    UNUSED = "unused"  # fetched, but left out when its site was stopped
    PROBE = "probe"  # a made-up or former address, asked for only to see how the site answers


# Trouble that may pass: a resumed run asks again, and too much of it in a row ends a site.
TRANSIENT = frozenset(
    {Outcome.UNREACHABLE, Outcome.TIMEOUT, Outcome.HTTP_ERROR, Outcome.RATE_LIMITED, Outcome.ROBOTS_UNREACHABLE}
)


class FetchError(Exception):
    """Why an address gave no page."""

    def __init__(self, outcome: Outcome, reason: str, http_status: int = 0) -> None:
        super().__init__(outcome, reason, http_status)
        self.http_status = http_status
        self.outcome = outcome
        self.reason = reason


def exit_status(summarised: int, total: int) -> int:
    if not summarised:
        return FAILURE
    return SUCCESS if summarised == total else PARTIAL


def user_error_status(error: Exception) -> int | None:
    """The exit status for an error that is meant for users, as all those that we define are. None for a bug."""
    is_ours = type(error).__module__.partition(".")[0] in _PACKAGES
    return getattr(error, "exit_status", FAILURE) if is_ours else None
