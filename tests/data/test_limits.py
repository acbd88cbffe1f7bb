import gzip
import io
import subprocess
import sys

import openpyxl
import pandas as pd
import pytest

from regdash import InputError
from regdash.data import limits
from regdash.data.read import read_source


def test_the_limits_are_no_lower_than_promised():
    assert limits.MAX_BYTES >= 500 * 2**20
    assert limits.MAX_ROWS >= 20_000_000
    assert limits.MAX_COLUMNS >= 2000


def test_too_many_rows():
    with pytest.raises(InputError, match="25,000,001 rows, over the limit"):
        read_source(b"a,b\n" + b"1,2\n" * (limits.MAX_ROWS + 1))


def test_too_many_columns():
    with pytest.raises(InputError, match="5,001 columns, over the limit"):
        read_source((b"1," * limits.MAX_COLUMNS + b"1\n") * 3)


def test_too_large_a_file_is_not_opened(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(InputError, match="over the limit of 1,000 MB"):
        read_source(tmp_path / "big.csv")


def test_parquet_is_judged_by_its_metadata(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    with pytest.raises(InputError, match="11 rows"):
        read_source(pd.DataFrame({"a": range(11)}).to_parquet())


def test_a_workbook_with_one_far_cell():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["ZZ1000000"] = 1, 2
    book.save(buffer)
    with pytest.raises(InputError, match="cells, over the limit"):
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
