"""Crawling on many machines: `enqueue` makes a procrastinate job of each site, and any number of `worker`s do them."""
