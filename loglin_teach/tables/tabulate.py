"""From rows to a table."""

from collections.abc import Iterable, Mapping
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from ..errors import TableError, listing
from .binning import binned
from .checks import check_size
from .columns import (
    Plan,
    coded,
    is_measurement,
    is_numeric,
    measurement_refusal,
    named_columns,
    plan,
    row_counts,
)
from .table import Table


def tabulate(
    frame: Any,
    variables: Iterable[str] | None = None,
    count: str | None = None,
    exposure: str | None = None,
    *,
    bins: Mapping[str, Any] | None = None,
    weights: bool = False,
) -> Table:
    """Count a data frame of case rows, or of one row a cell. A combination with no rows is a zero cell.

    A Polars, DuckDB, Dask or Spark frame is counted by its own engine, and its text levels are sorted.
    ``bins`` says how to cut each numeric column, as in ``ll.bin_numbers``: 4 (by quantile), [30, 60],
    ("width", 4) or ("cluster", 3); None keeps every value as a level. ``weights`` vouches that fractions
    which total 1 or 100 are not percentages.

    >>> import pandas as pd
    >>> cases = pd.DataFrame({"pet": ["cat", "dog", "cat"], "age": [2, 9, 14]})
    >>> ll.tabulate(cases, bins={"age": [8]}).counts.tolist()
    [[1, 1], [0, 1]]
    """
    if not isinstance(frame, pd.DataFrame):
        from .engines import engine_counts

        cells, chosen, rows = engine_counts(frame, variables, count, exposure, bins)
        return counted(cells, chosen, weights, rows=rows)
    columns = named_columns(frame)
    chosen = plan(columns, variables, count, exposure, bins)
    if is_crosstab(frame) and variables is None and chosen.counts is None:
        raise TableError("This is already a cross-tabulation. Read it with ll.read_table().")
    return counted(columns, chosen, weights)


def is_crosstab(frame: pd.DataFrame) -> bool:
    """Whether a frame is numbers under column labels that have a name, as from ``pandas.crosstab``."""
    named = frame.columns.name is not None or frame.columns.nlevels > 1
    return named and all(is_numeric(values) for _, values in frame.items())


def counted(
    columns: dict[str, pd.Series],
    chosen: Plan,
    weights: bool = False,
    *,
    rows: np.ndarray | None = None,
    notes: Iterable[str] = (),
) -> Table:
    """Add rows up into cells. ``rows`` is how many of the data's rows each stands for, if not one."""
    factors = {}
    for name in chosen.variables:
        values = columns[name]
        if how := chosen.bins.get(name):
            cases = None if chosen.counts is None else row_counts(columns[chosen.counts].fillna(0))
            values = binned(values, how, cases)
        elif name not in chosen.bins and is_measurement(values, len(values) if rows is None else rows.sum()):
            raise measurement_refusal(name, values.nunique(), chosen.counts)
        factors[name] = coded(values)
    check_size({name: len(factor.levels) for name, factor in factors.items()})
    complete = np.all([factor.codes >= 0 for factor in factors.values()], axis=0)
    if not complete.any():
        gaps = [name for name, factor in factors.items() if (factor.codes < 0).any()]
        raise TableError(
            f"There are no rows without a missing value in {listing(gaps)}. Choose other variables=[...]."
        )
    kept = slice(None) if complete.all() else complete
    shape = [len(factor.levels) for factor in factors.values()]
    cell = np.zeros(np.count_nonzero(complete), dtype=np.int32)  # enough for limits.CELLS
    for factor in factors.values():  # in place, which is several times as fast as ravel_multi_index
        cell *= len(factor.levels)
        cell += factor.codes[kept]

    def total(name: str, what: str) -> np.ndarray:
        return np.bincount(cell, row_counts(columns[name].iloc[kept], what), prod(shape))

    rows_in_cell = np.bincount(cell, None if rows is None else rows[kept], prod(shape))
    table = Table(
        rows_in_cell if chosen.counts is None else total(chosen.counts, "count"),
        {name: factor.levels for name, factor in factors.items()},
        ordered=[name for name, factor in factors.items() if factor.ordered],
        # Percentages come one to a cell, so several rows to a cell are cases with weights.
        weights=weights or (rows_in_cell.max() > 1 and not _is_margin(columns, chosen, len(complete))),
        dropped=int((~complete).sum() if rows is None else rows[~complete].sum()),
        notes=notes,
    )
    return table if chosen.exposure is None else table.with_exposure(total(chosen.exposure, "exposure"))


def _is_margin(columns: dict[str, pd.Series], chosen: Plan, rows: int) -> bool:
    """Whether the rows are the cells of a larger table, some of whose variables were left out."""
    others = [name for name in columns if name not in (chosen.counts, chosen.exposure)]
    if chosen.counts is None or len(others) == len(chosen.variables) or rows > 10_000:
        return False
    labels = pd.DataFrame({name: columns[name] for name in others}).astype(str)
    sizes = labels.nunique().tolist()
    return max(sizes) < rows and 2 * rows > prod(sizes) and not labels.duplicated().any()
