"""Add the columns of a second file, such as predictions, to the rows that share their key."""

from dataclasses import replace

import numpy as np
import pandas as pd

from regdash.data import names
from regdash.data.conditions import label_of
from regdash.data.layout import UNNAMED
from regdash.data.table import Table
from regdash.errors import InputError
from regdash.formatting import counted, listed, places, quoted


def likely_key(table: Table, other: Table) -> tuple[str, ...]:
    """The columns in both tables that look as if they identify rows."""
    shared = [name for name in table.columns if name in other.columns]
    # An unnamed index only numbers the rows of each file.
    shared = [name for name in shared if not UNNAMED.fullmatch(name)] or shared
    keys = [name for name in shared if names.is_identifier(name) or name in table.date_columns]
    return tuple(keys or [name for name in shared if name in table.text_columns][:1])


def join(table: Table, other: Table, key: tuple[str, ...]) -> Table:
    """Keep every row of `table`. A key is a shared column name, or `ours=theirs`."""
    if not key:
        shared = listed(quoted(name) for name in table.columns if name in other.columns)
        raise InputError(
            f"Choose the key that joins the two files. They share {shared or 'no column names'}."
        )
    pairs = [(k, k) if k in table.columns or "=" not in k else tuple(k.split("=", 1)) for k in key]
    ours = [table.find(pair[0], "the key") for pair in pairs]
    theirs = [other.find(pair[1], f"the key of {other.name}") for pair in pairs]
    left, right = _key_codes(table, ours, other, theirs)

    distinct = ~other.frame.assign(**{"\0key": right}).duplicated().to_numpy()
    claims = np.bincount(right[distinct & (right >= 0)], minlength=max(left.max(), right.max()) + 2)
    source = np.full(len(claims), -1)
    usable = distinct & (claims[right] == 1)
    source[right[usable]] = np.flatnonzero(usable)
    matches = source[left]
    if (matches < 0).all():
        problem = (
            "Every key is repeated with different values"
            if claims[left].any()
            else "No key is in both files"
        )
        raise InputError(f"{problem}. Choose a key that names each row once in {other.name}.")

    frame, log = table.frame.copy(deep=False), table.log
    for name in other.columns:
        if name not in theirs:
            added = pd.Series(
                pd.api.extensions.take(other.frame[name].array, matches, allow_fill=True),
                frame.index,
            )
            if name not in frame:
                frame[name] = added
            elif (
                not added[matches >= 0]
                .astype(object)
                .equals(frame[name][matches >= 0].astype(object))
            ):
                frame[f"{name} ({other.name})"] = added
    repeated = (left >= 0) & (np.bincount(left + 1)[left + 1] > 1)
    reports = (
        (table, claims[left] == 0, f"with no match in {other.name}"),
        (
            table,
            claims[left] > 1,
            f"left unmatched, as {other.name} has different rows for the key",
        ),
        (table, repeated & (matches >= 0), "with a repeated key, all given the same match"),
        (other, ~distinct, "repeated exactly, and used once"),
        (
            other,
            (right < 0) | ~np.isin(right, left),
            f"with no match in {table.name}, and not used",
        ),
    )
    mismatches = [
        f"{counted(int(rows.sum()))} of {part.name} {what} "
        f"({places(part.log.row_word, part.frame.index[rows])})."
        for part, rows, what in reports
        if rows.any()
    ]
    notes = [f"In {other.name}: {note}" for note in other.log.notes]
    notes += [
        f"In {other.name}, {counted(len(part.numbers), other.log.row_word)} left out: "
        f"{part.reason}."
        for part in other.log.left_out
    ]
    log = replace(
        log,
        assumptions=[
            *log.assumptions,
            f"{other.name} is joined on {listed(map(quoted, ours))}.",
        ],
        notes=log.notes + notes,
        doubts=log.doubts
        + mismatches
        + [f"In {other.name}: {doubt}" for doubt in other.log.doubts],
    )
    return Table(table.name, frame, log)


def _key_codes(table: Table, ours: list[str], other: Table, theirs: list[str]) -> list[np.ndarray]:
    """One number for each distinct key across both tables; -1 where part of the key is missing."""
    key = np.zeros(len(table) + len(other), np.int64)
    for our, their in zip(ours, theirs, strict=True):
        sides = [table.codes(our), other.codes(their)]
        labels = [values for _, values in sides]
        if labels[0].dtype != labels[1].dtype:
            labels = [values.map(label_of) for values in labels]
        merged = np.split(pd.factorize(labels[0].append(labels[1]))[0], [len(labels[0])])
        codes = np.concatenate(
            [np.append(m, -1)[side[0]] for m, side in zip(merged, sides, strict=True)]
        )
        key = np.where(
            (key < 0) | (codes < 0), -1, pd.factorize(key * (codes.max() + 2) + codes)[0]
        )
    return np.split(key, [len(table)])
