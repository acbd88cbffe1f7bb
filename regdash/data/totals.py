"""Find rows that sum up other rows. A label only suggests it; the numbers have to show it."""

import numpy as np
import pandas as pd

from regdash.data.cell_bytes import CellBytes
from regdash.data.numbers import matching
from regdash.data.table import ReadLog
from regdash.formatting import places
from regdash.metrics.pairs import Floats, Mask

_SUMS = "|".join(
    extent + word
    for extent in ("", "grand ", "sub", "sub-", "sub ", "zwischen", "gesamt")
    for word in ("total", "totals", "sum", "summe", "ergebnis")
)
_WORDS = (
    f"{_SUMS}|totale|totales|totaal|totalt|totaalt|gesamt|insgesamt|suma|soma|somme|razem|toplam"
    "|celkem|all|overall|ytd|итого|всего|合计|总计|小计|合計|总計|小計|総計|합계"
    "|mean|average|avg|mittelwert|moyenne|promedio|median|min|max|minimum|maximum|std|stdev|sd|count"
    "|mae|mse|rmse|mape|r2|r²"
)
_LAST_WORDS = "total|subtotal|ergebnis"
_LABEL = rf"(?i:(?:{_WORDS})(?:\W.{{0,30}})?|.{{1,30}} (?:{_LAST_WORDS}))"
_MOST_SUMMARIES = 20_000


def total_rows(
    frame: pd.DataFrame, numbers: list[Floats], numberless: Mask, log: ReadLog
) -> list[int]:
    if not numbers or len(frame) < 3:
        return []
    labelled = np.zeros(len(frame), bool)
    for label in _leading(frame, "O"):
        labelled |= _has_label(label)
    candidates = np.flatnonzero(labelled & ~numberless).tolist()
    if not candidates:
        last = len(frame) - 1 - int(np.argmin(numberless[::-1]))
        return [last] if _is_unlabelled_total(frame, numbers, last) else []
    if len(candidates) > _MOST_SUMMARIES:
        return []
    ordinary = ~(labelled | numberless)
    overall = np.array([_summaries(values[ordinary]) for values in numbers])
    totals = []
    for start, row in zip([0, *candidates], candidates, strict=False):
        run = slice(start, row)
        recent = np.array([_summaries(values[run][ordinary[run]], few=True) for values in numbers])
        stated = np.array([values[row] for values in numbers], float)
        agreeing = _agree(stated[:, None], np.hstack([overall, recent])).sum(axis=0).max()
        filled = np.isfinite(stated).sum()
        if agreeing >= max(min(2, filled), filled / 2):
            totals.append(row)
    # A few matches among many such labels are chance: "Max" may be somebody's name.
    if len(candidates) >= 6 and len(totals) < len(candidates) / 2:
        return []
    last_ordinary = len(frame) - 1 - int(np.argmax(ordinary[::-1]))
    if unproven := [row for row in candidates if row > last_ordinary and row not in totals]:
        log.doubts.append(
            f"The label on {places(log.row_word, frame.index[unproven])} suggests a summary, "
            "but the numbers do not match one, so it counts as data. If it is not, set it aside."
        )
    return totals


def _leading(frame: pd.DataFrame, kinds: str) -> list[pd.Series]:
    """The columns where a row's label would stand."""
    return [frame[name] for name in frame.columns[:4] if frame[name].dtype.kind in kinds][:2]


def _has_label(column: pd.Series) -> Mask:
    if isinstance(column.dtype, pd.CategoricalDtype):
        found = np.append(matching(column.cat.categories, _LABEL), False)
        return found[column.cat.codes] if found.any() else np.zeros(len(column), bool)
    # Two bytes rule out nearly every cell of a column of ids, ten times faster than the pattern.
    text = CellBytes(column)
    found = _has_bytes_of(text, _WORDS, 0, 1) | _has_bytes_of(text, _LAST_WORDS, -2, -1)
    found[found] = matching(text.cells.filter(found), _LABEL)
    return found


def _has_bytes_of(text: CellBytes, words: str, first: int, second: int) -> Mask:
    known = np.zeros((256, 256), bool)
    for word in f"{words}|{words.upper()}|{words.title()}".encode().split(b"|"):
        known[word[first], word[second]] = True
    return known.take(text.at(first).astype(np.uint16) << 8 | text.at(second))


def _summaries(values: Floats, few: bool = False) -> list[float]:
    """The sum and mean, and unless `few` the other statistics that people add below a table."""
    known = values[np.isfinite(values)].astype(float)
    if not len(known):
        return [np.nan] * (2 if few else 8)
    with np.errstate(all="ignore"):
        basic = [known.sum(), known.mean()]
        if few:
            return basic
        spreads = known.std(), known.std(ddof=int(len(known) > 1))
        return [*basic, np.median(known), known.min(), known.max(), *spreads, len(known)]


def _agree(stated: Floats, expected: Floats) -> Mask:
    """To the digits that are stated, or nearly so: rounded rows do not quite add up."""
    with np.errstate(all="ignore"):
        rounding = np.where(
            stated % 1 == 0, 0.5, np.where(np.round(stated, 1) == stated, 0.05, 0.005)
        )
        slack = np.clip(rounding, 2e-3 * np.abs(stated), 0.03 * np.abs(stated))
        return np.abs(stated - expected) <= slack


def _is_unlabelled_total(frame: pd.DataFrame, numbers: list[Floats], row: int) -> bool:
    """Without a label, most of the row's numbers must be sums, of too many rows for chance."""
    stated = [values for values in numbers if np.isfinite(values[row])]
    labels = _leading(frame, "OM")
    blank = bool(labels) and all(pd.isna(label.iloc[row]) for label in labels)

    def is_sum(values: Floats) -> bool:
        with np.errstate(all="ignore"):
            total = values[:row].sum()
            total = np.nansum(values[:row]) if np.isnan(total) else total
        enough = values[row] != 0 and np.isclose(values[row], total, rtol=1e-4, atol=0)
        # Values of both signs can add up to an ordinary one by chance.
        enough = enough and (blank or abs(values[row]) > np.nanmax(np.abs(values[:row]), initial=0))
        return bool(enough and np.count_nonzero(values[:row]) >= (2 if blank else 4))

    return sum(map(is_sum, stated[:20])) >= max(2, len(stated[:20]) / 2)
