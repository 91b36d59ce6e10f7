"""What is known of each candidate, in named groups."""

from extraction.gist.site.features import form, frequency, meaning
from extraction.gist.site.ranker import Groups, as_groups
from extraction.gist.site.reading import Reading

GROUPS = {
    "counts": frequency.counts,
    "TFIDF, KEA, C-value": frequency.methods,
    "zones": frequency.zones,
    "words": frequency.words,
    "spelling": form.spelling,
    "wholeness": form.wholeness,
    "nesting": form.nesting,
    "closeness": meaning.closeness,
    "word classes": meaning.classes,
}


def describe_phrases(reading: Reading) -> Groups:
    return as_groups({name: describe(reading) for name, describe in GROUPS.items()})
