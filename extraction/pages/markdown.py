"""A whole page as Markdown or plain text, by html2text."""

import re

from html2text import HTML2Text

from extraction.text.clean import drop_invisible

_SCRIPTED_ADDRESS = re.compile(r"(?:javascript|vbscript|data):", re.IGNORECASE)


class _Converter(HTML2Text):
    def __init__(self, url: str = "") -> None:
        super().__init__(baseurl=url, bodywidth=0)
        self.unicode_snob = True  # keep accents and curly quotes

    def convert(self, html: str) -> str:
        # Python's HTML parser raises on "<![", which browsers read as a comment, like "<!".
        return drop_invisible(self.handle(html.replace("<![", "<!"))).strip("\n")


class _MarkdownConverter(_Converter):
    """Writes nothing that a Markdown viewer would run."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        super().handle_starttag(
            tag, [(name, safe) for name, value in attrs if (safe := _safe_value(name, value or ""))]
        )

    def handle_data(self, data: str, entity_char: bool = False) -> None:
        super().handle_data(data if self.code or self.pre else data.replace("<", "&lt;"), entity_char)


def _safe_value(name: str, value: str) -> str:
    if name in ("href", "src"):
        value = "%20".join(drop_invisible(value).replace("\n", "").replace("\t", "").split())
        if _SCRIPTED_ADDRESS.match(value) or "[" in value or "]" in value:
            return ""
    return value.replace("<", "&lt;")


def to_markdown(html: str, url: str = "") -> str:
    """Return the page with its headings, lists, tables and links. Links are resolved against `url`."""
    return _MarkdownConverter(url).convert(html) + "\n"


def to_plain_text(html: str) -> str:
    """Return the page much as a text browser shows it."""
    converter = _Converter()
    converter.ignore_links = converter.ignore_images = converter.ignore_emphasis = True
    return converter.convert(html)
