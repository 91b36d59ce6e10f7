"""HTML and text in; paragraphs, phrases and sentences out. No network, database or Scrapy."""
