"""Make a Table of the parsed columns, with every row that is not data counted."""

import numpy as np
import pandas as pd

from regdash.errors import InputError
from regdash.formatting import listed, places, quoted
from regdash.reading.cells import Piece
from regdash.reading.dates.time_parts import joined_time
from regdash.reading.describe import describe
from regdash.reading.rows.stray import stray_rows
from regdash.table.names import JOINER, UNNAMED
from regdash.table.plan import NumberFormat, ReadPlan
from regdash.table.table import LeftOut, ReadLog, Table


def assemble(name: str, whole: Piece, plan: ReadPlan) -> Table:
    columns = {
        column.name: found
        for column, found in zip(plan.columns, whole.columns, strict=True)
        if not (UNNAMED.fullmatch(column.name) and pd.isna(found.values).all())
    }
    frame = pd.DataFrame(
        {key: found.values for key, found in columns.items()}, whole.rows, copy=False
    )
    unreadable = {key: c.unreadable for key, c in columns.items() if c.unreadable is not None}
    written = {key: c.written for key, c in columns.items() if c.written is not None}
    log = describe(plan) + _ragged_rows(whole, plan)
    if plan.layout:
        stray = stray_rows(Table(name, frame, plan, unreadable=unreadable), plan.layout.header)
        log += stray
        if stray.left_out:
            gone = np.concatenate([part.numbers for part in stray.left_out])
            frame = frame[~frame.index.isin(gone)]
            unreadable, written = (
                {
                    key: kept
                    for key, cells in found.items()
                    if len(kept := cells[~cells.index.isin(gone)])
                }
                for found in (unreadable, written)
            )
    if frame.empty:
        raise InputError("The table has no rows of data. Export it again with its data.")
    log += ReadLog(
        doubts=[
            f"{quoted(key)} mixes decimal points with decimal commas. Both are read as decimals."
            for key, found in columns.items()
            if found.mixed_marks
        ]
    )
    if found_time := joined_time(frame):
        parts, times = found_time
        frame[JOINER.join(parts)] = times
        log += ReadLog(
            [f"{listed(map(quoted, parts))} are joined into {quoted(JOINER.join(parts))}."]
        )
    return Table(name, frame, plan, log, unreadable, written)


def _ragged_rows(whole: Piece, plan: ReadPlan) -> ReadLog:
    if len(whole.misshapen) > max(1, len(whole.rows) / 4):
        raise InputError(
            f"{len(whole.misshapen):,} lines do not have the header's {len(plan.columns)} cells, "
            f"starting with line {whole.misshapen[0]}. Put quotes around cells that hold the "
            "separator, or choose another separator."
        )
    doubt = (
        f"Some rows have fewer cells than the header ({places('line', whole.short)}). They are "
        "read as if the last cells were blank; if an earlier one is missing, fix the file."
    )
    # Text at the end of a row is often left off; a number seldom is.
    in_doubt = whole.short and isinstance(plan.columns[-1].parser, NumberFormat)
    misshapen = LeftOut("not the same number of cells as the header", np.array(whole.misshapen))
    return ReadLog(
        doubts=[doubt] if in_doubt else [], left_out=[misshapen] if whole.misshapen else []
    )
