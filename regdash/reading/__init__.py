"""Bytes to a Table: detect a ReadPlan from a sample, then apply it once."""
