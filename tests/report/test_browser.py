import pytest

from extraction.results import Evidence, Phrase
from sitegist.report import write_report
from storage import Store
from storage.packing import pack_paragraphs
from storage.records import CrawlResult
from tests.storage.sample import begin, crawl, good_result, listing

FILLER = 150


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    with Store.open(folder / "sites.db") as store:
        crawl(store, "rope.example.org", category="Boats/Rigging", columns={"town": "Tarnmouth"})
        crawl(store, "dead.example.org", CrawlResult("unreachable", "connection refused"), category="Boats")
        crawl(store, "shed.example.org", good_result("shed.example.org", ["sheds" * 40]), category="Boatsheds")
        run, sites = begin(store, *(listing(n, f"farm{n}.example.org", category="Farms") for n in range(FILLER)))
        for site in sites:
            store.crawls.finish(run, site, good_result("farm.example.org", ["goat cheese"]))
        crawl(store, "zinc.example.org", good_result("zinc.example.org", ["café tables"], language="fr"))
        write_report(store, folder / "out", columns=["town"])
    return folder / "out" / "index.html"


def shown(page):
    return [name.partition(".")[0] for name in page.locator(".group a:visible").all_inner_texts()]


def test_typing_filters_every_row_by_phrase_or_column_whatever_the_accents(visit, index):
    page = visit(index)
    assert page.inner_text("#count") == f"The first 100 of {FILLER + 4} sites"
    for typed, expected in [("TABLES cafe", ["zinc"]), ("tarnmouth", ["rope"]), ("([<", [])]:
        page.get_by_label("Filter").fill(typed)
        assert shown(page) == expected
    page.get_by_text("Clear the filters").click()
    assert len(shown(page)) == 100


def test_the_typed_word_is_highlighted(visit, index):
    page = visit(index)
    page.get_by_label("Filter").fill("cafe")
    marked = "[...CSS.highlights.get('typed')].map(r => r.startContainer.data.slice(r.startOffset, r.endOffset))"
    assert page.evaluate(marked) == ["café"]


def test_a_category_shows_what_its_sites_share(visit, index):
    assert visit(index).get_by_text("Often here").all_inner_texts() == ["Often here: goat cheese"]


def test_menus_and_the_chart_filter_together(visit, index):
    page = visit(index)
    page.select_option("[name=category]", "Boats")
    assert shown(page) == ["dead", "rope"]
    page.get_by_role("button", name="Unreachable").click()
    assert shown(page) == ["dead"]
    page.get_by_role("button", name="Unreachable").click()
    assert shown(page) == ["dead", "rope"]


def test_show_more_reveals_the_rest_and_moves_the_focus_there(visit, index):
    page = visit(index)
    page.get_by_text("Show more").click()
    assert len(shown(page)) == FILLER + 4
    assert page.evaluate("document.activeElement.textContent") == f"{shown(page)[100]}.example.org"


def test_the_keyboard_reaches_a_phrases_evidence_and_back_keeps_the_filter(visit, index):
    page = visit(index)

    def tab_to(text):
        for _ in range(20):
            page.keyboard.press("Tab")
            if text in page.evaluate("document.querySelector(':focus')?.textContent ?? ''"):
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {text}")

    page.keyboard.type("/ladders")
    with page.expect_navigation():
        tab_to("rope.example.org")
    assert not page.get_by_text("About sail repair.").is_visible()
    tab_to("sail repair")
    page.get_by_text("About sail repair.").wait_for(state="visible", timeout=10_000)
    page.go_back()
    assert shown(page) == ["rope"]


def test_a_sites_category_leads_back_to_the_directory(visit, index):
    page = visit(next(index.parent.glob("sites/rope-*")))
    with page.expect_navigation():
        page.get_by_role("link", name="Rigging").click()
    assert shown(page) == ["rope"]


def test_without_scripts_every_site_is_listed(visit, index):
    assert visit(index, java_script_enabled=False).locator(".group a:visible").count() == FILLER + 4


def test_nothing_spills_over_the_edge_of_a_phone(visit, index):
    for path in [index, *index.parent.glob("sites/shed-*")]:
        page = visit(path, viewport={"width": 320, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.parametrize(("scheme", "is_dark"), [("light", False), ("dark", True)])
def test_colours_follow_the_system(visit, index, scheme, is_dark):
    style = visit(index, color_scheme=scheme).evaluate("({...getComputedStyle(document.body)})")
    paper, ink = (int(style[name][4:].partition(",")[0]) for name in ("backgroundColor", "color"))
    assert (paper < ink) == is_dark and abs(paper - ink) > 150


def test_crawled_text_stays_text_even_without_the_content_security_policy(visit, store, tmp_path):
    attack = "\"'></title></script></select>--><img src=x onerror=window.hit=1><script>window.hit=1</script>{{7*7}}"
    link = "javascript:window.hit=1"
    for earlier in ("old", "new"):
        phrases = [
            Phrase(text, 1, 1, Evidence((link, attack), attack, {attack: 1})) for text in (attack, earlier + attack)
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
        listed = {"id": attack, "list": attack, "category": attack, "columns": {attack: attack}}
        for host, outcome in [
            ("a.example.org", result),
            ("b.example.org", result),
            ("c.org", CrawlResult(attack, attack)),
        ]:
            crawl(store, host, outcome, **listed)
    write_report(store, tmp_path / "out", columns=[attack])
    for path in (tmp_path / "out").rglob("*.html"):
        page = visit(path, bypass_csp=True)
        assert attack in page.inner_text("main")
        assert page.locator("img, script:not([src='report.js']), [onerror], [href^='javascript']").count() == 0
        assert page.evaluate("window.hit") is None
