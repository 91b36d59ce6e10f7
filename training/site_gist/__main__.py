"""Train the rankers of a site's gist: of phrases, with and without a tagger, and of sentences.

python -m training.site_gist SHARED
"""

from extraction.gist.ranker import PHRASE_MODEL, PLAIN_PHRASE_MODEL, SENTENCE_MODEL
from extraction.text.language import load_language
from training.serving import LABELLED_FOLDERS, crawled_sites, data_parser
from training.site_gist.fitting import fit_ranker
from training.site_gist.phrases import phrase_example
from training.site_gist.sentences import sentence_example
from training.site_gist.sites import rated_sites


def main() -> None:
    args = data_parser(__doc__).parse_args()
    with crawled_sites(args.shared, args.db, folders=LABELLED_FOLDERS) as db:
        sites = rated_sites(args.shared, db)
    with_phrases = [site for site in sites if site.supplied or site.own]
    fit_ranker([phrase_example(site) for site in with_phrases]).save(PHRASE_MODEL)
    with_spaces = [site for site in with_phrases if not load_language(site.language).segmenter]
    fit_ranker([phrase_example(site, as_plain=True) for site in with_spaces]).save(PLAIN_PHRASE_MODEL)
    fit_ranker([sentence_example(site) for site in sites if site.sentences]).save(SENTENCE_MODEL)


if __name__ == "__main__":
    main()
