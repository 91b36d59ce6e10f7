"""The exit statuses of `sitegist` and `scrapy crawl site`."""

SUCCESS, FAILURE, WRONG_CALL, PARTIAL = 0, 1, 2, 3
INTERRUPTED, CLOSED_PIPE = 130, 141  # as a shell reports SIGINT and SIGPIPE


def exit_status(summarised: int, total: int) -> int:
    if not summarised:
        return FAILURE
    return SUCCESS if summarised == total else PARTIAL
