"""Sites from WARC and WACZ files. All but `files` is imported only by a run that names an archive."""
