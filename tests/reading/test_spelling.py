"""What is not scored keeps its spelling, and options never act unseen."""

import numpy as np
import pandas as pd
import pytest

import regdash
from regdash import links
from regdash.reading.formats.encoding import as_utf8
from regdash.report.downloads import rows_csv
from regdash.table.plan import ReadPlan
from tests.reading.test_reading import read

WORDS = (
    "Réel Prévu Größe Umsatz_€ Año Previsão °C ±2 µg/m³ Köln São_Paulo Zürich Málaga naïve ½ "
    "Œuvre Øst Åre £ Mär. Ñu «x» — ‰ plain actual"
)
VERSIONS = b"v,k,actual,predicted\n1.1,3,1,2\n1.10,3,2,4\n1.10,4,3,6\n0.50,5,4,8\n"


@pytest.mark.parametrize(
    ("rule", "rows"),
    [("v=1.1", 1), ("v=1.10", 2), ("v=0.5", 1), ("v>1", 3), ("k!=3.0", 2), ("k=3.0", 2)],
)
def test_filters_on_numbers(rule, rows):
    assert len(regdash.analyze(VERSIONS, filter=rule).models[0]) == rows


def test_labels_stay_apart_in_segments_and_links():
    analysis = regdash.analyze(VERSIONS)
    segments = analysis.models[0].segments.by(("v", None), ("mae",))
    assert [(c.range_label, group.rows) for c, group in segments] == [
        ("0.50", 1),
        ("1.10", 2),
        ("1.1", 1),
    ]
    shared = links.opened(
        links.parameters(links.Shared(rows=links.pack_rows(analysis.table, ["v"])))
    )
    assert links.unpack_rows(shared.rows).labels("v").tolist() == ["1.1", "1.10", "1.10", "0.50"]


def test_the_download_spells_other_columns_as_the_file_does():
    rest = [
        "12345678910,1.10,04/03/2024,-$3.50,2024-01-01 09:30:00",
        ",2,25/03/2024,pending,",
        "5,2.5,,$1.00,",
    ]
    text = "actual,predicted,id,v,day,cost,stamp\n" + "".join(f"1.50,2,{row}\n" for row in rest)
    lines = rows_csv(regdash.analyze(text.encode()).models[0]).decode().splitlines()
    assert [line.split(",", 3)[3] for line in lines[1:]] == [f"1.5,2,{row}" for row in rest]


def test_a_code_far_down_keeps_its_zeros():
    codes = [str(k % 9) for k in range(50_000)]
    codes[41_234] = "007"
    assert read("k,v\n" + "".join(f"{code},1.5\n" for code in codes)).labels("k").tolist() == codes


def test_a_column_that_is_nearly_all_blank_is_still_numbers():
    rows = ["1.5,\n"] * 50_000
    rows[41_234] = "1.5,2.25\n"
    assert read("v,rare\n" + "".join(rows)).frame["rare"].dropna().to_dict() == {41_236: 2.25}


def test_percentages_share_one_scale():
    frame = read("actual (%),forecast\n12%,13%\n30%,29%\n").frame
    assert frame.to_dict("list") == {"actual (%)": [12, 30], "forecast": [13, 29]}


@pytest.mark.parametrize(
    ("name", "first", "dated"),
    [
        ("sales_to_date", 44_000, False),
        ("SalesToDate", 44_000, False),
        ("valid_to_date", 44_000, True),
        ("date", 23_000, False),
    ],
)
def test_numbers_that_only_look_like_days(name, first, dated):
    assert read(f"{name},v\n{first},1\n{first + 1},2\n").date_columns == [name] * dated


def test_numbers_taken_for_days_can_still_be_scored():
    analysis = regdash.analyze(b"date,p\n44000,44001\n44007,44005\n", "date", "p")
    assert analysis.models[0].pairs.residual.tolist() == [-1, 2]


@pytest.mark.parametrize(
    ("option", "said"),
    [
        (
            {"decimal": "comma"},
            "set to comma, but a number such as 12.5 can only have a decimal point",
        ),
        ({"date_order": "mdy"}, "set to month first, but “day” can only be read day first"),
        ({"separator": "pipe"}, "set to pipe, but that leaves one column"),
    ],
)
def test_an_option_that_contradicts_the_file_is_named(option, said):
    table = read("day;v;w\n25/03/2024;12.5;1\n26/03/2024;1.234;2\n", **option)
    assert (table.frame["v"].tolist(), said in table.log.doubts[0]) == ([12.5, 1.234], True)


def western_tables(count):
    """Small tables with accents, symbols and currencies, as text."""
    rng = np.random.default_rng(0)
    words = WORDS.split()
    for _ in range(count):
        amount = rng.choice(["{:.2f}", "{:.2f} €", "£{:.0f}", "{:.1f} °C", "{:.0f}\xa0000"])
        rows = [
            [rng.choice(words), *map(amount.format, rng.uniform(1, 999, 2))]
            for _ in range(rng.choice([3, 10, 40, 200]))
        ]
        labels = rng.random() < 0.5
        yield (
            pd.DataFrame(rows, columns=rng.choice(words, 3, replace=False))
            .iloc[:, 1 - labels :]
            .to_csv(sep=";", index=False)
        )


def misread_share(encoding, count):
    plan = ReadPlan("text")
    return np.mean(
        [as_utf8(text.encode(encoding), plan)[0] != text.encode() for text in western_tables(count)]
    )


def test_generated_tables_keep_their_letters():
    assert misread_share("utf-8", 300) == 0
    assert misread_share("cp1252", 300) < 0.01
