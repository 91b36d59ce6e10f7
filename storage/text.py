"""Text that both databases accept."""


def storable(text: str) -> str:
    """Without NUL, and the lone surrogates of undecodable input."""
    return (text if text.isascii() else text.encode(errors="replace").decode()).replace("\0", "")
