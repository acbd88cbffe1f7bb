"""Everything about one model, computed on request and remembered."""

from collections.abc import Sequence
from dataclasses import dataclass

from regdash.analysis.folds import Fold, folds
from regdash.analysis.over_time import Coverage, OverTime, coverage
from regdash.analysis.residuals import Residuals
from regdash.analysis.rows import ScoredRows
from regdash.analysis.segments import Segments
from regdash.findings import CHECKS, CheckInput, Finding, diagnose, verdict
from regdash.findings.diagnosis import by_importance
from regdash.findings.remarks import narrow_intervals, overfitting
from regdash.memo import lazy
from regdash.metrics import METRICS
from regdash.metrics.formulas import Estimate
from regdash.metrics.functions import evaluate
from regdash.metrics.losses import Scoring
from regdash.metrics.pairs import Integers, Pairs
from regdash.stats.fit import Fit
from regdash.stats.intervals import estimate, with_note
from regdash.stats.shared_rows import ModelSample
from regdash.table.settings import Settings
from regdash.table.table import LeftOut, Table

IN_SAMPLE = "In-sample, so it has no interval."


@dataclass(frozen=True, eq=False)
class ModelAnalysis:
    _rows: ScoredRows
    scoring: Scoring

    @property
    def name(self) -> str:
        return self._rows.dataset.name

    @property
    def table(self) -> Table:
        return self._rows.table

    @property
    def settings(self) -> Settings:
        return self._rows.settings

    @property
    def actual_name(self) -> str:
        return self.settings.actual or ""

    @property
    def pairs(self) -> Pairs:
        """The predictions as given, or a fit's values on its own rows."""
        return self._rows.sample.pairs

    @property
    def fit(self) -> Fit | None:
        return self._rows.fit

    @property
    def left_out(self) -> tuple[LeftOut, ...]:
        return self._rows.dataset.left_out

    @property
    def why_no_interval(self) -> str | None:
        return self._rows.sampling.why_no_interval

    def numbers(self, rows: Integers) -> Integers:
        """Where some of the scored rows stand in the source."""
        return self._rows.numbers(rows)

    def with_numbers(self, numbers: Sequence[int]) -> Integers:
        return self._rows.with_numbers(numbers)

    def __len__(self) -> int:
        return len(self._rows.dataset.pairs)

    @property
    def _keys(self) -> list[str]:
        skipped = {"mase"} if self.pairs.series is not None else {"mase", "r2_within"}
        return [key for key in METRICS if key not in skipped]

    @lazy
    def estimates(self) -> dict[str, Estimate]:
        """Every metric that needs no time order."""
        if not self.fit:
            return estimate(self._rows.sample, self._keys)
        return {
            key: with_note(found, IN_SAMPLE)
            if found.value is not None and METRICS[key].has_interval
            else found
            for key, found in evaluate(self.pairs, self._keys).items()
        }

    @lazy
    def metrics(self) -> dict[str, Estimate]:
        """Every metric, with MASE where there is a time column. A fit's are in-sample."""
        if self.over_time is None:
            return self.estimates
        mase = self.over_time.of(None).mase
        every = self.estimates | {
            "mase": with_note(mase, "Cross-validated.") if self.cross_validated else mase
        }
        return {key: every[key] for key in METRICS if key in every}

    @lazy
    def cross_validated(self) -> dict[str, Estimate] | None:
        if not (self.fit and self.fit.can_cross_validate):
            return None
        return estimate(self._rows.held_out, [key for key in self._keys if key != "adjusted_r2"])

    @lazy
    def findings(self) -> list[Finding]:
        rows, segments = self._rows, self.segments
        if rows.fit and not self.cross_validated:
            why = "There are too few rows to cross-validate, and in-sample errors would flatter it."
            return [Finding(name, "not_checked", why) for name in CHECKS]
        terms = rows.fit.solved.terms if rows.fit else []
        predictors = {term.name: term.values for term in terms if term.level is None}
        word = rows.table.row_word
        scored = CheckInput(
            rows.held_out,
            rows.numbers,
            word,
            rows.rmse_without,
            segments.features,
            rows.timeline,
            rows.naive,
            bool(rows.fit),
            predictors,
        )
        found = diagnose(scored, lambda: segments.weak)
        if self.cross_validated:
            found += overfitting(self.estimates, self.cross_validated)
        for widest in self.coverage[-1:]:
            found += narrow_intervals(widest.bounds.level, widest.share)
        return by_importance(found)

    @lazy
    def error_sources(self) -> list[tuple[str, float]]:
        """Each problem's share of the squared error, largest first, and then the rest."""
        found = sorted(
            ((f.label, float(f.share)) for f in self.findings if f.share), key=lambda part: -part[1]
        )
        total = sum(share for _, share in found)
        # Gains on held-out rows can add up to a little more than all of it.
        return [
            *((label, share / max(total, 1)) for label, share in found),
            ("Unexplained", max(1 - total, 0)),
        ]

    @lazy
    def verdict(self) -> str:
        if self.cross_validated:
            return verdict(
                self.cross_validated,
                self.findings,
                len(self),
                "On held-out rows, the fit's predictions",
            )
        subject = "On its own rows, the fit's predictions" if self.fit else "The predictions"
        return verdict(self.estimates, self.findings, len(self), subject)

    def compute_headlines(self) -> None:
        """Work out what the cards and the main charts need, side by side."""
        residuals = self.residuals

        def clouds() -> object:
            return residuals.against_actual(False, False), residuals.against_predicted(False, False)

        self._rows.in_parallel([lambda: self.estimates, lambda: residuals.trend, clouds])

    @lazy
    def residuals(self) -> Residuals:
        return Residuals(self._rows)

    @lazy
    def segments(self) -> Segments:
        return Segments(self._rows, self.scoring)

    @lazy
    def over_time(self) -> OverTime | None:
        timeline = self._rows.timeline
        return OverTime(self._rows, timeline, self.scoring.diagnostic) if timeline else None

    @lazy
    def folds(self) -> list[Fold]:
        return folds(self._rows, self.scoring.deciding)

    @lazy
    def sample(self) -> ModelSample:
        """What a comparison with other models may use."""
        return ModelSample(self.name, self._rows.held_out, self._rows.dataset.observations)

    @lazy
    def coverage(self) -> list[Coverage]:
        return coverage(self._rows)
