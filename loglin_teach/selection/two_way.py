"""The classical summary of a two-way table."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import exp, lgamma, sqrt

import numpy as np

from ..errors import LimitError, TableError
from ..fitting.chi_square import ChiSquare
from ..fitting.fit import Fit, fit
from ..shown import Shown
from ..tables.table import Table
from .odds import check_level, cross, interval_factor, table_odds_ratios

MOST_EXACT_STEPS = 1_000_000
MOST_EXACT_CASES = 1e8


@dataclass(frozen=True, repr=False)
class TwoWay(Shown):
    """Tests of independence and measures of association. ``fit`` is the independence model."""

    fit: Fit
    x2: float
    yates: bool
    level: float

    @property
    def g2(self) -> float:
        """The likelihood-ratio statistic."""
        return self.fit.g2

    @property
    def df(self) -> int:
        """The df, not counting empty rows and columns."""
        return self.fit.df

    @property
    def p_value(self) -> float:
        """The p-value of Pearson's X², with the Rao-Scott correction for a survey."""
        return ChiSquare("X²", self.x2, self.df, self.fit.correction).p_value

    @property
    def statistic(self) -> float:
        """Pearson's X², under the name that every test uses."""
        return self.x2

    @property
    def cramers_v(self) -> float:
        """X² rescaled to run from 0 to 1."""
        return sqrt(self.fit.x2 / self.fit.n / max(min(self._occupied.shape) - 1, 1))

    @property
    def odds_ratio(self) -> float:
        """n11 n22 / (n12 n21), for a 2×2 table."""
        return self._odds[0]

    @property
    def odds_ratio_ci(self) -> tuple[float, float]:
        """The odds ratio's Wald interval; NaN if a cell is empty."""
        spread = float(interval_factor(self.fit.table, self.level, self._odds[1]))
        return self.odds_ratio / spread, self.odds_ratio * spread

    @property
    def _odds(self) -> tuple[float, float]:
        if self.fit.table.shape != (2, 2):
            raise TableError("Only a 2×2 table has one odds ratio. Use ll.odds_ratios() for the local ones.")
        ratio, se = table_odds_ratios(self.fit.table)
        return ratio.item(), se.item()

    @property
    def _occupied(self) -> np.ndarray:
        counts = self.fit.table.counts
        return counts[np.ix_(counts.any(axis=1), counts.any(axis=0))]

    @cached_property
    def fisher_p(self) -> float:
        """Fisher's exact p-value: the chance of a table with these margins and no more probable."""
        table, counts = self.fit.table, self._occupied
        if table.design is not None:
            raise TableError(
                "Fisher's test counts the ways to deal out cases that are independent and equally likely "
                "to be sampled, so it cannot be corrected for a survey's design. Use .p_value."
            )
        if table.weighted or not table.possible.all():
            raise TableError("Fisher's test needs whole counts and no structural zeros. Use the G² test.")
        if counts.shape == (2, 2) and table.n <= MOST_EXACT_CASES:
            from scipy.stats import fisher_exact

            return float(fisher_exact(counts).pvalue)
        return _exact(counts if len(counts) <= counts.shape[1] else counts.T)


def _exact(counts: np.ndarray) -> float:
    """Sum over all tables a column at a time, merging partial tables that have the same future.

    scipy's version of this test for larger tables is a simulation, not the exact sum.
    """
    steps, too_many = (
        0,
        LimitError("Too many tables share these margins for an exact test. Use ll.simulate(fit)."),
    )
    if len(counts) > 50:
        raise too_many

    def columns(left: tuple[int, ...], total: int) -> Iterator[tuple[int, ...]]:
        if len(left) == 1:
            yield (total,)
            return
        for first in range(max(0, total - sum(left[1:])), min(left[0], total) + 1):
            yield from ((first, *rest) for rest in columns(left[1:], total - first))

    def log_factorials(values: Iterable[int]) -> float:
        return sum(lgamma(value + 1) for value in values)

    row_totals, column_totals = counts.sum(1).tolist(), sorted(counts.sum(0).tolist())
    # Row totals still to fill -> Σ ln(count!) so far -> the number of such partial tables.
    states: dict[tuple[int, ...], dict[float, float]] = {tuple(sorted(row_totals)): {0.0: 1.0}}
    for total in column_totals:
        following: dict[tuple[int, ...], dict[float, float]] = defaultdict(lambda: defaultdict(float))
        for left, pasts in states.items():
            for column in columns(left, total):
                steps += 5 + len(pasts)
                if steps > MOST_EXACT_STEPS:
                    raise too_many
                cost = log_factorials(column)
                target = following[tuple(sorted(a - b for a, b in zip(left, column, strict=True)))]
                for past, ways in pasts.items():
                    target[round(past + cost, 9)] += ways
        states = following
    constant = log_factorials(row_totals) + log_factorials(column_totals) - lgamma(sum(row_totals) + 1)
    observed, (finished,) = log_factorials(counts.flat), states.values()
    return min(
        1.0, sum(ways * exp(constant - cost) for cost, ways in finished.items() if cost >= observed - 1e-7)
    )


def two_way(
    table: Table,
    row: str | None = None,
    column: str | None = None,
    *,
    yates: bool = False,
    level: float = 0.95,
) -> TwoWay:
    """X², G², Cramér's V, the odds ratio and Fisher's test, with any other variables summed out.

    >>> result = ll.two_way(ll.load("diamond_sales_400"))
    >>> round(result.x2, 2), round(result.cramers_v, 3), result.odds_ratio, f"{result.fisher_p:.1e}"
    (36.36, 0.302, 3.5, '2.3e-09')
    """
    check_level(level)
    table = cross(table, row, column)
    independence = fit(table, [[name] for name in table.variables])
    x2 = independence.x2
    if yates:
        if independence.table.shape != (2, 2):
            raise TableError("Yates's correction is for 2×2 tables. Leave out yates=True.")
        if table.design is not None:
            raise TableError(
                "Yates's correction imitates Fisher's test, which does not hold for a survey's design. "
                "Leave out yates=True."
            )
        expected = np.asarray(independence.expected)
        gaps = (abs(independence.table.counts - expected) - 0.5).clip(0)
        x2 = float((gaps**2 / np.where(expected > 0, expected, 1)).sum())
    return TwoWay(independence, x2, yates, level)
