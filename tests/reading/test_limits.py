import gzip
import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from regdash import InputError
from regdash.reading.limits import MAX_COLUMNS, MB, Limits
from regdash.reading.read import read_source
from tests.reading.test_reading import written

LIMITS = Limits.from_environment()


def test_the_limits_are_no_lower_than_promised():
    largest = LIMITS.for_file(1000 * MB)
    largest.check_shape(25_000_000, 12)
    largest.check_shape(60_000, 5000)
    with pytest.raises(InputError, match="would take over 2,288 MB"):
        largest.check_shape(25_000_000, 13)


def test_one_setting_lowers_every_limit(monkeypatch):
    monkeypatch.setenv("REGDASH_MAX_MB", "1")
    for data, message in (
        (b"1,2\n" * 300_000, "over the limit of 1 MB"),
        (b"1,2\n" * 25_001, "over the limit of 25,000"),
        (gzip.compress(b"1,2\n" * 100_000), "would take over"),
    ):
        with pytest.raises(InputError, match=message):
            read_source(data)
    assert Limits.from_environment(most=50).megabytes == 1
    monkeypatch.delenv("REGDASH_MAX_MB")
    assert Limits.from_environment(most=50).megabytes == 50


def test_too_many_rows():
    with pytest.raises(InputError, match="25,000,001 rows, over the limit"):
        read_source(b"a,b\n" + b"1,2\n" * 25_000_001)


def test_too_many_columns():
    with pytest.raises(InputError, match="5,001 columns, over the limit"):
        read_source((b"1," * MAX_COLUMNS + b"1\n") * 3)


def test_too_large_a_file_is_not_opened(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(LIMITS.bytes + 1)
    with pytest.raises(InputError, match="over the limit of 1,000 MB"):
        read_source(tmp_path / "big.csv")


def test_parquet_is_judged_by_its_metadata(monkeypatch):
    monkeypatch.setenv("REGDASH_MAX_MB", "1")
    with pytest.raises(InputError, match="25,001 rows"):
        read_source(pd.DataFrame({"a": range(25_001)}).to_parquet())


def test_a_workbook_with_one_far_cell():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["ZZ1000000"] = 1, 2
    book.save(buffer)
    with pytest.raises(InputError, match=r"(?i)cell.* limit"):
        read_source(buffer.getvalue())


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with a Linux resource limit")
def test_a_gzip_bomb_is_refused_in_less_memory_than_it_unpacks_to(tmp_path):
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(b"1,2\n" * 2**22) * 300)
    code = (
        "import resource, sys; from regdash.cli import main; import regdash.api;"
        "used = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize();"
        "resource.setrlimit(resource.RLIMIT_AS, (used + 400 * 2**20,) * 2);"
        "sys.exit(main(['report', sys.argv[1]]))"
    )
    run = subprocess.run(
        [sys.executable, "-c", code, tmp_path / "bomb.gz"], capture_output=True, text=True
    )
    assert (run.returncode, "Once unpacked" in run.stderr) == (2, True)


def with_member_changed(book, member, change):
    def write(buffer):
        with (
            zipfile.ZipFile(io.BytesIO(book)) as old,
            zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as new,
        ):
            for name in old.namelist():
                new.writestr(name, change(old.read(name)) if name == member else old.read(name))

    return written(write)


def repeated_ods_cells():
    book = written(
        lambda b: pd.DataFrame({"a": ["x" * 500]}).to_excel(b, engine="odf", index=False)
    )
    return with_member_changed(
        book,
        "content.xml",
        lambda xml: xml.replace(
            b"<table:table-row", b'<table:table-row table:number-rows-repeated="9000"'
        ).replace(b"<table:table-cell", b'<table:table-cell table:number-columns-repeated="4000"'),
    )


def shared_strings():
    book = written(lambda b: pd.DataFrame({"a": ["long"] * 20_000}).to_excel(b, engine="openpyxl"))
    inline, shared = b't="inlineStr"><is><t>long</t></is>', b't="s"><v>0</v>'
    buffer = io.BytesIO(
        with_member_changed(
            book, "xl/worksheets/sheet1.xml", lambda xml: xml.replace(inline, shared)
        )
    )
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'x' * 500_000}</t></si></sst>")
    return buffer.getvalue()


def parquet(column, **options):
    table = pa.table(
        {"actual": np.arange(len(column)) % 7, "predicted": np.ones(len(column)), "extra": column}
    )
    return written(
        lambda buffer: pq.write_table(
            table, buffer, compression="zstd", store_schema=False, **options
        )
    )


def wide_header(rows, row):
    return gzip.compress(",".join(f"c{k}" for k in range(4000)).encode() + b"\n" + row * rows, 1)


def records(record):
    return json.dumps([record(k) for k in range(4900)] * 12).encode()


EXPANDING = {
    "repeated cells": repeated_ods_cells,
    "shared strings": shared_strings,
    "repeated strings": lambda: parquet(
        pa.DictionaryArray.from_arrays(np.zeros(50_000, np.int8), ["x" * 100_000])
    ),
    "strings with one start": lambda: parquet(
        pa.repeat("x" * 100_000, 2500),
        use_dictionary=False,
        column_encoding={"extra": "DELTA_BYTE_ARRAY"},
    ),
    "short rows": lambda: wide_header(70_000, b"1,2\n"),
    "blank cells": lambda: wide_header(20_000, b"1,2" + b"," * 3998 + b"\n"),
    "differing keys": lambda: records(lambda k: {f"k{k}": 1}),
    "differing inner keys": lambda: records(lambda k: {"a": {f"k{k}": 1}}),
    "empty records": lambda: gzip.compress(b"[" + b"{}," * 20_000_000 + b"{}]", 1),
}


@pytest.mark.parametrize("kind", EXPANDING)
def test_a_small_file_that_would_expand_is_refused(kind):
    data = EXPANDING[kind]()
    assert len(data) < 1.5 * MB
    with pytest.raises(InputError, match="would take over"):
        read_source(data)


def test_long_lists_in_parquet_are_left_unread():
    lists = pa.FixedSizeListArray.from_arrays(np.zeros(1_000_000, np.int8), 100_000)
    table = read_source(parquet(lists))
    assert table.columns == ["actual", "predicted"]
    assert table.log.notes == ["Left out, as each cell holds several values: “extra”."]
