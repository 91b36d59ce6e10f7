"""The options of a crawl: one model for `sitegist run`, `scrapy crawl site -a` and Python."""

import re
from collections.abc import Mapping
from functools import cache
from numbers import Integral, Real
from typing import Annotated, Any, Self, get_args, get_origin

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import FieldInfo

from crawler.addresses import AddressError, parse_seed
from crawler.limits import MAX_IN_FLIGHT
from crawler.outcomes import WRONG_CALL
from storage.records import CONVERGED, Coverage

_UNIT_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_DURATION = re.compile(r"(\d+(?:\.\d+)?) ?([smhdw]?)")
_LANGUAGE_TAG = re.compile(r"([a-z]{2})(?:[-_]\w+)*")
_FROM_SETTINGS = ("delay", "timeout", "per_host", "per_server")
_SWITCHES = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


DEFAULT_PAGES = 100
MOST_PER_HOST = 64


class OptionError(ValueError):
    """An option that cannot be used. The message is one line for the user."""

    exit_status = WRONG_CALL


def _option(metavar: str, description: str, **bounds: Any) -> Meta:
    return Meta(title=metavar, description=description, **bounds)


class Options(Struct, frozen=True, kw_only=True):
    # Which pages
    max_pages: (
        Annotated[int, _option("N", "Pages to keep for each site.  [default: 100, or fewer if more add little]", ge=1)]
        | None
    ) = None
    max_depth: Annotated[int, _option("N", "Links to follow in a row from the home page.", ge=0)] | None = None
    max_requests: (
        Annotated[int, _option("N", "Addresses to try for each site.  [default: 3 a page + 20]", ge=1)] | None
    ) = None
    max_time: (
        Annotated[float, _option("TIME", "Time for each site.  [default: 6s a page, at least 10m]", gt=0)] | None
    ) = None
    include: Annotated[tuple[str, ...], _option("REGEX", "Follow only links whose path and query match.")] = ()
    exclude: Annotated[tuple[str, ...], _option("REGEX", "Follow no link whose path and query match.")] = ()
    subdomains: Annotated[bool, _option("", "Count subdomains as part of a site.")] = False
    render: Annotated[bool, _option("", "Run the scripts of pages that show no text without them.")] = False
    language: Annotated[str, _option("CODE", "Summarise in this language, such as de.  [default: the site's own]")] = ""

    # Which sites
    category: Annotated[str, _option("PREFIX", "Take only the rows of a list in this category.")] = ""
    id_column: Annotated[str, _option("NAME", "The column of a list that holds its ids.  [default: id]")] = ""
    category_column: Annotated[str, _option("NAME", "The column that holds its categories.  [default: category]")] = ""
    limit: Annotated[int, _option("N", "Take only the first rows of a list.", ge=1)] | None = None
    sample: Annotated[int, _option("N", "Take a random sample of a list's rows.", ge=1)] | None = None
    seed: Annotated[int, _option("N", "Seed of the random sample.")] = 0
    max_age: (
        Annotated[float, _option("TIME", "Skip sites with a summary this recent, such as 7d.", ge=0, le=1e11)] | None
    ) = None

    accept_changes: Annotated[bool, _option("", "Store the crawl even if the site has shrunk to a remnant.")] = False
    # Pace
    delay: Annotated[float, _option("SECONDS", "Pause between requests to a host.", ge=0, le=3600)] = 0.25
    per_host: Annotated[int, _option("N", "Requests in flight to a host.", ge=1, le=MOST_PER_HOST)] = 2
    per_server: Annotated[
        int, _option("N", "Requests in flight to hosts on one IP address.", ge=1, le=MOST_PER_HOST)
    ] = 8
    timeout: Annotated[float, _option("TIME", "Seconds that one response may take.", gt=0, le=3600)] = 20
    open_sites: Annotated[int, _option("N", "Sites to crawl at a time.", ge=1, le=5000)] = 150
    workers: (
        Annotated[int, _option("N", "Analysis processes.  [default: one a core, at most 3]", ge=1, le=64)] | None
    ) = None

    # Access
    contact: Annotated[str, _option("TEXT", "Your e-mail address or web page, sent in the User-Agent.")] = ""
    proxy: Annotated[str, _option("URL", "An HTTP proxy for all requests.  [default: the environment's]")] = ""
    allow_private: Annotated[bool, _option("", "Also fetch private, loopback and link-local addresses.")] = False
    no_sandbox: Annotated[bool, _option("", "With --render, run Chromium without its sandbox.")] = False

    # Not options of any command
    max_in_flight: int = MAX_IN_FLIGHT  # Scrapy's CONCURRENT_REQUESTS
    given: frozenset[str] = frozenset()  # the options that the user named, which outrank Scrapy's settings

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> Self:
        """Check options given as values or as typed text. `None` stands for the default."""
        names = [field.name for field in _option_fields()]
        if unknown := [name for name in given if name.replace("-", "_") not in names]:
            raise OptionError(f"there is no option {unknown[0]!r}; the options are {', '.join(names)}")
        values = _checked(given)
        return cls(**values, given=frozenset(values))

    def chosen(self) -> dict[str, Any]:
        """The options that differ from the defaults, and those that must outrank a setting of Scrapy's."""
        return {
            field.name: value
            for field in _option_fields()
            if (value := getattr(self, field.name)) != field.default
            or (field.name in self.given and field.name in _FROM_SETTINGS)
        }

    def with_defaults(self, defaults: Mapping[str, object]) -> Self:
        """Other values for the options that the user has not chosen."""
        chosen = self.chosen()
        return msgspec.structs.replace(self, **_checked({k: v for k, v in defaults.items() if k not in chosen}))

    def __post_init__(self) -> None:
        for pattern in (*self.include, *self.exclude):
            try:
                re.compile(pattern)
            except re.error as error:
                raise OptionError(f"{pattern!r} is not a regular expression: {error}") from None
        if not (self.contact.isascii() and self.contact.isprintable()):
            raise OptionError("contact must be one line of ASCII text, as it is sent in a header")
        if self.proxy:
            try:
                parse_seed(self.proxy)
            except AddressError as error:
                raise OptionError(f"the proxy {error}") from None
            if not self.proxy.strip().lower().startswith(("http://", "https://")):
                raise OptionError("the proxy's address must start with http:// or https://")

    @property
    def may_converge(self) -> bool:
        """Whether a crawl may end once its pages bring little that is new. A given `max_pages` is read in full."""
        return self.max_pages is None

    @property
    def page_budget(self) -> int:
        return self.max_pages or DEFAULT_PAGES

    @property
    def request_budget(self) -> int:
        return self.max_requests or 3 * self.page_budget + 20

    @property
    def time_budget(self) -> float:
        return self.max_time or max(600, self.page_budget * max(6, 2 * self.delay))

    def coverage(self, stopped_by: str = "", pages: int = 0) -> Coverage:
        """What a crawl with these options asks for, and what stopped it after this many pages."""
        patterns = {"include": sorted(set(self.include)), "exclude": sorted(set(self.exclude))}
        scope = patterns | {"subdomains": self.subdomains, "language": self.language}
        budgets = {"max_pages": self.page_budget, "max_requests": self.request_budget, "max_time": self.time_budget}
        if stopped_by == CONVERGED:
            budgets["max_pages"] = pages
        given = {name: value for name, value in scope.items() if value}
        return Coverage(given, self.render, self.max_depth, budgets, stopped_by, may_converge=self.may_converge)

    def choices(self) -> tuple[object, ...]:
        """The options that decide which pages are chosen. An unfinished run resumes only under the same ones."""
        budgets = self.max_pages, self.max_depth, self.max_requests
        return *budgets, self.include, self.exclude, self.subdomains, self.render, self.language, self.allow_private


def described_options() -> list[tuple[str, str, str, object]]:
    """Each option's name, placeholder, description and default."""
    described = []
    for field in _option_fields():
        annotated = field.type if get_origin(field.type) is Annotated else get_args(field.type)[0]
        meta = get_args(annotated)[1]
        described.append((field.name, meta.title, meta.description, field.default))
    return described


@cache
def _option_fields() -> tuple[FieldInfo, ...]:
    return tuple(field for field in msgspec.structs.fields(Options) if field.name not in ("max_in_flight", "given"))


def _checked(given: Mapping[str, object]) -> dict[str, Any]:
    types, values = {field.name: field.type for field in msgspec.structs.fields(Options)}, {}
    for typed_name, value in given.items():
        name = typed_name.replace("-", "_")
        if value is not None:
            try:
                values[name] = msgspec.convert(_untyped(name, value), types[name], strict=False)
            except ValueError as error:
                raise OptionError(f"{name} cannot be {value!r}: {_plain(error)}") from None
    return values


def _untyped(name: str, value: object) -> object:
    """Read the forms that people type: `7d`, `yes`, one pattern; and numbers out of a data frame."""
    if isinstance(value, Real) and not isinstance(value, bool):
        return int(value) if isinstance(value, Integral) else float(value)
    if not isinstance(value, str):
        return value
    if name in ("include", "exclude"):
        return (value,)
    if name in ("subdomains", "render", "accept_changes", "allow_private", "no_sandbox"):
        return _SWITCHES.get(value.lower(), value)
    if name == "language" and value:
        if not (tag := _LANGUAGE_TAG.fullmatch(value.strip().lower())):
            raise ValueError("expected a two-letter code such as de")
        return tag[1]
    if name in ("max_age", "max_time", "timeout", "delay"):
        if not (duration := _DURATION.fullmatch(re.sub(r"^\.", "0.", value.strip().lower()))):
            raise ValueError("expected a time such as 0.5, 90s, 10m, 12h or 7d")
        return float(duration[1]) * _UNIT_SECONDS[duration[2]]
    return value


def _plain(error: ValueError) -> str:
    words = {"int": "a whole number", "float": "a number", "bool": "true or false", "str": "text", "array": "a list"}
    expected = str(error).partition(", got")[0].replace("Expected", "expected")
    return re.sub(r"`(\w+)[^`]*`", lambda name: words.get(name[1], name[1]), expected)
