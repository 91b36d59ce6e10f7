"""The result of parsing a page."""

from enum import IntFlag, StrEnum

from msgspec import Struct


class ParagraphKind(StrEnum):
    NARRATIVE = "narrative"
    CONTENT = "content"
    BOILERPLATE = "boilerplate"


class Place(IntFlag):
    """Bit flags for where a paragraph or a link is in its page."""

    HEADING = 1
    TOP_HEADING = 2
    MENU = 4
    HEADER = 8
    FOOTER = 16
    ASIDE = 32
    MAIN = 64
    LIST = 128
    TABLE = 256
    CODE = 512
    FORM = 1024
    QUOTE = 2048
    LINK = 4096  # most of the text is link text
    EMPHASIS = 8192  # most of the text is bold or italic


class Control(Struct, array_like=True):
    """A form, or one of its inputs."""

    kind: str  # "form", or the input's type
    name: str  # a form's action, a button's label, or another input's name


class Contact(Struct, omit_defaults=True):
    """An owner's contact details, as schema.org data declares them."""

    phone: str = ""
    email: str = ""
    town: str = ""
    country: str = ""  # a name or a code
    profiles: list[str] = []  # the addresses of its pages on other sites


class Layout(Struct):
    """The structure of a page's markup. It is needed to detect notices and to class paragraphs, and then dropped."""

    # One entry for each paragraph.
    link_chars: list[int] = []  # how many of its characters are link text
    depths: list[int] = []  # how many boxes hold it
    # One entry for each box (a block element that holds text), each after those inside it; the last is the whole page.
    box_labels: list[str] = []  # tag, role, id and classes
    box_depths: list[int] = []  # counting the box itself
    box_starts: list[int] = []  # its first paragraph
    box_ends: list[int] = []  # one past its last

    controls: list[Control] = []
    # Outside the header, menus, sidebars and footer:
    pictures: int = 0  # with videos and frames, and without logos
    empty_labels: list[str] = []  # of custom elements, and of the blocks that hold neither text nor a picture


class Page(Struct):
    """A page as parallel columns, which are cheap to send between processes and to store."""

    url: str = ""
    title: str = ""
    description: str = ""
    keywords: str = ""
    declared_language: str = ""
    robots: str = ""  # the robots meta tag, in lower case
    # What the site says of its owner, in og:site_name and schema.org data.
    owner_names: list[str] = []
    owner_facts: list[str] = []  # its kind of business, description and town

    # One entry for each paragraph, in reading order. `kinds` is empty until the page is classified.
    texts: list[str] = []
    places: list[int] = []  # `Place` bits
    kinds: list[ParagraphKind] = []
    layout: Layout | None = None

    # One entry for each distinct link, as written but stripped and without its fragment; resolve against `base`.
    base: str = ""
    link_targets: list[str] = []
    link_texts: list[str] = []
    link_places: list[int] = []
    frames: list[str] = []
    refresh: str = ""  # the address of a meta refresh
    canonical: str = ""
    translations: dict[str, str] = {}  # hreflang to address
    scripts: int = 0  # how many it has
    cut_short: bool = False  # whether parsing stopped at a limit
    notice: str = ""  # the kind of notice that a crawl found it to be, if any

    # How to reach the owner, and whether goods can be ordered.
    contacts: list[Contact] = []
    phone_links: list[str] = []  # the numbers of tel: links
    emails: list[str] = []  # in links and text, except those that the HTML disguises
    has_order_form: bool = False
