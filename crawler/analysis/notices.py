"""What a notice means for its page, and for a site whose home page it is."""

from urllib.parse import urlsplit

from crawler.outcomes import Outcome
from crawler.walk.urls import host_of
from extraction.pages.interstitials.service_pages import is_service_page
from extraction.pages.notices import Notice
from extraction.pages.page import Page

OUTCOMES = {
    Notice.PARKED: (Outcome.PARKED, "the domain is parked, for sale or has no site yet"),
    Notice.INSTALLER: (Outcome.PARKED, "it shows only an installer, so it has no site yet"),
    Notice.BLOCKED: (Outcome.BLOCKED, "it shows a browser check, a block page or only a log-in form"),
    Notice.GATE: (Outcome.BLOCKED, "it shows only a request for consent or an age check"),
    Notice.PASSWORD: (Outcome.BLOCKED, "it shows only a request for a password"),
    Notice.NEEDS_SCRIPTS: (Outcome.NEEDS_SCRIPTS, "it shows no text without JavaScript; --render runs its scripts"),
    Notice.SOFT_404: (Outcome.SOFT_404, "it shows only an error message"),
    Notice.MAINTENANCE: (Outcome.SOFT_404, "it shows only a notice of maintenance"),
}
ONLY_AS_HOME = (Notice.PARKED, Notice.INSTALLER)
_WALLS = (Notice.GATE, Notice.PASSWORD, Notice.MAINTENANCE)


def may_hide_a_site(home: Page, requested: str) -> bool:
    """Whether a home page is a wall, such as a consent page, whose links may lead to the site's own pages.

    A wall that a redirect finds inside another host, such as a consent service, leads only to that host's pages.
    """
    if home.notice not in _WALLS:
        return False
    address = urlsplit(home.url)
    return host_of(home.url) == host_of(requested) or (address.path == "/" and not address.query)


def pages_behind(home: Page, others: dict[str, Page]) -> dict[str, Page]:
    """The pages to summarise when the home page is a wall or a shell: none, if the others are all service pages."""
    return {} if all(is_service_page(page, home) for page in others.values()) else others
