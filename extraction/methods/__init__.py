"""The phrase methods. Each module has `rank(corpus, options) -> Ranking`."""
