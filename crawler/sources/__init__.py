"""Where a walk's pages come from: the web, WARC files or the browser."""
