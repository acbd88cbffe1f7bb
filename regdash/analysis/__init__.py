"""The one entry point. Front ends ask an Analysis for results and only choose what to show."""

from regdash.analysis.model import ModelAnalysis
from regdash.analysis.request import analyze
from regdash.analysis.whole import Analysis

__all__ = ["Analysis", "ModelAnalysis", "analyze"]
