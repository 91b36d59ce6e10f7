"""Scrapy components such as a user might add."""


class Approving:
    """A user's pipeline, written for rows."""

    def process_item(self, item):
        return {"url": item["url"], "approved": item["status"] == "ok"}


class Signing:
    def process_request(self, request):
        request.headers["From"] = "ada@osier.test"
