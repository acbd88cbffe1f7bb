"""Inputs for the statistics that work on whole tables."""

import numpy as np

from regdash.columns.dataset import Dataset
from regdash.metrics.pairs import Pairs
from regdash.reading.read import read_source
from regdash.table.settings import Settings


def table_of(columns):
    return read_source(columns)


def settings_of(**roles):
    return Settings(**roles)


def dataset_of(table, actual, rows=None):
    """The rows of a model that is yet to be fitted."""
    rows = np.arange(len(table)) if rows is None else rows
    values = table.numbers(actual)[rows]
    return Dataset("fit", None, Pairs(values, values), rows, rows, ())
