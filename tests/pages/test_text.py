import pytest

from extraction.pages.page import Place
from extraction.pages.parse import parse_page
from tests.pages.sample import texts_of


@pytest.mark.parametrize(
    ("html", "texts"),
    [
        ("<ul><li>oars</li><li>sails</li></ul>", ["oars", "sails"]),
        ("<table><tr><td>oak</td><th>larch</th></tr></table>", ["oak", "larch"]),
        ("<div>keel<h3>Masts</h3>boom</div>", ["keel", "Masts", "boom"]),
        ("<dl><dt>jib<dd>foresail</dl>", ["jib", "foresail"]),
        ("<button>Go</button><button>Stop</button>", ["Go", "Stop"]),
        ("rope<img src=a.png>tar", ["rope tar"]),
        ("<label>Name</label><label>Town</label>", ["Name", "Town"]),
        ("<a href=/a>Boats</a><a href=/b>Crew</a>", ["Boats\nCrew"]),
        ("rowed<br>weekly", ["rowed\nweekly"]),
        ("<br>one<br>two<br> \n<br>three<br><br><br>", ["one\ntwo", "three"]),
        ("<pre>a  = 1\n\nb = 2</pre>", ["a = 1\nb = 2"]),
    ],
)
def test_separate_things_stay_apart(html, texts):
    assert texts_of(html) == texts


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<span>R</span>udders and <b>centre</b>boards", "Rudders and centreboards"),
        ("<em>tan</em><em> </em><em>sails</em>", "tan sails"),
        ("<a href=/a>B</a><a href=/a>oats</a>", "Boats"),
        ("clin<wbr>ker<!-- built -->s", "clinkers"),
        ("wrapped\n   in the\tsource", "wrapped in the source"),
    ],
)
def test_inline_markup_neither_adds_nor_removes_a_space(html, text):
    assert texts_of(html) == [text]


@pytest.mark.parametrize(
    "written",
    [
        "ship&shy;wright café",
        "ship&#8203;wright&nbsp;café",
        "\ufeffship\u2060wright\u2009cafe\u0301",
        "\u202eship\u200dwright\u202c \u200b café\ufe0f",
        "<i>\uf101</i> ship\x07wright \x9bcafé",
        "ship\0wright café\ud800",
    ],
)
def test_invisible_characters_do_not_change_a_word(written):
    assert texts_of(f"<p>{written}</p>") == ["shipwright café"]


def test_text_around_a_nul_byte_survives():
    assert texts_of("<p>Hull survey</p>\0<p>Mast repair</p>") == ["Hull survey", "Mast repair"]


def test_only_what_a_visitor_reads_is_text():
    page = parse_page(
        "<title>Yard</title><style>p{}</style><script>'<p>no</p>'</script><svg><title>Icon</title></svg>"
        "<template><p>no</p></template><select><option>no</select><textarea>no</textarea><p>yes</p>"
        "<template shadowrootmode=open><p>shown</p></template></body></html><p>late</p>"
    )
    assert (page.title, page.texts, page.scripts) == ("Yard", ["yes", "shown", "late"], 1)


def test_a_declared_charset_does_not_decode_text_twice():
    assert texts_of('<?xml version="1.0" encoding="koi8-r"?><meta charset=shift_jis><p>Ångström</p>') == ["Ångström"]


@pytest.mark.parametrize(
    ("html", "place"),
    [
        ("<h1>x</h1>", Place.HEADING | Place.TOP_HEADING),
        ("<nav><li><a href=/>x</a></li></nav>", Place.MENU | Place.LIST | Place.LINK),
        ("<div id=mainNav>x</div>", Place.MENU),
        ("<div role=navigation>x</div>", Place.MENU),
        ("<div role=banner>x</div>", Place.HEADER),
        ("<div class='dark site_footer'>x</div>", Place.FOOTER),
        ("<td class=left-sidebar>x</td>", Place.ASIDE),
        ("<article><header>x</header></article>", Place.MAIN),
        ("<div class=menu-pusher><main>x</main></div>", Place.MAIN),
        ("<body class=nav-open><div class='has-sidebar canvas food-menu'>x</div>", 0),
        ("<p><b>bold words</b> x</p>", Place.EMPHASIS),
        ("<p><b>a</b> few <a href=/>of</a> these</p>", 0),
        ("<a href=/><div>x</div></a>", Place.LINK),
    ],
)
def test_a_paragraph_knows_its_place(html, place):
    assert parse_page(html).places == [place]
