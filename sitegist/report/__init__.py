"""The report: static pages, starting at `index.html`, that need no server or network."""

from sitegist.report.folder import ReportError
from sitegist.report.writer import write_report

__all__ = ["ReportError", "write_report"]
