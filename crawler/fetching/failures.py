"""Scrapy's and Twisted's exceptions, and HTTP statuses, as outcomes with plain reasons."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import responses

from OpenSSL import SSL
from scrapy import exceptions
from scrapy.http import Response
from service_identity import VerificationError
from twisted.internet.error import ConnectError

from crawler.addresses import without_password
from crawler.fetching.bodies import TOO_LARGE
from crawler.fetching.heads import HeadersTooLarge
from crawler.limits import MAX_HEADER_BYTES
from crawler.outcomes import NoPage, Outcome

REDIRECT_STATUSES = frozenset({300, 301, 302, 303, 307, 308})
RETRY_STATUSES = frozenset({408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524})


class Interrupted(NoPage):
    """A download that broke off, and may well work if tried again."""


class Untrusted(NoPage):
    def __init__(self) -> None:
        super().__init__(Outcome.TLS_ERROR, "the TLS certificate is expired or not trusted")


def download_failure(error: Exception, timeout: float) -> NoPage:
    if isinstance(error, NoPage):
        return error
    causes = _causes(error)
    if any(isinstance(cause, VerificationError) for cause in causes):
        return NoPage(Outcome.TLS_ERROR, "the TLS certificate is for another host")
    if tls := next((cause for cause in causes if isinstance(cause, SSL.Error)), None):
        if "certificate verify failed" in str(tls):
            return Untrusted()
        return NoPage(Outcome.TLS_ERROR, "the TLS handshake failed")
    if any(isinstance(cause, HeadersTooLarge) for cause in causes):
        return NoPage(Outcome.TOO_LARGE, f"its headers are larger than the limit of {MAX_HEADER_BYTES // 2**10} kB")
    match error:
        case exceptions.DownloadTimeoutError():
            return timeout_failure(timeout)
        case exceptions.DownloadConnectionRefusedError():
            return NoPage(Outcome.UNREACHABLE, "the connection was refused")
        case exceptions.CannotResolveHostError():
            return NoPage(Outcome.UNREACHABLE, "the host name was not found")
        case exceptions.DownloadCancelledError():
            return NoPage(Outcome.TOO_LARGE, TOO_LARGE)
        case exceptions.DownloadFailedError():
            return Interrupted(Outcome.UNREACHABLE, "the connection closed without a valid HTTP response")
        case ConnectError() | OSError():
            return Interrupted(Outcome.UNREACHABLE, f"no connection could be made: {_one_line(error)}")
    return NoPage(Outcome.UNREACHABLE, f"the request failed: {_one_line(error)}")


def timeout_failure(timeout: float) -> NoPage:
    return NoPage(Outcome.TIMEOUT, f"no complete answer within {timeout:g} seconds (--timeout)")


def check_status(status: int) -> None:
    """Twisted takes any whole number for a status."""
    if not 100 <= status <= 999:
        raise NoPage(Outcome.HTTP_ERROR, "the server answered with a status that is not a number of three digits")


def status_failure(status: int) -> NoPage:
    if status in (404, 410):
        outcome = Outcome.NOT_FOUND
    elif status in (401, 403, 451, 999):
        outcome = Outcome.BLOCKED
    else:
        outcome = Outcome.RATE_LIMITED if status == 429 else Outcome.HTTP_ERROR
    return NoPage(outcome, f"the server answered {status} {responses.get(status, '')}".rstrip(), status)


def retry_after(response: Response) -> float | None:
    """The seconds that a `Retry-After` header asks for. A date is read against the server's own clock."""
    asked = header(response, b"Retry-After")
    if re.fullmatch(r"\d+(\.\d+)?", asked, re.ASCII):
        return float(asked)
    if (until := _date(asked)) is None:
        return None
    return max(0.0, (until - (_date(header(response, b"Date")) or datetime.now(UTC))).total_seconds())


def header(response: Response, name: bytes) -> str:
    """The last header of that name, with one character for each byte."""
    return (response.headers.get(name) or b"").strip().decode("latin-1")


def header_list(response: Response, name: str) -> str:
    """All the headers of that name, as one."""
    return b",".join(response.headers.getlist(name)).decode("latin-1")


def _date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


def _causes(error: BaseException | None) -> list[BaseException]:
    if error is None:
        return []
    wrapped = [cause for failure in getattr(error, "reasons", ()) for cause in _causes(failure.value)]
    return [error, *wrapped, *_causes(error.__cause__)]


def _one_line(error: Exception) -> str:
    words = without_password(str(error) or type(error).__name__).split()
    return "".join(filter(str.isprintable, " ".join(words)))[:200]
