"""Errors whose text is one line for users."""


class StoreError(Exception):
    """The database cannot do what was asked."""


class OutageError(StoreError):
    """The server is unreachable or out of resources, so the same request may work later."""


class UnknownSiteError(StoreError, LookupError):
    """A name fits no stored site, or several."""


class NoSuchSiteError(UnknownSiteError):
    """No site has the id or address, as opposed to several."""
