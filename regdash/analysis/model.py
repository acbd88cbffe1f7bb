"""Everything about one model, computed on request and remembered."""

from dataclasses import dataclass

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
from regdash.stats.intervals import estimate, with_note

_UNTIMED = [key for key in METRICS if key != "mase"]
IN_SAMPLE = "In-sample, so it has no interval."


@dataclass(frozen=True, eq=False)
class ModelAnalysis:
    rows: ScoredRows

    @property
    def name(self) -> str:
        return self.rows.dataset.name

    def __len__(self) -> int:
        return len(self.rows.dataset.pairs)

    @lazy
    def estimates(self) -> dict[str, Estimate]:
        """Every metric that needs no time order."""
        if not self.rows.fit:
            return estimate(self.rows.sample, _UNTIMED)
        return {
            key: with_note(found, IN_SAMPLE)
            if found.value is not None and METRICS[key].has_interval
            else found
            for key, found in evaluate(self.rows.sample.pairs, _UNTIMED).items()
        }

    @lazy
    def metrics(self) -> dict[str, Estimate]:
        """Every metric, with MASE where there is a time column. A fit's are in-sample."""
        if self.over_time is None:
            return self.estimates
        mase = self.over_time.stretch(None).mase
        every = self.estimates | {
            "mase": with_note(mase, "Cross-validated.") if self.cross_validated else mase
        }
        return {key: every[key] for key in METRICS}

    @lazy
    def cross_validated(self) -> dict[str, Estimate] | None:
        if not (self.rows.fit and self.rows.fit.can_cross_validate):
            return None
        return estimate(self.rows.held_out, [key for key in _UNTIMED if key != "adjusted_r2"])

    @lazy
    def findings(self) -> list[Finding]:
        rows, segments = self.rows, self.segments
        if rows.fit and not self.cross_validated:
            why = (
                "There are too few rows to cross-validate, and in-sample errors would flatter "
                "the fit."
            )
            return [Finding(name, "not_checked", why) for name in CHECKS]
        terms = rows.fit.solved.terms if rows.fit else []
        predictors = {term.name: term.values for term in terms if term.level is None}
        word = rows.table.log.row_word
        scored = CheckInput(
            rows.held_out, rows.numbers, word, rows.timeline, bool(rows.fit), predictors
        )
        found = diagnose(scored, lambda: segments.weak)
        if self.cross_validated:
            found += overfitting(self.estimates, self.cross_validated)
        for widest in self.coverage[-1:]:
            found += narrow_intervals(widest.bounds.level, widest.share)
        return by_importance(found)

    @lazy
    def verdict(self) -> str:
        if self.cross_validated:
            return verdict(
                self.cross_validated,
                self.findings,
                len(self),
                "On held-out rows, the fit's predictions",
            )
        subject = "On its own rows, the fit's predictions" if self.rows.fit else "The predictions"
        return verdict(self.estimates, self.findings, len(self), subject)

    def compute_headlines(self) -> None:
        """Work out what the cards and the main charts need, side by side."""
        residuals = self.residuals

        def clouds() -> object:
            return residuals.against_actual(False, False), residuals.against_predicted(False, False)

        self.rows.in_parallel([lambda: self.estimates, lambda: residuals.trend, clouds])

    @lazy
    def residuals(self) -> Residuals:
        return Residuals(self.rows)

    @lazy
    def segments(self) -> Segments:
        return Segments(self.rows)

    @lazy
    def over_time(self) -> OverTime | None:
        return OverTime(self.rows, self.rows.timeline) if self.rows.timeline else None

    @lazy
    def coverage(self) -> list[Coverage]:
        return coverage(self.rows)
