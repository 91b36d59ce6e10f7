"""Getting pages through Scrapy, politely and safely."""
