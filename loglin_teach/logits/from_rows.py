"""From a data frame's rows to a logit's groups."""

import re
from collections.abc import Mapping, Sequence
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from .. import limits
from ..errors import TableError, listing
from ..tables.checks import refuse_percentages
from ..tables.columns import alike_levels, coded, count_column, is_numeric, named_columns, row_counts
from ..tables.sampling import Sampling, require_counts, require_frequencies
from .data import ROW, Columns, Groups, seen_predictors
from .distinct_rows import count_combinations, distinct
from .predictors import parse_logit


def from_rows(frame: Any, formula: str, given: Columns) -> Groups:
    """Group rows that are cases, cells with a count, or the respondents of a survey."""
    columns = named_columns(frame)
    sampling = Sampling.of(given.weights, given.strata, given.cluster)
    sampling.refuse_beside(count=given.count)
    count = _count_column(columns, formula, False if sampling.columns else given.count)
    variables = _without(columns, count)
    numeric = _numeric(variables)
    response, terms = parse_logit(formula, list(variables), numeric)

    outcome = coded(columns[response])
    k = len(outcome.levels)
    limits.check(f"levels of {response!r}", k, limits.OUTCOMES, "Merge or bin its values.")
    levels, values, complete = _coded_predictors(columns, terms.model.variables)
    complete &= outcome.codes >= 0
    cases = sampling.row_weights(columns, complete) if count is None else row_counts(columns[count])
    keep = complete & (cases > 0)
    if not keep.any():
        raise TableError("No row has a case with every value present. Choose other predictors.")
    rows = slice(None) if keep.all() else keep

    keys = _keys(variables, values, rows, apart=[response, sampling.weights, sampling.cluster])
    if count is not None:
        keys = _without_row_labels(keys, outcome.codes[rows], spared={*values, ROW})
    number, example = distinct(list(keys.values()), int(keep.sum()))
    cell = number * k + outcome.codes[rows]
    design = sampling.design(columns, keep, cell, len(example) * k) if sampling.columns else None
    counts = np.bincount(cell, cases[rows], len(example) * k) if design is None else design.counts
    if count is not None and _is_a_table(keys, cell):
        _require_no_percentages(counts.reshape(-1, k), levels, given)
    elif count is not None and given.weights is None:
        require_frequencies(count, cases[rows], len(cell), _occupied(values, rows, outcome.codes[rows]))

    predictors, by_group = seen_predictors(terms, levels, {name: keys[name][example] for name in values})
    return Groups(
        response=response,
        outcomes=outcome.levels,
        ordered=outcome.ordered,
        counts=counts.reshape(-1, k),
        possible=np.ones((len(example), k), dtype=bool),
        predictors=predictors,
        values=by_group,
        combinations=_room_in_a_table({name: key[example] for name, key in keys.items()}, numeric, k),
        design=design,
        dropped=int(np.count_nonzero(~complete)),
        columns=given._replace(count=count or given.count, weights=sampling.weights),
        notes=_notes({response: outcome.levels, **levels}),
    )


def _count_column(columns: dict[str, pd.Series], formula: str, given: Any) -> str | None:
    """The column named, or else one such as Freq that the formula does not use."""
    count = count_column(columns, given, taken=re.findall(r"\w+", str(formula)))
    if count is not None and given is None:
        require_counts(count, columns[count], _without(columns, count))
    return count


def _without(columns: Mapping[str, pd.Series], name: str | None) -> dict[str, pd.Series]:
    return {other: values for other, values in columns.items() if other != name}


def _numeric(columns: Mapping[str, pd.Series]) -> set[str]:
    return {name for name, values in columns.items() if is_numeric(values)}


def _keys(
    variables: Mapping[str, pd.Series], values: Mapping[str, np.ndarray], rows: Any, apart: list[str | None]
) -> dict[str, np.ndarray]:
    """The columns that define the groups, in the frame's order so that every formula numbers them alike."""
    keys = {}
    for name, column in variables.items():
        if name in values:
            keys[name] = values[name][rows]
        elif name not in apart:
            codes = column.factorize(sort=True)[0] if is_numeric(column) else coded(column).codes
            keys[name] = codes[rows]
    return keys


def _require_no_percentages(
    counts: np.ndarray, levels: Mapping[str, tuple[str, ...]], given: Columns
) -> None:
    if not given.weights and (counts % 1).any() and all(levels.values()):
        refuse_percentages(counts)


def _room_in_a_table(keys: Mapping[str, np.ndarray], numeric: set[str], outcomes: int) -> int | None:
    """The groups in the table that these rows would make, or None if they would make none."""
    if numeric.intersection(keys):
        return None
    groups = count_combinations(list(keys.values()))
    return groups if groups * outcomes <= limits.CELLS else None


def _notes(levels: Mapping[str, tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(note for name, labels in levels.items() for note in alike_levels(name, labels))


def _coded_predictors(
    columns: Mapping[str, pd.Series], names: Sequence[str]
) -> tuple[dict[str, tuple[str, ...]], dict[str, np.ndarray], np.ndarray]:
    """Each predictor's levels, its level positions or numbers by row, and the rows that have them all."""
    levels: dict[str, tuple[str, ...]] = {}
    values = {}
    complete = np.ones(len(next(iter(columns.values()))), dtype=bool)
    for name in names:
        if is_numeric(columns[name]):
            levels[name], values[name] = (), numbers(columns[name])
            complete &= ~np.isnan(values[name])
        else:
            values[name], levels[name], _ = coded(columns[name])
            complete &= values[name] >= 0
    return levels, values, complete


def _without_row_labels(
    keys: dict[str, np.ndarray], outcome: np.ndarray, spared: set[str]
) -> dict[str, np.ndarray]:
    """Leave out columns, such as row numbers and percentages, that would part a group's own outcomes.

    In frequency form a group has a row for each outcome, so a variable has at most half as many values as
    there are rows. A column with more is no variable, provided that the rest tell the rows apart.
    """
    rows = len(outcome)
    kept = {name: key for name, key in keys.items() if name in spared or 2 * len(np.unique(key)) <= rows}
    if len(kept) < len(keys) and len(distinct([*kept.values(), outcome], rows)[1]) == rows:
        return kept
    return keys


def _is_a_table(keys: Mapping[str, np.ndarray], cell: np.ndarray) -> bool:
    """Whether each row is a cell of a table: no two are alike, and they outnumber the possible groups."""
    return len(np.unique(cell)) == len(cell) > prod(len(np.unique(key)) for key in keys.values())


def _occupied(values: Mapping[str, np.ndarray], rows: Any, outcome: np.ndarray) -> int:
    """The number of cells that the rows fill in the table of the response and categorical predictors."""
    categorical = [column[rows] for column in values.values() if column.dtype.kind == "i"]
    return len(distinct([*categorical, outcome], len(outcome))[1])


def numbers(column: Any) -> np.ndarray:
    """A numeric predictor's values, with NaN where they are missing."""
    values = column.to_numpy(dtype=float, na_value=np.nan)
    if np.isinf(values).any():
        raise TableError(f"{column.name!r} holds an infinite value. Correct it, or leave that row out.")
    return values


def positions(column: Any, levels: Sequence[str]) -> np.ndarray:
    """Each row's position among known levels, or -1 where it is missing. A new level is refused."""
    codes, found, _ = coded(column)
    known = {level.strip(): i for i, level in enumerate(levels)}
    present = np.bincount(codes + 1, minlength=len(found) + 1)[1:] > 0
    if new := [level for level, there in zip(found, present, strict=True) if there and level not in known]:
        raise TableError(
            f"{column.name!r} has the level {listing(new)}, which the model has not seen. It knows "
            f"{listing(levels)}. Correct or remove those rows, or refit with cases of that level."
        )
    return np.array([*(known.get(level, -1) for level in found), -1])[codes]
