"""How much input regdash takes, checked before the memory is spent."""

from regdash.errors import InputError

MAX_BYTES = 1000 * 2**20
MAX_ROWS = 25_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 300_000_000
MAX_SHEET_CELLS = 50_000_000


def check_bytes(size: int, subject: str = "The file is") -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{subject} over the limit of {MAX_BYTES // 2**20:,} MB. "
            "Keep only the columns that you need, or split the file."
        )


def check_unpacked_bytes(size: int) -> None:
    check_bytes(size, "Once unpacked, the file is")


def check_shape(rows: int, columns: int, most_cells: int = MAX_CELLS) -> None:
    for count, limit, noun in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, most_cells, "cells"),
    ):
        if count > limit:
            raise InputError(
                f"The table has {count:,} {noun}, over the limit of {limit:,}. "
                "Keep only the rows and columns that you need."
            )
