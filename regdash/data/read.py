"""The one way in: a path, bytes or a data frame becomes a Table. Content decides, not the name."""

import gzip
import io
import os
import re
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

import pandas as pd

from regdash.data.delimited import read_delimited
from regdash.data.frames import plain_frame
from regdash.data.limits import MAX_BYTES, check_bytes, check_unpacked_bytes
from regdash.data.records import read_json, read_parquet
from regdash.data.sheets import check_sheet_extents, read_sheet
from regdash.data.table import Progress, ReadLog, ReadOptions, Table
from regdash.data.text import as_utf8
from regdash.data.tidy import tidy
from regdash.errors import InputError
from regdash.formatting import quoted

# Any comment lines or Markdown fence, then the start of an object or of a list of rows.
_JSON = re.compile(rb'(?:\s*+(?:#|//|```).*+)*+\s*+(\{\s*["}]|\[\s*(?:[{\]]|\[\s*(?:"|[^\]]*,)))')
_AUTOMATIC = ReadOptions()


def read_source(source: Any, options: ReadOptions = _AUTOMATIC) -> Table:
    """Read a path, bytes, an open file, or anything that pandas makes a data frame of."""
    if isinstance(source, Table):
        return source
    if isinstance(source, str | os.PathLike):
        return read_bytes(file_bytes(Path(source)), Path(source).name, options)
    if hasattr(source, "read"):
        source = source.read(MAX_BYTES + 1)
        source = source.encode() if isinstance(source, str) else source
    if isinstance(source, bytes):
        return read_bytes(source, "data", options)
    try:
        frame = source.to_pandas() if hasattr(source, "to_pandas") else pd.DataFrame(source)
    except (TypeError, ValueError) as error:
        raise InputError(f"The data cannot be made into a table: {error}") from None
    log = ReadLog()
    return _table("data", tidy(plain_frame(frame, log), options, log), log)


def file_bytes(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size)
        if path.is_file():
            return path.read_bytes()
        with path.open("rb") as stream:
            return stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"Cannot read {quoted(str(path))}: {error.strerror}. Check the path."
        ) from None


def read_bytes(
    data: bytes,
    name: str,
    options: ReadOptions = _AUTOMATIC,
    progress: Progress = lambda fraction: None,
) -> Table:
    check_bytes(len(data))
    log, layout = ReadLog(), None
    data = _unpacked(data)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        frame, layout = read_sheet(data, options, log)
    elif data.startswith(b"PAR1") and not data[4:5].isalnum() and data[4:5] not in b",;\t _":
        frame = read_parquet(data, log)
    else:
        data = as_utf8(data, options.encoding, log)
        if found := _JSON.match(data):
            frame = read_json(data, found.start(1), log)
        else:
            frame, layout = read_delimited(data, options, log, progress)
    del data
    return _table(name, tidy(frame, options, log, layout.header if layout else None), log)


def _table(name: str, frame: pd.DataFrame, log: ReadLog) -> Table:
    if frame.empty:
        raise InputError("The table has no rows of data. Export it again with its data.")
    return Table(name, frame, log)


def _unpacked(data: bytes) -> bytes:
    """Open gzip, and a zip of one file. Workbooks are zips too, and are only measured."""
    try:
        if data.startswith(b"\x1f\x8b"):
            data = _read_within_limit(gzip.GzipFile(fileobj=io.BytesIO(data)))
        if not data.startswith(b"PK\x03\x04"):
            return data
        archive = zipfile.ZipFile(io.BytesIO(data))
        check_unpacked_bytes(sum(member.file_size for member in archive.infolist()))
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            check_sheet_extents(archive)
            return data
        files = [
            name for name in archive.namelist() if not re.search(r"/$|^__MACOSX|\.DS_Store", name)
        ]
        if len(files) != 1:
            raise InputError(f"The zip holds {len(files)} files. Unpack it and choose one.")
        return _unpacked(_read_within_limit(archive.open(files[0])))
    except InputError:
        raise
    except (OSError, EOFError, ValueError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:
        raise InputError(
            f"The file cannot be unpacked ({error}). Save or download it again."
        ) from None


def _read_within_limit(stream: IO[bytes] | gzip.GzipFile) -> bytes:
    start = stream.read(MAX_BYTES // 10)
    # Measure the rest without keeping it, so that a bomb is refused in little memory.
    size = len(start)
    while chunk := stream.read(2**22):
        check_unpacked_bytes(size := size + len(chunk))
    if size == len(start):
        return start
    stream.seek(0)
    return stream.read()
