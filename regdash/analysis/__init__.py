"""Results, computed on request and remembered. Nothing here knows how they are shown."""

from regdash.analysis.model import ModelAnalysis
from regdash.analysis.whole import Analysis

__all__ = ["Analysis", "ModelAnalysis"]
