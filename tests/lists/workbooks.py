"""The least that makes an .xlsx file, written out so that a test can show its cells."""

import io
import zipfile
from string import ascii_uppercase
from xml.sax.saxutils import escape

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def workbook(hidden=(), **sheets):
    """Each sheet is a list of rows of text and numbers."""
    return packed_sheets({name: sheet_xml(rows) for name, rows in sheets.items()}, hidden)


def sheet_xml(rows):
    xml = ""
    for number, row in enumerate(rows, 1):
        cells = (_cell(f"{ascii_uppercase[at]}{number}", cell) for at, cell in enumerate(row))
        xml += f'<row r="{number}">{"".join(cells)}</row>'
    return f"<worksheet><sheetData>{xml}</sheetData></worksheet>"


def packed_sheets(sheets, hidden=()):
    listed = links = ""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, xml in sheets.items():
            listed += f'<sheet name="{name}" r:id="{name}" state="{"hidden" if name in hidden else "visible"}"/>'
            links += _link(name, "worksheet", f"worksheets/{name}.xml")
            archive.writestr(f"xl/worksheets/{name}.xml", xml)
        archive.writestr("xl/workbook.xml", f'<workbook xmlns:r="{RELATIONSHIPS}"><sheets>{listed}</sheets></workbook>')
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        root = _link("root", "officeDocument", "xl/workbook.xml")
        archive.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        archive.writestr("[Content_Types].xml", "<Types/>")
    return file.getvalue()


def _link(name, kind, target):
    return f'<Relationship Id="{name}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>'


def _cell(place, value):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>' if value else ""
    return f'<c r="{place}"><v>{value}</v></c>'
