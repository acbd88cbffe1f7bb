import numpy as np
import pytest
import statsmodels.api as sm

from regdash.stats.least_squares import Collinear, LeastSquares, Term, absolute_line, squares_line


def problem(rows, weighted):
    rng = np.random.default_rng(0)
    a, kind = rng.normal(50, 9, rows), rng.integers(0, 3, rows)
    b = a / 100 + rng.normal(0, 0.1, rows)
    design = np.column_stack([np.ones(rows), a, b, kind == 1])
    target = design @ [7, 2, -30, 4] + rng.normal(0, 3, rows)
    terms = [Term("a", a), Term("b", b), Term("kind", kind, 1)]
    return terms, design, target, rng.uniform(1, 4, rows) if weighted else None


@pytest.mark.parametrize("weighted", [False, True])
def test_the_fit_and_its_diagnostics_match_statsmodels(weighted):
    terms, design, target, weight = problem(24, weighted)
    root = np.sqrt(weight) if weighted else np.ones(24)
    theirs = sm.OLS(target * root, design * root[:, None]).fit()
    ours, influence = LeastSquares(terms, target, weight), theirs.get_influence()
    assert (ours.degrees, ours.residual_sd) == pytest.approx((20, theirs.scale**0.5))
    assert ours.coefficients == pytest.approx(theirs.params)
    assert ours.standard_errors == pytest.approx(theirs.bse)
    assert ours.fitted == pytest.approx(design @ theirs.params)
    assert ours.held_out == pytest.approx(ours.fitted)  # with no folds, nothing is held out
    assert ours.leverage == pytest.approx(influence.hat_matrix_diag)
    assert ours.studentised == pytest.approx(influence.resid_studentized_external)
    assert ours.cooks_distance == pytest.approx(influence.cooks_distance[0])

    covariance = np.cov(design[:, 1:].T, aweights=weight)
    assert ours.inflation == pytest.approx(np.diag(covariance) * np.diag(np.linalg.inv(covariance)))

    values, gradients = ours.influence()
    moves = gradients @ values(slice(0, 24)) * root**2 / np.sum(root**2)
    assert moves @ moves.T == pytest.approx(theirs.cov_HC1)


@pytest.mark.parametrize(("rows", "count"), [(30, 2), (70_000, 3)])
def test_each_fold_is_predicted_from_the_others(rows, count):
    terms, design, target, weight = problem(rows, True)
    folds, root = np.arange(rows) % count, np.sqrt(weight)
    held_out = LeastSquares(terms, target, weight, folds).held_out
    for fold in range(count):
        own = folds == fold
        theirs = np.linalg.lstsq((design * root[:, None])[~own], (target * root)[~own])[0]
        np.testing.assert_allclose(held_out[own], design[own] @ theirs)


def test_a_row_that_alone_decides_a_coefficient_is_not_judged():
    solved = LeastSquares([Term("kind", np.arange(5), 0)], np.array([9.0, 1, 2, 4, 7]))
    assert solved.leverage == pytest.approx([1, 0.25, 0.25, 0.25, 0.25])
    assert (solved.studentised[0], solved.cooks_distance[0]) == (0, 0)


def test_few_degrees_of_freedom():
    x, y = np.array([0.0, 1, 2]), np.array([1.0, 5, 3])
    assert np.isnan(LeastSquares([Term("x", x[:2])], y[:2]).residual_sd)
    assert LeastSquares([Term("x", x)], y).studentised.tolist() == [0, 0, 0]
    assert LeastSquares([Term("x", x)], np.full(3, 4.0)).coefficients.tolist() == [4, 0]


@pytest.mark.parametrize(
    ("mix", "partners"),
    [([0, 0, 0], []), ([0, 3, 0], [1]), ([1, 0, -2], [0, 2]), ([1, 1e-4, 1e-8], [0, 1])],
)
def test_a_collinear_term_is_named_with_its_partners(mix, partners):
    *columns, target = np.random.default_rng(0).normal(size=(4, 400))
    columns += [np.array(mix) @ columns + 5, 2 * columns[0]]
    with pytest.raises(Collinear) as caught:
        LeastSquares([Term("", values) for values in columns], target)
    assert (caught.value.term, caught.value.partners) == (3, partners)


def test_a_nearly_collinear_term_is_still_fitted():
    a, noise = np.random.default_rng(0).normal(size=(2, 400))
    b = a + 1e-9 * noise
    solved = LeastSquares([Term("a", a), Term("b", b)], 1 + 2 * a + 3 * b)
    assert solved.coefficients == pytest.approx([1, 2, 3], rel=1e-4)


@pytest.mark.parametrize("factor", [1e-200, 1e200])
def test_units_do_not_matter(factor):
    x, y = np.array([[1.0, 2, 3, 4], [1, 3, 2, 6]])
    solved = LeastSquares([Term("x", x * factor)], y * factor)
    assert solved.coefficients / [factor, 1] == pytest.approx([-0.5, 1.4])
    assert solved.standard_errors / [factor, 1] == pytest.approx(np.sqrt([3.15, 0.42]))


@pytest.mark.parametrize(
    ("x", "y", "by_squares", "by_misses"),
    [
        ([0, 1, 2, 3, 4], [1, 3, 15, 7, 9], (3, 2), (1, 2)),
        ([0, 1, 2], [9, 6, 3], (9, -3), (9, -3)),
        ([2, 2, 2], [1, 2, 9], (4, 0), (2, 0)),
        ([1, 2, 3], [5, 5, 5], (5, 0), (5, 0)),
        ([0, 1e-9, 2e-9], [1e9, 2e9, 3e9], (1e9, 1e18), (1e9, 1e18)),
    ],
)
def test_lines(x, y, by_squares, by_misses):
    x, y = np.array([x, y], float)
    assert squares_line(x, y) == pytest.approx(by_squares)
    assert absolute_line(x, y) == pytest.approx(by_misses)


@pytest.mark.parametrize("slope", [8, -8])
def test_the_least_absolute_line_can_be_steeper_than_the_box_around_its_points(slope):
    x, y = np.repeat([[100.0, 101, 130], [0, slope, 0]], [40, 40, 1], axis=1)
    assert absolute_line(x, y) == pytest.approx((-100 * slope, slope))
