"""Rows inside a table that are not data: blanks, comments, units, repeated headers and totals."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from regdash.data.layout import COMMENT, RULE
from regdash.data.numbers import MISSING_WORDS
from regdash.data.table import ReadLog
from regdash.data.totals import total_rows
from regdash.errors import InputError
from regdash.metrics.pairs import Floats, Mask

_MISSING = frozenset(MISSING_WORDS)


def stray_rows(
    frame: pd.DataFrame, numbers: dict[str, Floats], header: list[str], log: ReadLog
) -> Mask:
    """Mark the rows that are not data, and enter each in the log with its cause."""
    stray = np.zeros(len(frame), bool)
    numberless = np.ones(len(frame), bool)
    for values in numbers.values():
        numberless &= np.isnan(values)
        if not numberless.any():
            break
    if numberless.any() and not numberless.all():
        suspects, causes = np.flatnonzero(numberless), defaultdict(list)
        empty = np.zeros(len(frame), bool)
        empty[suspects] = frame.iloc[suspects].isna().all(axis=1)
        causes["empty"] = np.flatnonzero(empty).tolist()
        data = np.flatnonzero(~numberless)
        holds_numbers = [name in numbers for name in frame.columns]
        worded = suspects[~empty[suspects]]
        for position, row in zip(worded, frame.iloc[worded].to_numpy(object), strict=True):
            cells = ["" if pd.isna(cell) else str(cell).strip() for cell in row]
            _check_header_order(cells, header, f"{log.row_word} {frame.index[position]}")
            if cause := _cause(
                cells, header, holds_numbers, position < data[0], position > data[-1]
            ):
                causes[cause].append(position)
            elif (
                position > data[len(data) // 2]
                and empty[position - 1]
                and _is_a_header(cells, holds_numbers)
            ):
                place = f"{log.row_word} {frame.index[position]}"
                log.doubts.append(
                    f"Another table seems to start on {place}, and is left out. If it holds more "
                    "of the same rows, remove its header."
                )
                causes["part of another table"] = [
                    k for k in range(position, len(frame)) if not empty[k]
                ]
                numberless[position:] = True
                break
        for cause, positions in causes.items():
            stray[positions] = True
            log.leave_out(cause, frame.index[sorted(positions)])
    totals = total_rows(frame, list(numbers.values()), numberless, log)
    stray[totals] = True
    log.leave_out("a total or other summary of the rows", frame.index[totals])
    return stray


def _names(cells: list[str]) -> list[str]:
    return [cell.lstrip("\ufeff# ").casefold() for cell in cells if cell.strip("# ")]


def _check_header_order(cells: list[str], header: list[str], place: str) -> None:
    found, expected = _names(cells), _names(header)
    if found != expected and sorted(found) == sorted(expected):
        raise InputError(
            f"The header comes again on {place} with its columns in another order. "
            "Put the joined tables in one column order."
        )


def _is_a_header(cells: list[str], holds_numbers: list[bool]) -> bool:
    """Different words above the numbers, where a row of data would have "pending" twice."""
    words = [cell for cell, numeric in zip(cells, holds_numbers, strict=True) if numeric and cell]
    return len(set(words) - _MISSING) == len(words) >= 2


def _cause(
    cells: list[str], header: list[str], holds_numbers: list[bool], above: bool, below: bool
) -> str | None:
    filled = [cell for cell in cells if cell]
    if not filled:
        return "empty"
    if _names(cells) == _names(header):
        return "the header again"
    if all(map(RULE.fullmatch, filled)):
        return "a dividing line"
    if COMMENT.match(cells[0]) or (filled == cells[:1] and below):
        return "a comment"
    in_number_columns = [
        c for c, numeric in zip(cells, holds_numbers, strict=True) if numeric and c
    ]
    unlabelled = len(in_number_columns) == len(filled) and not all(holds_numbers)
    worded = any(cell not in _MISSING for cell in in_number_columns)
    if (
        above
        and in_number_columns
        and (unlabelled or worded)
        and not re.search(r"\d\d", "".join(filled))
    ):
        return "units, not data"
    return None
