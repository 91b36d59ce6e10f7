"""Removing user names and passwords from URLs before they are shown or stored."""

import re

# A name and password, also where the password holds a `/`, `?` or `#` that should have been escaped.
_LOGIN = r"(?:[^/?#:@\s\[]*+:(?!\d+[,.)]?[/?#\s]|[/\s])[^@\n]{0,2048}+@|[^/?#@\s]{0,2048}+@)(?:[^/?#@\s]*@)*"
_LOGIN_AFTER_SCHEME = re.compile(rf"(://|\bhttps?(?::[/\\]*+|//)|^//)(?!https?:/){_LOGIN}", re.IGNORECASE)
_LOGIN_AT_START = re.compile(r"^(?!mailto:)[^/?#:@\s]*:(?!\d*[/?#]|\s)[^@\n]*@(?:\S*@)?", re.IGNORECASE)


def without_password(text: str) -> str:
    """Remove the name and password from an address, even a broken one, or from the URLs in a longer text."""
    if "@" not in text:
        return text
    return _LOGIN_AT_START.sub("", _LOGIN_AFTER_SCHEME.sub(r"\1", text))
