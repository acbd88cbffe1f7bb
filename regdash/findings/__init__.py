"""Checks that turn statistics into sentences."""

from regdash.findings.diagnosis import diagnose
from regdash.findings.finding import CHECKS, Case, Finding
from regdash.findings.verdict import verdict

__all__ = ["CHECKS", "Case", "Finding", "diagnose", "verdict"]
