"""Read one sheet of an xlsx, xls or ods workbook."""

import io
import re
import zipfile
from typing import Any

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from regdash.data import names
from regdash.data.delimited import read_delimited
from regdash.data.frames import cell_text, plain_column
from regdash.data.layout import HEAD_ROWS, Head, Layout, find_layout
from regdash.data.limits import MAX_SHEET_CELLS, check_shape
from regdash.data.table import ReadLog, ReadOptions
from regdash.errors import InputError
from regdash.formatting import listed, quoted


def read_sheet(data: bytes, options: ReadOptions, log: ReadLog) -> tuple[pd.DataFrame, Layout]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        worksheets = (s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet)
        log.sheets = tuple(sheet.name for sheet in worksheets)
        log.sheet, sheet = _chosen_sheet(book, log.sheets, options.sheet)
        rows = sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise InputError(
            f"The workbook cannot be opened ({error}). If it has a password, remove it; "
            "otherwise save it again as xlsx or CSV."
        ) from None
    said = log.notes if len(log.sheets) > 1 else log.assumptions
    said.append(f"The data come from the sheet {quoted(log.sheet)}.")
    if not rows:
        raise InputError(f"The sheet {quoted(log.sheet)} is empty. Choose another sheet.")
    if len(rows[0]) == 1 and all(re.search("[,;\t|]", str(row[0])) for row in rows[-20:]):
        log.notes.append("The sheet holds delimited text in one column, which is split.")
        text = "\n".join(cell_text(row[0]) for row in rows)
        return read_delimited(text.encode(), options, log, lambda fraction: None)
    layout = find_layout(_head(rows[:HEAD_ROWS]), options.header, log)
    cells = np.array(rows[layout.start :], dtype=object).reshape(-1, len(rows[0]))
    cells[cells == ""] = None
    columns = {
        name: plain_column(pd.Series(column, dtype=object)).array
        for name, column in zip(layout.names, cells.T, strict=True)
    }
    return pd.DataFrame(columns, index=pd.RangeIndex(layout.start + 1, len(rows) + 1)), layout


def _head(rows: list[list[Any]]) -> Head:
    return Head([list(map(cell_text, row)) for row in rows], list(range(1, len(rows) + 1)))


def _chosen_sheet(
    book: CalamineWorkbook, sheets: tuple[str, ...], wanted: str | None
) -> tuple[str, Any]:
    """The sheet asked for, or else the one that looks most like a table of predictions."""
    if (wanted is not None and wanted not in sheets) or not sheets:
        raise InputError(
            f"There is no sheet {quoted(wanted or 'of cells')}. "
            f"The sheets are {listed(map(quoted, sheets), most=20) or 'all charts'}."
        )
    scored = []
    for name in [wanted] if wanted else sheets:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        last_row, last_column = sheet.end or (0, 0)
        check_shape(last_row + 1, last_column + 1, MAX_SHEET_CELLS)
        head = _head(sheet.to_python(nrows=40) if sheet.end else [])
        is_table = bool(head.rows) and head.number_columns.sum() >= 2
        labels = head.cells[: head.first_data_row].flat if is_table else ()
        merits = is_table, any(map(names.PREDICTED.within, labels)), "train" not in name.lower()
        scored.append(((*merits, last_row), name, sheet))
        if all(merits) and last_row > 10:
            break
    return max(scored, key=lambda entry: entry[0])[1:]


def check_sheet_extents(archive: zipfile.ZipFile) -> None:
    """Refuse an xlsx whose far-flung cells would be read into one enormous grid."""
    for member in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member):
            xml = archive.open(member).read(archive.getinfo(member).file_size)
            last_value = max(xml.rfind(b"v>"), xml.rfind(b"is>"), 0)
            last = re.search(rb'r="(\d+)"', xml[max(xml.rfind(b"row ", 0, last_value), 0) :][:200])
            wide = set(re.findall(rb' r="([A-Z]{2,3})\d+"[^>/]*>', xml))
            letters = max(wide, key=lambda name: (len(name), name), default=b"Z")
            width = sum(26**place * (code - 64) for place, code in enumerate(reversed(letters)))
            check_shape(int(last[1]) if last else 0, width, MAX_SHEET_CELLS)
