"""Load a workbook's sheets, as a program of its own with a cap on its memory.

No library can tell what a workbook will take, and a failed allocation in calamine aborts the
process. Takes the cap, the most cells and a sheet's name, if any; reads the workbook from standard
input; and writes a series of pickles. It imports nothing of regdash, so that it starts quickly.
"""

import io
import pickle
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

OUT_OF_MEMORY = 3
Merge = tuple[int, int, int]
"""Cells merged downwards: the first and last row and the column, all from 0."""


def _sheets(data: bytes, most_cells: int, wanted: str | None) -> Iterator[Any]:
    """Whether each sheet is visible; then the wanted one, or each visible one, with its rows."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    visible = {
        sheet.name: sheet.visible == SheetVisibleEnum.Visible
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    }
    yield visible
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    for name in visible:
        if name == wanted or (wanted is None and visible[name]):
            sheet = book.get_sheet_by_name(name)
            last_row, last_column = sheet.end or (0, 0)
            if (last_row + 1) * (last_column + 1) > most_cells:
                raise MemoryError
            if archive and "mimetype" in archive.namelist():
                hidden, merged = _ods_hidden_and_merged(archive, name)
            else:
                hidden = _xlsx_hidden(archive, name) if archive else _xls_hidden(data, name)
                merged = [(a[0], b[0], a[1]) for a, b in sheet.merged_cell_ranges if b[0] > a[0]]
            yield name, sheet.to_python(skip_empty_area=False), hidden, merged


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}


def _xlsx_hidden(archive: zipfile.ZipFile, name: str) -> list[int]:
    if "xl/workbook.xml" not in archive.namelist():
        return []

    def lookup(part: str, key: str, value: str) -> dict[str, str]:
        found = map(_attributes, ElementTree.fromstring(archive.read(part)).iter())
        return next(element for element in found if element.get(key) == value and len(element) > 1)

    link = lookup("xl/workbook.xml", "name", name)["id"]
    path = lookup("xl/_rels/workbook.xml.rels", "Id", link)["Target"]
    xml = archive.read(path[1:] if path.startswith("/") else f"xl/{path}")
    rows = re.finditer(rb'<(?:\w+:)?row (?=[^>]*hidden="[1t])[^>]*?\br="(\d+)"', xml)
    return [int(row[1]) for row in rows] if b"hidden=" in xml else []


def _xls_hidden(data: bytes, name: str) -> list[int]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO()
    )
    return sorted(k + 1 for k, row in book.sheet_by_name(name).rowinfo_map.items() if row.hidden)


def _ods_hidden_and_merged(archive: zipfile.ZipFile, name: str) -> tuple[list[int], list[Merge]]:
    xml, hidden, merged = archive.read("content.xml"), list[int](), list[Merge]()
    if not re.search(rb"table:visibility|number-rows-spanned", xml):
        return hidden, merged
    tables = ElementTree.fromstring(xml).iterfind(".//{*}table")
    table, position = next(t for t in tables if _attributes(t).get("name") == name), 0
    for row in table.iterfind(".//{*}table-row"):
        repeats, column = int(_attributes(row).get("number-rows-repeated", 1)), 0
        if _attributes(row).get("visibility", "visible") != "visible" and "".join(row.itertext()):
            hidden += range(position + 1, position + repeats + 1)
        for cell in map(_attributes, row):
            if (span := int(cell.get("number-rows-spanned", 1))) > 1:
                merged.append((position, position + span - 1, column))
            column += int(cell.get("number-columns-repeated", 1))
        position += repeats
    return hidden, merged


def main(cap: str, most_cells: str, wanted: str | None = None) -> None:
    with suppress(ImportError, ValueError):  # Windows has no such limits, and macOS refuses some
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (int(cap), int(cap)))
    try:
        for message in _sheets(sys.stdin.buffer.read(), int(most_cells), wanted):
            pickle.dump(message, sys.stdout.buffer)
            sys.stdout.flush()
    except CalamineError as error:
        pickle.dump(str(error), sys.stdout.buffer)
    except MemoryError:
        sys.exit(OUT_OF_MEMORY)


if __name__ == "__main__":
    main(*sys.argv[1:])
