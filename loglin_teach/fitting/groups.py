"""A logit's data: the outcomes counted within each combination of the other variables."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import limits
from ..errors import ModelError, TableError, listing
from ..models.model import Model
from ..models.predictors import Predictors, parse_logit
from ..tables.checks import refuse_percentages
from ..tables.table import Table
from .fit import require_table


@dataclass(frozen=True)
class Groups:
    """One row a group. All other variables define the groups, so every model of the data shares them."""

    response: str
    outcomes: tuple[str, ...]
    ordered: bool
    counts: np.ndarray  # groups × outcomes
    possible: np.ndarray  # groups × outcomes
    predictors: Predictors
    values: Mapping[str, np.ndarray]  # each predictor's level position or number, by group
    table: Table | None
    dropped: int
    count: str | None = None  # the frame's column of counts


def group(data: Any, formula: str, count: str | None) -> Groups:
    """Group a table or a data frame for the logit ``formula``."""
    if isinstance(data, Table):
        if count is not None:
            raise TableError("A table holds its own counts. Leave out count=.")
        return _from_table(data, formula)
    return _from_frame(data, formula, count)


def distinct(columns: Sequence[np.ndarray], rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct rows of these columns. Returns each row's number, and one row for each number."""
    key, size = np.zeros(rows, dtype=np.int64), 1
    for values in columns:
        codes = (
            values - values.min() if values.dtype.kind == "i" else np.unique(values, return_inverse=True)[1]
        )
        width = int(codes.max()) + 1
        key, size = key * width + codes, size * width
        if size > 4 * rows:
            _, key = np.unique(key, return_inverse=True)
            size = int(key.max()) + 1
    example = np.full(size, -1)
    example[key] = np.arange(rows)
    used = example >= 0
    return (np.cumsum(used) - 1)[key], example[used]


def _predictors(
    model: Model, levels: Mapping[str, tuple[str, ...]], values: Mapping[str, np.ndarray], weights: np.ndarray
) -> tuple[Predictors, dict[str, np.ndarray]]:
    """Keep only the levels that were seen, and find each numeric predictor's mean and spread."""
    seen, scales, recoded = {}, {}, {}
    for name in model.variables:
        if levels[name]:
            limits.check(f"levels of {name!r}", len(levels[name]), limits.LEVELS, "Merge or bin its values.")
            used = np.bincount(values[name], minlength=len(levels[name])) > 0
            seen[name] = tuple(level for level, keep in zip(levels[name], used, strict=True) if keep)
            recoded[name] = (np.cumsum(used) - 1)[values[name]]
        else:
            x = recoded[name] = values[name]
            mean = float(np.average(x, weights=weights)) if np.ptp(x) else float(x[0])
            seen[name], scales[name] = (
                (),
                (mean, float(np.average((x - mean) ** 2, weights=weights)) ** 0.5 or 1.0),
            )
    return Predictors(model, seen, scales), recoded


def _from_table(table: Table, formula: str) -> Groups:
    response, model = parse_logit(formula, require_table(table).variables)
    if table.exposure is not None:
        raise ModelError(
            "A logit models shares of the cases, not rates. Use ll.fit() for a table with exposure."
        )
    axis = table.axis(response)
    limits.check(f"levels of {response!r}", table.shape[axis], limits.OUTCOMES, "Merge some.")
    counts, possible = (
        np.moveaxis(a, axis, -1).reshape(-1, table.shape[axis]) for a in (table.counts, table.possible)
    )
    used = np.flatnonzero(counts.any(axis=1))
    others = [name for name in table.variables if name != response]
    positions = np.unravel_index(used, np.delete(table.shape, axis)) if others else ()
    predictors, values = _predictors(
        model, table.levels, dict(zip(others, positions, strict=True)), counts[used].sum(1)
    )
    outcomes, ordered = table.levels[response], response in table.ordered
    return Groups(
        response,
        outcomes,
        ordered,
        counts[used].astype(float),
        possible[used],
        predictors,
        values,
        table,
        table.dropped,
    )


def _from_frame(frame: Any, formula: str, count: str | None) -> Groups:
    from ..tables.columns import coded, count_column, is_numeric, named_columns, row_counts

    columns = named_columns(frame)
    # A column such as "n" holds the counts unless the formula names it.
    count = count_column(columns, count, taken=re.findall(r"\w+", str(formula)))
    response, model = parse_logit(formula, [name for name in columns if name != count])
    outcome = coded(columns[response])
    limits.check(f"levels of {response!r}", len(outcome.levels), limits.OUTCOMES, "Merge or bin its values.")
    complete, values = outcome.codes >= 0, {}
    levels: dict[str, tuple[str, ...]] = {}
    for name in model.variables:
        if is_numeric(columns[name]):
            levels[name], values[name] = (), numbers(columns[name])
            complete &= ~np.isnan(values[name])
        else:
            values[name], levels[name], _ = coded(columns[name])
            complete &= values[name] >= 0
    weights = np.ones(len(frame)) if count is None else row_counts(columns[count])
    dropped = int(np.count_nonzero(~complete))
    keep = complete & (weights > 0)
    if not keep.any():
        raise TableError("No row has a case with every value present. Choose other predictors.")
    rows = slice(None) if keep.all() else keep
    # Columns go in the frame's order, so that every formula numbers the groups alike.
    others = {name: given for name, given in columns.items() if name not in (response, count)}
    keys = [
        values[v] if v in values else x.factorize(sort=True)[0] if is_numeric(x) else coded(x).codes
        for v, x in others.items()
    ]
    number, example = distinct([key[rows] for key in keys], int(keep.sum()))
    k = len(outcome.levels)
    counts = np.bincount(number * k + outcome.codes[rows], weights[rows], len(example) * k).reshape(-1, k)
    if np.count_nonzero(counts) == keep.sum() and (counts % 1).any() and all(levels.values()):
        refuse_percentages(counts)  # one row a cell; case weights may total anything
    predictors, values = _predictors(
        model, levels, {v: x[rows][example] for v, x in values.items()}, counts.sum(1)
    )
    possible = np.ones(counts.shape, dtype=bool)
    return Groups(
        response, outcome.levels, outcome.ordered, counts, possible, predictors, values, None, dropped, count
    )


def numbers(column: Any) -> np.ndarray:
    """A numeric predictor's values, with NaN where they are missing."""
    values = column.to_numpy(dtype=float, na_value=np.nan)
    if np.isinf(values).any():
        raise TableError(f"{column.name!r} holds an infinite value. Correct it, or leave that row out.")
    return values


def positions(column: Any, levels: Sequence[str]) -> np.ndarray:
    """Each row's position among known levels, or -1 where it is missing. A new level is refused."""
    from ..tables.columns import coded

    codes, found, _ = coded(column)
    known = {level.strip(): i for i, level in enumerate(levels)}
    present = np.bincount(codes + 1, minlength=len(found) + 1)[1:] > 0
    if new := [level for level, there in zip(found, present, strict=True) if there and level not in known]:
        raise TableError(
            f"{column.name!r} has the level {listing(new)}, which the model has not seen. It knows "
            f"{listing(levels)}. Correct or remove those rows, or refit with cases of that level."
        )
    return np.array([*(known.get(level, -1) for level in found), -1])[codes]
