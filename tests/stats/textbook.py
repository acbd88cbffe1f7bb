"""The variance of a mean, written out slowly from docs/methods.md.

Each function takes influence values, one row of them for each statistic, and gives their
covariance with its degrees of freedom.
"""

import numpy as np


def _contributions(values, weight):
    values = np.atleast_2d(values)
    share = np.ones(values.shape[1]) if weight is None else weight
    return values * share / share.sum(), share / share.sum()


def between_rows(values, weight=None):
    parts, share = _contributions(values, weight)
    kish = 1 / np.sum(share**2)
    return parts @ parts.T * kish / (kish - 1), kish - 1


def between_clusters(values, cluster, weight=None):
    parts, share = _contributions(values, weight)
    masks = [cluster == code for code in np.unique(cluster)]
    moves = np.array([parts[:, own].sum(axis=1) / share[~own].sum() for own in masks])
    return moves.T @ moves, 1 / sum(share[own].sum() ** 2 for own in masks) - 1


def over_time(values, period, waves, weight=None):
    parts, _ = _contributions(values, weight)
    times, rank = np.unique(period, return_inverse=True)
    angles = np.pi * np.outer((rank + 0.5) / len(times), np.arange(1, waves + 1))
    projections = parts @ (np.sqrt(2) * np.cos(angles))
    return projections @ projections.T / waves, waves
