"""From the text of a robots.txt, however it is written, to plain records that Protego reads as RFC 9309 does."""

import re
from collections.abc import Iterable, Iterator

from crawler.analysis.sitemaps import unescaped

PRODUCT_TOKEN = "sitegist"

_AGENT = re.compile(r"user[ -]?agent[\s:]+(\*(?!\S)|[\w-]*)", re.IGNORECASE)
_RULE = re.compile(r"(allow|di[a-z]+w)(?:\s*:|\s)\s*(.*)", re.IGNORECASE)  # `Disallow` is often misspelt
_DELAY = re.compile(r"crawl[ -]delay[\s:]", re.IGNORECASE)
_SITEMAP = re.compile(r"site-?maps?[\s:]", re.IGNORECASE)

_MARKUP = re.compile(r"\A\s*<|^[^#\n]*<br\s*/?>", re.IGNORECASE | re.MULTILINE)
_DOCUMENT = re.compile(r"\s*<(?:!doctype|html|head|body|\?xml)", re.IGNORECASE)
_UNSEEN = re.compile(r"<(script|style|title)\b.*?(?:</\1\s*>|\Z)", re.IGNORECASE | re.DOTALL)
_INLINE_TAG = re.compile(r"</?(?:a|b|em|font|i|span|strong|u)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<!--|-->|<!\[CDATA\[|\]\]>|<[/!?]?[a-z][^<>]*>", re.IGNORECASE)
_SHORTEST_PROSE = 40  # characters; a heading or an item of a menu is shorter


def lines_of(text: str) -> list[str]:
    """The lines without comments or markup. An ordinary web page has none, even if it quotes some rules."""
    is_document = _DOCUMENT.match(text)
    if _MARKUP.search(text):
        text = unescaped(_TAG.sub("\n", _INLINE_TAG.sub("", _UNSEEN.sub("", text))))
    # Protego would read on in a comment after a form feed or a Unicode line separator.
    lines = [line.partition("#")[0].strip() for line in re.split(r"\r\n?|\n", text)]
    if is_document and not _is_record(next(filter(None, lines), "")):
        prose = [line for line in lines if len(line) >= _SHORTEST_PROSE and not _is_record(line)]
        if not any(map(_AGENT.match, lines)) or sum(map(len, prose)) > sum(map(len, filter(_is_record, lines))):
            return []
    return lines


def records(lines: Iterable[str], names: frozenset[str]) -> Iterator[str]:
    """Each record that concerns a crawler with these names, under `User-agent` lines of its own.

    Left to itself, Protego takes `site` for our name, misses `sitegist/0.1`, and ends a list of agents at any record.
    """
    group: set[str] = set()  # the agents since the last rule
    latest: set[str] = set()  # the agents since the last rule or delay
    paragraph: set[str] = set()  # the agents since the last rule, or the last delay with a blank line after it
    previous, after_blank = None, False
    for line in lines:
        if agent := _AGENT.match(line):
            group = set() if previous is _RULE else group
            latest = latest if previous is _AGENT else set()
            paragraph = set() if previous is _RULE or (previous is _DELAY and after_blank) else paragraph
            if ours := PRODUCT_TOKEN if agent[1].lower() in names else "*" if agent[1] == "*" else "":
                for agents in (group, latest, paragraph):
                    agents.add(ours)
                yield _under({ours}, "Allow:")  # even a group without rules outranks that of `*`
            previous = _AGENT
        elif rule := _RULE.match(line):
            field = "Allow" if rule[1].lower() == "allow" else "Disallow"
            # A site that slows one crawler down, and in the next paragraph bans another, does not ban both.
            agents = paragraph if (field, rule[2]) == ("Disallow", "/") else group
            yield from (_under(agents, f"{field}: {pattern}") for pattern in _spellings(rule[2]) if agents)
            previous = _RULE
        elif _DELAY.match(line):
            if latest:
                yield _under(latest, line)
            previous = previous if previous is _RULE else _DELAY
        elif _SITEMAP.match(line):
            yield line
        after_blank = not line or (after_blank and not _is_record(line))


def _is_record(line: str) -> bool:
    return any(kind.match(line) for kind in (_AGENT, _RULE, _DELAY, _SITEMAP))


def _under(agents: set[str], record: str) -> str:
    return "".join(f"User-agent: {agent}\n" for agent in sorted(agents)) + record


def _spellings(pattern: str) -> set[str]:
    """A rule's spellings with `/` and `%2F` in its query, which RFC 9309 (2.2.2) equates and Protego does not."""
    path, mark, query = pattern.partition("?")
    return {pattern, path + mark + query.replace("/", "%2F"), path + mark + re.sub("%2[Ff]", "/", query)}
