"""Feeds in which crawled and listed text stays text: CSV for a spreadsheet, and XML."""

import re
from collections.abc import Mapping
from typing import Any

from scrapy.exporters import CsvItemExporter, XmlItemExporter

from userfiles.escaping import as_cell, escape_formula

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_.\-À-ÖØ-öø-ıα-ωΑ-ΡΣ-Ωа-яА-Яぁ-んァ-ヶ一-龥]|^(?=[\d.-]|$)")


class SpreadsheetExporter(CsvItemExporter):
    def start_exporting(self) -> None:
        if self.encoding == "utf-8" and self.stream.seekable() and not self.stream.tell():
            self.stream.write("\ufeff")  # without it, Excel does not read the file as UTF-8

    def serialize_field(self, field: object, name: str, value: Any) -> str | float:
        return escape_formula(as_cell([item["phrase"] for item in value] if name == "phrases" else value))


class WellFormedXmlExporter(XmlItemExporter):
    """Scrapy makes an element of each key, so a list's column `Contact name` becomes `Contact_name`."""

    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        return _for_xml(super().serialize_field(field, name, value))


def _for_xml(value: Any) -> Any:
    if isinstance(value, Mapping):
        elements: dict[str, Any] = {}
        for key, item in value.items():
            name = _NOT_IN_A_NAME.sub("_", str(key))
            while name in elements:
                name += "_"
            elements[name] = _for_xml(item)
        return elements
    if isinstance(value, list):
        return list(map(_for_xml, value))
    return _NOT_XML.sub(" ", value) if isinstance(value, str) else value
