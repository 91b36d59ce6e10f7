"""Does narrative text give each method better phrases than all text, and on which sites?

python -m benchmarks.texts SHARED
"""

from collections.abc import Sequence

from scipy.stats import ttest_rel

from benchmarks.phrase_scores import LARGER, ORDINARY, PhraseScorer, Summaries
from benchmarks.reproduce.tables import print_table
from extraction.methods import METHODS
from extraction.methods.base import MethodOptions
from extraction.results import SUMMARY_SIZE
from extraction.site_text import SiteText, TextChoice
from extraction.text.language import load_language
from training.serving import LABELLED_FOLDERS, crawled_sites, data_parser
from training.site_gist.sites import RatedSite, rated_sites

COMPARED = ("tfidf", "kea", "cvalue", "sequitur")
LITTLE_PROSE = 3000  # tokens of narrative


def method_lists(sites: Sequence[RatedSite], text: TextChoice) -> dict[str, Summaries]:
    """By method, each site's phrases."""
    corpora = {site.name: SiteText(site.pages, load_language("en")).paragraphs(text) for site in sites}
    return {
        method: {
            name: [item.phrase for item in METHODS[method](corpus, MethodOptions()).top(SUMMARY_SIZE)]
            for name, corpus in corpora.items()
        }
        for method in COMPARED
    }


def main() -> None:
    args = data_parser(__doc__).parse_args()
    with crawled_sites(args.shared, args.db, folders=LABELLED_FOLDERS) as db:
        sites = [site for site in rated_sites(args.shared, db) if site.reference and site.language == "en"]
    scorer = PhraseScorer(args.shared)
    of_all, of_narrative = method_lists(sites, "all"), method_lists(sites, "narrative")
    prose = {site.name: len(SiteText(site.pages, load_language("en")).paragraphs("narrative")) for site in sites}
    ordinary = [name for name in scorer.names(ORDINARY, english=True) if name in prose]
    groups = {
        "larger sites": scorer.names(LARGER, english=True),
        "ordinary sites": ordinary,
        f"those with under {LITTLE_PROSE:,} tokens of narrative": [n for n in ordinary if prose[n] < LITTLE_PROSE],
        "those with more": [name for name in ordinary if prose[name] >= LITTLE_PROSE],
    }
    rows = []
    for label, names in groups.items():
        for method in COMPARED:
            both = of_all[method], of_narrative[method]
            by_site = ([scorer.figures(name, lists[name])["acceptable"] for name in names] for lists in both)
            means = [scorer.means(names, lists) for lists in both]
            cells = [f"{means[0][measure]:.2f}; {means[1][measure]:.2f}" for measure in ("acceptable", "rated")]
            rows.append([f"{label} ({len(names)})", method, *cells, f"{ttest_rel(*by_site).pvalue:.3f}"])
    print_table("All text; narrative", ["sites", "method", "acceptable", "rated", "p of the difference"], rows)


if __name__ == "__main__":
    main()
