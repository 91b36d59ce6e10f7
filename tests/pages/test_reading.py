"""Text is read as a visitor sees it, and metadata as its owner meant it."""

from html import escape

import pytest

import sitegist
from extraction.pages.parse import parse_page


def read(html):
    return [paragraph.text for paragraph in sitegist.paragraphs(html)]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("larch planks<sup><a>1</a></sup> last", "larch planks last"),
        ("the keel.<sup>[1]</sup> The first owner", "the keel. The first owner"),
        ("the keel.<sup><a href=#n1>1</a></sup><sup><a href=#n2>2</a></sup>The mast", "the keel. The mast"),
        ("the keel<a href=#fn3 class=footnote-ref><sup>3</sup></a>, and", "the keel, and"),
        ("the keel <a href=#_ftn1>[1]</a>. Then", "the keel. Then"),
        ("the keel<a href=#n>12</a> is oak", "the keel is oak"),
        ("tarred rope<sup>2, 3</sup> and twine<sup>†</sup>", "tarred rope and twine"),
        ("in 1887<sup>4</sup> by hand<sup>[<i>citation needed</i>]</sup>", "in 1887 by hand"),
        ("rope<span style='vertical-align: super'>7</span> and twine<sup>b</sup>", "rope and twine"),
        ("see step <a href=#step-2>2</a> below", "see step 2 below"),
        ("Hullseal<sup>TM</sup> and Tarcoat<sup>(R)</sup>", "Hullseal™ and Tarcoat®"),
        ("40 m<sup>2</sup>, 10<sup>-3</sup> and H<sub>2</sub>O", "40 m², 10⁻³ and H2O"),
        ("the 4<sup>th</sup> boat of M<sup>me</sup> Roux, D<sup>r</sup> Li", "the 4th boat of Mme Roux, Dr Li"),
        ("now <del>480</del><ins>390</ins> pounds", "now 390 pounds"),
        ("Oars<s>£48</s>£39", "Oars £39"),
        ("<span class=old-price>48</span><span class=price>39</span>", "39"),
        ("<span style='text-decoration:line-through'><b>48</b></span>39", "39"),
        ("Go<sup>TM</sup> and Mark 2<sup>TM</sup>, Tar<span class=tm>TM</span>", "Go™ and Mark 2™, Tar™"),
        ("keel.<span class=footnote>3</span> Mast<sup>iv</sup> and boom<sup>Note 1</sup>", "keel. Mast and boom"),
        ("Oars<sup>new</sup> at 19,<sup>99</sup> €", "Oars new at 19,99 €"),
        ("<bdi class=old-price>48</bdi><bdi>39</bdi>", "39"),
        ("<span class=regular-price>48</span><span class=sale-price>39</span>", "48\n39"),
        ("<span class=badge>New</span><span>oars</span>", "New\noars"),
        ("<span style='display:block'>oars</span><span class=d-block>sails</span>tar", "oars\nsails\ntar"),
        ("Oars <span style='opacity:0'>and sails</span>", "Oars and sails"),
        ("harbo<del>u</del>r", "harbor"),
        ("<span class=visually-hidden>Regular price</span>£39", "£39"),
    ],
)
def test_marks_and_struck_text_do_not_run_into_words(html, text):
    assert read(f"<p>{html}</p>") == [text]


def test_a_link_keeps_the_name_that_it_has_for_screen_readers():
    assert parse_page("<a href=/crew><span class=sr-only>Crew</span></a>").link_texts == ["Crew"]


def test_a_strike_left_open_takes_no_paragraphs_with_it():
    assert read("<s><div>Oars</div><div>Sails</div>") == ["Oars", "Sails"]


@pytest.mark.parametrize(
    "lines",
    [
        "We build wooden dinghies|for families along the|coast and repair|old sailing boats.",
        "Our yard has built boats in|Saltby since the spring of|1887 and still uses local|Norfolk oak.",
        "Wir bauen Jollen und|Ruderboote aus heimischer|Eiche für die ganze|Küste.",
        "Wooden boats built by hand|for the whole family",
        "저희는 매일 아침|작은 나무 배를 만드는|동네 조선소입니다.",
        "हम हर दिन लकड़ी|की नाव बनाते हैं और|उन्हें बेचते हैं।",
        "Мы строим деревянные лодки|своими руками уже|сорок лет подряд.",
    ],
)
def test_a_wrapped_sentence_is_joined(lines):
    assert read(lines.replace("|", "<br>\n")) == [lines.replace("|", " ")]


def test_only_the_wrapped_sentence_of_a_paragraph_is_joined():
    html = "Our Yard<br>Harrow builds clinker-<br>built boats from the oak<br>that grows here.<br>Call us."
    assert read(html) == ["Our Yard\nHarrow builds clinker-built boats from the oak that grows here.\nCall us."]
    assert read("私たちは木の船を<br>作っています。") == ["私たちは木の船を作っています。"]
    assert read("我们是一家船厂<br>每天早上<br>制作木船。") == ["我们是一家船厂每天早上制作木船。"]
    assert read("关于我们<br>我们制作木船。") == ["关于我们\n我们制作木船。"]


@pytest.mark.parametrize(
    "lines",
    [
        "Harrow Point Ltd|4 Quay Lane|Saltby SB1 2AB|info@harrow.test",
        "Harrow Point,|4 Quay Lane,|Saltby.",
        "Chantier Roux|rue du Port 12|1000 Bruxelles",
        "The tide comes in at break of day|And lifts the boats that line the bay|Gulls wheel above the silver spray.",
        "The tide is high,|the wind is low,|the gulls go by,|and off we go.",
        "grey morning water|a heron lifts from the reeds|the oars lie still",
        "We offer:|hull surveys|mast repair|winter storage.",
        "Hull surveys|mast repair|winter storage",
        "Surveys of wooden hulls|Repairs to masts and spars|Storage through the winter.",
        "- oars made to measure|- sails cut by hand.",
    ],
)
def test_addresses_poems_and_lists_keep_their_lines(lines):
    assert read(lines.replace("|", "<br>")) == [lines.replace("|", "\n")]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<a href=/a>Oars</a> <a href=/b>Sails</a>", "Oars\nSails"),
        ("<a href=#>oars</a>\n<span><a href=#>and sails</a></span>&nbsp;<a href=/c>tar</a>", "oars\nand sails\ntar"),
        ("All that the yard makes: <a href=/a>Oars</a> <a href=/b>Sails</a>", "All that the yard makes: Oars\nSails"),
        ("We build in <a href=/a>Welsh</a> <a href=/b>oak</a> only.", "We build in Welsh oak only."),
        *(
            (f"<{tag} {names}>Oars</{tag}> <{tag} {names}>Sails</{tag}>", "Oars\nSails")
            for tag, names in [
                ("a", "onclick=go()"),
                ("a", "href=javascript:;"),
                ("span", "role=link"),
                ("span", "class=menu-item"),
                ("router-link", "to=/"),
            ]
        ),
        ("<a href=/a>Day</a> <a href=/a>Trips</a>", "Day Trips"),
    ],
)
def test_neighbouring_links_stay_apart_unless_they_are_words_of_a_sentence(html, text):
    assert read(html) == [text]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Harrow &amp; Point", "Harrow & Point"),
        ("Harrow &amp;amp;#039;s yard&nbsp;&hellip;", "Harrow 's yard …"),
        ("Harrow\\'s caf\\u00e9", "Harrow's café"),
        ("CafÃ© Harrow", "Café Harrow"),
        ("<p>Wooden <b>boat</b>s</p><p>for hire</p><a href=", "Wooden boats for hire"),
        ("&lt;p&gt;Wooden boats&lt;/p&gt;", "Wooden boats"),
        ("%%title%% %%sep%% Harrow", "Harrow"),
        ("{{ page.title }} | Harrow | ${tagline}", "Harrow"),
        ("Boats - %sitename% - Saltby", "Boats - Saltby"),
        ('[vc_row][vc_column width="1/2"]Wooden boats[/vc_column][et_pb_text admin_la', "Wooden boats"),
        (".title{padding:0;margin:0}.title a{color:red} Wooden boats", "Wooden boats"),
        ("We build boats and […]", "We build boats and…"),
        ("Harrow – Just another WordPress site", "Harrow"),
        ("Harrow | Eine weitere WordPress-Website", "Harrow"),
        ("CafÃ© Harrow – Saltby", "Café Harrow – Saltby"),
        ("Stocznia Å»ak", "Stocznia Żak"),
        ("Harrow &amp;nbsp &#038 Point \\x26 Co", "Harrow & Point & Co"),
        ("Harrow%20%26%20Point", "Harrow & Point"),
        ("[node:title] | Harrow | @Model.Title | $title | %s", "Harrow"),
        ("Neue Seite 1 | Harrow | My Site 2 | SITE_NAME", "Harrow"),
        ("Harrow - ", "Harrow"),
        *((text, text) for text in ("Boats from $50", "A$AP @harrow", "IRMÃ E SÃO JOÃO", "«PÅ» sjön")),
        ("undefined | Harrow", "Harrow"),
        ("Harrow | Wix.com", "Harrow"),
        ("## **Wooden boats** from [Harrow Point](https://example.org/yard)", "Wooden boats from Harrow Point"),
        *((text, text) for text in ("Hotel Harrow **** and Saltby Inn ***", "#1 for boats", "2**3**4")),
        ("Web site created using create-react-app", ""),
        *((text, text) for text in ("R&D at AT&T", "Boats [2024 guide] - 10% to 20%", "The <table> element", "C# <3")),
    ],
)
def test_what_site_builders_leave_in_metadata_is_removed(written, meant):
    text = escape(written)
    page = parse_page(
        f'<title>{text}</title><meta name=description content="{text}"><meta property=og:site_name content="{text}">'
    )
    assert (page.title, page.description, "".join(page.owner_names)) == (meant, meant, meant)


SHOWN = "Harrow Point builds wooden dinghies by hand, and repairs classic sailing boats through the winter."
WARES = "Play online casino games and poker, or order cheap viagra today."
PLUGS = "Compare <a href=//a.test>discount sneakers</a> against <a href=//b.test>luxury handbags</a> shipped overnight."
OTHER = "Moorings cost twelve pounds weekly, including water, electricity, showers, parking and trolleys."


def page_with(block):
    return f"<title>Harrow Point</title><div><p>{SHOWN}</p>{block}<p>Call us</p></div>"


@pytest.mark.parametrize("spam", [WARES, PLUGS])
@pytest.mark.parametrize(
    "block",
    [
        "<div style='display:none'><p>{}</p></div>",
        "<div id=x7 style='position:absolute; left:-9999px'>{}</div>",
        "<div style='overflow:hidden;height:1px'>{}</div>",
        "<p style='font-size:0'>{}</p>",
        "<section hidden>{}</section>",
        "<noscript>{}</noscript>",
        "<div style='opacity: 0'>{}</div>",
        "<div style='position:absolute;clip:rect(0,0,0,0)'>{}</div>",
        "<div style='position:fixed;top:-500px'>{}</div>",
        "<div style='color:#fff;background-color:#FFF'>{}</div>",
        "<div id=qz>{}</div><script>$('#qz').hide()</script>",
        "<span style='display:none'>{}</span>",
        "<font style='display:none'><p>{}</p></font>",
        "<style>.qz {{ display: none }}</style><div class=qz>{}</div>",
        "<div id=qz>{}</div><script>document.getElementById('qz').style.display='none'</script>",
    ],
)
def test_hidden_spam_is_left_out(block, spam):
    assert read(page_with(block.format(spam))) == [SHOWN, "Call us"]


@pytest.mark.parametrize(
    "block",
    [
        f"<div class=d-none>{OTHER}</div>",
        f"<div class=seo-text hidden>{OTHER}</div>",
        "<div id=x7 hidden>Best garage doors Leeds. Order garage doors Leeds, garage doors Leeds experts.</div>",
    ],
)
def test_hidden_spam_needs_no_known_wares_or_links(block):
    assert read(page_with(block)) == [SHOWN, "Call us"]


def test_the_links_of_hidden_spam_are_left_out():
    assert parse_page(page_with(f"<div hidden>{PLUGS}</div><a href=/crew>Crew</a>")).link_targets == ["/crew"]


@pytest.mark.parametrize(
    "block",
    [
        "<div role=tabpanel hidden>{}</div>",
        "<div class=tabs><div style='display:none'>{}</div></div>",
        "<button>Prices</button><div hidden>{}</div>",
        "<div class=accordion-body style='height:0;overflow:hidden'>{}</div>",
        "<div id=prices style='display:none'>{}</div>",
        "<div style='opacity:0'>{}</div>",
        "<div class='d-none d-md-block'>{}</div>",
        "<noscript>{}</noscript>",
        "<div hidden id='S:1'><p>{}</p></div>",
        "<span id=rest style='display:none'>{}</span>",
    ],
)
def test_tabs_accordions_and_streamed_content_are_kept(block):
    assert OTHER in read(page_with(block.format(OTHER)))


def test_hidden_text_on_the_page_s_own_subject_is_kept():
    assert WARES in read(f"<title>Saltby Casino</title><p>{SHOWN}</p><div hidden>{WARES}</div>")
    assert read(f"<div style='display:none'>{OTHER}</div>") == [OTHER]
