"""Sites from WARC files. All but `files` is imported only by a run that names an archive."""
