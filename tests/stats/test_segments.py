from functools import partial

import numpy as np
import pytest

from benchmarks import simulations
from regdash.table.conditions import DATE_PARTS


@pytest.fixture
def frame():
    rng = np.random.default_rng(5)
    return simulations.with_context(rng, simulations.table(rng, 2000))


def segments(frame):
    return simulations.analyzed(frame).models[0].segments


def test_irrelevant_columns_rarely_give_a_segment():
    assert simulations.rate(partial(simulations.false_segment, 1000), 60)[0] <= 0.05


def test_a_two_column_segment_comes_first():
    assert simulations.rate(simulations.finds_segment, 20)[0] >= 0.9


def test_groups_match_pandas_and_their_own_filters(frame):
    frame.loc[:30, ["x1", "c4"]] = None
    frame["many"] = np.arange(2000) % 100
    frame["label"] = "k" + frame.many.astype(str)
    frame["day"] = np.datetime64("2024-01-01T00") + np.arange(2000) * np.timedelta64(7, "h")
    found = segments(frame)
    columns = [(name, None) for name in ("x1", "c4", "many", "label", "day")]
    for axis in [*columns, *(("day", part) for part in DATE_PARTS)]:
        groups = found.by(axis, ("rmse",))
        assert sum(group.squared_error_share for _, group in groups) == pytest.approx(1)
        for condition, group in groups:
            rows = frame[condition.mask(found.rows.table)]
            assert group.rows == len(rows)
            assert group.estimates["rmse"].value == pytest.approx(
                ((rows.actual - rows.predicted) ** 2).mean() ** 0.5
            )


def test_columns_derived_from_the_answer_are_ignored(frame):
    miss = frame.actual - frame.predicted
    frame = frame.assign(
        a=miss.abs().round(3),
        b=np.log(frame.actual),
        c=np.where(miss.abs() > 1.5, "bad", "ok"),
        area=frame.x0 + 9,
    )
    found = segments(frame.assign(d=frame.actual / frame.area))
    assert (found.derived, found.weak) == ({"a", "b", "c", "d"}, [])


def test_a_segment_with_larger_values_is_only_a_note(frame):
    frame.loc[frame.c4 == "a", ["actual", "predicted"]] *= 5
    model = simulations.analyzed(frame).models[0]
    assert model.segments.weak[0].larger_values
    assert next(f.status for f in model.findings if f.id == "weak_segment") == "note"


def test_features_with_error_like_names_are_still_searched(frame):
    frame["actual"] += 3 * (frame.c4 == "a")
    assert segments(frame.rename(columns={"c4": "var_1"})).weak[0].label == "var_1 = a"
