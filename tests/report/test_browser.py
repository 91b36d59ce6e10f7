import csv
import io
from urllib.parse import urlencode

import pytest

from extraction.results import Evidence, Phrase, Topic
from sitegist.report import write_report
from storage import Store
from storage.packing import pack_paragraphs
from storage.records import CrawlResult, Difference, EventKind
from tests.report.browsers import wait_for
from tests.storage.sample import begin, crawl, good_result, listing

FARMS = 110
SITES = {  # the category, topic and phrases of each
    "rope": ("Boats/Rigging", "Business/Manufacturing", ["rope ladders", "sail repair"]),
    "shed": ("Boatsheds", "", ["sheds" * 40]),
    "zinc": ("", "Shopping/Home and Garden", ["café tables", "=1+1"]),
    "pupils": ("Computers", "Reference/Schools", ["primary school", "teacher training", "libraries"]),
    "robots": ("computers", "Computers/Software", ["AI tools", "C++", "Node.js"]),
    "cables": ("Top/Computers", "Computers/Hardware", ["air ducts", "tables of cafe cables", "東京都庁"]),
    "zahn": ("", "", ["Zahnarzt", "Zahnmedizin", "Zahnarztpraxis"]),
}
TOTAL = FARMS + len(SITES) + 3


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    with Store.open(folder / "sites.db") as store:
        for name, (category, topic, phrases) in SITES.items():
            host = f"{name}.example.org"
            result = good_result(host, phrases, ["We hire out plumbing vans."] * (name == "shed"))
            result.summary.topics = [Topic(topic, 0.9)] if topic else []
            result.summary.country = "DE" if name == "zahn" else "GB"
            crawl(store, host, result, category=category, columns={"town": "Tarnmouth" if name == "rope" else ""})
        crawl(store, "dead.example.org", CrawlResult("unreachable", "connection refused"), category="Boats")
        for result in (good_result("late.example.org", ["clock repair"]), CrawlResult("timeout", "no answer")):
            crawl(store, "late.example.org", result)
        sold = Difference(EventKind.NEW_SUBJECT, "it now shows a casino")
        for difference in (None, sold):
            crawl(store, "sold.example.org", good_result("sold.example.org", ["roulette"], difference=difference))
        run, sites = begin(store, *(listing(n, f"farm{n}.example.org", category="Farms") for n in range(FARMS)))
        for site in sites:
            store.crawls.finish(run, site, good_result("farm.example.org", ["goat cheese"]))
        write_report(store, folder / "out", columns=["town"])
    return folder / "out" / "index.html"


def shown(tab):
    return [name.partition(".")[0] for name in tab.texts(".group h3")]


def retype(tab, text):
    tab.run(f"(field => (field.value = {text!r}, field.dispatchEvent(new Event('input'))))(document.all.q)")


def test_the_filter_finds_the_sites_about_what_is_typed(tab, index):
    tab.open(index).type("/Schools")
    assert shown(tab) == ["pupils"]
    for typed, expected in {
        "library": ["pupils"],
        "AI": ["robots"],  # not "training", "repair" or "air"
        "ai": ["robots"],
        "TABLES cafe": ["zinc", "cables"],
        '"café tables"': ["zinc"],
        "“ladders”": ["rope"],
        "'rope ladders'": ["rope"],
        "ladd": ["rope"],
        "plumbers": ["shed"],  # in a key sentence
        "tarnmouth": ["rope"],
        "dentists in Germany": ["zahn"],  # by meaning
        "Where can I hire a van?": ["shed"],
        '"dentist"': [],
        "praxis": ["zahn"],
        "https://www.rope.example.org/": ["rope"],
        "rope.example.org/about?x=1#top": ["rope"],
        "c++": ["robots"],
        "node.js,": ["robots"],
        "京都": ["cables"],
        "([<": [],
    }.items():
        retype(tab, typed)
        assert shown(tab) == expected, typed
    tab.click("#clear")
    assert (len(shown(tab)), tab.texts("#count")) == (100, [f"{TOTAL} sites"])


def test_a_row_shows_why_it_was_found(tab, index):
    marked = "[...CSS.highlights.get('typed')].map(r => r.startContainer.data.slice(r.startOffset, r.endOffset))"
    assert tab.open(index, "q=cafes+zinc").run(marked) == ["zinc", "café"]
    assert tab.open(index, "q=vans").texts(".match") == ["We hire out plumbing vans."]
    assert tab.open(index, "q=dentist").texts(".match") == ["Close in meaning to “dentist”"]


def test_all_failed_sites_are_one_choice_and_an_old_summary_is_called_old(tab, index):
    tab.open(index).choose("status", "failed")
    assert shown(tab) == ["dead", "late"]
    assert [("Tried on" in text, "summary is old" in text) for text in tab.texts(".notice")] == [(1, 0), (1, 1)]


def test_a_site_with_a_new_subject_is_marked_in_the_directory(tab, index):
    assert tab.open(index, "q=roulette").texts(".notice.trouble")[0].startswith("New subject it now shows a casino.")


def test_a_map_that_is_wider_than_the_screen_says_so(visit, index):
    tab = visit()
    for width, is_cut in ((1280, False), (200, True)):
        tab.resize(width, 640)
        assert bool(tab.open(index, "view=map").texts("#scroll-hint")) == is_cut


def test_browsing_and_menus_filter_together_and_the_counts_follow(tab, index):
    tab.open(index)
    assert tab.texts("#tree button") == ["Boats 2", "Boatsheds 1", "Computers 3", f"Farms {FARMS}"]
    assert tab.texts(".group > p") == ["Often here: goat cheese"]
    tab.click("#tree [value=Boats]")
    assert shown(tab) == ["dead", "rope"]
    outcomes = tab.run("[...document.all.status.options].map(option => option.text)")
    assert outcomes == ["All", "Summarised (1)", "Failed, for any reason (1)", "Unreachable (1)"]
    tab.choose("status", "ok")
    assert (shown(tab), tab.texts("#tree button")[:2]) == (["rope"], ["Boats 1", "Rigging 1"])
    tab.click("#chosen button")
    tab.click("#ways [value=topic]")
    tab.click("#tree [value=Computers]")
    assert tab.texts(".group h2") == ["Computers › Hardware 1", "Computers › Software 1"]


def test_an_old_link_keeps_its_meaning_or_says_that_nothing_fits(tab, index):
    assert shown(tab.open(index, "category=top/COMPUTERS/")) == ["pupils", "robots", "cables"]
    for name in ("category", "topic", "group", "status", "language", "country", "list"):
        tab.run(f"location.hash = '{name}=no{name}'")
        wait_for(lambda name=name: tab.texts("#chosen") == [f"no{name} ×"])
        assert not shown(tab)
        assert tab.texts("#nothing")[0].startswith("No site matches")


def test_the_filter_outlasts_the_skip_link_and_a_visit_to_a_site(tab, index):
    def tab_to(text):
        for _ in range(20):
            tab.press("Tab")
            if tab.run("document.activeElement.matches('a, summary') && document.activeElement.textContent") == text:
                return
        pytest.fail(f"Tab never reaches {text}")

    tab.open(index, "q=ladders")
    tab_to("Skip to content")
    tab.press("Enter")
    tab_to("rope.example.org")
    assert shown(tab) == ["rope"]
    tab.follow()
    tab_to("Skip to content")
    tab.press("Enter")
    tab_to("2 sail repair  1 page")
    assert not tab.texts("blockquote")
    tab.press("Enter")
    wait_for(lambda: tab.texts("blockquote") == ["About sail repair."])
    tab.follow("nav a")
    assert shown(tab) == ["rope"]


def test_a_sites_category_leads_to_the_directory_and_back_keeps_the_filter(tab, index):
    tab.open(next(index.parent.glob("sites/cables-*"))).follow("#facts [href*=category]")
    tab.type("/ducts")
    tab.follow("#sites a")
    tab.back()
    assert (shown(tab), tab.texts("#chosen")) == (["cables"], ["Computers ×"])


def test_show_more_reveals_the_rest_and_moves_the_focus_there(tab, index):
    tab.open(index).click("#more")
    assert len(shown(tab)) == TOTAL
    assert tab.run("document.activeElement.textContent") == f"{shown(tab)[100]}.example.org"


def test_the_filtered_sites_are_saved_as_csv(tab, index):
    saved = tab.open(index, "q=tables").download("#save")
    rows = list(csv.DictReader(io.StringIO(saved.decode("utf-8-sig"))))
    assert [row["id"] for row in rows] == ["zinc.example.org", "cables.example.org"]
    assert (rows[0]["summary"], rows[0]["site_topic"]) == ("café tables; =1+1", "Shopping/Home and Garden")
    assert "town" in rows[0]


def test_the_map_follows_the_filters_and_its_dots_and_labels_lead_to_sites(tab, index):
    tab.open(index).click("#views [value=map]")
    labels = tab.texts(".labels button")
    assert len(labels) > 1 and any("goat cheese" in label.lower() for label in labels)
    retype(tab, "ladders")
    assert len(tab.texts(".labels button:not(.empty)")) == 1
    tab.click(".labels button:not(.empty)")
    assert len(tab.texts(".labels button")) == len(tab.texts("#chosen button")) == 1
    assert tab.texts("#chosen button")[0].lower().startswith(tab.texts(".labels b")[0].lower())
    centre_of_colour = """(canvas => {
      const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const box = canvas.getBoundingClientRect(), at = data.findIndex((value, at) => at % 4 == 3 && value == 255) >> 2;
      return [box.x + at % canvas.width, box.y + at / canvas.width + 3];
    })(document.querySelector("canvas"))"""
    x, y = tab.run(centre_of_colour)
    tab.point(x, y)
    assert tab.texts(".tip b") == ["rope.example.org"]
    page = tab.run("location.pathname")
    tab.point(x, y, click=True)
    tab.wait_to_leave(page)
    assert tab.texts("h1") == ["rope.example.org"]


def test_a_phone_shows_sites_at_once_and_nothing_spills_over_its_edge(tab, index):
    tab.resize(320, 640)  # Firefox's narrowest window is a little wider
    assert tab.open(index).run("document.querySelector('#sites li').getBoundingClientRect().bottom < innerHeight")
    assert not tab.texts("#tree")
    tab.click("#unfold")
    assert tab.texts("#tree")
    pages = [(index, ""), (index, "view=map"), (index.with_name("changes.html"), "")]
    for path, filters in [*pages, (next(index.parent.glob("sites/shed-*")), "")]:
        assert tab.open(path, filters).run("document.documentElement.scrollWidth <= innerWidth")


def test_without_scripts_every_site_is_listed(visit, index):
    assert visit(java_script_enabled=False).open(index).page.locator(".group a:visible").count() == TOTAL


@pytest.mark.parametrize(("scheme", "is_dark"), [("light", False), ("dark", True)])
def test_colours_follow_the_system(visit, index, scheme, is_dark):
    style = visit(color_scheme=scheme).open(index).run("({...getComputedStyle(document.body)})")
    paper, ink = (int(style[name][4:].partition(",")[0]) for name in ("backgroundColor", "color"))
    assert (paper < ink) == is_dark and abs(paper - ink) > 150


def test_crawled_text_stays_text_even_without_the_content_security_policy(visit, store, tmp_path):
    attack = "\"'></title></script></select>--><img src=x onerror=window.hit=1><script>window.hit=1</script>{{7*7}}"
    link = "javascript:window.hit=1"
    for earlier in ("old", "new"):
        phrases = [
            Phrase(text, 1, 1, Evidence((link, attack), attack, {attack: 1}, (3, 20)))
            for text in (attack, earlier + attack)
        ]
        result = good_result(
            "a.example.org",
            lists={"gist": phrases, "kea": phrases},
            sentences=[attack],
            notes=[attack],
            language=attack,
            final_url=link,
            paragraphs=pack_paragraphs([(link, [attack] * 2, ["narrative", "boilerplate"])]),
        )
        result.summary.name = result.summary.description = result.summary.town = result.summary.country = attack
        listed = {"id": attack, "list": attack, "category": attack, "columns": {attack: attack}}
        for host, outcome in [
            *((f"{letter}.example.org", result) for letter in "abcdef"),
            ("c.org", CrawlResult(attack, attack)),
        ]:
            crawl(store, host, outcome, **listed)
    crawl(store, "a.example.org", CrawlResult(attack, attack), **listed)
    write_report(store, tmp_path / "out", columns=[attack])
    tab = visit(bypass_csp=True)
    for path in [*(tmp_path / "out").glob("*.html"), *sorted((tmp_path / "out").glob("sites/*"))[:2]]:
        tab.open(path, urlencode({"view": "map", "list": attack}))
        assert attack in tab.page.inner_text("main")
        markup = "img, script:not([src$='.js'], #data), [onerror], [href^='javascript']"
        assert (tab.page.locator(markup).count(), tab.run("window.hit")) == (0, None)
