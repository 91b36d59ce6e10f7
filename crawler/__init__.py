"""The Scrapy project: spider, middlewares, pipelines, site lists and the post-crawl job."""
