import datetime

import openpyxl
import pandas as pd
import pytest
import xlwt
from odf import table as odf
from odf.opendocument import OpenDocumentSpreadsheet
from odf.text import P

import regdash
from regdash.reading.limits import Limits
from regdash.reading.read import sheets_in
from tests.reading.test_reading import read, written

# Row 3 is hidden, and "north" is merged over rows 2 to 4.
CELLS = [
    ["region", "actual", "predicted"],
    ["north", 1, 2],
    [None, 3, 5],
    [None, 6, 7],
    ["south", 9, 8],
]


def xlsx(buffer, cells=CELLS):
    book = openpyxl.Workbook()
    book.active.title, book.active.sheet_state = "old", "hidden"
    for sheet, rows in ((book.active, CELLS * 9), (book.create_sheet("new"), cells)):
        for row in rows:
            sheet.append(row)
    if cells is CELLS:
        book["new"].merge_cells("A2:A4")
        book["new"].row_dimensions[3].hidden = True
    book.create_sheet("blank")
    book.active = 1
    book.save(buffer)


def xls(buffer):
    book = xlwt.Workbook()
    sheet = book.add_sheet("new", cell_overwrite_ok=True)
    for row, cells in enumerate(CELLS):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    sheet.write_merge(1, 3, 0, 0, "north")
    sheet.row(2).hidden = True
    book.save(buffer)


def ods(buffer):
    book, sheet = OpenDocumentSpreadsheet(), odf.Table(name="new")
    for number, cells in enumerate(CELLS, 1):
        sheet.addElement(row := odf.TableRow(visibility="collapse" if number == 3 else "visible"))
        for value in cells:
            kind = (
                {"valuetype": "string"}
                if isinstance(value, str)
                else {"valuetype": "float", "value": value}
            )
            span = 3 if value == "north" else 1
            cell = (
                odf.TableCell(numberrowsspanned=span, **kind) if value else odf.CoveredTableCell()
            )
            cell.addElement(P(text=str(value or "")))
            row.addElement(cell)
    book.spreadsheet.addElement(sheet)
    book.write(buffer)


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_merged_cells_are_filled_and_hidden_rows_are_named(write):
    table = read(written(write))
    assert (table.plan.sheet, table.frame["region"].tolist()) == ("new", ["north"] * 3 + ["south"])
    assert table.log.doubts[0].startswith("The sheet hides 1 row (row 3)")


def test_a_hidden_sheet_is_named_and_can_be_chosen():
    assert "Hidden sheets are used only if chosen: “old”." in read(written(xlsx)).log.notes
    assert len(read(written(xlsx), sheet="old")) == 36


def test_the_sheets_are_known_when_one_is_empty():
    with pytest.raises(regdash.InputError, match="“blank” is empty"):
        read(written(xlsx), sheet="blank")
    assert sheets_in(written(xlsx), Limits(1)) == ("old", "new", "blank")


def test_a_long_log_above_the_table():
    table = read(
        written(lambda buffer: xlsx(buffer, [[f"step {k} done"] for k in range(600)] + CELLS))
    )
    assert table.frame["actual"].to_dict() == {602: 1, 603: 3, 604: 6, 605: 9}


def test_durations_in_cells():
    cells = [["actual", "predicted"], [datetime.timedelta(hours=30), datetime.timedelta(hours=29)]]
    frame = read(written(lambda buffer: xlsx(buffer, cells))).frame
    pd.testing.assert_frame_equal(frame, pd.DataFrame({"actual": 108e3, "predicted": 104.4e3}, [2]))
