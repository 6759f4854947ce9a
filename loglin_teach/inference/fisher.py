"""Fisher's exact test.

With both margins fixed, a table's probability under independence is

    (Π row totals!) (Π column totals!) / (n! Π counts!)

and the p-value adds that up over every table that is no more probable than the one observed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import exp, lgamma

import numpy as np

from .. import limits
from ..errors import LimitError, TableError
from ..tables.table import Table

AS_PROBABLE = 1e-7  # log probabilities this close are a tie, as in R
DECIMALS = 9  # partial tables whose sums of log factorials agree this far are merged
STEPS_A_COLUMN = 5  # what making one column costs, beside carrying each partial table through it
TOO_MANY = "Too many tables share these margins for an exact test. Use ll.simulate(fit)."

# For each set of row totals still to fill: each Σ ln(count!) so far, and how many partial tables have it.
PartialTables = dict[tuple[int, ...], dict[float, float]]


def occupied(counts: np.ndarray) -> np.ndarray:
    """A two-way table without its empty rows and columns."""
    return counts[np.ix_(counts.any(axis=1), counts.any(axis=0))]


def fisher_test(table: Table) -> float:
    """The two-sided p-value of a two-way table."""
    if table.design is not None:
        raise TableError(
            "Fisher's test counts the ways to deal out cases that are independent and equally likely "
            "to be sampled, so it cannot be corrected for a survey's design. Use .p_value."
        )
    if table.weighted or table.has_structural_zeros:
        raise TableError("Fisher's test needs whole counts and no structural zeros. Use the G² test.")
    counts = occupied(table.counts)
    if counts.shape == (2, 2) and table.n <= limits.FISHER_CASES:
        from scipy.stats import fisher_exact

        return float(fisher_exact(counts).pvalue)
    # scipy's version for larger tables is a simulation, not the exact sum.
    return _exact_sum(counts if len(counts) <= counts.shape[1] else counts.T)


def _exact_sum(counts: np.ndarray) -> float:
    row_totals, column_totals = counts.sum(axis=1).tolist(), counts.sum(axis=0).tolist()
    constant = (
        _log_factorials(row_totals) + _log_factorials(column_totals) - _log_factorials([sum(row_totals)])
    )
    observed = _log_factorials(counts.flat)
    p = 0.0
    for log_factorials, tables in _all_tables(row_totals, column_totals).items():
        if log_factorials >= observed - AS_PROBABLE:
            p += tables * exp(constant - log_factorials)
    return min(p, 1.0)


def _all_tables(row_totals: list[int], column_totals: list[int]) -> dict[float, float]:
    """How many tables have each Σ ln(count!). They are built a column at a time.

    Partial tables with the same row totals left to fill have the same future, so they are carried together.
    """
    if len(row_totals) > limits.FISHER_ROWS:
        raise LimitError(TOO_MANY)
    partial: PartialTables = {tuple(sorted(row_totals)): {0.0: 1.0}}
    steps = 0
    for total in sorted(column_totals):
        longer: PartialTables = defaultdict(lambda: defaultdict(float))
        for left, pasts in partial.items():
            for column in _columns(left, total):
                steps += STEPS_A_COLUMN + len(pasts)
                if steps > limits.FISHER_STEPS:
                    raise LimitError(TOO_MANY)
                added = _log_factorials(column)
                futures = longer[tuple(sorted(a - b for a, b in zip(left, column, strict=True)))]
                for past, tables in pasts.items():
                    futures[round(past + added, DECIMALS)] += tables
        partial = longer
    (finished,) = partial.values()
    return finished


def _columns(left: tuple[int, ...], total: int) -> Iterator[tuple[int, ...]]:
    """Every column with this total that the rows still have room for."""
    if len(left) == 1:
        yield (total,)
        return
    for first in range(max(0, total - sum(left[1:])), min(left[0], total) + 1):
        for rest in _columns(left[1:], total - first):
            yield (first, *rest)


def _log_factorials(values: Iterable[int]) -> float:
    return sum(lgamma(value + 1) for value in values)
