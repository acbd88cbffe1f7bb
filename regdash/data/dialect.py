"""Work out how the cells of a text file are separated."""

import io
import re
from collections.abc import Iterator

import numpy as np

from regdash.data.layout import COMMENT, HEAD_ROWS, RULE, Head
from regdash.data.numbers import looks_numeric
from regdash.errors import InputError
from regdash.metrics.pairs import Mask

_BY_PREFERENCE = "\t;|, "
_HEAD_BYTES = 2**17
_LONGEST_LINE = 2**23


def opening_lines(data: bytes) -> list[bytes]:
    """Enough whole lines to judge the file by, however wide it is."""
    lines: list[bytes] = []
    stream = io.BytesIO(data)
    while len(lines) < 30 or (len(lines) < HEAD_ROWS and stream.tell() < _HEAD_BYTES):
        line = stream.readline(_LONGEST_LINE)
        if len(line) == _LONGEST_LINE:
            raise InputError(
                f"Line {len(lines) + 1} is over {_LONGEST_LINE // 2**20} MB long. "
                "regdash needs a table with one row on each line."
            )
        if not line:
            break
        lines.append(line)
    return lines


def records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the index of the line that it starts on; a quoted cell may span lines."""
    if separator == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    lines = [line if line.endswith(("\n", "\r")) else line + "\n" for line in lines]
    cell = re.compile(rf' *+(?:"((?:[^"]++|"")*+)"?)?([^{separator}\r\n]*+)([{separator}]?)')
    text, position, start = "".join(lines), 0, 0
    while start < len(lines):
        cells, stop, end = [], start + 1, position + len(lines[start])
        if '"' not in (line := lines[start].rstrip("\r\n")):
            cells = line.split(None if separator == " " else separator) if line else []
        else:
            for found in cell.finditer(text, position):
                cells.append((found[1] or "").replace('""', '"') + found[2])
                if not found[3]:
                    break
            while stop < len(lines) and end <= found.end():
                stop, end = stop + 1, end + len(lines[stop])
        yield start, cells
        start, position = stop, end


def split_head(lines: list[str], separator: str) -> Head:
    found = list(records([re.sub("\r(?!\n)", " ", line) for line in lines], separator))
    return Head([cells for _, cells in found], [start + 1 for start, _ in found])


def best_split(lines: list[str]) -> tuple[str, Head]:
    text = "".join(lines)
    candidates = [mark for mark in _BY_PREFERENCE if mark in text] or [","]
    best: tuple[float, str, Head] | None = None
    for separator in candidates:
        if best and not _could_improve(separator, best[1], best[2]):
            continue
        head = split_head(lines, separator)
        # Splitting prose at its spaces can give any number of cells.
        if (
            best is not None
            and head.rows
            and max(map(len, head.rows)) > 50 * max(best[2].width, 20)
        ):
            continue
        score = fitness(head) if len(candidates) > 1 else 0
        if best is None or score > best[0] + 0.05:
            best = score, separator, head
    assert best is not None
    return best[1], best[2]


def _could_improve(separator: str, chosen: str, head: Head) -> bool:
    if not is_fully_named(head):
        return True
    # Tabs count as spaces, so a split at spaces would only add cuts inside the cells.
    above = head.rows[: head.first_data_row]
    return (separator, chosen) != (" ", "\t") and any(separator in "".join(row) for row in above)


def is_fully_named(head: Head) -> bool:
    """Whether even rows with numbers stand below a word for each of their cells."""
    if head.width < 2 or not head.body:
        return False
    named = (head.worded[: head.first_data_row].sum(axis=1) == head.width).any()
    return bool(named) and all(len(head.rows[index]) == head.width for index in head.body)


def fitness(head: Head) -> float:
    """How much the split looks like a table: even rows, whole numbers, a header that fits."""
    if head.width < 2:
        return 0
    rows = head.body or range(len(head.rows))
    even = np.mean([len(head.rows[index]) == head.width for index in rows])
    if not head.body:
        return float(even)
    above = [
        row
        for row, words in zip(head.rows[: head.first_data_row], head.worded, strict=False)
        if words.sum() >= 2
    ]
    header_fits = max(
        ((len(row) == head.width) + (abs(len(row) - head.width) <= 1) for row in above), default=0
    )
    leftovers = np.mean(
        [bool(re.search(r"\d[\t;|]|[\t;|]\d", "\0".join(head.rows[i]))) for i in rows]
    )
    columns = int(head.number_columns.sum())
    return float(
        2 * even + min(columns, 2) + 0.6 * header_fits + 0.5 * columns / head.width - leftovers
    )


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


def cut_line(line: str, cuts: list[int]) -> str:
    """Put tabs at the cuts, moving each back to a space where a cell has grown across it."""
    edges = [0, *(cut if cut >= len(line) else line.rfind(" ", 0, cut + 1) + 1 for cut in cuts)]
    ends = [*edges[1:], len(line)]
    return "\t".join(line[start:end].strip() for start, end in zip(edges, ends, strict=True)) + "\n"
