"""Tables, migrations, views and queries. No Scrapy and no text analysis."""
