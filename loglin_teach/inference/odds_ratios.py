"""Odds ratios, with Wald intervals."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import limits
from ..errors import ModelError, TableError, listing
from ..fitting.cautions import FRACTIONAL
from ..fitting.estimated import check_level, critical_value
from ..fitting.fit import Fit, require_table
from ..tables.labelled import several
from ..tables.table import Table

if TYPE_CHECKING:
    from ..results import Results


def cross(table: Table, row: str | None, column: str | None, given: Any = ()) -> Table:
    """The margin of ``row`` by ``column`` by the variables ``given``, for the classical methods."""
    given = several(given)
    for name in given:
        require_table(table).axis(name)
    free = [name for name in require_table(table).variables if name not in (*given, row, column)]
    if row is None or column is None:
        if len(free) != (row is None) + (column is None):
            raise TableError(f"Name the row and the column variable, from {listing(table.variables)}.")
        row, column = row or free[0], column or free[-1]
    margin = table.margin(row, column, *given)
    if min(margin.shape[:2]) < 2:
        raise TableError(f"{row!r} and {column!r} each need at least two levels. Choose other variables.")
    if margin.exposure is not None:
        raise TableError("This table has exposure, so its counts are rates. Compare them with ll.fit().")
    return margin


def interval_factor(table: Table, level: float, se: Any) -> Any:
    """What an odds ratio is divided and multiplied by to give its interval."""
    return np.exp(critical_value(level, None if table.design is None else table.design.df) * se)


def local_odds_ratios(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The odds ratio of each 2×2 block of neighbours in the first two axes, and its log's standard error."""
    a, b, c, d = (x.astype(float) for x in (cells[:-1, :-1], cells[:-1, 1:], cells[1:, :-1], cells[1:, 1:]))
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = 1 / a + 1 / b + 1 / c + 1 / d
        return a * d / (b * c), np.sqrt(np.where(np.isfinite(variance), variance, np.nan))


def table_odds_ratios(table: Table, add: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
    """The same for a table, with its other variables as a third axis. A survey's errors are linearised."""
    cells = (table.counts + add * table.possible).reshape(*table.shape[:2], -1)
    ratio, se = local_odds_ratios(cells)
    if table.design is not None:
        for i, j, k in np.argwhere(np.isfinite(se)):
            # The log odds ratio moves by ±1/count for each of its four cells.
            slopes = np.zeros(cells.shape)
            slopes[i : i + 2, j : j + 2, k] = np.array([[1, -1], [-1, 1]]) / cells[i : i + 2, j : j + 2, k]
            se[i, j, k] = np.sqrt(max(table.design.covariance(slopes.reshape(-1, 1)).item(), 0))
    return ratio, se


def _steps(levels: Sequence[str]) -> list[str]:
    return [f"{a}/{b}" for a, b in pairwise(levels)] if len(levels) > 2 else [""]


def odds_ratios(
    data: Table | Fit,
    row: str | None = None,
    column: str | None = None,
    given: str | Iterable[str] = (),
    *,
    level: float = 0.95,
    add: float = 0.0,
) -> "Results":
    """Odds ratios of ``row`` by ``column``: marginal, or conditional on the variables ``given``.

    Parameters
    ----------
    data : Table or Fit
        A fit gives the odds ratios of its expected counts, without intervals.
    row, column : str, optional
        The two variables, needed unless no others are left. Any others are summed out.
    given : str or list of str
        The variables to hold fixed.
    level : float
        The confidence of the intervals.
    add : float
        What to add to each count first.

    Returns
    -------
    data frame
        ``odds_ratio``, ``lower``, ``upper``, ``se_log`` and ``note``. Larger tables have a row for each local
        odds ratio of neighbouring levels.

    Examples
    --------
    >>> table = ll.load("ucb_admissions")
    >>> ll.odds_ratios(table, "gender", "admit")["odds_ratio"].round(2).tolist()
    [1.84]
    >>> ll.odds_ratios(table, "gender", "admit", given="department")["odds_ratio"].round(2).tolist()
    [0.35, 0.8, 1.13, 0.92, 1.22, 0.83]
    """
    from ..results import results

    check_level(level)
    fitted = isinstance(data, Fit)
    table = cross(
        data.table.with_counts(data.expected) if isinstance(data, Fit) else data, row, column, given
    )
    limits.check("cells", table.counts.size, limits.ODDS_RATIO_CELLS, "Use a slice, or merge levels.")
    if not isinstance(add, int | float) or add < 0:
        raise ModelError("add must be zero or a positive number, such as add=0.5.")
    ratio, se = (np.moveaxis(x, 2, 0).ravel() for x in table_odds_ratios(table, add))
    columns = {"odds_ratio": ratio}
    if not fitted:
        spread = interval_factor(table, level, se)
        columns |= {"lower": ratio / spread, "upper": ratio * spread, "se_log": se}
    why = np.select(
        [np.isnan(ratio), np.isnan(se)], ["undefined: empty cells", "an empty cell; no interval"], ""
    )
    notes = _notes(table, None if fitted else level, add)
    frame = results({"_": _row_names(table), **columns, "note": why}, "_", notes)
    frame.index.name = ", ".join(table.variables[2:]) or " × ".join(table.variables)
    return frame


def _row_names(table: Table) -> list[str]:
    """Each odds ratio's stratum, and its pair of rows and of columns if there are several."""
    rows, columns, *strata = table.levels.values()
    where = [", ".join(labels) for labels in product(*strata)]
    blocks = [" × ".join(filter(None, pair)) for pair in product(_steps(rows), _steps(columns))]
    return [": ".join(filter(None, pair)) or "all" for pair in product(where, blocks)]


def _notes(table: Table, level: float | None, add: float) -> list[str]:
    """How to read the odds ratios. Those of expected counts have no intervals, and so no ``level``."""
    (row, rows), (column, columns), *_ = table.levels.items()
    if table.shape[:2] == (2, 2):
        meaning = f"Odds of {column} = {columns[0]} for {row} = {rows[0]}, over those odds for {rows[1]}."
    else:
        meaning = f"Local odds ratios of neighbouring levels of {row} and {column}."
    source = "From the expected counts." if level is None else f"Intervals are {100 * level:g}%."
    notes = [f"{meaning} {source}"]
    if add:
        notes.append(f"{add:g} was added to each count.")
    if table.design is not None:
        notes.append(f"Intervals allow for the survey's design ({table.design.description}).")
    elif table.weighted and level is not None:
        notes.append(FRACTIONAL)
    return notes
