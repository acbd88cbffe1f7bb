"""Give each column of a freshly parsed table its type, and take out what is not data."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from regdash.data.cell_bytes import CellBytes
from regdash.data.date_columns import convert_dates
from regdash.data.layout import UNNAMED
from regdash.data.numbers import Numbers, matching, may_hold_numbers, parse_numbers
from regdash.data.stray_rows import stray_rows
from regdash.data.table import ReadLog, ReadOptions, is_date, is_numeric, some_cells
from regdash.data.time_parts import with_joined_time
from regdash.formatting import quoted
from regdash.metrics.pairs import Floats, Mask

# Digits that a number would not keep: leading zeros, or more than float64 holds.
CODE = r"0\d+|\d{16,}"


def tidy(
    frame: pd.DataFrame, options: ReadOptions, log: ReadLog, header: list[str] | None = None
) -> pd.DataFrame:
    """Take columns of numbers, dates and text. `header` is None where rows cannot be stray."""
    frame = frame[
        [name for name in frame if not (UNNAMED.fullmatch(name) and frame[name].isna().all())]
    ]
    text = [name for name, column in frame.items() if not (is_numeric(column) or is_date(column))]
    for name in text:
        frame[name] = _trimmed(_with_accounting_zeros(frame[name]))
    parsed = _parse_numbers(frame, text, options, log)

    kept: Mask | slice = slice(None)
    if header is not None:
        numbers = {name: frame[name].to_numpy() for name in frame if is_numeric(frame[name])}
        numbers |= {name: found.values for name, found in parsed.items() if _share(found) >= 0.4}
        if (stray := stray_rows(frame, numbers, header, log)).any():
            frame, kept = frame[~stray], ~stray

    for name, found in parsed.items():
        values, unreadable = found.values[kept], found.unreadable[kept]
        readable = np.count_nonzero(~np.isnan(values))
        if unreadable.sum() <= max(readable / 4, readable >= 2):
            log.unreadable[name] = frame[name][unreadable].astype("str")
            frame[name] = _with_percent(name, values, found.percent[kept], frame, log)
            _note_oddities(name, found, log)
    convert_dates(frame, options.date_order, log)
    return with_joined_time(frame, log)


def _with_accounting_zeros(column: pd.Series) -> pd.Series:
    """Excel's accounting format writes zero as a dash, told from a missing value by its spaces."""
    zero, cells = r" ?- {3}", some_cells(column).tolist()
    if not all(re.fullmatch(rf"{zero}| ?[-(]?\d[\d.,]*[.,]\d\d[ )]", cell) for cell in cells):
        return column
    text = column.astype("str")
    # Cells all of one length are padded to line up, and then a dash is just a dash.
    return column if text.str.len().nunique() == 1 else text.mask(matching(text, zero), "0")


def _trimmed(column: pd.Series) -> pd.Series:
    if not isinstance(column.dtype, pd.CategoricalDtype):
        if not _may_be_padded(column):
            return column
        trimmed = column.str.strip()
        return trimmed.mask(blank) if (blank := trimmed == "").any() else trimmed
    labels = column.cat.categories.astype("str")
    tidied = labels.str.strip()
    tidied = tidied if tidied.str.isascii().all() else tidied.str.normalize("NFC")
    if tidied.equals(labels) and "" not in labels:
        return column
    merged, labels = pd.factorize(tidied.where(tidied != ""))
    codes = np.append(merged, -1).astype(column.cat.codes.dtype)[column.cat.codes]
    return pd.Series(pd.Categorical.from_codes(codes, labels, validate=False), column.index)


def _may_be_padded(column: pd.Series) -> bool:
    """Looks only at the first and last byte of each cell, where trimming would copy them all."""
    text = CellBytes(column)
    # As signed bytes, all that is not ASCII comes below the space too.
    blank = pc.min(pc.binary_length(text.cells)).as_py() in (0, None)
    return blank or any(text.at(end).view(np.int8).min() <= ord(" ") for end in (0, -1))


def _share(found: Numbers) -> float:
    readable = np.count_nonzero(~np.isnan(found.values))
    return readable / max(1, readable + found.unreadable.sum())


def _parse_numbers(
    frame: pd.DataFrame, text: list[str], options: ReadOptions, log: ReadLog
) -> dict[str, Numbers]:
    """Read each column by its own evidence, then settle the open ones from the rest."""

    def parse(name: str, decimal: str | None) -> Numbers:
        return parse_numbers(frame[name], decimal, forced=bool(options.decimal))

    log.decimal = options.decimal or log.decimal
    parsed = {}
    for name in text:
        cells = some_cells(frame[name])
        if may_hold_numbers(cells) and not matching(cells, CODE).any():
            found = parse(name, log.decimal)
            if _share(found) > 0:
                parsed[name] = found
    tried = log.decimal or "."
    shown = {found.shown_decimal for found in parsed.values() if _share(found) > 0.5} - {None}
    if log.decimal is None and len(shown) == 1:
        log.decimal = shown.pop()
    undecided = {
        name: found for name, found in parsed.items() if found.two_ways and _share(found) > 0.5
    }
    if undecided and log.decimal is None:
        log.decimal = _likelier_decimal(frame, undecided, log)
    if log.decimal not in (None, tried):
        parsed |= {name: parse(name, log.decimal) for name in undecided}
    if log.decimal:
        log.assumptions.append(
            f"The decimal mark is a {'point' if log.decimal == '.' else 'comma'}."
        )
    return parsed


def _likelier_decimal(frame: pd.DataFrame, undecided: dict[str, Numbers], log: ReadLog) -> str:
    """Choose where every marked number has three digits after its one mark, as 1,234 has."""
    name, found = next(iter(undecided.items()))
    example = found.two_ways or ""
    mark, other = (",", ".") if "," in example else (".", ",")
    # Bare hundreds beside such numbers show that the mark groups thousands: 980, then 1,043.
    if any(matching(frame[column], r"\D*[1-9]\d\d\D*").any() for column in undecided):
        return other
    if mark == "." and log.separator not in (";", "\t"):
        return "."
    decimal = "," if log.separator == ";" else "."
    meant = example.replace(mark, "." if decimal == mark else "")
    log.doubts.append(
        f"{quoted(example)} in {quoted(name)} could have a decimal mark or a thousands mark. It is "
        f"read as {meant}. If that is wrong, set the decimal mark to "
        f"{'point' if decimal == ',' else 'comma'}."
    )
    return decimal


def _with_percent(
    name: str, values: Floats, marked: Mask, frame: pd.DataFrame, log: ReadLog
) -> Floats:
    """Read 12% as 0.12, as a spreadsheet does, unless the file counts in percent elsewhere."""
    if not marked.any():
        return values
    bare = values[~marked & (np.abs(values) > 0)]
    if not len(bare):
        twins = (frame[other] for other in frame if is_numeric(frame[other]))
        own = pd.Series(values, frame.index)
        bare = next((twin.dropna().to_numpy() for twin in twins if _tracks(own, twin)), bare)
    if len(bare):
        as_written = np.median(np.abs(bare)) > np.median(np.abs(values[marked])) / 10
    else:
        as_written = bool(re.search("(?i)%|pct|percent", name))
    log.notes.append(f"In {quoted(name)}, 12% is read as {12 if as_written else 0.12}.")
    return values if as_written else np.where(marked, values / 100, values)


def _tracks(percents: pd.Series, other: pd.Series) -> bool:
    """Whether another column holds much the same figures, as percentages or as fractions."""
    percents = percents.where(np.isfinite(percents))
    spread = percents.std()
    return any((percents - other * factor).abs().median() < spread / 2 for factor in (1, 100))


def _note_oddities(name: str, found: Numbers, log: ReadLog) -> None:
    if found.unit:
        log.notes.append(f"{quoted(name)} is read without its unit, {quoted(found.unit)}.")
    if found.mixed_marks:
        log.doubts.append(
            f"{quoted(name)} mixes decimal points with decimal commas. Both are read as decimals."
        )
