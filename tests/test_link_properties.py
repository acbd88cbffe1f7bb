from dataclasses import replace

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from regdash import links
from regdash.examples import EXAMPLES
from regdash.table.conditions import DATE_PARTS, Condition
from regdash.table.options import SEPARATORS, ReadOptions
from regdash.table.plan import ReadPlan
from regdash.table.settings import Settings
from regdash.table.table import Table

text, number = st.text(max_size=8), st.floats(allow_nan=False)
whole = st.integers(0, 2**40)


def maybe(values):
    return st.none() | values


def several(values):
    return st.lists(values, max_size=3).map(tuple)


conditions = st.builds(
    Condition,
    text,
    several(text),
    maybe(number),
    maybe(number),
    maybe(st.sampled_from(DATE_PARTS)),
    negated=st.booleans(),
    dates=st.booleans(),
    excludes_low=st.booleans(),
    includes_high=st.booleans(),
)
views = st.builds(
    links.Shared,
    example=maybe(st.sampled_from(list(EXAMPLES))),
    needs_file=st.booleans(),
    join_key=several(text),
    settings=st.builds(
        Settings,
        **{
            role: maybe(text) for role in ("actual", "model", "time", "cutoff", "cluster", "weight")
        },
        predicted=maybe(several(text)),
        series=maybe(several(text)),
        fit=several(text),
        split=maybe(text),
        parts=maybe(several(text)),
        variants=several(text),
        other_roles=several(st.tuples(text, st.sampled_from(["id", "feature"]))),
        predictors=maybe(whole),
        filter=several(conditions),
        set_aside=several(whole),
    ),
    options=st.builds(
        ReadOptions, maybe(text), maybe(st.sampled_from(list(SEPARATORS))), header=maybe(whole)
    ),
    view=st.dictionaries(text, maybe(text | whole | number | st.booleans()), max_size=3),
)


@given(views)
def test_any_view_round_trips(shared):
    shared = replace(shared, settings=links.pinned(shared.settings))
    assert links.opened(links.parameters(shared)) == shared


@settings(max_examples=50)
@given(st.lists(st.tuples(st.floats(), whole, maybe(text), maybe(st.datetimes())), min_size=1))
def test_any_rows_round_trip(rows):
    frame = pd.DataFrame(rows, range(2, 2 + 3 * len(rows), 3), ["x", "n", "label", "day"], object)
    frame = frame.astype({"x": float, "n": "int64", "label": "str", "day": "datetime64[us]"})
    packed = links.pack_rows(Table("data", frame, ReadPlan("data frame")), list(frame))
    opened = links.unpack_rows(links.opened(links.parameters(links.Shared(rows=packed))).rows)
    pd.testing.assert_frame_equal(opened.frame, frame, check_exact=True, check_dtype=False)
