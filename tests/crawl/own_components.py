"""Scrapy components such as a user might add."""

import os


class Approving:
    """A user's pipeline, written for rows."""

    def process_item(self, item):
        return {"url": item["url"], "approved": item["status"] == "ok"}


class Signing:
    def process_request(self, request):
        request.headers["From"] = "ada@osier.test"


class Relaying:
    """Chooses a proxy, unless the request has one."""

    def process_request(self, request):
        request.meta.setdefault("proxy", os.environ["RELAY"])
