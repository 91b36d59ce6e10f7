"""Text analysis: HTML and text in; paragraphs, phrases and sentences out. No network, database or Scrapy.

The entry points are `pages.parse.parse_page`, `pages.classify.classify_pages` and `summary.summarize_pages`.
"""
