"""Crawls the demo site as `sitegist run` would."""

from pathlib import Path
from tempfile import TemporaryDirectory

from crawler.options import Options
from crawler.run.job import Job
from sitegist.demo.server import serve_site
from storage import Store
from storage.records import Filter, Row

SITE_ID = "tollowmere"
LIST_NAME = "sitegist-demo.csv"


def crawl_demo(db: str) -> Row:
    """Serve the site, crawl it into `db` in place of any earlier demo, and return its row."""
    with serve_site() as address, TemporaryDirectory() as folder:
        listed = Path(folder, LIST_NAME)
        listed.write_text(f"id,url,category\n{SITE_ID},{address},Demo\n", encoding="utf-8")
        # The site is our own, and links only to itself.
        with Job([listed], Options(delay=0, allow_private=True), db) as job:
            from crawler.launch import crawl  # Scrapy loads while the job's helpers do

            _remove_earlier_demo(db)
            crawl(job, warn=print)
            if not job.counts.finished:
                raise KeyboardInterrupt
            return next(job.rows())


def _remove_earlier_demo(db: str) -> None:
    """Each demo has another port, and so would be another site."""
    with Store.open(db) as store:
        for row in list(store.rows.all(Filter(list=LIST_NAME))):
            if row.id == SITE_ID and row.site:
                store.sites.remove(row.site)
