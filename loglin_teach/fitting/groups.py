"""A logit's data: the outcomes counted within each combination of the other variables."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import limits
from ..errors import ModelError, TableError, listing
from ..models.predictors import LogitTerms, Predictors, parse_logit
from ..tables.checks import refuse_percentages
from ..tables.table import Table
from .conditioning import mean_and_deviation, median_and_deviation, well_conditioned
from .fit import require_table

if TYPE_CHECKING:
    import pandas as pd

    from ..tables.survey_design import SurveyDesign


class Columns(NamedTuple):
    """What the user said about a frame's rows, in the arguments of ``ll.tabulate``."""

    count: Any = None
    weights: Any = None
    strata: Any = None
    cluster: Any = None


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
    combinations: int | None  # the groups that a table of the data has room for, if it can be a table
    design: "SurveyDesign | None"
    dropped: int
    table: Table | None = None
    columns: Columns = Columns()  # noqa: RUF009 - a tuple cannot change
    notes: tuple[str, ...] = ()

    def starting_with(self, first: int) -> "Groups":
        """The same data with this outcome as the baseline."""
        order = [first, *(k for k in range(len(self.outcomes)) if k != first)]
        design = self.design
        if design is not None:
            new_cells = np.arange(self.counts.size).reshape(self.counts.shape)[:, np.argsort(order)]
            design = design.moved(new_cells.ravel(), self.counts.size)
        return replace(
            self,
            outcomes=tuple(self.outcomes[k] for k in order),
            counts=self.counts[:, order],
            possible=self.possible[:, order],
            design=design,
        )


def group(data: Any, formula: str, given: Columns, ridge: bool) -> Groups:
    """Group a table or a data frame for the logit ``formula``."""
    if not isinstance(data, Table):
        groups = _from_frame(data, formula, given)
    elif any(name not in (None, False) for name in given):
        raise TableError(
            "A table holds its own counts and design. Leave out count=, weights=, strata= and cluster=."
        )
    else:
        groups = _from_table(data, formula)
    return _in_standard_units(groups, ridge)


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
    terms: LogitTerms, levels: Mapping[str, tuple[str, ...]], values: Mapping[str, np.ndarray]
) -> tuple[Predictors, dict[str, np.ndarray]]:
    """Keep only the levels that were seen. A numeric predictor has none."""
    seen: dict[str, tuple[str, ...]] = {}
    recoded = {}
    for name in terms.model.variables:
        seen[name], recoded[name] = (), values[name]
        if levels[name]:
            limits.check(f"levels of {name!r}", len(levels[name]), limits.LEVELS, "Merge or bin its values.")
            used = np.bincount(values[name], minlength=len(levels[name])) > 0
            seen[name] = tuple(level for level, keep in zip(levels[name], used, strict=True) if keep)
            recoded[name] = (np.cumsum(used) - 1)[values[name]]
    return Predictors(terms, seen, {}), recoded


def _in_standard_units(groups: Groups, ridge: bool) -> Groups:
    values = groups.values
    numeric = [name for name, levels in groups.predictors.levels.items() if not levels]
    if not numeric:
        return groups
    if ridge:
        scales = {name: mean_and_deviation(values[name], groups.counts.sum(1)) for name in numeric}
        return replace(groups, predictors=replace(groups.predictors, scales=scales))
    predictors = replace(
        groups.predictors, scales={name: median_and_deviation(values[name]) for name in numeric}
    )
    return replace(groups, predictors=well_conditioned(predictors, values, len(groups.counts)))


def _from_table(table: Table, formula: str) -> Groups:
    response, terms = parse_logit(formula, require_table(table).variables)
    if table.exposure is not None:
        raise ModelError(
            "A logit models shares of the cases, not rates. Use ll.fit() for a table with exposure."
        )
    axis = table.axis(response)
    limits.check(f"levels of {response!r}", table.shape[axis], limits.OUTCOMES, "Merge some.")

    def by_group(cells: np.ndarray) -> np.ndarray:
        return np.moveaxis(cells, axis, -1).reshape(-1, table.shape[axis])

    counts = by_group(table.counts)
    used = np.flatnonzero(counts.any(axis=1))
    others = [name for name in table.variables if name != response]
    positions = np.unravel_index(used, np.delete(table.shape, axis)) if others else ()
    predictors, values = _predictors(terms, table.levels, dict(zip(others, positions, strict=True)))
    design = table.design
    if design is not None:
        old_cells = by_group(np.arange(counts.size).reshape(table.shape))[used].ravel()
        new_cells = np.full(counts.size, -1)
        new_cells[old_cells] = np.arange(len(old_cells))
        design = design.moved(new_cells, len(old_cells))
    return Groups(
        response=response,
        outcomes=table.levels[response],
        ordered=response in table.ordered,
        counts=counts[used].astype(float),
        possible=by_group(table.possible)[used],
        predictors=predictors,
        values=values,
        combinations=_combinations(positions),
        design=design,
        dropped=table.dropped,
        table=table,
    )


def _combinations(codes: Sequence[np.ndarray]) -> int:
    """The number of ways to combine the levels that occur."""
    return prod(int(np.count_nonzero(np.bincount(column - column.min()))) for column in codes)


def _from_frame(frame: Any, formula: str, given: Columns) -> Groups:
    from ..tables.columns import alike_levels, coded, count_column, is_numeric, named_columns, row_counts
    from ..tables.sampling import Sampling, require_counts, require_frequencies

    columns = named_columns(frame)
    sampling = Sampling.of(given.weights, given.strata, given.cluster)
    sampling.refuse_beside(count=given.count)
    # A column such as "n" holds the counts unless the formula names it.
    count = None if sampling.columns else count_column(columns, given.count, re.findall(r"\w+", str(formula)))
    usable = {name: values for name, values in columns.items() if name != count}
    if count is not None and given.count is None:
        require_counts(count, columns[count], usable)
    numeric = {name for name, values in usable.items() if is_numeric(values)}
    response, terms = parse_logit(formula, list(usable), numeric)
    outcome = coded(columns[response])
    limits.check(f"levels of {response!r}", len(outcome.levels), limits.OUTCOMES, "Merge or bin its values.")
    levels, values, complete = _coded_predictors(columns, terms.model.variables)
    complete &= outcome.codes >= 0
    cases = sampling.row_weights(columns, complete) if count is None else row_counts(columns[count])
    keep = complete & (cases > 0)
    if not keep.any():
        raise TableError("No row has a case with every value present. Choose other predictors.")
    rows = slice(None) if keep.all() else keep

    # Columns go in the frame's order, so that every formula numbers the groups alike.
    keys = {}
    for name, column in usable.items():
        if name == response or name == sampling.weights or name == sampling.cluster:
            continue
        if name in values:
            keys[name] = values[name][rows]
        else:
            keys[name] = (column.factorize(sort=True)[0] if name in numeric else coded(column).codes)[rows]
    if count is not None:
        keys = _without_row_labels(keys, outcome.codes[rows], spared=values)
    keys |= {name: column[rows] for name, column in values.items()}
    number, example = distinct(list(keys.values()), int(keep.sum()))
    k = len(outcome.levels)
    cell = number * k + outcome.codes[rows]

    design = sampling.design(columns, keep, cell, len(example) * k) if sampling.columns else None
    counts = np.bincount(cell, cases[rows], len(example) * k) if design is None else design.counts
    if count is not None:
        one_row_a_cell = _is_a_table(keys, cell)
        if given.weights is None and not one_row_a_cell:
            require_frequencies(count, cases[rows], len(cell), _occupied(values, rows, outcome.codes[rows]))
        if one_row_a_cell and not given.weights and (counts % 1).any() and all(levels.values()):
            refuse_percentages(counts.reshape(-1, k))
    predictors, by_group = _predictors(terms, levels, {name: keys[name][example] for name in values})
    combinations = None if numeric.intersection(keys) else _combinations(list(keys.values()))
    return Groups(
        response=response,
        outcomes=outcome.levels,
        ordered=outcome.ordered,
        counts=counts.reshape(-1, k),
        possible=np.ones((len(example), k), dtype=bool),
        predictors=predictors,
        values=by_group,
        combinations=combinations if combinations and combinations * k <= limits.CELLS else None,
        design=design,
        dropped=int(np.count_nonzero(~complete)),
        columns=given._replace(count=count or given.count, weights=sampling.weights),
        notes=tuple(n for v, ls in {response: outcome.levels, **levels}.items() for n in alike_levels(v, ls)),
    )


def _coded_predictors(
    columns: Mapping[str, "pd.Series"], names: Sequence[str]
) -> tuple[dict[str, tuple[str, ...]], dict[str, np.ndarray], np.ndarray]:
    """Each predictor's levels, its level positions or numbers by row, and the rows that have them all."""
    from ..tables.columns import coded, is_numeric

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
    keys: dict[str, np.ndarray], outcome: np.ndarray, spared: Mapping[str, Any]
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
