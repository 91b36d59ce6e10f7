"""Results on standard output, as a table, JSON, JSON Lines or CSV."""

from sitegist.cli.output.records import write_object, write_records
from sitegist.cli.output.rows import write_rows

__all__ = ["write_object", "write_records", "write_rows"]
