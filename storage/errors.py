"""Errors whose text is one line for users."""


class StoreError(Exception):
    """The database cannot do what was asked."""


class UnknownSiteError(StoreError, LookupError):
    """A name fits no stored site, or several."""
