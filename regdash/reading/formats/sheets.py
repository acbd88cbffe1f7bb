"""Open one sheet of an xlsx, xls or ods workbook."""

import pickle
import re
import subprocess
import sys
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from regdash.errors import InputError
from regdash.formatting import listed, quoted
from regdash.reading.cells import Cells
from regdash.reading.formats import sheet_loader
from regdash.reading.formats.delimited import open_delimited
from regdash.reading.formats.frames import cell_text, plain_column
from regdash.reading.layout import HEAD_ROWS, ROWS_ABOVE_DATA, Head, find_layout
from regdash.reading.limits import MB, Limits
from regdash.table import names
from regdash.table.plan import ReadPlan

# A cell on its way through calamine and Python, and what the loader takes with no cells at all.
_CELL_BYTES, _IDLE_BYTES = 48, 150 * MB


@dataclass(frozen=True, eq=False)
class _Sheet:
    name: str
    rows: list[list[Any]]
    hidden_rows: list[int]
    merged: list[sheet_loader.Merge]

    def head(self, header: int | None = None) -> Head:
        """The opening rows, or those where the table starts if a long preamble stands above it."""
        counts = (sum(type(cell) in (int, float) for cell in row) for row in self.rows)
        first = next((index for index, count in enumerate(counts) if count >= 2), 0)
        start = first - ROWS_ABOVE_DATA if first > HEAD_ROWS / 2 else 0
        start = header - 1 if header and header <= len(self.rows) else start
        rows = [list(map(cell_text, row)) for row in self.rows[start : start + HEAD_ROWS]]
        return Head(rows, list(range(start + 1, start + len(rows) + 2)))


def sheet_names(data: bytes, limits: Limits) -> tuple[str, ...]:
    with closing(_messages(data, limits, "")) as messages:
        return tuple(next(messages))


def open_sheet(data: bytes, plan: ReadPlan, limits: Limits) -> Cells:
    with closing(_messages(data, limits, plan.options.sheet)) as messages:
        visible = next(messages)
        sheet = _likeliest(_Sheet(*message) for message in messages)
    if sheet is None:
        raise InputError(
            f"There is no sheet {quoted(plan.options.sheet or 'of cells')}. "
            f"The sheets are {listed(map(quoted, visible), most=20) or 'all charts'}."
        )
    if not sheet.rows:
        raise InputError(f"The sheet {quoted(sheet.name)} is empty. Choose another sheet.")
    hidden = tuple(name for name, shown in visible.items() if not shown)
    plan = replace(
        plan,
        sheet=sheet.name,
        sheets=tuple(visible),
        hidden_sheets=hidden,
        hidden_rows=sheet.hidden_rows,
    )
    if len(sheet.rows[0]) == 1 and all(
        re.search("[,;\t|]", str(row[0])) for row in sheet.rows[-20:]
    ):
        text = "\n".join(cell_text(row[0]) for row in sheet.rows).replace("\r", "")
        return open_delimited(text.encode(), plan, limits)

    layout, headings = find_layout(sheet.head(plan.options.header), plan.options.header, "row")
    start = layout.first_row - 1
    cells = np.array(sheet.rows[start:], dtype=object).reshape(-1, len(sheet.rows[0]))
    cells[cells == ""] = None
    merged = [
        (a - start, b - start, k)
        for a, b, k in sheet.merged
        if 0 <= a - start < len(cells) and k < len(headings)
    ]
    for first, last, column in merged:
        cells[first : last + 1, column] = cells[first, column]
    return Cells.in_one_piece(
        replace(
            plan, format="workbook", layout=layout, headings=headings, merged_cells=bool(merged)
        ),
        pd.RangeIndex(start + 1, len(sheet.rows) + 1),
        [plain_column(pd.Series(column, dtype=object)) for column in cells.T],
    )


def _likeliest(sheets: Iterator[_Sheet]) -> _Sheet | None:
    """The sheet that looks most like a table of predictions."""
    best: tuple[tuple[int, ...], _Sheet] | None = None
    for sheet in sheets:
        head = sheet.head()
        is_table = bool(head.rows) and head.number_columns.sum() >= 2
        labels = head.cells[: head.first_data_row].flat if is_table else ()
        merits = (
            is_table,
            any(map(names.PREDICTED.within, labels)),
            "train" not in sheet.name.lower(),
        )
        if best is None or (*merits, len(sheet.rows)) > best[0]:
            best = (*merits, len(sheet.rows)), sheet
        if all(merits) and len(sheet.rows) > 11:
            break
    return best[1] if best else None


def _messages(data: bytes, limits: Limits, sheet: str | None) -> Generator[Any, None, None]:
    """What the loader sends, until it is done or this is closed."""
    sizes = _IDLE_BYTES + 3 * limits.expanded_bytes, limits.expanded_bytes // _CELL_BYTES
    command = [sys.executable, "-P", sheet_loader.__file__, *map(str, sizes)]
    command += [] if sheet is None else [cell_text(sheet).replace("\0", "")[:200]]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as loader:
        assert loader.stdin and loader.stdout
        try:
            with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):
                with loader.stdin:
                    loader.stdin.write(data)
                while not isinstance(message := pickle.load(loader.stdout), str):
                    yield message
                raise _unopenable(message)
            status = loader.wait()
        finally:
            loader.kill()
    if status < 0 or status == sheet_loader.OUT_OF_MEMORY:
        raise limits.too_large("With all of its cells, the workbook")
    if status:
        raise _unopenable("it is damaged")


def _unopenable(problem: str) -> InputError:
    return InputError(
        f"The workbook cannot be opened ({problem}). Save the table alone as CSV, or as xlsx "
        "without a password."
    )
