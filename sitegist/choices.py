"""The choices of `--method` and `--text`. This imports nothing, so that `--help` can use it."""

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
MAX_GROUPS = 1000
