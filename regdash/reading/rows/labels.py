"""Rows whose label says that they may sum up others."""

import numpy as np
import pandas as pd

from regdash.metrics.pairs import Mask
from regdash.table.cell_bytes import CellBytes
from regdash.table.numbers import matching
from regdash.table.table import Table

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


def labelled_as_summary(table: Table) -> Mask:
    """In any column: "Total" can stand among dates or ids too."""
    labelled = np.zeros(len(table), bool)
    blank = {column.name for column in table.plan.columns if column.settled_by == "nothing"}
    for name in set(table.text_columns) - blank:
        labelled |= _has_label(table.frame[name])
    for cells in table.unreadable.values():
        labelled[table.frame.index.get_indexer(cells.index[_has_label(cells)])] = True
    return labelled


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
