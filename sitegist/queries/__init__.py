"""Questions about crawled sites, for the command line, the report and Python."""

from sitegist.queries.library import Library, unmet_filter

__all__ = ["Library", "unmet_filter"]
