"""Feeds in which crawled and listed text stays text: CSV for a spreadsheet, and XML."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import fields
from io import BytesIO
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exporters import CsvItemExporter, XmlItemExporter

from storage.layout import CSV_COLUMNS, flatten, phrase_texts, user_headers, with_user_columns
from storage.records import Row
from userfiles.escaping import as_cell, escape_formula

_ROW_KEYS = {each.name for each in fields(Row)}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_.\-À-ÖØ-öø-ıα-ωΑ-ΡΣ-Ωа-яА-Яぁ-んァ-ヶ一-龥]|^(?=[\d.-]|$)")


class SpreadsheetExporter(CsvItemExporter):
    """Writes a site's row in the columns of `sitegist export`, followed by any keys that a pipeline has added."""

    def __init__(self, file: BytesIO, user_columns: Iterable[str] = (), **options: Any) -> None:
        super().__init__(file, **options)
        self._user_columns = user_columns
        self._headers: dict[str, str] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: BytesIO, **options: Any) -> Self:
        job = getattr(crawler.spider, "job", None)  # other spiders have none
        return cls(file, job.targets.user_columns if job else (), **options)

    def export_item(self, item: Any) -> None:
        if isinstance(item, dict) and isinstance(item.get("phrases"), list) and isinstance(item.get("columns"), dict):
            if self._headers is None:
                ours = list(dict.fromkeys([*CSV_COLUMNS, *(key for key in item if key not in _ROW_KEYS)]))
                self._headers = user_headers([*self._user_columns, *item["columns"]], ours)
                self.fields_to_export = self.fields_to_export or [*ours, *self._headers.values()]
            item = with_user_columns(flatten(item), self._headers)
        super().export_item(item)

    def start_exporting(self) -> None:
        if self.encoding == "utf-8" and self.stream.seekable() and not self.stream.tell():
            self.stream.write("\ufeff")  # without it, Excel does not read the file as UTF-8

    def serialize_field(self, field: object, name: str, value: Any) -> str | float:
        return escape_formula(as_cell(phrase_texts(value) if name == "phrases" and isinstance(value, list) else value))


class WellFormedXmlExporter(XmlItemExporter):
    """Scrapy makes an element of each key, so a list's column `Contact name` becomes `Contact_name`."""

    def get_serialized_fields(self, item: Any, *arguments: Any, **options: Any) -> Iterable[tuple[str, Any]]:
        elements: dict[str, Any] = _for_xml(dict(super().get_serialized_fields(item, *arguments, **options)))
        return elements.items()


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
