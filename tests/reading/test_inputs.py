"""Ordinary input in unusual types and places."""

import io
import json
import shutil
import sys

import numpy as np
import pandas as pd
import pytest

import regdash
from regdash.cli import main
from tests.reading.test_reading import ACTUAL, FRAME, PREDICTED, ROWS, assert_same_values, read


def residuals(data, **options):
    analysis = regdash.analyze(data, **options)
    assert analysis.to_html() and json.dumps(analysis.to_dict(), ensure_ascii=False).encode()
    return analysis.models[0].pairs.residual.tolist()


@pytest.mark.parametrize(
    "line",
    [
        "# epoch {0}: loss 0.{0}",
        "2024-01-01 10:00:00,{0} INFO step {0}, loss=0.{0}",
        "epoch {0} loss 0.{0}",
    ],
)
@pytest.mark.parametrize("count", [40, 400, 5000])
@pytest.mark.parametrize("separator", ",\t")
def test_a_log_of_any_length_above_the_header(line, count, separator):
    log = "".join(line.format(k) + "\n" for k in range(count))
    text = log + f"actual,predicted\n{ROWS}".replace(",", separator)
    assert_same_values(text)
    assert_same_values(text, header=count + 1)
    assert read(text).frame.index[0] == count + 2


def test_parquet_with_nested_and_arrow_backed_columns():
    frame = FRAME.assign(day=pd.date_range("2024", periods=3)).convert_dtypes(
        dtype_backend="pyarrow"
    )
    assert regdash.analyze(frame).table.date_columns == ["day"]
    assert_same_values(frame.to_parquet())
    nested = FRAME.assign(
        predicted=[[value] for value in PREDICTED], meta=[{"k": 1}] * 3, v=[[1, 2]] * 3
    )
    assert_same_values(nested.to_parquet())
    assert read(nested.to_parquet()).columns == ["name", "actual", "predicted", "meta.k"]


def test_a_spark_folder_and_a_zip_of_it(tmp_path):
    FRAME.assign(year=[2023, 2024, 2024]).to_parquet(tmp_path / "out", partition_cols=["year"])
    (tmp_path / "out/_SUCCESS").touch()
    for path in (tmp_path / "out", shutil.make_archive(tmp_path / "all", "zip", tmp_path, "out")):
        frame = regdash.analyze(path).table.frame
        assert (frame["actual"].tolist(), frame["year"].tolist()) == (ACTUAL, [2023, 2024, 2024])


@pytest.mark.parametrize("save", [lambda frame: frame, pd.DataFrame.to_parquet])
def test_a_period_index_is_the_time(save):
    analysis = regdash.analyze(
        save(FRAME.set_axis(pd.period_range("2024-01", periods=3, freq="M")))
    )
    assert analysis.table.frame[analysis.settings.time].dt.month.tolist() == [1, 2, 3]


@pytest.mark.parametrize("save", [lambda frame: frame, lambda frame: frame.to_csv().encode()])
def test_durations_are_seconds(save):
    frame = pd.DataFrame({"actual": [90, 90_000], "predicted": [60, 90_001.5]})
    assert residuals(save(frame.apply(pd.to_timedelta, unit="s"))) == [30, -1.5]


def test_lap_times():
    assert residuals(b"lap_time,predicted_lap_time\n1:30.5,1:29\n1:02:00,59:00\n") == [1.5, 180]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"actual,predicted\nTRUE,0.75\nfalse,0.25\n", [0.25, -0.25]),
        ({"actual": np.array([True, False]), "predicted": [0.75, 0.25]}, [0.25, -0.25]),
        (rb'[{"actual": 1, "predicted": 2, "n\ud800": "\udc00 \ud83d\ude00"}]', [-1]),
        ({"actual": [1], "predicted": [2], "n\ud800": ["\udc00"]}, [-1]),
        (io.StringIO("actual,predicted,n\n1,2,\ud800"), [-1]),
        ({"actual": [2**70, 1], "predicted": [2**69, 3]}, [2.0**69, -2]),
        (b'[{"actual": 1, "predicted": 2, "id": %d}]' % 10**400, [-1]),
        (b"actual,predicted\n%d,0\n1,3\n" % 2**70, [2.0**70, -2]),
        (bytearray(b"actual,predicted\n1,2\n"), [-1]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_unusual_values(data, expected):
    assert residuals(data) == expected


@pytest.mark.parametrize("others", [1, 1e-310])
def test_numbers_too_small_for_full_precision(others):
    rng = np.random.default_rng(0)
    actual = np.append(1e-310, rng.uniform(1, 9, 199) * others)
    frame = pd.DataFrame(
        {"actual": actual, "predicted": actual * rng.uniform(0.9, 1.1, 200), "x": actual[::-1]}
    )
    assert len(residuals(frame.assign(other_pred=others).to_csv().encode())) == 200


def test_one_row_to_set_aside():
    assert residuals(FRAME, set_aside=3) == [-0.5, -0.5]
    with pytest.raises(regdash.InputError, match="by their numbers"):
        regdash.analyze(FRAME, set_aside="third")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk(tmp_path, capsys, monkeypatch):
    FRAME.to_csv(tmp_path / "in.csv")
    assert main(["report", str(tmp_path / "in.csv"), "--output", "/dev/full"]) == 2
    with open("/dev/full", "w") as full:
        monkeypatch.setattr(sys, "stdout", full)
        assert main(["report", str(tmp_path / "in.csv")]) == 2
    assert capsys.readouterr().err.count("No space left on device") == 2


def test_a_blank_line_chosen_as_the_header():
    assert read("a,b\n\n1,x\n2,y\n", header=2).frame.shape == (2, 2)
