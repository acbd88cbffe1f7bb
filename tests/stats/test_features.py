import numpy as np
import pandas as pd
import pytest

from regdash.columns.column import Column
from regdash.metrics.pairs import Pairs
from regdash.stats.features import derived_columns, descriptive_columns, searchable_columns
from tests.stats.tables import settings_of, table_of


def houses(rows=100):
    rng = np.random.default_rng(0)
    price, area = rng.uniform(10, 90, (2, rows))
    guesses = price + rng.normal(0, 25, (2, rows))
    return pd.DataFrame({"price": price, "pred": guesses[0], "rival": guesses[1], "area": area})


def derived(frame, actual="price", **roles):
    settings = settings_of(actual=actual, **{"predicted": ("pred", "rival")} | roles)
    pairs = Pairs(frame[actual].to_numpy(), frame.pred.to_numpy())
    return derived_columns(table_of(frame), settings, pairs, np.arange(len(frame)))


def bands(values, count):
    return pd.qcut(values, count, [f"k{n}" for n in range(count)]).astype(str)


def test_predictions_and_their_bounds_do_not_describe_rows():
    names = ["y", "m", "p", "p_lower", "p_q90", "p_median", "p_kind", "age_max", "area"]
    table = table_of({name: [1.5, 2.5] for name in names})
    settings = settings_of(actual="y", predicted=("p",), model="m")
    assert descriptive_columns(table, settings) == ["p_kind", "age_max", "area"]
    assert descriptive_columns(table, settings_of(actual="y")) == names[1:]


@pytest.mark.parametrize(
    "formula",
    [
        "log(price)",
        "-price ** 3",
        "(price - pred) ** 3",
        "(price - pred) ** 2",
        "(price - rival) ** 2",
        "pred / price",
        "abs(1 - rival / price)",
        "price - area",
        "area - price",
        "price / area",
        "price * area",
        "price * area * 1.004",
    ],
)
def test_columns_worked_out_from_the_actual_are_found(formula):
    frame = houses()
    assert derived(frame.assign(z=frame.eval(formula))) == {"z"}


@pytest.mark.parametrize("formula", ["pred * 2", "area ** 2", "area * 0", "price * area * 1.006"])
def test_other_columns_are_kept(formula):
    frame = houses()
    assert derived(frame.assign(z=frame.eval(formula))) == set()


def test_a_column_that_also_follows_the_prediction_is_kept():
    frame = houses()
    assert derived(frame.assign(pred=frame.price + 1, z=frame.price**2)) == set()


def test_a_fit_has_its_own_residual_and_keeps_its_predictors():
    frame = houses()
    frame = frame.assign(a=np.log(frame.price), b=(frame.price - frame.pred) ** 2)
    assert derived(frame, predicted=None, fit=("a", "pred")) == {"b"}


def test_names_give_a_column_away():
    names = ["abs_error", "price_band", "price_lag", "actual_price", "band"]
    frame = houses(10).assign(**dict.fromkeys(names, 1))
    assert derived(frame) == {"abs_error", "price_band", "actual_price"}
    assert derived(frame.rename(columns={"price": "y", "band": "y_band"}), "y") == {
        "abs_error",
        "actual_price",
    }


def test_an_error_for_each_head_is_derived_and_a_noisy_cause_is_not():
    frame, rng = houses(), np.random.default_rng(0)
    error = frame.price - frame.pred
    frame = frame.assign(
        a=error / rng.lognormal(0, 2, len(frame)), b=error + rng.normal(0, error.std(), len(frame))
    )
    assert derived(frame) == {"a"}


@pytest.mark.parametrize(("rows", "expected"), [(19, set()), (20, {"a", "b"})])
def test_values_are_judged_from_twenty_rows(rows, expected):
    frame = houses(rows)
    assert derived(frame.assign(a=frame.price**2, b=frame.price / frame.area)) == expected


@pytest.mark.parametrize(("rows", "expected"), [(43, {"z"}), (42, set())])
def test_one_step_may_go_against_twenty(rows, expected):
    z = np.arange(rows, dtype=float)
    z[[5, 15]] = -1
    frame = houses(rows + 1).sort_values("price", ignore_index=True)
    assert derived(frame.assign(z=np.insert(z, 30, np.nan))) == expected


@pytest.mark.parametrize(("spoiled", "expected"), [(2, {"z"}), (3, set())])
def test_nine_rows_in_ten_must_give_the_actual_back(spoiled, expected):
    frame = houses(20)
    z = frame.price * frame.area * np.where(frame.index < spoiled, 2, 1)
    assert derived(frame.assign(z=z)) == expected


@pytest.mark.parametrize(("lowest", "expected"), [(89, {"z"}), (91, set())])
def test_columns_that_hardly_vary_rebuild_nothing(lowest, expected):
    frame = houses(20).assign(area=[lowest, 100] * 10)
    frame["price"] = 50 + frame.price / 1000
    assert derived(frame.assign(z=frame.price * frame.area)) == expected


@pytest.mark.parametrize(("count", "expected"), [(1, set()), (2, {"z"}), (24, {"z"}), (25, set())])
def test_labels_that_band_the_actual(count, expected):
    frame = houses()
    assert derived(frame.assign(z=bands(frame.price, count))) == expected


@pytest.mark.parametrize(("runs", "expected"), [("abcba", {"z"}), ("abcbab", set())])
def test_a_band_may_lie_on_both_sides_of_the_middle(runs, expected):
    frame = houses(60).sort_values("price", ignore_index=True)
    assert derived(frame.assign(z=np.repeat(list(runs), 60 // len(runs)))) == expected


def test_searchable_columns():
    rows = np.arange(82)
    cells = {"area": rows / 2, "shop": rows % 40, "user": rows % 41, "constant": rows * 0}
    roles = {"area": "feature", "shop": "cluster", "user": "cluster", "constant": "feature"}
    roles |= {role: role for role in ("series", "time", "id", "spread", "other_target", "derived")}
    roles["worked_out"] = "feature"
    table = table_of({name: cells.get(name, rows) for name in roles})
    columns = {name: Column(name, role, "") for name, role in roles.items()}
    assert searchable_columns(table, columns, {"worked_out"}) == ["area", "shop", "series"]
