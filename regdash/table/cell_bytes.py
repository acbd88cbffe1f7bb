"""A column of text as one run of UTF-8, for checks that would be slow cell by cell."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def strings(cells: Any) -> Any:
    """Text from a list, NumPy, pandas or Arrow, as one Arrow array."""
    if isinstance(cells, pd.Series | pd.Index):
        cells = cells.astype("str").array
    if not isinstance(cells, pa.Array | pa.ChunkedArray):
        cells = pa.array(cells, pa.large_string())
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()
    return cells if cells.type == pa.large_string() else cells.cast(pa.large_string())


class CellBytes:
    def __init__(self, text: Any) -> None:
        cells = strings(text)
        _, offsets, self.content = cells.buffers()
        self.cells = cells
        self.edges = np.frombuffer(offsets, np.int64)[cells.offset :][: len(cells) + 1]
        """Where each cell starts, and where the last one ends."""

    def at(self, position: int) -> np.ndarray:
        """Each cell's byte there, counted from its end if negative; a neighbour's if too short."""
        content = np.frombuffer(self.content or b"\0", np.uint8)
        places = self.edges[1:] if position < 0 else self.edges[:-1]
        return content.take(places + position if position else places, mode="clip")

    def holds(self, characters: str) -> bool:
        """Whether any of the characters occurs in any cell."""
        content = bytes(memoryview(self.content or b"")[self.edges[0] : self.edges[-1]])
        return any(character.encode() in content for character in characters)

    def swapped(self, a: str, b: str) -> Any:
        """With two ASCII characters in each other's places."""
        content = bytes(self.content or b"").translate(
            bytes.maketrans((a + b).encode(), (b + a).encode())
        )
        buffers = [*self.cells.buffers()[:2], pa.py_buffer(content)]
        return pa.Array.from_buffers(
            self.cells.type, len(self.cells), buffers, offset=self.cells.offset
        )

    def trimmed(self) -> Any:
        """Without outer spaces, and null if blank. Most columns need only a look at their ends."""
        # As signed bytes, all that is not ASCII comes below the space too.
        ends = (self.at(end).view(np.int8).min(initial=127) for end in (0, -1))
        if (
            min(ends) > ord(" ")
            and np.count_nonzero(np.diff(self.edges) == 0) == self.cells.null_count
        ):
            return self.cells
        text = pc.utf8_trim_whitespace(self.cells)
        return pc.if_else(pc.equal(text, ""), None, text)
