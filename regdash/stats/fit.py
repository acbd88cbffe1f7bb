"""Fit a linear model to a table's columns, for files that hold no predictions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regdash.columns.dataset import Dataset
from regdash.errors import InputError
from regdash.formatting import counted, listed, quoted
from regdash.memo import lazy
from regdash.stats.least_squares import Collinear, LeastSquares, Term
from regdash.stats.sampling import Sampling, StandardError
from regdash.stats.timeline import DAY
from regdash.table import names
from regdash.table.conditions import axis_values, label_of
from regdash.table.table import Table

MAX_LEVELS = 50
MAX_TERMS = 300


@dataclass(frozen=True)
class Coefficient:
    name: str
    value: float
    standard_error: float
    low: float
    high: float
    vif: float | None


@dataclass(frozen=True, eq=False)
class Fit:
    solved: LeastSquares
    sampling: Sampling
    folds: str
    """How the rows were split for cross-validation."""
    baselines: dict[str, str]
    """For each categorical predictor, the level that the others are measured against."""

    @lazy
    def can_cross_validate(self) -> bool:
        assert self.solved.folds is not None
        return self.solved.rows - np.bincount(self.solved.folds).max() > self.solved.size

    @lazy
    def errors(self) -> list[StandardError]:
        solved, sampling = self.solved, self.sampling
        if (sampling.cluster is not None or sampling.follows_time) and not sampling.why_no_interval:
            influence, gradients = solved.influence()
            covariance = sampling.covariance(influence)
            return [covariance.error(gradient) for gradient in gradients]
        method = "independent rows with even spread"
        return [
            StandardError(float(size), solved.degrees, method) for size in solved.standard_errors
        ]

    @lazy
    def coefficients(self) -> list[Coefficient]:
        labels = ["intercept", *(term.name for term in self.solved.terms)]
        inflation = [None, *self.solved.inflation.tolist()]
        return [
            Coefficient(
                label, value, error.size, value - error.margin(), value + error.margin(), vif
            )
            for label, value, error, vif in zip(
                labels, self.solved.coefficients.tolist(), self.errors, inflation, strict=True
            )
        ]


def unfit_reason(name: str, cells: pd.Series) -> str | None:
    """Why a column cannot be a predictor, if it cannot."""
    if cells.dtype.kind in "iufM":
        if not cells.min() < cells.max():
            return "never varies"
        whole = (
            cells.dtype.kind != "M"
            and names.is_identifier(name)
            and (cells.dropna() % 1 == 0).all()
        )
        return "looks like an id" if whole and cells.is_unique else None
    levels = cells.nunique()
    if levels < 2:
        return "never varies"
    if levels > max(cells.count() / 2, 2):
        return "looks like an id: nearly every row has its own value"
    return (
        f"has {levels:,} categories, over the limit of {MAX_LEVELS}"
        if levels > MAX_LEVELS
        else None
    )


def fit_linear(
    table: Table,
    columns: tuple[str, ...],
    dataset: Dataset,
    sampling: Sampling,
    categories: tuple[str, ...] = (),
) -> Fit:
    terms, owners, baselines = [], [], {}
    for name in columns:
        cells = table.frame[name]
        cells = cells if len(dataset.positions) == len(cells) else cells.iloc[dataset.positions]
        is_code = name in categories and name not in table.text_columns
        if reason := unfit_reason(name, cells.astype(object) if is_code else cells):
            raise InputError(f"{quoted(name)} {reason}, so it cannot be a predictor. Take it out.")
        if is_code or name in table.text_columns:
            codes, levels = pd.factorize(cells if is_code else cells.astype("str"), sort=True)
            baselines[name] = label_of(levels[0])
            new = [Term(f"{name} = {label_of(levels[k])}", codes, k) for k in range(1, len(levels))]
        elif name in table.date_columns:
            new = [Term(f"{name} (days)", dataset.pick(axis_values(table, name)) / DAY)]
        else:
            new = [Term(name, dataset.pick(table.numbers(name)))]
        terms += new
        owners += [name] * len(new)
    if len(terms) > MAX_TERMS:
        raise InputError(
            f"That makes {len(terms):,} terms, over the limit of {MAX_TERMS}. Choose fewer."
        )
    if len(dataset.pairs) < len(terms) + 2:
        raise InputError(
            f"A fit with {counted(len(terms), 'term')} and an intercept needs {len(terms) + 2} "
            f"rows, and there are {len(dataset.pairs)}. Choose fewer predictors."
        )
    folds, how = sampling.folds()
    try:
        solved = LeastSquares(terms, dataset.pairs.actual, dataset.pairs.weight, folds)
    except Collinear as found:
        partners = listed(map(quoted, dict.fromkeys(owners[index] for index in found.partners)))
        raise InputError(
            f"{quoted(owners[found.term])} can be worked out exactly from "
            f"{partners or 'a constant'}, "
            "so their effects cannot be told apart. Take one of them out."
        ) from None
    return Fit(solved, sampling, f"{folds.max() + 1} folds of {how}", baselines)
