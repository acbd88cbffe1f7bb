"""Tidy results in, Plotly figures out. No statistics are computed here.

Figures are plain dicts in Plotly's schema, so that a report needs no Plotly import.
"""
