"""Turn bytes into text, and refuse what is no text at all."""

import math
import re

from charset_normalizer import from_bytes

from regdash.data.table import ENCODINGS, ReadLog
from regdash.errors import InputError

# What spreadsheets and scripts save in. A table has too few words to choose among all there are.
# Without ASCII among them, the library would let another encoding outscore sound UTF-8.
_LIKELY_ENCODINGS = [
    "ascii",
    "utf_8",
    "utf_16",
    "utf_32",
    "cp1252",
    "cp1251",
    "gb18030",
    "cp932",
    "cp949",
]
_DOCUMENT = re.compile(rb"%PDF|\s*<(?i:!doctype|html|table|\?xml)")
_NOT_A_TABLE = (
    "This is not a table that regdash can read. Use CSV in UTF-8, Excel, Parquet or JSON."
)


def as_utf8(data: bytes, encoding: str | None, log: ReadLog) -> bytes:
    # Short chunks keep a header's few letters from being lost among the numbers. Those score as
    # "messy" text in any encoding, hence the lenient threshold.
    match = from_bytes(
        data,
        chunk_size=128,
        threshold=math.inf if encoding else 0.5,
        cp_isolation=[encoding] if encoding else _LIKELY_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError(
            "The file is not in that encoding. Choose another." if encoding else _NOT_A_TABLE
        )
    text = data if match.encoding in ("ascii", "utf_8") and not match.bom else match.output()
    if not re.search(rb"\S", text):
        raise InputError("The file is empty. Choose one with actual and predicted values.")
    controls = len(re.findall(rb"[\0-\x08]", text[:4000]))
    if _DOCUMENT.match(text) or controls > max(3, len(text[:4000]) / 20):
        raise InputError(_NOT_A_TABLE)
    if not (encoding or match.encoding.startswith("utf") or text == data):
        word = next(word for word, codec in ENCODINGS.items() if codec == match.encoding)
        log.notes.append(f"The text is read as {word}. If letters look wrong, set the encoding.")
    return text
