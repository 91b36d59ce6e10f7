"""One run of a crawl: its targets, its sites as they are taken in turn, and its record in the database."""
