"""From a table or a data frame to a logit's groups."""

from dataclasses import replace
from typing import Any

import numpy as np

from .. import limits
from ..errors import ModelError, TableError
from ..fitting.fit import require_table
from ..tables.table import Table
from .conditioning import mean_and_deviation, median_and_deviation, well_conditioned
from .data import Columns, Groups, seen_predictors
from .derived import as_categories, with_derived
from .distinct_rows import count_combinations
from .predictors import parse_logit


def group(data: Any, formula: str, given: Columns, ridge: bool) -> Groups:
    """Group a table or a data frame for the logit ``formula``."""
    if not isinstance(data, Table):
        from .from_rows import from_rows  # it imports pandas, which a table does not need
        from .trials import by_outcome

        data, simple, trials = by_outcome(data, formula, given)
        groups = from_rows(
            with_derived(data, simple), simple, given._replace(count=data.columns[-1]) if trials else given
        )
        groups = replace(groups, trials=trials, columns=given) if trials else groups
    elif any(name not in (None, False) for name in given):
        raise TableError(
            "A table holds its own counts and design. Leave out count=, weights=, strata= and cluster=."
        )
    else:
        groups = _from_table(data, as_categories(formula, data.variables))
    return _in_standard_units(groups, ridge)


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
    predictors, values = seen_predictors(terms, table.levels, dict(zip(others, positions, strict=True)))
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
        combinations=count_combinations(positions),
        design=design,
        dropped=table.dropped,
        table=table,
    )
