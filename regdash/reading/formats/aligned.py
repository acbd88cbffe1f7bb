"""Tables printed in columns, where only the alignment shows where cells part."""

from collections.abc import Sequence

import numpy as np

from regdash.metrics.pairs import Mask
from regdash.reading.layout import COMMENT, RULE
from regdash.table.numbers import looks_numeric


def aligned_cuts(lines: list[str]) -> list[int]:
    """The character positions at which the columns of a printed table part."""
    table = [line.rstrip() for line in lines if line.strip() and not RULE.fullmatch(line.strip())]
    counts = [0 if COMMENT.match(line) else looks_numeric(line.split()).sum() for line in table]
    data = [index for index, count in enumerate(counts) if count >= 2]
    if not data:
        return []
    rows = table[data[0] : data[-1] + 1]
    inked, by_rows = _inked(table[max(data[0] - 1, 0) : data[-1] + 1]), _inked(rows)
    starts, ends = (np.flatnonzero(np.diff(inked, prepend=0, append=0) == k) for k in (1, -1))
    # A word of the header with nothing below it belongs to the word one space away.
    bare = np.array([not by_rows[start:end].any() for start, end in zip(starts, ends, strict=True)])
    parted = (starts[1:] - ends[:-1] > 1) | ~(bare[1:] | bare[:-1])
    return ((ends[:-1] + starts[1:]) // 2)[parted].tolist()


def _inked(lines: list[str]) -> Mask:
    inked = np.zeros(max(map(len, lines)), bool)
    for line in lines:
        inked[: len(line)] |= np.array(list(line)) != " "
    return inked


def cut_line(line: str, cuts: Sequence[int]) -> str:
    """Put tabs at the cuts, moving each back to a space where a cell has grown across it."""
    edges = [0, *(cut if cut >= len(line) else line.rfind(" ", 0, cut + 1) + 1 for cut in cuts)]
    ends = [*edges[1:], len(line)]
    return "\t".join(line[start:end].strip() for start, end in zip(edges, ends, strict=True))
