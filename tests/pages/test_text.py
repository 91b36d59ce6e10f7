import pytest

from extraction.pages.page import Place
from extraction.pages.parse import parse_page
from tests.pages.sample import ABOUT, texts_of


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


@pytest.mark.parametrize("tag", ["header", "nav", "footer", "aside", "button", "noscript", "template", "video"])
def test_an_end_tag_closes_the_divs_left_open_inside_it(tag):
    page = parse_page(f"<div id=page><{tag}><div><div>Tides</{tag.upper()}><p>Moorings</p></div>")
    assert (page.texts[-1], page.places[-1]) == ("Moorings", 0)


@pytest.mark.parametrize(
    ("html", "texts"),
    [
        ("<svg><path d=M0><p>Slipway</p>", ["Slipway"]),
        ("<svg><title>Icon</title><foreignObject><h1>Slipway</h1></foreignObject></svg>", ["Slipway"]),
        ("<select><option>Small<input name=size><p>Slipway</p>", ["Slipway"]),
        ("<select><div><div><div><input></div></div></div></select><p>Slipway</p>", ["Slipway"]),
        ("<ruby>帆<rp>(<rt>はん<rp>)<rb>船<rt>せん</ruby>", ["帆船"]),
        ("oak</br>larch<script>'</br></nav>'</script>", ["oak\nlarch"]),
        ("<script src=a.js /><title/><p>Slipway</p>", ["Slipway"]),
        ("<details><summary>Dues</summary>Yearly</details><div hidden>Tab</div>", ["Dues", "Yearly", "Tab"]),
        ("<body style='display:none'><p>Slipway</p>", ["Slipway"]),
    ],
)
def test_odd_markup_loses_no_text(html, texts):
    assert texts_of(html) == texts


@pytest.mark.parametrize("icon", ["<i class='material-icons'>sailing</i>", "<mat-icon>sailing</mat-icon>"])
def test_the_name_of_an_icon_is_not_text(icon):
    page = parse_page(f"<a href=/trips>{icon}Trips</a>")
    assert page.texts == page.link_texts == ["Trips"]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<span>Day trips</span><span>Book now</span>", "Day trips\nBook now"),
        ("<b>Skipper:</b><span><i>Ines</i></span>", "Skipper:\nInes"),
        ("<span>Ding</span><span>hies</span>", "Dinghies"),
        ("<span>B</span><span>OATS</span>", "BOATS"),
        ("Mac<b>Neil</b>", "MacNeil"),
        ("<pre><span>set</span><span>Sail</span></pre>", "setSail"),
    ],
)
def test_touching_elements_are_parted_where_a_capital_starts_the_second(html, text):
    assert texts_of(html) == [text]


def test_a_link_s_text_is_parted_too():
    assert parse_page("<a href=/a><span>Trips</span><span>By day</span></a>").link_texts == ["Trips By day"]


@pytest.mark.parametrize("wrapper", ["<form id=form1>", "<div class=sidebar-enabled>", "<header>"])
def test_a_wrapper_around_the_whole_page_gives_its_text_no_place(wrapper):
    page = parse_page(wrapper + f"<p>{ABOUT}</p>" * 4)
    assert page.places == [0] * 4


def test_a_footer_that_is_all_of_a_small_page_stays_one():
    assert parse_page(f"<footer>{ABOUT}</footer>").places == [Place.FOOTER]
