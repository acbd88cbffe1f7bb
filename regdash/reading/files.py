"""Get at a file's bytes: from a path, a folder, gzip or a zip."""

import gzip
import io
import re
import zipfile
import zlib
from pathlib import Path
from typing import IO

from regdash.errors import InputError
from regdash.formatting import quoted
from regdash.reading.limits import Limits

Parts = dict[str, bytes]
"""The Parquet files of a folder, by their path in it."""

_PART = re.compile(r"(?:.*/)?[^/._][^/]*\.parquet")
_DEEPEST = 4


def file_bytes(path: Path, limits: Limits) -> bytes:
    """A folder comes as a zip of its Parquet files, as someone would upload it."""
    try:
        if path.is_dir():
            return _zipped(path, limits)
        limits.for_file(path.stat().st_size)
        if path.is_file():
            return path.read_bytes()
        with path.open("rb") as stream:
            return stream.read(limits.bytes + 1)
    except OSError as error:
        raise InputError(
            f"Cannot read {quoted(str(path))}: {error.strerror}. Check the path."
        ) from None


def _zipped(folder: Path, limits: Limits) -> bytes:
    # Below the folder itself, only partitions count: region=north/part-0.parquet.
    patterns = ("*=*/" * depth + "*.parquet" for depth in range(_DEEPEST + 1))
    parts = sorted(path for pattern in patterns for path in folder.glob(pattern) if path.is_file())
    if not parts:
        raise IsADirectoryError(0, "it is a folder without Parquet files")
    limits.for_file(sum(path.stat().st_size for path in parts))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", strict_timestamps=False) as archive:
        for path in parts:
            archive.write(path, path.relative_to(folder))
    return buffer.getvalue()


def unpacked(data: bytes, limits: Limits) -> bytes | Parts:
    """Open gzip, and a zip of one file or of Parquet parts. A workbook is only measured."""
    try:
        for _ in range(_DEEPEST):
            if data.startswith(b"\x1f\x8b"):
                data = _read_within_limit(gzip.GzipFile(fileobj=io.BytesIO(data)), limits)
                continue
            if not data.startswith(b"PK\x03\x04"):
                return data
            archive = zipfile.ZipFile(io.BytesIO(data))
            limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                return data
            files = [
                name
                for name in archive.namelist()
                if not re.search(r"/$|^__MACOSX|(^|/)(\.|_[A-Za-z_0-9]+$)", name)
            ]
            if files and all(map(_PART.fullmatch, files)):
                return {
                    name: _read_within_limit(archive.open(name), limits) for name in sorted(files)
                }
            if len(files) != 1:
                raise InputError(f"The zip holds {len(files)} files. Unpack it and choose one.")
            data = _read_within_limit(archive.open(files[0]), limits)
    except InputError:
        raise
    except (OSError, EOFError, ValueError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:
        raise InputError(
            f"The file cannot be unpacked ({error}). Save or download it again."
        ) from None
    raise InputError("The file is packed many times over. Unpack it first.")


def _read_within_limit(stream: IO[bytes] | gzip.GzipFile, limits: Limits) -> bytes:
    start = stream.read(limits.bytes // 10)
    # Measure the rest without keeping it, so that a bomb is refused in little memory.
    size = len(start)
    while chunk := stream.read(2**22):
        limits.check_unpacked(size := size + len(chunk))
    if size == len(start):
        return start
    stream.seek(0)
    return stream.read(size)
