"""Scrapy's and Twisted's exceptions, and HTTP statuses, as outcomes with plain reasons."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import responses

from OpenSSL import SSL
from scrapy import Request, exceptions
from scrapy.http import Response
from service_identity import VerificationError
from twisted.internet.error import ConnectError

from crawler.addresses import without_password
from crawler.fetching.bodies import INCOMPLETE, TOO_LARGE, Completeness
from crawler.limits import MAX_HEADER_BYTES
from crawler.outcomes import FetchError, Outcome

REDIRECT_STATUSES = frozenset({300, 301, 302, 303, 307, 308})
_THROUGH_PROXY = ", through the proxy"
TIMED_OUT = "timed_out"  # the flag of a response that holds what had come when its time ran out


class HeadersTooLarge(Exception):
    pass


class Interrupted(FetchError):
    """A download that broke off, and may well work if tried again."""


class Untrusted(FetchError):
    def __init__(self) -> None:
        super().__init__(Outcome.TLS_ERROR, "the TLS certificate is expired or not trusted")


def download_failure(error: Exception, request: Request) -> FetchError:
    """Why a request gave no response."""
    failure = error if isinstance(error, FetchError) else _failure(error, request.meta.get("download_timeout", 0))
    is_on_the_way = failure.outcome in (Outcome.UNREACHABLE, Outcome.TIMEOUT, Outcome.TLS_ERROR)
    if is_on_the_way and request.meta.get("proxy") and not failure.reason.endswith(_THROUGH_PROXY):
        failure.reason += _THROUGH_PROXY
    return failure


def completeness_of(response: Response) -> Completeness:
    if response.flags == [Completeness.WHOLE]:  # nearly always, and an enum is slow to go through
        return Completeness.WHOLE
    return next((each for each in Completeness if each in response.flags), Completeness.WHOLE)


def check_complete(response: Response) -> None:
    """Raise `FetchError` if the body lacks a part, unless only the start of a text file was asked for."""
    completeness, meta = completeness_of(response), response.meta
    if completeness is Completeness.WHOLE or meta.get("up_to"):
        return
    if TIMED_OUT in response.flags:
        raise _timeout_failure(meta["download_timeout"])
    if reason := INCOMPLETE.get(completeness):
        raise FetchError(Outcome.UNREACHABLE, reason)


def _failure(error: Exception, timeout: float) -> FetchError:
    causes = _causes(error)
    if any(isinstance(cause, VerificationError) for cause in causes):
        return FetchError(Outcome.TLS_ERROR, "the TLS certificate is for another host")
    if tls := next((cause for cause in causes if isinstance(cause, SSL.Error)), None):
        if "certificate verify failed" in str(tls):
            return Untrusted()
        return FetchError(Outcome.TLS_ERROR, "the TLS handshake failed")
    if any(isinstance(cause, HeadersTooLarge) for cause in causes):
        return FetchError(Outcome.TOO_LARGE, f"its headers are larger than the limit of {MAX_HEADER_BYTES // 2**10} kB")
    match error:
        case exceptions.StopDownload():
            return FetchError(Outcome.DROPPED, "a signal handler stopped the download")
        case exceptions.IgnoreRequest():
            why = f": {_one_line(error)}" if str(error) else ""
            return FetchError(Outcome.DROPPED, f"a middleware dropped the request{why}")
        case exceptions.DownloadTimeoutError():
            return _timeout_failure(timeout)
        case exceptions.DownloadConnectionRefusedError():
            return FetchError(Outcome.UNREACHABLE, "the connection was refused")
        case exceptions.CannotResolveHostError():
            return FetchError(Outcome.UNREACHABLE, "the host name was not found")
        case exceptions.DownloadCancelledError():
            return FetchError(Outcome.TOO_LARGE, TOO_LARGE)
        case exceptions.DownloadFailedError():
            return Interrupted(Outcome.UNREACHABLE, "the connection closed without a valid HTTP response")
        case ConnectError() | OSError():
            return Interrupted(Outcome.UNREACHABLE, f"no connection could be made: {_one_line(error)}")
    if isinstance(error, TypeError) or type(error).__module__.partition(".")[0] not in ("scrapy", "twisted"):
        return component_failure("a middleware", error)
    return request_failure(error)


def request_failure(error: Exception) -> FetchError:
    return FetchError(Outcome.UNREACHABLE, f"the request failed: {_one_line(error)}")


def component_failure(component: str, error: Exception) -> FetchError:
    """An error in one of the user's Scrapy components, as the failure of a page."""
    return FetchError(Outcome.ERROR, f"{component} failed with {type(error).__name__}: {_one_line(error)}")


def _timeout_failure(timeout: float) -> FetchError:
    return FetchError(Outcome.TIMEOUT, f"no complete answer within {timeout:g} seconds (--timeout)")


def status_failure(status: int) -> FetchError:
    if status in (404, 410):
        outcome = Outcome.NOT_FOUND
    elif status in (401, 403, 451, 999):
        outcome = Outcome.BLOCKED
    else:
        outcome = Outcome.RATE_LIMITED if status == 429 else Outcome.HTTP_ERROR
    return FetchError(outcome, f"the server answered {status} {responses.get(status, '')}".rstrip(), status)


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
