from extraction.pages.classify import classify_pages
from extraction.pages.parse import parse_page
from extraction.summary import summarize_pages
from storage.packing import pack_paragraphs
from storage.records import OK, CrawlResult, Fetch
from tests.storage.sample import begin, listing

PROSE = (
    "We offer sail repair for wooden boats in our loft by the harbour, and we have done so for many years. "
    "Our sail repair takes about a week, and we can collect the sails from your boat if you ask us to."
)


def test_why_counts_the_summarys_pages_once_each_and_starts_with_that_of_its_sentence(sitegist, store):
    """The phrase is in every menu, but in the prose of only the last page. Every address redirects."""
    asked = [f"https://sails.example/{number:02}" for number in range(14)]
    menu = "<nav><a href=/13>Sail repair</a></nav>"
    bodies = [f"{menu}<p>{PROSE if url == asked[-1] else 'Welcome.'}</p>" for url in asked]
    pages = classify_pages([parse_page(body, f"{url}/") for url, body in zip(asked, bodies, strict=True)])
    paragraphs = pack_paragraphs((url, page.texts, page.kinds) for url, page in zip(asked, pages, strict=True))
    summary = summarize_pages(pages)
    run, [site] = begin(store, listing(0, "sails.example"))
    store.crawls.save(run, [(site, [Fetch(url, OK, location=f"{url}/") for url in asked])])
    store.crawls.finish(run, site, CrawlResult(OK, summary=summary, paragraphs=paragraphs))

    [phrase] = [item for item in summary.lists["gist"] if item.phrase.lower() == "sail repair"]
    why = sitegist.json("show", "sails.example", "--why", "sail repair")
    assert phrase.pages == why["page_count"] == len(set(why["pages"])) == 14
    assert [each["page_url"] for each in why["sentences"]] == [why["pages"][0]] * 2 == [f"{asked[-1]}/"] * 2
    assert "On 14 pages" in sitegist("show", "sails.example", "--why", "sail repair").stdout
