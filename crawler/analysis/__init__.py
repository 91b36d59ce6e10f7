"""The steps that run in worker processes: reading pages, classifying them, and the post-crawl job."""
