"""Raking: proportional fitting, started from the data and aimed at margins that are known."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..errors import FitError, TableError, listing
from ..fitting.fit import require_table
from ..fitting.margins import margin, ratio
from ..tables.checks import amounts
from ..tables.labelled import label
from ..tables.table import Table

SWEEPS, SETTLED, SAME_TOTAL = 5_000, 1e-11, 1e-6


def _target(table: Table, name: str, totals: Any) -> np.ndarray:
    """One variable's totals, shaped to stand against its margin."""
    axis = table.axis(name)
    levels = table.levels[table.variables[axis]]
    given = {label(level): total for level, total in totals.items()} if hasattr(totals, "items") else {}
    if set(given) != set(levels):
        raise TableError(f"Give a total for each level of {name!r}, and no other: {listing(levels, 20)}.")
    shape = [-1 if each == axis else 1 for each in range(len(table.shape))]
    return amounts([given[level] for level in levels], "total").astype(float).reshape(shape)


def rake(table: Table, margins: Mapping[str, Mapping[Any, float]]) -> Table:
    """Scale a table until it has these margins. Its odds ratios and its zeros stay as they are.

    Parameters
    ----------
    table : Table
    margins : dict
        For some of the variables, the total of each level. Each variable's must add up to the same number.

    Returns
    -------
    Table
        It describes a population, and is no sample to test. Any survey design is dropped.

    Examples
    --------
    >>> raked = ll.rake(ll.load("diamond_sales_400"), {"shape": {"round": 900, "oval": 100}})
    >>> raked.counts.round().tolist()
    [[540, 360], [30, 70]]
    """
    if not isinstance(margins, Mapping) or not margins:
        raise TableError('Give the margins as a dictionary, such as {"sex": {"f": 510, "m": 490}}.')
    targets = {
        require_table(table).axis(name): _target(table, name, totals) for name, totals in margins.items()
    }
    sums = [target.sum() for target in targets.values()]
    if not min(sums) or np.ptp(sums) > SAME_TOTAL * max(sums):
        raise TableError(
            f"The margins add up to {', '.join(f'{total:g}' for total in sums)}. "
            "Give them one total, above 0."
        )
    targets = {axis: target * sums[0] / target.sum() for axis, target in targets.items()}
    cells = table.counts.astype(float)
    for _ in range(SWEEPS):
        for axis, target in targets.items():
            cells = cells * ratio(target, margin(cells, (axis,)))
        if all(
            abs(margin(cells, (axis,)) - target).max() < SETTLED * sums[0] for axis, target in targets.items()
        ):
            return table.with_counts(cells)
    raise FitError(
        "No table with the same empty cells has these margins. Merge the levels that have few cases."
    )
