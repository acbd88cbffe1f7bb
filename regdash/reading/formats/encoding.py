"""Turn bytes into UTF-8 with plain line ends, and refuse what is no text at all."""

import re
from dataclasses import replace

import chardet

from regdash.errors import InputError
from regdash.table.plan import ReadPlan

# A table has too few words to choose among more: with Cyrillic, Japanese and Korean code pages
# among these, nearly a third of Western European files are misread.
_CANDIDATES = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252", "gb18030")
_DOCUMENT = re.compile(rb"%PDF|\s*<(?i:!doctype|html|table|\?xml)")
_NOT_A_TABLE = (
    "This is not a table that regdash can read. Use CSV in UTF-8, Excel, Parquet or JSON."
)


def as_utf8(data: bytes, plan: ReadPlan) -> tuple[bytes, ReadPlan]:
    if not re.search(rb"\S", data):
        raise InputError("The file is empty. Choose one with actual and predicted values.")
    chosen, text = plan.options.encoding, data
    encoding = (
        chosen
        or chardet.detect(
            data, max_bytes=len(data), include_encodings=_CANDIDATES, compat_names=False
        )["encoding"]
    )
    if encoding not in ("ascii", "utf-8") or not data[-1:].isascii():  # a letter may be cut off
        try:
            decoded = data.decode(encoding or "utf-8", "strict" if chosen else "replace")
        except UnicodeDecodeError:
            raise InputError("The file is not in that encoding. Choose another.") from None
        text = decoded.removeprefix("\ufeff").encode()
    if _DOCUMENT.match(text) or len(re.findall(rb"[\0-\x08]", text[:4000])) > max(
        3, len(text[:4000]) / 20
    ):
        raise InputError(_NOT_A_TABLE)
    legacy = encoding and not encoding.startswith("utf") and text != data
    line = _first_line_beyond_ascii(data) if legacy else b""
    return _with_plain_line_ends(text), replace(plan, encoding=encoding, legacy_line=line)


def _first_line_beyond_ascii(data: bytes) -> bytes:
    found = re.search(rb"[\x80-\xff]", data)
    place = found.start() if found else 0
    start = max(data.rfind(b"\n", 0, place) + 1, place - 30)
    return data[start : start + 200].splitlines()[0]


def _with_plain_line_ends(text: bytes) -> bytes:
    """Every line then ends in a line feed, and holds no NUL."""
    if b"\r" in text and re.search(rb"\r(?!\n)", text):
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text.replace(b"\0", b"") if b"\0" in text else text
