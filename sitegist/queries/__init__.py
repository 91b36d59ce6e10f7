"""Questions about crawled sites, for the command line, the report and Python."""

from sitegist.queries.library import Library, missed_by_filter, missing_vectors, unmet_filter

__all__ = ["Library", "missed_by_filter", "missing_vectors", "unmet_filter"]
