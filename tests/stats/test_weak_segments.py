from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, stats

from regdash.metrics.losses import ABSOLUTE_ERROR
from regdash.stats import weak_segments as weak
from regdash.stats.segments import Cut, cut
from regdash.table.conditions import Condition
from tests.analysis.inputs import analysis_of, missing_by, model_sample, noise

# Columns of 1 and -1, uncorrelated with each other. The product of the first two is the third.
SIGNS = linalg.hadamard(512)[1:].astype(float)


def table_of(**columns):
    return analysis_of(missing_by([0] * len(next(iter(columns.values()))), **columns)).table


def search(errors, predicted=10, **columns):
    sample = model_sample("", errors, np.add(predicted, errors)).sample
    axes, rows = [(name, None) for name in columns], np.arange(len(errors))
    return weak.find_weak_segments(table_of(**columns), axes, sample, rows, ABSOLUTE_ERROR, 0.003)


def labels(segments):
    return [segment.label for segment in segments]


def recorded(monkeypatch, name):
    """The arguments of each call to one of the module's functions."""
    calls, function = [], getattr(weak, name)
    monkeypatch.setattr(weak, name, lambda *inputs: calls.append(inputs) or function(*inputs))
    return calls


def test_a_segment_s_figures():
    (found,) = search([-8, 2, -2, 2, 4, 2, -2, 2] * 30, shop=list("abcd") * 60)
    assert (found.label, found.columns, found.rows) == ("shop = a", ["shop"], 60)
    figures = found.score, found.score_elsewhere, found.ratio, found.bias, found.squared_error_share
    assert figures == pytest.approx((6, 2, 3, -2, 80 / 104))
    assert (found.larger_values, replace(found, score_elsewhere=0).ratio) == (False, np.inf)


@pytest.mark.parametrize(("ratio", "kept"), [(1.29, 0), (1.3, 1), (1.31, 1)])
def test_errors_must_be_1_3_times_those_elsewhere(ratio, kept):
    assert len(search([100 * ratio, 100] * 100, shop=list("ab") * 100)) == kept


def test_the_costliest_segment_comes_first_and_larger_values_last():
    shop = np.array(list("abbbcddddddddddddddd") * 50)
    # Excess error: 50 × (14 - 2.9) for a, 150 × (8 - 2.7) for b, and 50 × (17 - 2.8) for c.
    errors = pd.Series(shop).map({"a": 14, "b": 8, "c": 17, "d": 1}).to_numpy()
    assert labels(search(errors, shop=shop)) == ["shop = b", "shop = c", "shop = a"]
    found = search(errors, np.where(shop == "b", 1000, 10), shop=shop)
    assert [(s.label[-1], s.larger_values) for s in found] == [
        ("c", False),
        ("a", False),
        ("b", True),
    ]


def test_a_segment_s_cost_is_only_what_it_adds_to_the_error_elsewhere():
    # 50 × (14 - 2.05) for a is more than 400 × (3.5 - 2.08) for b.
    shop, errors = (np.repeat(values, [50, 400, 550]) for values in (list("abc"), [14, 3.5, 1]))
    assert labels(search(errors, shop=shop)) == ["shop = a", "shop = b"]


def test_five_attempts_are_made_each_on_the_rows_left_and_with_less_allowance(monkeypatch):
    tests = recorded(monkeypatch, "_confirmed")
    errors = [16, 15, 14, 13, 12, 11] + [1] * 14
    found = search(errors * 60, shop=list("abcdef" + "z" * 14) * 60)
    assert labels(found) == [f"shop = {shop}" for shop in "abcde"]
    assert [alpha for *_, alpha in tests] == pytest.approx(0.003 / np.arange(1, 6))
    assert [loss.max() for _, loss, *_ in tests] == [16, 15, 14, 13, 12]


def test_one_half_of_the_rows_finds_and_the_other_confirms_on_capped_errors(monkeypatch):
    searches, tests = recorded(monkeypatch, "_best_candidate"), recorded(monkeypatch, "_confirmed")
    errors = np.arange(1.0, 202) + np.resize([0, 900], 201)
    search(errors, shop=np.resize(["a", "b"], 201))
    _, capped, half = searches[0]
    assert capped == pytest.approx(errors.clip(max=np.sort(errors)[198]))
    assert half.tolist() == (np.random.default_rng(1).random(201) < 0.5).tolist()
    assert tests[0][1].tolist() == capped[~half].tolist()


def test_rare_errors_are_not_capped_away():
    found = search([5] * 36 + [0] * 3964, shop=["a"] * 60 + ["b"] * 3940)
    assert labels(found) == ["shop = a"]


def test_a_candidate_that_fails_its_test_ends_the_search(monkeypatch):
    answers = iter([False, True])
    monkeypatch.setattr(weak, "_confirmed", lambda *_: next(answers))
    assert search([9, 5, 1, 1] * 50, shop=list("abcd") * 50) == []


@pytest.mark.parametrize(("columns", "rows"), [(49, 60_000), (50, 12_000), (51, 12_000)])
def test_many_columns_are_searched_on_fewer_rows(columns, rows, monkeypatch):
    calls = recorded(monkeypatch, "spread_over")
    table, sample = table_of(shop=["a", "b"]), model_sample("", [1, 2]).sample
    axes = [("shop", None)] * columns
    weak.find_weak_segments(table, axes, sample, np.arange(2), ABSOLUTE_ERROR, 0.003)
    assert calls == [(2, rows)]


def test_columns_are_cut_into_deciles_or_forty_categories(monkeypatch):
    calls = recorded(monkeypatch, "cut")
    assert search([1, 2], shop=["a", "b"]) == []
    assert calls[0][-2:] == (40, 10)


def test_a_run_of_deciles_and_a_pair_of_columns():
    size, shop = np.arange(1000) % 100, np.repeat(list("abcde"), 200)
    band = (size >= 30) & (size < 60)
    assert labels(search(1 + 5 * band, size=size, shop=shop)) == ["30 ≤ size < 60"]
    (found,) = search(1 + 5 * (band & (shop == "c")), size=size, shop=shop)
    assert (found.label, found.rows) == ("30 ≤ size < 60 and shop = c", 60)


@pytest.mark.parametrize(
    ("values", "most", "bins", "expected"),
    [
        (list("abc"), 9, 9, "a; b; c; missing"),
        (list("aabbcd"), 3, 9, "a; b; missing"),
        (
            [1, 2, 3, 4],
            9,
            9,
            "1; 2; 3; 4; missing; 1 and 2; 1, 2 and 3; 2 and 3; 2, 3 and 4; 3 and 4",
        ),
        (range(30), 9, 3, "below 10; 10 to 20; 20 and up; missing; below 20; 10 and up"),
    ],
)
def test_every_category_and_every_run_short_of_the_whole_is_a_choice(values, most, bins, expected):
    table = table_of(k=values)
    choices = weak._choices(cut(table, "k", np.arange(len(values)), None, most, bins))
    conditions = [choices.condition(choice) for choice in range(len(choices.takes))]
    assert "; ".join(condition.range_label for condition in conditions) == expected
    for choice, condition in enumerate(conditions):
        assert choices.selects(choice).tolist() == condition.mask(table).tolist()


def test_no_run_takes_in_the_rare_values_that_were_merged():
    conditions = [Condition("k", (value,)) for value in "123"]
    conditions += [Condition("k", tuple("123"), negated=True), Condition("k")]
    runs = weak._choices(Cut(np.arange(5), conditions, True)).takes[4:]
    assert runs.tolist() == [[1, 1, 0, 0, 0], [0, 1, 1, 0, 0]]


def candidate(loss, *columns):
    """For columns of two levels, the best candidate as pairs of a column's place and a level."""
    levels = [Condition("k", ("no",)), Condition("k", ("yes",)), Condition("k")]
    choices = [weak._choices(Cut((column > 0) * 1, levels, False)) for column in columns]
    picks = weak._best_candidate(choices, np.array(loss, float), np.ones(len(loss), bool))
    return [(choices.index(column), level) for column, level in picks]


def loss_with(z_scores):
    """A loss that lies so many standard errors higher where each of the `SIGNS` is positive."""
    rest = (512 - np.sum(np.square(z_scores))) ** 0.5
    return 7 + np.dot(z_scores, SIGNS[: len(z_scores)]) + rest * SIGNS[-1]


@pytest.mark.parametrize(
    ("inside", "rows", "usable"),
    [
        (10, 24, False),
        (10, 25, True),
        (9, 100, False),
        (70, 100, True),
        (71, 100, False),
        (11, 2200, True),
        (11, 2201, False),
    ],
)
def test_a_candidate_is_neither_tiny_nor_most_of_the_rows(inside, rows, usable):
    column = np.arange(rows) < inside
    assert candidate(column, column) == [(0, 1)] * usable


def test_a_candidate_stands_two_standard_errors_above_the_rest():
    assert candidate(loss_with([1.99]), SIGNS[0]) == []
    assert candidate(loss_with([2.01]), SIGNS[0]) == [(0, 1)]
    assert candidate(loss_with([0, -2.01]), SIGNS[0], SIGNS[1]) == [(1, 0)]
    assert candidate([3] * 512, SIGNS[0]) == []


@pytest.mark.parametrize(("square", "paired"), [(121.9, False), (122.1, True)])
def test_a_second_condition_must_add_a_clear_margin(square, paired):
    # The square of the pair's score must pass 1.1 × 10² + 12. The score is the sum over √3.
    share = ((3 * square) ** 0.5 - 10) / 2
    found = candidate(loss_with([share, 10, share]), SIGNS[0], SIGNS[1])
    assert found == [(0, 1)] * paired + [(1, 1)]


def test_the_best_pair_wins_even_if_neither_column_shows_alone():
    loss = loss_with([1, -1, -9, 0.5, 7])
    assert candidate(loss, SIGNS[0], SIGNS[1], SIGNS[3]) == [(0, 1), (1, 0)]


@pytest.mark.parametrize(("others", "expected"), [(6, [(0, 1), (1, 1)]), (7, [(0, 1)])])
def test_only_the_eight_most_promising_columns_are_paired(others, expected):
    loss = loss_with([3, 1, 10, *[2, 0, 0, 0] * others])
    assert candidate(loss, SIGNS[0], SIGNS[1], *SIGNS[3::4][:others]) == expected


def test_confirmation_is_a_one_sided_t_test():
    inside = np.arange(40) < 15
    loss, sample = 5 + noise(40) + 0.1 * inside, model_sample("", noise(40)).sample
    products = (inside - inside.mean()) * (loss - loss.mean())
    p_value = stats.ttest_1samp(products, 0, alternative="greater").pvalue
    assert weak._confirmed(sample, loss, inside, 1.001 * p_value)
    assert not weak._confirmed(sample, loss, inside, 0.999 * p_value)
    assert not weak._confirmed(sample, loss, ~inside, 0.9)
    assert not weak._confirmed(sample, np.ones(40), inside, 0.9)


@pytest.mark.parametrize(("rows", "enough"), [(9, False), (10, True), (30, True), (31, False)])
def test_confirmation_takes_ten_rows_on_each_side_and_an_interval(rows, enough):
    inside, sample = np.arange(40) < rows, model_sample("", noise(40)).sample
    assert weak._confirmed(sample, 1.0 * inside, inside, 0.05) == enough
    clustered = replace(sample, sampling=replace(sample.sampling, cluster=np.arange(40) % 4))
    assert not weak._confirmed(clustered, 1.0 * inside, inside, 0.05)


@pytest.mark.parametrize(
    ("levels", "misses", "predicted", "expected"),
    [
        ([10, 20, 30], [1, 2, 4], 15, 1.5),  # between two levels
        ([-35, -20, -10], [2, 3, 7], 5, 10),  # beyond them, where misses grow
        ([-35, -20, -10], [2, 9, 7], 5, 10),
        ([-30, -20, -10], [4, 1, 2], 5, 2),  # but not where they shrink
        ([-20, -10], [1, 2], 5, 2),  # nor from only two levels
        ([10, 20, 30], [2, 2, 2], 22.9, 2),  # in proportion, from 1.15 times the size
        ([10, 20, 30], [2, 2, 2], 23.1, 2.31),
        ([0, 20, 40], [2, 2, 2], 50, 5),
        ([-0.5, 20, 40], [0.5, 0.5, 0.5], 50, 0.5),  # unless there are negative predictions
        ([0], [2], 50, 2),  # or the others are all zero
    ],
)
def test_the_miss_that_is_ordinary_for_a_prediction_s_size(levels, misses, predicted, expected):
    values = np.append(np.repeat(levels, 300), predicted).astype(float)
    inside = np.arange(len(values)) == len(values) - 1
    for ratio in (1.299, 1.301):
        sizes = np.append(np.repeat(misses, 300), ratio * expected)
        assert weak._ordinary_for_its_size(values, sizes, inside) == (ratio < 1.3)


@pytest.mark.parametrize(("rows", "ordinary"), [(40, True), (4000, False)])
def test_what_size_leaves_unexplained_has_to_be_more_than_chance(rows, ordinary):
    inside = np.arange(2 * rows) < rows
    misses = np.tile([0.0, 2], rows) * np.where(inside, 3, 1)
    assert weak._ordinary_for_its_size(1.0 + inside, misses, inside) == ordinary


@pytest.mark.parametrize(("others", "bins"), [(20, 1), (59, 1), (60, 2), (900, 30), (960, 30)])
def test_other_rows_are_compared_in_up_to_thirty_bins_of_thirty(others, bins):
    values, misses = np.append(np.arange(others), -1.0), np.arange(1.0, others + 1)
    lowest = misses[: others // bins].mean()
    for ratio in (1.299, 1.301):
        sizes = np.append(misses, ratio * lowest)
        assert weak._ordinary_for_its_size(values, sizes, values < 0) == (ratio < 1.3)
