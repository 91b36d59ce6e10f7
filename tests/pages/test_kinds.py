import pytest

from extraction.pages.classify import classify_length, classify_narrative, classify_pages
from extraction.pages.length import count_words
from extraction.pages.page import ParagraphKind
from extraction.pages.parse import parse_page
from sitegist.documents.web_page import paragraphs
from tests.pages.sample import ABOUT, WORK, kinds_of, site_page

CONSENT = (
    "We and our partners use cookies and similar technologies to store and access information on your device, to "
    "measure traffic and to show you personalised advertising. Some cookies are strictly necessary for this website to "
    "work, while others help us to improve your experience. By clicking Accept you consent to all cookies. You can "
    "withdraw your consent or change your preferences at any time in the settings. For more about how we process your "
    "personal data, and about your rights, please read our privacy policy and our cookie policy."
)
FOREIGN = {
    "de": "Unsere Werft baut seit drei Generationen Segelboote aus Eiche und Lärche, und jeden Winter überholen die "
    "Bootsbauer in der alten Halle am Hafen etwa vierzig Jollen für die kommende Saison.",
    "it": "Il nostro cantiere costruisce barche a vela in legno da tre generazioni, e ogni inverno i maestri d'ascia "
    "restaurano circa quaranta scafi nel vecchio capannone vicino al porto.",
    "fr": "Notre chantier construit des voiliers en bois depuis trois générations, et chaque hiver nos charpentiers "
    "restaurent une quarantaine de coques dans le vieux hangar du port.",
    "ru": "Наша верфь уже три поколения строит деревянные парусные лодки, и каждую зиму мастера восстанавливают около "
    "сорока корпусов в старом ангаре рядом с портом.",
    "ja": "私たちの造船所では三代にわたって木造の帆船を作り続けており、"
    "毎年冬になると港の古い工房で約四十隻の船体を修理しています。",
    "zh": "我们的船厂三代人一直建造木制帆船，"
    "每年冬天，工匠们都会在港口旁边的老厂房里修复大约四十艘船，为来年春天下水做好准备。",
}


def step_one(html):
    return classify_length([parse_page(html)])[0].kinds


def test_twenty_words_make_a_paragraph_long():
    assert step_one(f"<p>{'oak ' * 19}</p><p>{'oak ' * 19}<br>elm</p>") == [
        ParagraphKind.CONTENT,
        ParagraphKind.NARRATIVE,
    ]


def test_the_items_of_a_list_are_measured_together():
    item = "<li>We steam each rib by hand.</li>"
    assert step_one(f"<ul>{item * 3}</ul>") == [ParagraphKind.CONTENT] * 3
    assert step_one(f"<ul>{item * 4}<li>Oak</li></ul>") == [ParagraphKind.NARRATIVE] * 4 + [ParagraphKind.CONTENT]


@pytest.mark.parametrize(("text", "words"), [("木造の帆船を作る", 4), ("帆", 1), ("HP 木造帆船", 3), ("naïve café", 2)])
def test_scripts_without_spaces_are_measured_by_their_characters(text, words):
    assert count_words(text) == words


def test_an_ordinary_page_has_all_three_kinds():
    kinds = kinds_of(site_page(f"<p>{ABOUT}</p><h2>Winter work</h2><p>{WORK}</p>"))
    assert kinds == {
        **dict.fromkeys(kinds, ParagraphKind.BOILERPLATE),
        **dict.fromkeys(["Harrow Point Boatyard", "Winter work"], ParagraphKind.CONTENT),
        **dict.fromkeys([ABOUT, WORK], ParagraphKind.NARRATIVE),
    }


@pytest.mark.parametrize(
    "html",
    [
        site_page(f"<p>{ABOUT}</p>", before=f"<div class=cookie-banner><p>{CONSENT}</p><button>Accept</button></div>"),
        site_page(f"<p>{ABOUT}</p>", before=f"<div><p>{CONSENT}</p></div>"),
        site_page(f"<p>{CONSENT}</p><p>{ABOUT}</p>"),
        f"<p>{CONSENT}</p><p>{ABOUT}</p>",
    ],
    ids=["named", "unnamed", "in the main part", "bare"],
)
def test_a_long_consent_notice_gives_way_to_a_short_description(html):
    kinds = kinds_of(html)
    assert (kinds[CONSENT], kinds[ABOUT]) == (ParagraphKind.BOILERPLATE, ParagraphKind.NARRATIVE)


@pytest.mark.parametrize("name", ["story", "cookies", "cookie-list"])
@pytest.mark.parametrize(
    "text",
    [
        "Our oat cookies are baked every morning with brown butter and sea salt, and the lemon cookies follow a recipe "
        "that our grandmother brought from the coast.",
        "We use only local butter in our cookies. Each cookie is shaped by hand, and a box of twelve cookies stays "
        "fresh for a week in the pantry.",
    ],
    ids=["oat", "butter"],
)
def test_a_bakery_keeps_its_cookies(name, text):
    kinds = kinds_of(site_page(f"<div class={name}><p>{text}</p></div>", title="Handmade cookies"))
    assert (kinds[text], kinds["Handmade cookies"]) == (ParagraphKind.NARRATIVE, ParagraphKind.CONTENT)


@pytest.mark.parametrize("language", FOREIGN)
@pytest.mark.parametrize("frame", [site_page, str], ids=["in a site", "bare"])
def test_prose_in_any_language_is_narrative(language, frame):
    assert kinds_of(frame(f"<p>{FOREIGN[language]}</p>"))[FOREIGN[language]] == ParagraphKind.NARRATIVE


def test_a_long_run_of_names_or_code_is_not_narrative():
    names = ", ".join(f"{first} {last}" for first in ("Ada", "Ben", "Cy", "Di") for last in ("Moss", "Reed", "Vale"))
    code = "for (i = 0; i < n; i++) { sum += ribs[i].width * ribs[i].depth; if (sum > max) { return -1; } }"
    kinds = kinds_of(site_page(f"<p>{ABOUT}</p><p>{names}</p><pre>{code}</pre><p>{WORK}</p>"))
    assert (kinds[names], kinds[code]) == (ParagraphKind.CONTENT, ParagraphKind.CONTENT)


def test_a_brochure_of_short_lines_keeps_them_as_content():
    lines = ["Hull surveys", "Plank replacement and caulking", "Winter storage under cover"]
    kinds = kinds_of(site_page("".join(f"<section><h2>{line}</h2></section>" for line in lines)))
    assert [kinds[text] for text in (*lines, "Home")] == [ParagraphKind.CONTENT] * 3 + [ParagraphKind.BOILERPLATE]


def test_a_classified_page_carries_no_layout_and_cannot_be_judged_again():
    pages = classify_pages([parse_page(f"<p>{ABOUT}</p>")])
    assert pages[0].layout is None
    with pytest.raises(ValueError, match="parse_page and classify_length"):
        classify_narrative(pages)


@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_paragraphs_takes_text_or_bytes(encoding):
    text = f"{ABOUT} The café’s open."
    html = f"<p>{text}</p>"
    (paragraph,) = paragraphs(html.encode(encoding) if encoding else html)
    assert (paragraph.text, paragraph.kind) == (text, "narrative")


def test_a_line_written_twice_for_two_screen_sizes_is_main_text_once():
    line = "<p>Winter storage for forty boats under cover</p>"
    (page,) = classify_pages([parse_page(site_page(f"<p>{ABOUT}</p>{line}{line}<p>{WORK}</p>"))])
    kinds = [kind for text, kind in zip(page.texts, page.kinds, strict=True) if "Winter" in text]
    assert kinds == ["content", "boilerplate"]


@pytest.mark.parametrize(
    ("prose", "notice"),
    [
        (
            "Unsere Schmiede baut seit vielen Jahren Tore und Geländer für die Gärten im Tal, und jedes Stück wird von "
            "Hand am offenen Feuer geformt.",
            "Sie haben das Recht, Auskunft über Ihre personenbezogenen Daten zu verlangen, und können Ihre "
            "Einwilligung in die Verarbeitung auf dieser Website jederzeit widerrufen.",
        ),
        (
            "La nostra officina costruisce da molti anni cancelli e ringhiere per i giardini della valle, e ogni pezzo "
            "viene forgiato a mano sul fuoco.",
            "I dati personali degli utenti sono raccolti da questo sito solo con il loro consenso, e il titolare del "
            "trattamento non li comunica mai a terzi.",
        ),
    ],
)
def test_legal_wording_is_not_narrative_in_other_languages(prose, notice):
    (page,) = classify_pages([parse_page(f"<main><h1>Harnwick</h1><p>{prose}</p><p>{notice}</p></main>")])
    assert [kind == "narrative" for kind in page.kinds] == [False, True, False]
