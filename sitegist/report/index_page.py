"""The front page: every row under its category, and the count of each outcome."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from sitegist.queries.category import common_phrases
from sitegist.report.folder import SITES
from sitegist.report.rendering import render
from storage.records import OK, Row

ROWS_AT_ONCE = 100  # the other rows are in the page too, but hidden until the reader asks for them
MAX_CATEGORY_CHOICES = 300
MAX_CATEGORY_DEPTH = 20
THEMES = 6  # phrases under a category's name


def page_names(rows: Iterable[Row]) -> dict[str, Row]:
    """A file name for each row's page: safe on any system, and the same in the next report."""
    named: dict[str, Row] = {}
    rows = list(rows)
    # A list's name gains folders when another list of the same file name is run. So that its pages keep their names,
    # the folders count only if both lists are in this report.
    file_names = {name: name.rpartition("/")[2] for name in {row.list for row in rows}}
    lists_named = Counter(file_names.values())
    seen = Counter[tuple[str, ...]]()
    for row in rows:
        identity = row.list if lists_named[file_names[row.list]] > 1 else file_names[row.list], row.id, row.url
        seen[identity] += 1
        digest = hashlib.sha256(ascii((identity, seen[identity])).encode()).hexdigest()[:12]
        words = re.findall("[a-z0-9]+", row.id.lower().rpartition("://")[2])
        named[f"{SITES}/{'-'.join(words)[:40] or 'site'}-{digest}.html"] = row
    return named


def index_page(rows: Mapping[str, Row]) -> str:
    groups: dict[str, list[tuple[str, Row]]] = defaultdict(list)
    for name, row in rows.items():
        groups[row.category.strip("/")].append((name, row))
    statuses = Counter(row.status for row in rows.values())
    return render(
        "index.html",
        groups=sorted(groups.items(), key=lambda group: (not group[0], group[0].casefold().split("/"))),
        themes={category: _themes(row for _, row in members) for category, members in groups.items()},
        total=len(rows),
        pages=sum({row.site: row.pages for row in rows.values()}.values()),
        last_crawl=max((row.checked_at for row in rows.values() if row.checked_at), default=None),
        statuses=sorted(statuses.items(), key=lambda item: (item[0] != OK, -item[1], item[0])),
        categories=_category_choices({category: len(members) for category, members in groups.items() if category}),
        languages=sorted(Counter(row.language for row in rows.values() if row.language).items()),
        lists=sorted(Counter(row.list for row in rows.values() if row.list).items()),
        step=ROWS_AT_ONCE,
    )


def _themes(rows: Iterable[Row]) -> list[str]:
    """The best of the phrases that several sites of a category share."""
    summaries = {row.site: row.phrase_texts for row in rows}
    return [common.phrase for common in common_phrases(summaries.values()) if common.sites > 1][:THEMES]


def _category_choices(sizes: Mapping[str, int]) -> list[tuple[str, int]]:
    """Categories and their parents, each with its number of rows, down to the depth that still fits a menu."""
    levels: dict[int, Counter[str]] = defaultdict(Counter)
    for category, size in sizes.items():
        steps = category.split("/")
        for depth in range(min(len(steps), MAX_CATEGORY_DEPTH)):
            levels[depth]["/".join(steps[: depth + 1])] += size
    choices = Counter[str]()
    for level in levels.values():
        if len(choices) > 1 and len(choices) + len(level) > MAX_CATEGORY_CHOICES:
            break
        choices += level
    return sorted(choices.items(), key=lambda item: item[0].casefold().split("/"))
