"""Open a Parquet file, or the folder of them that Spark writes."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from regdash.errors import InputError
from regdash.reading.cells import Cells
from regdash.reading.formats.frames import open_frame
from regdash.reading.limits import CELL_BYTES, Limits
from regdash.table.plan import ReadPlan


def is_parquet(data: bytes) -> bool:
    """As against text whose first column is called PAR1."""
    return data.startswith(b"PAR1") and not data[4:5].isalnum() and data[4:5] not in b",;\t _"


def open_parquet(parts: Mapping[str, bytes], plan: ReadPlan, limits: Limits) -> Cells:
    """`parts` are by their path in the folder, where `region=north/` stands for a column."""
    import pyarrow.parquet as pq  # slow to import, and seldom needed

    tables, nested, rows, size = [], dict[str, None](), 0, 0
    try:
        for path, data in parts.items():
            about = pq.read_metadata(pa.BufferReader(data))
            chunks = _chunks_of_flat_columns(about)
            nested |= dict.fromkeys(
                c.path.split(".")[0] for c in about.schema if c.path not in chunks
            )
            limits.check_shape(rows := rows + about.num_rows, len(chunks))
            limits.check_expanded(size := size + _most_bytes(about, chunks))
            # As dictionaries, repeated strings cannot swell past what the file states.
            text = [c.path for c in about.schema if _is_dictionary_text(c, chunks.get(c.path))]
            file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=text)
            table = _flat(_read_within_limit(file, chunks, limits))
            limits.check_expanded(size := size + sum(map(_text_bytes, table.columns)))
            for name, value in re.findall(r"([^/=]+)=([^/]*)/", path):
                if name not in table.column_names:
                    table = table.append_column(name, pa.repeat(unquote(value), table.num_rows))
            tables.append(table)
        whole = pa.concat_tables(tables, promote_options="permissive")
        frame = whole.to_pandas(date_as_object=False, types_mapper=_exact_integers(whole))
    except InputError:
        raise
    except (pa.ArrowException, OSError, LookupError, ValueError, TypeError) as error:
        raise InputError(f"The Parquet file cannot be read ({error}). Export it again.") from None
    return open_frame(frame, replace(plan, format="Parquet", nested_columns=tuple(nested)), limits)


def _chunks_of_flat_columns(about: Any) -> dict[str, list[Any]]:
    """Those with at most one value a row. A list of one, as models save their output, counts."""
    groups = [about.row_group(index) for index in range(about.num_row_groups)]
    found = {c.path: [group.column(k) for group in groups] for k, c in enumerate(about.schema)}
    return {
        path: chunks
        for path, chunks in found.items()
        if sum(chunk.num_values for chunk in chunks) <= about.num_rows and ".key_value." not in path
    }


def _is_dictionary_text(column: Any, chunks: list[Any] | None) -> bool:
    deltas = any(code.startswith("DELTA") for chunk in chunks or () for code in chunk.encodings)
    return column.physical_type == "BYTE_ARRAY" and not deltas


def _most_bytes(about: Any, chunks: dict[str, list[Any]]) -> int:
    """What the columns can take once decoded, with repeated strings as dictionaries."""
    return sum(
        max(chunk.total_uncompressed_size, chunk.num_values * max(column.length, CELL_BYTES))
        for column in about.schema
        for chunk in chunks.get(column.path, ())
    )


def _read_within_limit(file: Any, chunks: dict[str, list[Any]], limits: Limits) -> pa.Table:
    """Strings that each build on the one before state no total, so those come a few at a time."""
    longest = sum(
        max(
            (c.total_uncompressed_size for c in own if "DELTA_BYTE_ARRAY" in c.encodings), default=0
        )
        for own in chunks.values()
    )
    if not (longest and file.metadata.num_rows):
        return file.read(list(chunks))
    batches, size = [], 0
    for batch in file.iter_batches(max(1, limits.expanded_bytes // longest), columns=list(chunks)):
        limits.check_expanded(size := size + batch.nbytes)
        batches.append(batch)
    return pa.Table.from_batches(batches)


def _flat(table: pa.Table) -> pa.Table:
    """With each field of a struct as a column, and each list of one as its value."""
    while any(pa.types.is_nested(kind) for kind in table.schema.types):
        table = table.flatten()
        for index, field in enumerate(table.schema):
            if pa.types.is_nested(field.type) and not pa.types.is_struct(field.type):
                filled = pc.if_else(
                    pc.equal(pc.list_value_length(table[index]), 0), None, table[index]
                )
                table = table.set_column(index, field.name, pc.list_element(filled, 0))
        table = table.replace_schema_metadata()
    return table


def _text_bytes(column: pa.ChunkedArray) -> int:
    """What a dictionary of strings takes once it is written out."""
    if not pa.types.is_dictionary(column.type) or pa.types.is_primitive(column.type.value_type):
        return 0
    lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
    return sum(pc.sum(part).as_py() or 0 for part in lengths)


def _exact_integers(table: pa.Table) -> Any:
    """pandas would turn whole numbers with gaps into floats, which changes long ids."""
    gaps = any(column.null_count for column in table.columns if column.type == pa.int64())
    return {pa.int64(): pd.Int64Dtype()}.get if gaps else None
