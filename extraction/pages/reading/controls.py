"""What a page shows besides text: its forms and its pictures."""

import re

from extraction.pages.page import Control, Layout

MAX_CONTROLS = 100
MAX_NAME_CHARS = 200

PICTURE_TAGS = frozenset({"img", "video", "audio", "canvas", "iframe", "frame", "object", "embed"})
_DECORATION = re.compile(r"logo|brand|spinner|loader|loading|wait|pixel", re.IGNORECASE)


def add_control(layout: Layout, tag: str, attributes: dict[str, str]) -> None:
    """Note a form, or an input that a visitor sees."""
    kind = "form" if tag == "form" else attributes.get("type", "text").lower()[:MAX_NAME_CHARS]
    if kind != "hidden" and len(layout.controls) < MAX_CONTROLS:
        kind = "submit" if kind == "button" else kind
        name = attributes.get({"form": "action", "submit": "value"}.get(kind, "name"), "")
        layout.controls.append(Control(kind, name[:MAX_NAME_CHARS]))


def is_decoration(attributes: dict[str, str]) -> bool:
    """Whether a picture is a logo or a sign of waiting, by the name of its file."""
    source = attributes.get("data-src") or attributes.get("src", "")
    return _DECORATION.search(source[-MAX_NAME_CHARS:].rpartition("/")[2]) is not None
