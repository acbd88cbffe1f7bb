import gzip
import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlwt

import regdash
from regdash import InputError
from regdash.reading.formats import delimited
from regdash.reading.read import read_source
from regdash.table.options import ReadOptions

ACTUAL, PREDICTED = [10.5, -20, 1300.25], [11, -19.5, 1250]
FRAME = pd.DataFrame({"name": ["a", "b c", "d"], "actual": ACTUAL, "predicted": PREDICTED})
ROWS = "10.5,11\n-20,-19.5\n1300.25,1250\n"


def read(text, **options):
    return read_source(text if isinstance(text, bytes) else text.encode(), ReadOptions(**options))


def assert_same_values(data, **options):
    pairs = (
        regdash.analyze(data if isinstance(data, bytes) else data.encode(), **options)
        .datasets[0]
        .pairs
    )
    assert (pairs.actual.tolist(), pairs.predicted.tolist()) == (ACTUAL, PREDICTED)


def written(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def zipped(buffer):
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("results/a.csv", FRAME.to_csv())


def xls(buffer):
    book = xlwt.Workbook()
    sheet = book.add_sheet("s")
    for row, cells in enumerate([list(FRAME), *FRAME.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(buffer)


SOURCES = {
    **{f"separator {mark!r}": FRAME.to_csv(sep=mark, index=False) for mark in ",;\t| "},
    "printed frame": FRAME.to_string(),
    "printed frame, no index": FRAME.to_string(index=False),
    "markdown": "| actual | predicted |\n|---|--:|\n"
    + "".join(f"| {a} | {p} |\n" for a, p in zip(ACTUAL, PREDICTED, strict=True)),
    "gzip": gzip.compress(FRAME.to_csv().encode()),
    "zip": written(zipped),
    "xlsx": written(lambda b: FRAME.to_excel(b, startrow=2, startcol=1)),
    "ods": written(lambda b: FRAME.to_excel(b, engine="odf")),
    "xls": written(xls),
    "parquet": FRAME.to_parquet(),
    **{
        f"json {orient}": FRAME.to_json(orient=orient)
        for orient in ("records", "columns", "split", "table")
    },
    "json lines": FRAME.to_json(orient="records", lines=True),
    "json lists": json.dumps(FRAME.to_dict("list")),
    **{
        name: FRAME.replace("a", word).to_csv().encode(name)
        for name, word in [
            ("utf-16", "é"),
            ("utf-8-sig", "é"),
            ("cp1252", "Köln"),
            ("cp1251", "Москва"),
            ("gbk", "北京"),
        ]
    },
}

LAYOUTS = {
    "title": "Results, spring 2024\n\nactual,predicted\n" + ROWS,
    "metadata with numbers": "Rows,3\nModel,ridge\n\nactual,predicted\n" + ROWS,
    "comments": "# seed: 1\n# a, b\nactual,predicted\n10.5,11\n# "
    "half\n-20,-19.5\n1300.25,1250\n# end\n",
    "bare comment mark": "#\n\nactual predicted\n" + ROWS.replace(",", " "),
    "row names and an id": 'id actual predicted\n"1" 1 10.5 11\n"2" 2 -20 -19.5\n"3" 3 '
    "1300.25 1250\n",
    "commas in a header above spaces": "# actual, predicted\n" + ROWS.replace(",", " "),
    "long preamble": "# note\n" * 150 + "actual,predicted\n" + ROWS,
    "sep line": "sep=;\nactual;predicted\n" + ROWS.replace(",", ";"),
    "header in a comment": "# predicted actual\n11 10.5\n-19.5 -20\n1250 1300.25\n",
    "header in a comment, commas": "#predicted,actual\n11,10.5\n-19.5,-20\n1250,1300.25\n",
    "no header": ROWS,
    "units row": "actual,predicted\nkg,kg\n" + ROWS,
    "units in brackets": "A,B\n(m/s),[m/s]\n" + ROWS,
    "two-row header": "actual,predicted\nprice,price\n" + ROWS,
    "repeated header": "actual,predicted\n10.5,11\nactual,predicted\n-20,-19.5\n1300.25,1250\n",
    "empty rows and columns": ",,,\n,actual,,predicted\n,10.5,,11\n,,,\n\n,-20,,-19.5\n"
    ",1300.25,,1250\n",
    "trailing separators": "actual,predicted\n" + ROWS.replace("\n", ",\n"),
    "one trailing separator": "actual,predicted\n10.5,11,,\n-20,-19.5\n1300.25,1250\n",
    "row names": '"actual" "predicted"\n"x" 10.5 11\n"y" -20 -19.5\n"z" 1300.25 1250\n',
    "numbered columns": ",0,1\n0,10.5,11\n1,-20,-19.5\n2,1300.25,1250\n",
    "total": "n,actual,predicted\na,10.5,11\nb,-20,-19.5\nc,1300.25,1250\nTotal,1290.75,1241.5\n",
    "unlabelled total": "n,actual,predicted\na,10.5,11\nb,-20,-19.5\nc,1300.25,1250\n"
    ",1290.75,1241.5\n",
    "subtotal and mean": "n,actual,predicted\na,10.5,11\nb,-20,-19.5\nSubtotal,-9.5,-8.5\n"
    "c,1300.25,1250\nMean,430.25,413.83\n",
    "pivot table": "n,actual,predicted\na,10.5,11\nb,-20,-19.5\nA Total,-9.5,-8.5\nc,1300.25,1250\n"
    "B Total,1300.25,1250\nGrand Total,1290.75,1241.5\nMax,1300.25,1250\n",
    "units in cells": "actual,predicted\n" + ROWS.replace(",", " kg,").replace("\n", " kg\n"),
    "aligned, names of two words": FRAME.add_suffix(" value").to_string(index=False),
    "a firm called Total": "n,actual,predicted\na,10.5,11\nb,-20,-19.5\nTotal,1300.25,1250\n",
    "cell of several lines": 'n,actual,predicted\n"a,\nb",10.5,11\n5" '
    "pipe,-20,-19.5\nc,1300.25,1250\n",
    "doubled carriage returns": ("actual,predicted\n" + ROWS).replace("\n", "\r\r\n"),
    "aligned with a blank": "site      note   actual  predicted\nOld Mill  ok       10.5         "
    "11\nWeir     "
    "        "
    "  -20.      -19.5\nNew Cut   ok    1300.25       1250\n",
}


@pytest.mark.parametrize("kind", [*SOURCES, *LAYOUTS])
def test_every_form_gives_the_same_values(kind):
    assert_same_values((SOURCES | LAYOUTS)[kind])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,5", "2,25", "1.234,5"], [1.5, 2.25, 1234.5]),
        (["1,234.5", "12,34,567.5", "3"], [1234.5, 1234567.5, 3]),
        (["1 234,5", "1\u202f234\u00a0567,5"], [1234.5, 1234567.5]),
        (["1'234.50", "2’000"], [1234.5, 2000]),
        (["$1,200.00", "($30.50)", "-$4.00", "$ -"], [1200, -30.5, -4, 0]),
        (["1,50 €", "-2,00 €", "12,- €"], [1.5, -2, 12]),
        (["R$ 1.200,50", "R$ 3,00"], [1200.5, 3]),
        (["12.5%", "-3%"], [0.125, -0.03]),
        (["−1.5", "2.5-", "+3"], [-1.5, -2.5, 3]),
        (["[1.23]", "[[-2.]]", "[ 3e-2]"], [1.23, -2, 0.03]),
        (["tensor(1.5)", "tensor([2.], device='cuda:0', grad_fn=<AddBackward0>)"], [1.5, 2]),
        (["np.float32(1.5)", "array([2.5], dtype=float32)"], [1.5, 2.5]),
        (["1.5 kg", "2 kg"], [1.5, 2]),
        (["１２．５", "1.0D+02"], [12.5, 100]),
        (["1.5", "#DIV/0!", "n/a", "NULL", "2"], [1.5, np.nan, np.nan, np.nan, 2]),
        (["950", "800", "700", "1.2k", "10"], [950, 800, 700, np.nan, 10]),
        (["980", "1,043"], [980, 1043]),
    ],
)
def test_values(cells, values):
    table = read("n\tv\n" + "".join(f"x\t{cell}\n" for cell in cells))
    np.testing.assert_array_equal(table.frame["v"], values)
    assert not table.log.doubts


def test_percent_follows_the_rest_of_the_file():
    frame = read("actual,predicted\n12%,11.5\n30%,31\n55%,52\n").frame
    assert frame["actual"].tolist() == [12, 30, 55]


def test_codes_and_regions_stay_text():
    frame = read("region,code,v\nNA,007,1\nEU,120,2\nNone,031,NA\n").frame
    assert frame["region"].tolist() == ["NA", "EU", "None"]
    assert frame["code"].tolist() == ["007", "120", "031"]
    assert frame["v"].isna().tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        ([r'"a \"b\", c",1,2', r'"d, e\\",3,4'], ['a "b", c', "d, e\\"]),
        ([r'"C:\a\",1,2', r'"{""k"": ""\""x""}",3,4'], ["C:\\a\\", r'{"k": "\"x"}']),
        ([r'"55\", black",1,2', "b,3,4"], ['55", black', "b"]),
        (['"a,1,2"', '"b,3,4"'], ["a", "b"]),
        (["a,1,2", '"""b, c"",3,4"'], ["a", "b, c"]),
    ],
    ids=[
        "backslash escapes",
        "plain backslashes",
        "inches",
        "rows in quotes",
        "some rows in quotes",
    ],
)
def test_other_ways_of_quoting(rows, labels):
    frame = read("\r\n".join(["label,v,w", *rows])).frame
    assert frame.to_dict("list") == {"label": labels, "v": [1, 3], "w": [2, 4]}


def test_delimited_text_in_one_column_of_a_sheet():
    lines = pd.Series(f"actual,predicted\n{ROWS}".split())
    assert_same_values(written(lambda buffer: lines.to_excel(buffer, index=False, header=False)))


def test_a_quoted_footnote_is_not_a_row_in_quotes():
    table = read(f'actual,predicted\n{ROWS}"Source: survey, 2024"\n')
    assert [part.reason for part in table.log.left_out] == ["a comment"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([" 1,200.50 ", " -   ", "(3.00)"], [1200.5, 0, -3]),
        (["1.5 ", "2.5 ", "-   "], [1.5, 2.5, np.nan]),
    ],
    ids=["accounting", "lined up"],
)
def test_a_dash_is_zero_only_in_accounting_format(cells, values):
    frame = read("v;n\n" + "".join(f"{cell};x\n" for cell in cells)).frame
    np.testing.assert_array_equal(frame["v"], values)


@pytest.mark.parametrize(
    "text",
    [
        "actual predicted time\n10.5 11 2024-03-05 00:00\n-20 -19.5 2024-03-05 01:00\n",
        "time actual predicted\n0 2024-03-05 00:00 10.5 11\n1 2024-03-05 01:00 -20 -19.5\n",
        "date time actual predicted\n2024-03-05 00:00 10.5 11\n2024-03-05 01:00 -20 -19.5\n",
    ],
)
def test_the_space_in_a_time_stamp_shifts_no_column(text):
    analysis = regdash.analyze(text.encode())
    assert analysis.table.frame["actual"].tolist() == ACTUAL[:2]
    assert analysis.table.frame[analysis.settings.time].dt.hour.tolist() == [0, 1]


@pytest.mark.parametrize("label", ["Grand Totals", "Sub-totals", "Zwischentotal", "总計"])
def test_a_sum_amid_the_rows_is_known_by_its_label(label):
    table = read(f"n,v,w\na,1.5,2\nb,3,4.5\n{label},4.5,6.5\nc,7,8\nd,2,1\n")
    assert table.frame["n"].tolist() == ["a", "b", "c", "d"]


def test_a_last_row_of_scores_is_doubted():
    table = read(FRAME.to_csv(index=False) + "MAE / RMSE,17.1,29.0\n")
    assert "line 5 suggests a summary" in table.log.doubts[0]


def test_old_mac_line_ends_far_down_lose_no_row(monkeypatch):
    monkeypatch.setattr(delimited, "PIECE_BYTES", 50_000)
    monkeypatch.setattr(delimited, "PIECE_BYTES_PER_COLUMN", 1)
    ends = dict.fromkeys([15_000, 15_001, 29_998], "\r")
    text = "v,w\n" + "".join(f"{k},{k % 7}" + ends.get(k, "\n") for k in range(30_000))
    frame = read(text).frame
    assert frame["v"].tolist() == list(range(30_000))
    assert frame.index.tolist() == list(range(2, 30_002))


def test_a_second_table_below_is_left_out_and_named():
    table = read(f"actual,predicted\n{ROWS}\nrmse,mae\n3.5,2.9\n")
    assert table.frame["actual"].tolist() == ACTUAL
    assert table.log.left_out[-1].numbers.tolist() == [6, 7]
    assert "line 6" in table.log.doubts[0]


@pytest.mark.parametrize(
    ("header", "encoding"),
    [("Prévu;Réalisé", "cp1252"), ("Previsão;Real", "cp1252"), ("预测值;真实值", "gb18030")],
)
def test_a_header_above_many_numbers_keeps_its_letters(header, encoding):
    rows = "".join(f"{k * 1.37:.2f};{k * 1.41:.2f}\n" for k in range(300)).replace(".", ",")
    table = read(f"{header}\n{rows}".encode(encoding))
    assert table.columns == header.split(";")
    assert encoding.replace("cp", "Windows-").replace("gb", "GB") in table.log.notes[0]


@pytest.mark.parametrize("header", ["Umsatz €;Prognose €", "Région;Quantité"])
@pytest.mark.parametrize("rows", [30, 300])
def test_utf8_is_not_taken_for_another_encoding(header, rows):
    numbers = "".join(f"{k * 1.37:.2f};{k * 1.41:.2f}\n" for k in range(rows)).replace(".", ",")
    assert read(f"{header}\n{numbers}").columns == header.split(";")


def test_the_encoding_can_be_set():
    data = "miasto,v\nŁódź,1\n".encode("cp1250")
    assert read(data, encoding="windows-1250").frame["miasto"].item() == "Łódź"
    with pytest.raises(InputError, match="not in that encoding"):
        read(data, encoding="utf-8")


def test_duplicate_names_are_numbered():
    assert read("a,a,a (2)\n1,2,3\n").columns == ["a", "a (3)", "a (2)"]


@pytest.mark.parametrize(
    ("column", "cell", "value"),
    [
        ("count", "2.5", 2.5),
        ("count", "#N/A", np.nan),
        ("count", '"1,250"', 1250),
        ("day", "2024-03-05T01:00+01:00", pd.Timestamp(2024, 3, 5)),
        ("day", "now", pd.NaT),
        ("code", " k7\xa0", "k7"),
        ("code", '"a\nb"', "a\nb"),
        ("group", "new", "new"),
    ],
)
def test_a_surprise_far_down_changes_only_its_own_cell(column, cell, value, monkeypatch):
    monkeypatch.setattr(delimited, "PIECE_BYTES", 2000)
    monkeypatch.setattr(delimited, "PIECE_BYTES_PER_COLUMN", 1)
    rows = [
        {"day": f"2024-03-1{k % 9}", "code": f"k{k}", "group": "ab"[k % 2], "count": k, "v": k / 4}
        for k in range(900)
    ]
    expected = pd.DataFrame(rows).astype({"day": "datetime64[us]"}).astype(object)
    rows[700][column], expected.loc[700, column] = cell, value
    text = "".join(",".join(map(str, row)) + "\n" for row in [rows[0], *map(dict.values, rows)])
    frame = read(text).frame.reset_index(drop=True).astype(object)
    pd.testing.assert_frame_equal(frame, expected)


def test_a_doubt_is_named_and_can_be_overridden():
    text = 'day,v\n03/04/2024,"1,234"\n05/06/2024,"2,345"\n'
    guessed, told = read(text), read(text, decimal="comma", date_order="dmy")
    assert ["1,234" in guessed.log.doubts[0], "03/04/2024" in guessed.log.doubts[1]] == [True] * 2
    assert guessed.frame.iloc[0].tolist() == [pd.Timestamp(2024, 3, 4), 1234]
    assert told.frame.iloc[0].tolist() == [pd.Timestamp(2024, 4, 3), 1.234]
    assert not told.log.doubts


def test_the_rest_of_the_file_settles_a_doubt():
    table = read("from;to;v;w\n03/04/2024;25/04/2024;1.234;0,5\n05/06/2024;26/06/2024;2.345;1,5\n")
    assert table.frame.iloc[0].tolist() == [
        pd.Timestamp(2024, 4, 3),
        pd.Timestamp(2024, 4, 25),
        1234,
        0.5,
    ]
    assert not table.log.doubts


def test_separator_and_header_overrides():
    assert read("a;b|c\n1;2|3\n", separator="pipe").columns == ["a;b", "c"]
    assert read("2023,2024\n1,2\n", header=1).columns == ["2023", "2024"]


def test_the_sheet_with_predictions_is_chosen_and_another_can_be():
    def book(buffer):
        with pd.ExcelWriter(buffer) as writer:
            pd.DataFrame({"a": [1, 2, 3, 4], "b": [3, 4, 5, 6]}).to_excel(
                writer, sheet_name="About"
            )
            FRAME.to_excel(writer, sheet_name="Results")

    data = written(book)
    assert read(data).plan.sheet == "Results"
    assert read(data, sheet="About").columns[1:] == ["a", "b"]
    with pytest.raises(InputError, match="“About” and “Results”"):
        read(data, sheet="Other")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"a,b\n", "no rows"),
        (b"name,city\nAlder,York\n", "No column holds numbers"),
        (b'n,a,p\nx,1,2\n"y,3,4\nz,5,6\n', "Line 3 opens a quotation"),
        (b'n,a,p\nx,1,2\n"y,3,4\nz,5,6\n"w",7,8\n', "Line 3 opens a quotation"),
        (b"actual,pred\n1,2\npred,actual\n3,4\n", "line 3 with its columns in another order"),
        (b"actual,pred\n1,5,2,5\n7,5,3,5\n", "Line 2 has 4 cells"),
        (b'{"a": 1}\n{"a": \n', "Line 2 is not valid JSON"),
        (b"<html><table><tr><td>1,2</td></tr></table>", "not a table"),
        (
            FRAME.to_parquet().replace(b'"columns"', b'?columns"').replace(b"ARROW:", b"OTHER:"),
            "Parquet file cannot be read",
        ),
        (b"\x89PNG\r\n\x1a\n" + bytes(40), "not a table"),
        (gzip.compress(b"a,b\n1,2\n")[:-9], "cannot be unpacked"),
        (SOURCES["zip"][:35] + SOURCES["zip"][38:], "cannot be unpacked"),
        (FRAME.to_parquet()[:-20], "Parquet file cannot be read"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "workbook cannot be opened"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_files_are_refused_with_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        regdash.analyze(data)


@pytest.mark.parametrize("piece", [50, 2**22])
def test_every_row_left_out_has_its_line_and_cause(piece, monkeypatch):
    monkeypatch.setattr(delimited, "PIECE_BYTES", piece)
    monkeypatch.setattr(delimited, "PIECE_BYTES_PER_COLUMN", 1)
    lines = ["Title", "n,actual,predicted", *(f"r,{k}.5,{k}" for k in range(3, 900))]
    lines[599:605] = ['"two', 'lines",1,2', "", "r,pending,3", "r,4,", "Smith, J,5,6"]
    analysis = regdash.analyze("\n".join(lines).encode())
    causes = {
        part.reason: part.numbers.tolist()
        for part in (*analysis.table.log.left_out, *analysis.datasets[0].left_out)
    }
    assert causes == {
        "not the same number of cells as the header": [605],
        "empty": [602],
        "the actual value is text, such as “pending”": [603],
        "no prediction": [604],
    }
    assert analysis.table.frame.loc[899, "actual"] == 899.5
    assert analysis.table.frame.loc[600, "n"] == "two\nlines"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("rows", [4, 60, 900])
@pytest.mark.parametrize("line", ["£{0}.50,£{1}.25", "{0},50 €;{1},25 €"])
def test_currency_signs_in_any_encoding(line, rows, encoding):
    text = ("actual;predicted" if ";" in line else "actual,predicted") + "\n"
    text += "\n".join(line.format(k + 10, k + 11) for k in range(rows))
    assert (
        regdash.analyze(text.encode(encoding)).datasets[0].pairs.residual.tolist() == [-0.75] * rows
    )


def test_a_short_row_is_a_doubt():
    assert "(line 3)" in read("id,actual,pred,z\n1,10,11,5\n2,13,5\n3,9,9,5\n").log.doubts[0]
