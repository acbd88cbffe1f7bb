import numpy as np
import pandas as pd
import pytest

import regdash
from regdash.reading.read import read_source
from regdash.table.options import ReadOptions


def read(text, **options):
    return read_source(text.encode(), ReadOptions(**options))


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-03-04", "2024-12-25"],
        ["04/03/2024", "25/12/2024"],
        ["3/4/24", "12/25/24"],
        ["04.03.2024", "25.12.2024"],
        ["4 Mar 2024", "25 Dec 2024"],
        ["04-Mar-24", "25-Dec-24"],
        ["March 4, 2024", "December 25, 2024"],
        ["3/4/2024 12:00:00 AM", "12/25/2024 12:00:00 AM"],
        ["2024-03-04T01:00:00+01:00", "2024-12-25T00:00:00Z"],
        ["2024年3月4日", "2024年12月25日"],
        ["Mon, 04 Mar 2024 00:00:00 GMT", "Wed, 25 Dec 2024 00:00:00 GMT"],
        ["Mon Mar  4 00:00:00 2024", "Wed Dec 25 00:00:00 2024"],
        ["04/Mar/2024:01:00:00 +0100", "24/Dec/2024:19:00:00 -0500"],
        ["March 4th, 2024", "December 25th, 2024"],
        ["4. März 2024", "25. Dezember 2024"],
        ["4 mars 2024", "25 déc. 2024"],
        ["4 de marzo de 2024", "25 de diciembre de 2024"],
        ["04-mrt-24", "25-dec-24"],
        ["4. 3. 2024", "25. 12. 2024"],
        ["2024-W10-1", "2024-W52-3"],
        ["2024030400", "2024122500"],
        ["202403040000", "202412250000"],
        ["2024-03-04/2024-03-10", "2024-12-25/2024-12-31"],
        ["Mon Mar 04 2024 01:00:00 GMT+0100 (CET)", "Wed Dec 25 2024 00:00:00 GMT+0000 (UTC)"],
        ["2024-03-04 UTC", "2024-12-25 UTC"],
        ["04/03/2024+00:00", "25/12/2024+00:00"],
        ["20240304", "20241225"],
        ["45355", "45651"],
        ["1709510400", "1735084800"],
    ],
)
def test_dates(cells):
    frame = read("date\tv\n" + "".join(f"{cell}\t1.5\n" for cell in cells)).frame
    assert frame["date"].tolist() == [pd.Timestamp(2024, 3, 4), pd.Timestamp(2024, 12, 25)]


@pytest.mark.parametrize(
    ("clock", "time"),
    [
        ("", "00:00"),
        (" 9:05", "09:05"),
        (" 12:30 AM", "00:30"),
        (" 12:30:15 PM", "12:30:15"),
        (", 1:05 p. m.", "13:05"),
        (" 11:59:59,25", "11:59:59.25"),
        (" 10:00 +02:00", "08:00"),
        (" 10:00 EST", "15:00"),
        (" 10.30", "10:30"),
        (" 01.02.03.000000 PM", "13:02:03"),
        (" 10:00 - 25/12/2024 11:00", "10:00"),
        (" 25:00", None),
    ],
)
@pytest.mark.parametrize("repeats", [1, 30])
def test_clocks(clock, time, repeats):
    table = read("date\tv\n" + repeats * f"24/12/2024 08:00\t1\n\t2\n25/12/2024{clock}\t3\n")
    expected = pd.Series(["2024-12-24 08:00", None, time and f"2024-12-25 {time}"] * repeats)
    np.testing.assert_array_equal(table.frame["date"], pd.to_datetime(expected, format="ISO8601"))
    assert len(table.unreadable.get("date", ())) == (0 if time else repeats)


@pytest.mark.parametrize(
    "cells", [["Set 10", "Set 11"], ["Market 12", "Decade 13"], ["now", "today"]]
)
def test_labels_that_resemble_dates_stay_text(cells):
    assert read("k,v\n" + "".join(f"{cell},1\n" for cell in cells)).frame["k"].tolist() == cells


def test_months_written_as_numbers():
    frame = read("month,monthly_pay,period\n202312,200101,202352\n202401,200110,202401\n").frame
    assert frame.iloc[1].tolist() == [pd.Timestamp(2024, 1, 1), 200110, 202401]


@pytest.mark.parametrize(
    ("start", "step", "spelling"),
    [
        ("1949-01-01", "YS", "%b-%y"),
        ("1968-12-01", "D", "%m/%d/%y"),
        ("2020-01-01", "YS", "%b %y"),
        ("2023-01-01", "D", "%y-%m-%d"),
        ("2015-01-01", "MS", "%d/%m/%y"),
        ("1990-01-01", "MS", "%Ym%m"),
        ("1990-01-01", "MS", "%b%Y"),
    ],
)
def test_runs_of_dates_with_short_years_or_months(start, step, spelling):
    days = pd.date_range(start, periods=60, freq=step)
    frame = read("date,v\n" + "".join(f"{day},1\n" for day in days.strftime(spelling))).frame
    assert frame["date"].tolist() == days.tolist()


def test_the_year_can_be_put_first():
    assert read("d,v\n24-03-05,1\n", date_order="ymd").frame["d"].item() == pd.Timestamp(2024, 3, 5)


def test_the_end_of_a_day_is_the_next_midnight():
    frame = read("d,v\n24/12/2024 23:00,1\n24/12/2024 24:00,2\n").frame
    assert frame["d"].iloc[1] == pd.Timestamp(2024, 12, 25)


@pytest.mark.parametrize(
    ("step", "parts"),
    [
        ("h", {"Date": "%d/%m/%Y", "Time": "%H:%M"}),
        ("h", {"date": "%Y-%m-%d", "hour": "%H"}),
        ("30min", {"year": "%Y", "month": "%m", "day": "%d", "hour": "%H", "minute": "%M"}),
        ("D", {"Year": "%Y", "Month": "%m", "Day": "%d"}),
        ("MS", {"Year": "%Y", "Month": "%B"}),
        ("W-MON", {"year": "%G", "week": "%V"}),
    ],
)
def test_a_time_spread_over_columns_is_joined(step, parts):
    times = pd.date_range("2023-05-01", periods=400, freq=step)
    columns = {name: times.strftime(spelling) for name, spelling in parts.items()}
    frame = pd.DataFrame(columns).assign(actual=np.arange(400) % 7, predicted=3.5)
    analysis = regdash.analyze(frame.to_csv(index=False).encode())
    assert (analysis.settings.time, analysis.settings.series) == (" + ".join(parts), ())
    assert analysis.table.frame[analysis.settings.time].tolist() == times.tolist()


@pytest.mark.parametrize(
    "text",
    ["date,time\n2024-01-01,12\n", "date,hour\n2024-01-01 09:00,9\n", "year,month\n3,5\n"],
    ids=["a duration", "an hour that the date has already", "an age"],
)
def test_columns_that_only_look_like_parts_are_not_joined(text):
    assert len(read(text).columns) == 2


def test_json_keyed_by_time_keeps_it():
    days = pd.date_range("2024", periods=3)
    text = pd.DataFrame({"v": [1, 2, 3]}, days).to_json(date_format="iso")
    assert read(text).frame["date"].tolist() == days.tolist()


@pytest.mark.parametrize(
    ("rule", "rows"),
    [
        ("month=202401", 2),
        ("month>=202401", 3),
        ("month!=202401", 2),
        ("month>=2024", 3),
        ("month=2024-01", 2),
        ("quarter=2023q4", 1),
        ("quarter>=2024-01-01", 3),
    ],
)
def test_a_filter_can_spell_a_date_as_the_file_does(rule, rows):
    frame = {"month": [202312, 202401, 202401, 202402], "quarter": ["2023q4", *["2024q1"] * 3]}
    frame |= {"actual": [1.5, 2, 3, 5], "predicted": [2, 2.5, 3, 4]}
    assert len(regdash.analyze(frame, filter=rule).models[0]) == rows
