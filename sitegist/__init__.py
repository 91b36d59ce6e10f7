"""Say what a website or a document is about."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sitegist.queries import Library as Library
    from sitegist.sites import SiteError as SiteError
    from sitegist.sites import summarize as summarize

# Each name is imported on first use, so that `sitegist --help` loads neither Scrapy nor NumPy.
_MODULES = {
    "Library": "sitegist.queries",
    "SiteError": "sitegist.sites",
    "summarize": "sitegist.sites",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'sitegist' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
