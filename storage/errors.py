"""Errors whose text is one line for users."""


class StoreError(Exception):
    """The database cannot do what was asked."""


class OutageError(StoreError):
    """The server is out of reach or out of room. What was asked of it is not to blame, and may work later."""


class UnknownSiteError(StoreError, LookupError):
    """A name fits no stored site, or several."""
