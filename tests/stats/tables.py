"""Inputs for the statistics that work on whole tables."""

import numpy as np

from regdash.data.dataset import Dataset
from regdash.data.read import read_source
from regdash.data.settings import Settings
from regdash.metrics.pairs import Pairs


def table_of(columns):
    return read_source(columns)


def settings_of(**roles):
    return Settings(**roles)


def dataset_of(table, actual, rows=None):
    """The rows of a model that is yet to be fitted."""
    rows = np.arange(len(table)) if rows is None else rows
    values = table.numbers(actual)[rows]
    return Dataset("fit", None, Pairs(values, values), rows, rows, ())
