"""Least squares with an intercept, by a QR decomposition built up block by block.

Each fold keeps its own triangle, so the cross-validated fits cost no second pass over the rows.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from regdash.memo import lazy
from regdash.metrics.pairs import Floats, Integers, blocks
from regdash.stats.groups import members

_BLOCK_ROWS = 4096
_TOLERANCE = 1e-10

Rows = slice | Integers


@dataclass(frozen=True, eq=False)
class Term:
    """A predictor: `values` themselves, or whether they equal `level`."""

    name: str
    values: np.ndarray
    level: int | None = None

    def at(self, rows: Rows) -> np.ndarray:
        return self.values[rows] if self.level is None else self.values[rows] == self.level


class Collinear(ValueError):
    def __init__(self, term: int, partners: list[int]) -> None:
        super().__init__(f"Term {term} is a combination of terms {partners}.")
        self.term, self.partners = term, partners


def _standard(values: np.ndarray) -> tuple[float, float]:
    """A centre, and a power of two as scale, so that standardising adds next to no rounding."""
    low, high = float(values.min()), float(values.max())
    return float(values.mean()), float(2 ** np.floor(np.log2(high - low))) if high > low else 1.0


class LeastSquares:
    def __init__(
        self,
        terms: list[Term],
        target: Floats,
        weight: Floats | None = None,
        folds: Integers | None = None,
    ) -> None:
        self.terms, self.target, self.weight, self.folds = terms, target, weight, folds
        self.rows, self.size = len(target), len(terms) + 1
        standards = [(0.0, 1.0) if t.level is not None else _standard(t.values) for t in terms]
        self._centres, self._scales = np.array([(0, 1), *standards, _standard(target)]).T
        self._triangles = self._fold_triangles()
        triangle = _merged(list(self._triangles.values()))
        self._r = triangle[: self.size, : self.size]
        self._check_rank()
        self._inverse = np.linalg.inv(self._r)
        self._solution = np.linalg.solve(self._r, triangle[: self.size, -1])
        self.degrees = self.rows - self.size
        self._sd = abs(triangle[-1, -1]) / self.degrees**0.5 if self.degrees else np.nan

    def _columns(self, rows: slice) -> Floats:
        """The intercept, the standardised terms and the target, one to a row of the result."""
        columns = np.ones((self.size + 1, rows.stop - rows.start))
        for row, term, centre in zip(columns[1:], self.terms, self._centres[1:], strict=False):
            np.subtract(term.at(rows), centre, out=row)
        np.subtract(self.target[rows], self._centres[-1], out=columns[-1])
        columns /= self._scales[:, None]
        return columns

    def _fold_triangles(self) -> dict[int, Floats]:
        triangles: dict[int, list[Floats]] = {}
        for rows in blocks(self.rows, _BLOCK_ROWS):
            columns = self._columns(rows)
            if self.weight is not None:
                columns *= np.sqrt(self.weight[rows])
            codes = np.zeros(columns.shape[1], np.int8) if self.folds is None else self.folds[rows]
            for fold, own in members(codes):
                parts = triangles.setdefault(fold, [])
                parts.append(_triangle(columns.take(own, axis=1).T))
                if len(parts) == 16:
                    parts[:] = [_merged(parts)]
        return {fold: _merged(parts) for fold, parts in triangles.items()}

    def _check_rank(self) -> None:
        lengths = np.linalg.norm(self._r, axis=0)
        if len(lost := np.flatnonzero(np.abs(np.diag(self._r)) <= _TOLERANCE * lengths)):
            first = int(lost[0])
            mix = np.linalg.solve(self._r[:first, :first], self._r[:first, first]) * lengths[:first]
            partners = np.flatnonzero(np.abs(mix[1:]) > 1e-6 * lengths[first])
            raise Collinear(first - 1, partners.tolist())

    @lazy
    def _to_data_units(self) -> Floats:
        """Turns standardised coefficients into the data's, but for the target's scale."""
        change = np.diag(1 / self._scales[:-1])
        change[0, 1:] = -self._centres[1:-1] / self._scales[1:-1]
        return change

    @lazy
    def coefficients(self) -> Floats:
        """The intercept first."""
        values = self._to_data_units @ self._solution * self._scales[-1]
        values[0] += self._centres[-1]
        return values

    @property
    def residual_sd(self) -> float:
        return float(self._sd * self._scales[-1])

    @lazy
    def standard_errors(self) -> Floats:
        """For independent errors whose variance is even, or inverse to the weights."""
        return np.hypot.reduce(self._to_data_units @ self._inverse, axis=1) * self.residual_sd

    def influence(self) -> tuple[Callable[[slice], Floats], Floats]:
        """Influence values of the standardised coefficients, and the gradient of each real one."""
        total = self.rows if self.weight is None else self.weight.sum()
        bread = total * self._inverse @ self._inverse.T * (self.rows / max(self.degrees, 1)) ** 0.5

        def values(rows: slice) -> Floats:
            columns = self._columns(rows)
            return bread @ columns[:-1] * (columns[-1] - self._solution @ columns[:-1])

        return values, self._to_data_units * self._scales[-1]

    @lazy
    def inflation(self) -> Floats:
        """Each term's variance inflation factor."""
        spread = np.square(self._r[1:, 1:]).sum(axis=0)
        return spread * np.square(self._inverse[1:]).sum(axis=1)

    @lazy
    def _per_row(self) -> Floats:
        """Fitted values, predictions from the other folds, and leverage, in one pass."""
        solutions = np.tile(self._solution, (max(self._triangles) + 1, 1))
        for fold in self._triangles if len(self._triangles) > 1 else ():
            rest = _merged([part for other, part in self._triangles.items() if other != fold])
            solutions[fold] = np.linalg.lstsq(rest[:, :-1], rest[:, -1], rcond=_TOLERANCE / 100)[0]
        results = np.empty((3, self.rows))
        for rows in blocks(self.rows, _BLOCK_ROWS):
            columns = self._columns(rows)[:-1]
            folds = 0 if self.folds is None else self.folds[rows]
            results[0, rows] = self._solution @ columns
            results[1, rows] = (solutions @ columns)[folds, np.arange(columns.shape[1])]
            whitened = self._inverse.T @ columns
            results[2, rows] = np.einsum("ij,ij->j", whitened, whitened)
        results[:2] = results[:2] * self._scales[-1] + self._centres[-1]
        results[2] *= 1 if self.weight is None else self.weight
        return results

    @property
    def fitted(self) -> Floats:
        return self._per_row[0]

    @property
    def held_out(self) -> Floats:
        return self._per_row[1]

    @property
    def leverage(self) -> Floats:
        return self._per_row[2]

    @lazy
    def _standardised(self) -> Floats:
        residual = (self.target - self.fitted) * (
            1 if self.weight is None else np.sqrt(self.weight)
        )
        with np.errstate(all="ignore"):
            values = residual / self.residual_sd / np.sqrt(1 - self.leverage)
        # A row that alone decides a coefficient is fitted exactly, and has no residual to judge.
        return np.where(np.isfinite(values) & (self.leverage < 1 - 1e-9), values, 0)

    @lazy
    def studentised(self) -> Floats:
        """Each residual over the spread that the fit would have without its row."""
        room = np.maximum(self.degrees - np.square(self._standardised), 1e-12)
        return self._standardised * np.sqrt(max(self.degrees - 1, 0) / room)

    @lazy
    def cooks_distance(self) -> Floats:
        odds = self.leverage / np.maximum(1 - self.leverage, 1e-9)
        return np.square(self._standardised) * odds / self.size


def _triangle(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def _merged(triangles: list[Floats]) -> Floats:
    width = triangles[0].shape[1]
    return _triangle(np.vstack([*triangles, np.zeros((width, width))]))


def squares_line(x: Floats, y: Floats) -> tuple[float, float]:
    """The intercept and slope that minimise the squared error."""
    if x.min() == x.max():
        return float(y.mean()), 0.0
    intercept, slope = LeastSquares([Term("x", x)], y).coefficients
    return float(intercept), float(slope)


def absolute_line(x: Floats, y: Floats) -> tuple[float, float]:
    """The intercept and slope that minimise the absolute error, by bisecting the slope's angle."""
    if x.min() == x.max() or y.min() == y.max():
        return float(np.median(y)), 0.0
    scale, low, high = np.ptp(y) / np.ptp(x), -np.pi / 2, np.pi / 2
    half = len(x) // 2
    for _ in range(45):
        slope = scale * np.tan(angle := (low + high) / 2)
        order = np.argpartition(y - slope * x, half)
        # Steepening helps while the points above the line lie to the right of those below it.
        if x[order[-half:]].sum() > x[order[:half]].sum():
            low = angle
        else:
            high = angle
    return float(np.median(y - slope * x)), float(slope)
