"""`scrapy crawl site -O out.csv`, fit for a spreadsheet."""

from typing import Any

from scrapy.exporters import CsvItemExporter

from userfiles.escaping import as_cell, escape_formula


class SpreadsheetExporter(CsvItemExporter):
    def start_exporting(self) -> None:
        if self.encoding == "utf-8" and self.stream.seekable() and not self.stream.tell():
            self.stream.write("\ufeff")  # without it, Excel does not read the file as UTF-8

    def serialize_field(self, field: object, name: str, value: Any) -> str | float:
        return escape_formula(as_cell([item["phrase"] for item in value] if name == "phrases" else value))
