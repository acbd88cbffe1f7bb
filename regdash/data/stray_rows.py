"""Rows inside a table that are not data: blanks, comments, units, repeated headers and totals."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from regdash.data.layout import COMMENT, RULE
from regdash.data.numbers import MISSING_WORDS, matching
from regdash.data.table import Account, is_numeric
from regdash.errors import InputError
from regdash.metrics.pairs import Floats, Mask

_SUM_LABEL = (
    r"(?i:(?:grand |sub-?|zwischen)?(?:totals?|sum|summe|gesamt\w*|insgesamt|totale?s?|totaal|suma"
    r"|soma|somme|all|overall|mean|average|avg|mittelwert|moyenne|promedio|итого|всего|合计|总计|合計|합계)"
    r"(?:\W.{0,30})?|.{1,30} (?:sub)?total)"
)
_MISSING = frozenset(MISSING_WORDS)


def stray_rows(
    frame: pd.DataFrame, numbers: dict[str, Floats], header: list[str], account: Account
) -> Mask:
    """Mark the rows that are not data, and enter each in the account with its cause."""
    stray = np.zeros(len(frame), bool)
    numberless = np.ones(len(frame), bool)
    for values in numbers.values():
        numberless &= np.isnan(values)
        if not numberless.any():
            break
    if numbers and numberless.any():
        suspects, causes = np.flatnonzero(numberless), defaultdict(list)
        blank = frame.iloc[suspects].isna().all(axis=1).to_numpy()
        causes["empty"] = suspects[blank].tolist()
        data = np.flatnonzero(~numberless)
        holds_numbers = [name in numbers for name in frame.columns]
        worded = suspects[~blank]
        for position, row in zip(worded, frame.iloc[worded].to_numpy(object), strict=True):
            cells = ["" if pd.isna(cell) else str(cell).strip() for cell in row]
            _check_header_order(cells, header, f"{account.row_word} {frame.index[position]}")
            if cause := _cause(
                cells, header, holds_numbers, position < data[0], position > data[-1]
            ):
                causes[cause].append(position)
        for cause, positions in causes.items():
            stray[positions] = True
            account.leave_out(cause, frame.index[sorted(positions)])
    totals = _totals(frame, list(numbers.values()), numberless)
    stray[totals] = True
    account.leave_out("a total or average of other rows", frame.index[totals])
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


def _totals(frame: pd.DataFrame, numbers: list[Floats], numberless: Mask) -> list[int]:
    """Rows whose numbers are the sums or means of the rest, or of the run of rows above them."""
    if not numbers or len(frame) < 3:
        return []
    labels = [frame[name] for name in frame.columns[:4] if not is_numeric(frame[name])][:2]
    labelled = np.zeros(len(frame), bool)
    for label in labels:
        labelled |= _matches_label(label)
    candidates = np.flatnonzero(labelled & ~numberless)
    if len(candidates) > max(2, len(frame) / 3):
        return []
    ordinary = ~(labelled | numberless)
    totals, run_start = [], 0
    with np.errstate(all="ignore"):
        overall = [_sum_and_mean(values[ordinary]) for values in numbers] if len(candidates) else []
        for row in candidates.tolist():
            run = slice(run_start, row)
            recent = [_sum_and_mean(values[run][ordinary[run]]) for values in numbers]
            stated = np.array([values[row] for values in numbers])
            for expected in (*np.transpose(overall), *np.transpose(recent)):
                agree = np.isclose(stated, expected, rtol=2e-3, atol=0).sum()
                if agree >= max(min(2, np.isfinite(stated).sum()), np.isfinite(stated).sum() / 2):
                    totals.append(row)
                    break
            run_start = row + 1
        last = len(frame) - 1 - int(np.argmin(numberless[::-1]))
        if not len(candidates) and _is_unlabelled_total(numbers, last, labels):
            totals.append(last)
    return totals


def _matches_label(column: pd.Series) -> Mask:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return np.append(matching(column.cat.categories, _SUM_LABEL), False)[column.cat.codes]
    if column.dtype.kind == "M":
        return np.zeros(len(column), bool)
    return matching(column, _SUM_LABEL)


def _sum_and_mean(values: Floats) -> tuple[float, float]:
    known = values[np.isfinite(values)]
    return (known.sum(), known.mean()) if len(known) > 1 else (np.nan, np.nan)


def _is_unlabelled_total(numbers: list[Floats], row: int, labels: list[pd.Series]) -> bool:
    """Without a label, every number in the row must be a sum, of too many rows for chance."""
    stated = [values for values in numbers if np.isfinite(values[row])]
    blank_labels = bool(labels) and all(pd.isna(label.iloc[row]) for label in labels)
    return len(stated) >= 2 and all(
        np.isclose(values[row], _sum_and_mean(values[:row])[0], rtol=1e-4, atol=0)
        and values[row] != 0
        and np.count_nonzero(values[:row]) >= (2 if blank_labels else 4)
        for values in stated
    )
