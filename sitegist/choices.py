"""The lists of phrases that a site can have stored. This imports nothing, so that `--help` can use it."""

# Each method, with its label in the report.
METHODS = {
    "gist": "Summary",
    "tfidf": "TFIDF",
    "kea": "KEA",
    "cvalue": "C-value",
    "sequitur": "Sequitur",
    "frequency": "Frequency",
}
TEXTS = ("narrative", "all")
