"""Small crawls, written as the crawler writes them."""

from uuid import uuid4

from extraction.results import Evidence, Phrase, Summary
from storage.packing import digest, pack_body, pack_paragraphs
from storage.records import OK, CrawlResult, Fetch, Listing


def listing(position, host, id=None, **more):
    return Listing(position, id or host, f"https://{host}/", host, **more)


def page(url, text="A page."):
    body = f"<p>{text}</p>".encode()
    return Fetch(
        url, "stored", http_status=200, title="Title", digest=digest(body), html=pack_body(body), analysis=b"x"
    )


def good_result(host, phrases=("rope ladders", "sail repair"), prose=("We splice rope for old boats.",), **more):
    url = f"https://{host}/"
    gist = [
        Phrase(phrase, 1 / rank, 1, Evidence((url,), f"About {phrase}.", {"gist": rank, "kea": rank + 1}))
        for rank, phrase in enumerate(phrases, 1)
    ]
    paragraphs = pack_paragraphs([(url, ["Menu", *prose], ["boilerplate"] + ["narrative"] * len(prose))])
    lists = {"gist": gist, "kea": [Phrase(item.phrase, item.score, 1) for item in reversed(gist)]}
    fields = {"language": "en", "lists": lists, "sentences": list(prose[:1])}
    summary = Summary(**{name: more.pop(name, default) for name, default in fields.items()})
    return CrawlResult(OK, **{"summary": summary, "paragraphs": paragraphs, **more})


def begin(store, *listings, key=None, whole=()):
    """Start a run and return it with the numbers of its waiting sites."""
    run = store.runs.begin(key or uuid4().hex, "sites.csv").id
    store.runs.add(run, listings)
    store.runs.trim(run, len(listings), whole)
    return run, [waiting.site for waiting in store.runs.waiting(run)]


def crawl(store, host, result=None, body="A page.", **listed):
    """One whole run of one site; returns the site's number."""
    run, [site] = begin(store, listing(0, host, **listed))
    store.crawls.save(run, [(site, [page(f"https://{host}/", body)])])
    store.crawls.finish(run, site, result or good_result(host))
    store.runs.finish(run)
    return site


def sql(store, query):
    with store.database.read() as connection:
        return [tuple(row) for row in connection.exec_driver_sql(query)]
