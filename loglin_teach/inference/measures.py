"""Measures of association for a two-way table.

Each is a function of the counts, and its standard error comes from how it moves with each of them: the delta
method. That gives the textbook formulas for a random sample, and the linearised ones for a survey.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..errors import TableError, listing
from ..fitting.chi_square import ChiSquare, RaoScott
from ..fitting.estimated import critical_value
from ..tables.table import Table

NEGLIGIBLE = 1e-9  # a variance below this share of the largest is rounding error


class Measure(NamedTuple):
    """An estimate and its standard error. ``df`` is a survey's."""

    value: float
    se: float
    df: int | None

    def interval(self, level: float) -> tuple[float, float]:
        """The Wald interval."""
        margin = critical_value(level, self.df) * self.se
        return self.value - margin, self.value + margin


def covariance_of(table: Table, slopes: np.ndarray) -> np.ndarray:
    """The covariance of some figures. ``slopes`` has a row for each cell, and a column for each figure."""
    if table.design is not None:
        return table.design.covariance(slopes)
    return (slopes.T * table.counts.ravel()) @ slopes


def measure(table: Table, value: float, slopes: np.ndarray) -> Measure:
    """A figure that does not change when every count is doubled."""
    se = np.sqrt(covariance_of(table, slopes.reshape(-1, 1)).item()) if np.isfinite(slopes).all() else np.nan
    return Measure(float(value), float(se), None if table.design is None else table.design.df)


def quadratic_test(name: str, gaps: np.ndarray, covariance: np.ndarray) -> ChiSquare:
    """The test that some gaps are all zero, with a df for each direction in which they can vary."""
    variances, directions = np.linalg.eigh(covariance)
    varying = variances > NEGLIGIBLE * variances.max()
    return ChiSquare(
        name, float(((gaps @ directions[:, varying]) ** 2 / variances[varying]).sum()), int(varying.sum())
    )


def plain_counts(table: Table, what: str, ordered: bool = False) -> np.ndarray:
    """The counts, or a refusal if the table does not suit ``what``."""
    if table.has_structural_zeros:
        raise TableError(f"{what} cannot allow for structural zeros. Use ll.fit().")
    for name, levels in table.levels.items():
        if ordered and len(levels) > 2 and name not in table.ordered:
            raise TableError(
                f"{what} uses the order of the levels of {name!r}, and none was declared. "
                f"Put them in order with table.reorder({name!r}, [{listing(levels, 20)}])."
            )
    return table.counts.astype(float)


def _risks(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Each row's share in the first column, and its slopes in that row's two counts."""
    if table.shape != (2, 2):
        raise TableError("Risks are compared in a 2×2 table. Use table.merge() or table.slice().")
    counts = plain_counts(table, "A comparison of risks")
    totals = np.where(counts.any(axis=1), counts.sum(axis=1), np.nan)
    risks = counts[:, 0] / totals
    return risks, np.column_stack([1 - risks, -risks]) / totals[:, None]


def risk_difference(table: Table) -> Measure:
    """The first row's risk less the second's. With no variation in either, it has no Wald interval."""
    risks, slopes = _risks(table)
    found = measure(table, risks[0] - risks[1], slopes * [[1], [-1]])
    return found if found.se else found._replace(se=np.nan)


@np.errstate(divide="ignore", invalid="ignore")
def log_relative_risk(table: Table) -> Measure:
    """The log of the first row's risk over the second's."""
    risks, slopes = _risks(table)
    return measure(table, np.log(risks[0] / risks[1]), slopes / risks[:, None] * [[1], [-1]])


@np.errstate(invalid="ignore")
def gamma(table: Table) -> Measure:
    """(concordant − discordant) / (concordant + discordant), over all pairs of cases."""
    counts = plain_counts(table, "Gamma", ordered=True)
    before, left = (np.tri(size, k=-1) for size in counts.shape)
    agree = before @ counts @ left.T + before.T @ counts @ left  # the cases concordant with each cell
    differ = before @ counts @ left + before.T @ counts @ left.T
    c, d = (counts * agree).sum(), (counts * differ).sum()
    return measure(table, (c - d) / (c + d), 4 * (d * agree - c * differ) / (c + d) ** 2)


@np.errstate(invalid="ignore")
def trend(table: Table) -> ChiSquare:
    """Mantel's M². For a survey, the squared covariance of the scores over its linearised variance."""
    counts = plain_counts(table, "The trend test", ordered=True)
    u, v = (scores - np.average(scores, weights=counts) for scores in np.indices(counts.shape))
    total = (counts * u * v).sum()
    if table.design is not None:
        variance = covariance_of(table, (u * v).reshape(-1, 1)).item()
    else:
        variance = (counts * u**2).sum() * (counts * v**2).sum() / (table.n - 1)
    return with_design(table, ChiSquare("Trend, M²", float(total**2 / variance), 1))


def with_design(table: Table, test: ChiSquare) -> ChiSquare:
    """A survey's Wald test is referred to F, because its covariance rests on few clusters."""
    if table.design is None or not test.df:
        return test
    left = table.design.df - test.df + 1
    if left < 1:
        raise TableError("The survey has too few clusters for this test. Merge some levels.")
    return replace(test, correction=RaoScott(table.design.df / left, 1.0, left / test.df))
