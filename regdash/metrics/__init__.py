"""Regression metrics on NumPy alone. Names and argument order follow scikit-learn."""

from regdash.metrics.catalog import METRICS, Metric
from regdash.metrics.functions import (
    MetricWarning,
    adjusted_r2_score,
    correlation,
    explained_variance_score,
    max_error,
    mean_absolute_error,
    mean_absolute_percentage_error,
    mean_bias_error,
    mean_squared_error,
    median_absolute_error,
    r2_score,
    root_mean_squared_error,
    root_mean_squared_log_error,
    root_mean_squared_plain_log_error,
    scores,
    symmetric_mean_absolute_percentage_error,
    weighted_absolute_percentage_error,
)
from regdash.metrics.report import regression_report

__all__ = [
    "METRICS",
    "Metric",
    "MetricWarning",
    "adjusted_r2_score",
    "correlation",
    "explained_variance_score",
    "max_error",
    "mean_absolute_error",
    "mean_absolute_percentage_error",
    "mean_bias_error",
    "mean_squared_error",
    "median_absolute_error",
    "r2_score",
    "regression_report",
    "root_mean_squared_error",
    "root_mean_squared_log_error",
    "root_mean_squared_plain_log_error",
    "scores",
    "symmetric_mean_absolute_percentage_error",
    "weighted_absolute_percentage_error",
]
