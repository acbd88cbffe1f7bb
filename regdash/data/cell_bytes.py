"""A column of text as one run of UTF-8, for checks that would be slow cell by cell."""

import numpy as np
import pandas as pd
import pyarrow as pa


class CellBytes:
    def __init__(self, text: pd.Series) -> None:
        cells = pa.array(text.array, pa.large_string())
        if isinstance(cells, pa.ChunkedArray):
            cells = cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()
        _, offsets, self.content = cells.buffers()
        self.cells = cells
        self.edges = np.frombuffer(offsets, np.int64)[cells.offset :][: len(cells) + 1]
        """Where each cell starts, and where the last one ends."""

    def at(self, position: int) -> np.ndarray:
        """Each cell's byte there, counted from its end if negative; a neighbour's if too short."""
        content = np.frombuffer(self.content or b"\0", np.uint8)
        places = self.edges[1:] if position < 0 else self.edges[:-1]
        return content.take(places + position if position else places, mode="clip")
