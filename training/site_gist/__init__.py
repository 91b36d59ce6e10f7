"""Train the rankers of a site's gist."""
