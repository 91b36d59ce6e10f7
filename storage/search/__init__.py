"""Full-text search over the sites' phrases and narrative text."""
