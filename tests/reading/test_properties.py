import gzip
from contextlib import suppress

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import regdash
from tests.reading.test_reading import LAYOUTS, SOURCES

LABELS = ["NA", "north; far", 'a "b", c', "x|y z", "two\nlines", "tab\there"]
WHOLE_FILES = [
    data if isinstance(data, bytes) else data.encode() for data in (SOURCES | LAYOUTS).values()
]


def table_in_a_dialect(draw):
    """A file's bytes, and the labels and numbers that were written to it."""

    def pick(*options):
        return draw(st.sampled_from(options))

    separator, newline = pick(",", ";", "\t", "|"), pick("\n", "\r\n", "\r")
    decimal, group = pick((".", ""), (".", ","), (",", ""), (",", "."), (",", " "), (".", "'"))
    dress, minus = pick("{}", "${}", "{} €", " {} "), pick("-{}", "({})", "−{}")
    places, quote_all, trailing = pick(1, 2, 4), pick(False, True), pick("", separator)
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    values = (rng.normal(size=(pick(3, 20, 500), 2)) * 10.0 ** pick(*range(7))).round(places)
    labels = rng.choice(draw(st.lists(st.sampled_from(LABELS), min_size=1)), len(values)).tolist()

    def spelled(value):
        digits = f"{abs(value):,.{places}f}".translate({44: group, 46: decimal})
        return minus.format(dress.format(digits).strip()) if value < 0 else dress.format(digits)

    def cell(text):
        needs_quotes = quote_all or set(text) & {separator, '"', "\n"}
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text

    order = draw(st.permutations(range(3)))
    rows = [["label", "actual", "predicted"]]
    rows += [[label, *map(spelled, pair)] for label, pair in zip(labels, values, strict=True)]
    lines = [separator.join(cell(row[place]) for place in order) + trailing for row in rows]
    text = newline.join(pick([], ["Model results"], ["# run 7", ""]) + lines)
    data = (text + pick("", newline, 3 * newline)).encode(pick("utf-8", "utf-8-sig", "utf-16"))
    return pick(bytes, gzip.compress)(data), labels, values


@settings(max_examples=200, phases=["generate"])  # shrinking a table takes minutes
@given(st.data())
def test_a_table_reads_back_from_any_dialect(choices):
    data, labels, values = table_in_a_dialect(choices.draw)
    analysis = regdash.analyze(data)
    pairs = analysis.models[0].pairs
    np.testing.assert_array_equal(np.column_stack([pairs.actual, pairs.predicted]), values)
    assert analysis.table.frame["label"].tolist() == labels


@st.composite
def damaged_files(draw):
    data = draw(st.sampled_from(WHOLE_FILES))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        patch = st.binary(max_size=4) | st.text('",;\t\r\n 1.e-[]{}#', max_size=6).map(str.encode)
        data = data[:start] + draw(patch) + data[start + draw(st.integers(0, 8)) :]
    return data


@settings(max_examples=300)
@given(st.binary() | st.text().map(str.encode) | damaged_files())
def test_any_bytes_give_a_result_or_an_input_error(data):
    with suppress(regdash.InputError):
        assert regdash.analyze(data).to_dict()["models"][0]["rows"] > 0
