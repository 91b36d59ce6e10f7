"""Pages whose header, menu and footer surround an empty container, which scripts are to fill."""

import re

from extraction.pages.interstitials.outline import Outline
from extraction.pages.page import Place
from extraction.pages.wording import size_of

# The ids and tags of the elements in which frameworks build a page.
MOUNT_ID = r"_{0,3}(?:next|nuxt|gatsby)|(?:\w{1,20}-)?(?:app|root)"
MOUNT_TAG = r"\w{1,20}-(?:app|root)|(?:ng|ui|router)-view"

# In characters outside links.
NAME = 60  # a site's name and slogan, or a page's heading
MAX_BESIDE = 250
MAX_ABOVE, MAX_IN_FOOTER = 300, 1000

# These match the labels of `label_of`: the tag, the role, whether it is hidden, the id and other names.
_MAIN = re.compile(r"main(?: |$)|\w+ main ")
_MOUNT = re.compile(rf"(?:{MOUNT_TAG})$|\w+ \S*  (?:{MOUNT_ID}|(?:(?:main|page)[-_]?)?content|main)(?: |$)", re.I)
_WIDGET = re.compile(r"\b(?:fb|modal|portal|toast|popup|dialog|overlay|chat|cookie|consent|widget|map|player|booking)")
_ANY = re.compile(r"\w+-\S+$|(?:div|section|article) ")
_ANY_WITH_ID = re.compile(r"\w+-\S+$|(?:div|section|article) \S*  \S")


def has_empty_container(outline: Outline) -> bool:
    """Whether the place for a page's content is empty, and the page has next to nothing outside its margins."""
    beside = size_of(outline.prose)
    if beside > MAX_BESIDE or outline.is_directory:
        return False
    # Without a menu, a header that says more than a name is the top of a one-page site.
    if not outline.margins_within(MAX_ABOVE if outline.has_menu else NAME, MAX_IN_FOOTER):
        return False
    empty = _empty_labels(outline)
    has_main, has_mount = any(map(_MAIN.match, empty)), any(map(_MOUNT.match, empty))
    if not (has_main or has_mount):
        if outline.layout.pictures or not (outline.has_menu and outline.margins_within(NAME, MAX_IN_FOOTER)):
            return False
        if not outline.content:
            return any(map(_ANY.match, empty))
        is_heading = beside <= NAME and len(outline.content) == len(outline.at(Place.HEADING, outline.content)) == 1
        return (is_heading or not outline.prose) and any(map(_ANY_WITH_ID.match, empty))
    if beside <= NAME:
        return True
    # More than a name may be a header and footer that nothing marks as such, or a short page with a widget.
    is_a_page = outline.at((Place.TOP_HEADING if has_main else Place.HEADING) | Place.MAIN, outline.content)
    return not is_a_page and (has_main or outline.has_menu)


def _empty_labels(outline: Outline) -> list[str]:
    labels = outline.layout.empty_labels
    if not outline.layout.pictures:  # a container is still empty if it says only "Loading…"
        said = outline.prompt.union(outline.rest)
        labels = labels + [label for label, numbers in outline.boxes if said.isdisjoint(numbers)]
    return [label for label in labels if not _WIDGET.search(label)]
