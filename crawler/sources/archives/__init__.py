"""Sites from WARC files. `files` is light; the rest is imported only by a run that names an archive."""
