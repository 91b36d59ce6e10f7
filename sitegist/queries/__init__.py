"""Questions about crawled sites, for the command line, the report and Python."""

from sitegist.queries.library import Library

__all__ = ["Library"]
