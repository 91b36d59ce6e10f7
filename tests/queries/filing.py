"""Made-up sites of four subjects, for the tests of `classify` and `groups`."""

from extraction.meaning.vectors import embed, pack_vector
from storage.records import CrawlResult, Listing
from tests.queries.conftest import Sitegist
from tests.storage.sample import begin, good_result

PHRASES = {
    "molar": ["dental implants", "teeth whitening", "dentist"],
    "crown": ["dental hygiene", "root canal", "dentist"],
    "brace": ["orthodontist", "teeth straightening", "dental braces"],
    "zahn": ["Zahnarzt", "Zahnpflege", "Kieferorthopädie"],
    "inn": ["hotel rooms", "bed and breakfast", "double room"],
    "lodge": ["guest house", "hotel suites", "overnight accommodation"],
    "motel": ["free parking", "motel rooms", "accommodation", "hotel booking"],
    "brief": ["solicitors", "legal advice", "divorce law"],
    "writ": ["law firm", "attorneys", "litigation"],
    "plea": ["criminal defence lawyer", "court hearings", "legal aid"],
    "quasar": ["galaxies", "telescope", "astrophysics"],
}
EXAMPLES = {"molar": "Dentists", "crown": "Dentists", "inn": "Hotels", "lodge": "Hotels", "brief": "Law", "writ": "Law"}


def run_list(store, db, rows, list="town.csv", vectors=True, phrases=PHRASES):
    """Store a list of pairs of a site and its category. A site without phrases is unreachable."""
    listings = [
        Listing(at, name, f"https://{name}.example/", name, list, category, {"owner": f"={name}", "score": "7"})
        for at, (name, category) in enumerate(rows)
    ]
    run, _ = begin(store, *listings)
    for site in store.runs.waiting(run, limit=len(listings)):
        result = CrawlResult("unreachable", "it refuses connections")
        if own := phrases.get(site.key):
            result = good_result(site.key, own, [f"We offer {' and '.join(own)}."])
            result.summary.vector = pack_vector(embed(["; ".join(own)])[0]) if vectors else None
        store.crawls.finish(run, site.site, result)
    store.runs.finish(run)
    return Sitegist(db)
