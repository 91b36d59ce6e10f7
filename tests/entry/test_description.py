import pytest

from tests.gist.sites import page, summary_of

NAME = "Harrow Point Boatyard"
FIRM = f"{NAME} is a family boatyard that builds wooden dinghies and restores classic yachts."
FACT = "Founded in 1952, the boatyard offers winter storage and mast repairs to sailors on the estuary."
LABELS = "<ul><li>wooden dinghies<li>classic yachts<li>mast repairs<li>winter storage</ul>"


def meta(description):
    return f'<meta name="description" content="{description}">'


def test_the_description_is_the_sentence_that_says_what_the_owner_is_and_not_the_slogan():
    home = page(NAME, "<h2>Your dreams are our passion!</h2>", LABELS, head=meta("Come and live the dream with us!"))
    summary = summary_of({"/": home, "/about": page(f"About | {NAME}", FIRM, FACT)})
    assert (summary.description, summary.sources["description"]) == (FIRM, "https://example.org/about")
    assert summary.sentences == [FIRM, FACT]


def test_a_long_sentence_is_cut_at_a_clause_but_stays_whole_as_a_key_sentence():
    long = FIRM[:-1] + (
        ", which their owners bring to the estuary from harbours all along the coast in the autumn and take home again "
        "in the spring."
    )
    summary = summary_of({"/": page(NAME, long)})
    assert (summary.description, summary.sentences) == (FIRM, [long])


def test_a_line_of_the_title_gets_the_name_in_front():
    summary = summary_of({"/": f"<title>{NAME} | Wooden dinghies and classic yacht repairs</title>{LABELS}"})
    assert summary.description == f"{NAME}: Wooden dinghies and classic yacht repairs"


def test_a_meta_description_needs_no_verb():
    line = "Wooden dinghies, classic yacht restoration and mast repairs on the estuary"
    assert summary_of({"/": page(NAME, LABELS, head=meta(line))}).description == f"{NAME}: {line}"


def test_a_site_that_does_not_describe_itself_gets_a_sentence_of_its_own_phrases():
    summary = summary_of({"/": page(NAME, LABELS)})
    opening, _, subjects = summary.description.partition(" deals with ")
    assert opening == NAME
    assert all(f"<li>{subject}<" in LABELS for subject in subjects.rstrip(".").replace(" and ", ", ").split(", "))


@pytest.mark.parametrize(
    ("code", "name", "labels"),
    [
        ("it", "Cantiere Valdero", ["barche in legno", "restauro di barche", "rimessaggio invernale", "vele e alberi"]),
        ("sv", "Valdero Båtvarv", ["träbåtar", "vinterförvaring", "segelbåtar", "segel och master"]),
    ],
)
def test_a_description_is_composed_in_the_sites_language(code, name, labels):
    description = summary_of({"/": page(name, "<ul><li>" + "<li>".join(labels) + "</ul>")}, code).description
    assert description.startswith(f"{name}: ") and sum(label in description for label in labels) > 1
    assert labels[-1] not in description  # it would put a second "and" in the list


def club(name, *lines):
    address = "<footer><address>12 Mill Lane, Shrewsbury SY1 2AB, United Kingdom. Tel. 01743 281000</address></footer>"
    return summary_of({"/": page(name, *lines, address)})


def test_a_composed_description_says_the_kind_and_the_town():
    summary = club("Oxbeck Archery Club", "<ul><li>archery club<li>longbows<li>target shooting<li>club shoots</ul>")
    assert summary.description.startswith("Oxbeck Archery Club is a")
    assert " club in Shrewsbury. Its site covers " in summary.description
    assert summary.sources["description"] == "https://example.org/"


def test_a_kind_that_the_site_only_mentions_is_not_the_owners():
    summary = club(NAME, LABELS, "<ul><li>opposite the school</ul>")
    assert summary.description.startswith(f"{NAME} in Shrewsbury deals with ")


def test_a_sentence_that_says_what_the_owner_is_beats_the_composed_one():
    own = "Oxbeck Archery Club is a friendly club that has taught longbow and target archery since 1952."
    assert club("Oxbeck Archery Club", own).description == own


def test_a_site_with_nothing_to_say_has_no_description():
    summary = summary_of({"/": page(NAME, "Open Monday to Friday")})
    assert summary.description is None and "description" not in summary.sources


@pytest.mark.parametrize(
    "unfit",
    [
        f"{NAME} is now hiring a shipwright to build wooden dinghies and restore classic yachts.",
        f"Last week {NAME} launched two wooden dinghies and offered mast repairs at the regatta.",
        "Click the button below to book winter storage or mast repairs for classic yachts at our boatyard.",
        "We offer mast repairs and the yardâ€™s winter storage for classic yachts and wooden dinghies.",
        f"{NAME} is a family boatyard that restores classic yachts and also builds wooden dinghies.",
    ],
    ids=["job advert", "news", "instruction", "garbled", "repeat"],
)
def test_later_sentences_leave_out(unfit):
    sentences = summary_of({"/": page(NAME, FIRM, unfit, FACT)}).sentences
    assert sentences[1:] == [FACT]
