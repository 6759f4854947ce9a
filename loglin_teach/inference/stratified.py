"""Mantel-Haenszel and its relatives, for a two-way table in each of several strata."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from math import nan

import numpy as np

from .. import limits
from ..displayable import Displayable
from ..errors import TableError
from ..fitting.chi_square import MOST_SMALL, SMALL_COUNT, SOUND, THIN, ChiSquare, RaoScott, is_thin
from ..fitting.estimated import check_level
from ..fitting.fit import fit, require_table
from ..fitting.likelihood_ratio import LikelihoodRatio
from ..tables.table import Table
from ..waiting import shows_progress
from .conditional import Conditional, conditional_test
from .fisher import occupied
from .measures import quadratic_test
from .odds_ratios import cross, interval_factor, local_odds_ratios


@dataclass(frozen=True, repr=False)
class Stratified(Displayable):
    """Whether the odds ratio is 1 in every stratum (``cmh``), and whether it is the same in all (the rest).

    Beyond 2×2 there is only ``cmh``, the test of general association. A test that is undefined is None.
    ``uninformative`` counts the strata left out because a row or column of theirs is empty.
    """

    table: Table
    level: float
    common_odds_ratio: float
    common_odds_ratio_ci: tuple[float, float]
    cmh: ChiSquare
    breslow_day: ChiSquare | None
    breslow_day_tarone: ChiSquare | None
    woolf: ChiSquare | None
    uninformative: int
    sparse: bool

    @cached_property
    @shows_progress("The exact test")
    def exact(self) -> Conditional:
        """The exact conditional test of 2×2 strata: its ``p_value``, ``odds_ratio`` and ``odds_ratio_ci``."""
        return conditional_test(self.table, self.level)


def stratified(
    table: Table, row: str, column: str, strata: str | Iterable[str] | None = None, *, level: float = 0.95
) -> Stratified:
    """Analyse ``row`` by ``column`` within ``strata``, by default all the other variables.

    Parameters
    ----------
    table : Table
    row, column : str
        The two variables. Beyond 2×2, only ``cmh`` is given.
    strata : str or list of str, optional
    level : float
        The confidence of the intervals.

    Returns
    -------
    Stratified
        With ``common_odds_ratio`` and its ``_ci``, and the tests ``cmh``, ``breslow_day``,
        ``breslow_day_tarone`` and ``woolf``.

    Examples
    --------
    >>> result = ll.stratified(ll.load("ucb_admissions"), "gender", "admit", "department")
    >>> round(result.common_odds_ratio, 3), round(result.cmh.p_value, 3), round(result.breslow_day.p_value, 3)
    (0.905, 0.217, 0.002)
    """
    check_level(level)
    if strata is None:
        strata = [name for name in require_table(table).variables if name not in (row, column)]
    table = cross(table, row, column, strata)
    result = _two_by_two(table, level) if table.shape[:2] == (2, 2) else _general(table, level)
    return result if table.design is None else _for_survey(result)


def _general(table: Table, level: float) -> Stratified:
    """Add up each stratum's gaps from independence, and their hypergeometric covariances."""
    if table.has_structural_zeros:
        raise TableError("This test cannot allow for structural zeros. Use ll.fit().")
    rows, columns = table.shape[:2]
    limits.check("cells in a stratum", rows * columns, limits.SURVEY_CELLS, "Merge some levels.")
    strata = np.moveaxis(table.counts.reshape(rows, columns, -1).astype(float), 2, 0)
    useful = [cells for cells in strata if cells.sum() > 1 and min(occupied(cells).shape) > 1]
    if not useful:
        raise TableError("No stratum has two rows and two columns with cases in them. Use fewer strata.")
    gaps, expected, covariance = (
        np.zeros(rows * columns),
        np.zeros(rows * columns),
        np.zeros((rows * columns,) * 2),
    )
    for cells in useful:
        n = cells.sum()
        down, across = cells.sum(axis=1) / n, cells.sum(axis=0) / n
        expected += n * np.kron(down, across)
        gaps += cells.ravel()
        covariance += n**2 / (n - 1) * np.kron(*(np.diag(p) - np.outer(p, p) for p in (down, across)))
    cmh = quadratic_test("Cochran-Mantel-Haenszel", gaps - expected, covariance)
    cmh = replace(cmh, doubt=THIN if is_thin(expected, cmh.df) else SOUND)
    return Stratified(table, level, nan, (nan, nan), cmh, None, None, None, len(strata) - len(useful), False)


def _two_by_two(table: Table, level: float) -> Stratified:
    row, column = table.variables[:2]
    every = table.counts.reshape(2, 2, -1).astype(float)  # products of whole counts could overflow
    useful = every.sum(0).all(0) & every.sum(1).all(0) & (every.sum((0, 1)) > 1)
    if not useful.any():
        raise TableError(f"No stratum has both levels of {row!r} and of {column!r}. Use fewer strata.")
    if not table.possible.reshape(2, 2, -1)[:, :, useful].all():
        raise TableError("A stratum has a structural zero, so it has no odds ratio. Use ll.fit().")
    cells = every[:, :, useful]
    n, df = cells.sum((0, 1)), cells.shape[2] - 1
    common, log_se = _mantel_haenszel(cells)
    spread = float(interval_factor(table, level, log_se))

    # Given its margins, a stratum's first count is hypergeometric if the odds ratio is 1.
    expected = cells.sum(0) * cells.sum(1)[:, None] / n
    gap = (cells[0, 0] - expected[0, 0]).sum()
    variance = (expected[0, 0] * expected[1, 1] / (n - 1)).sum()
    cmh = ChiSquare("Cochran-Mantel-Haenszel", float(gap**2 / variance), 1)
    cmh = replace(cmh, doubt=THIN if is_thin(expected.sum(axis=2), 1) else SOUND)
    plain, tarone = _breslow_day(cells, common) if 0 < common < np.inf and df else (None, None)
    woolf = None
    if cells.all() and df:
        ratio, se = (x.ravel() for x in local_odds_ratios(cells))
        z, w = np.log(ratio), se**-2
        woolf = ChiSquare("Woolf", float(w @ (z - np.average(z, weights=w)) ** 2), df)
    sparse = bool((expected < SMALL_COUNT).mean() > MOST_SMALL)
    return Stratified(
        table,
        level,
        common,
        (common / spread, common * spread),
        cmh,
        plain,
        tarone,
        woolf,
        int((~useful).sum()),
        sparse,
    )


def _mantel_haenszel(cells: np.ndarray) -> tuple[float, float]:
    """The common odds ratio, and Robins, Breslow and Greenland's standard error of its log."""
    (a, b), (c, d) = cells
    n = cells.sum((0, 1))
    top, bottom = a * d / n, b * c / n
    if not top.any() or not bottom.any():
        return (np.inf if top.any() else 0.0), nan
    on_diagonal, off_diagonal = (a + d) / n, (b + c) / n
    shares = top / top.sum() + bottom / bottom.sum()
    variance = shares @ (on_diagonal / top.sum() + off_diagonal / bottom.sum()) / 2
    return float(top.sum() / bottom.sum()), float(np.sqrt(variance))


def _for_survey(result: Stratified) -> Stratified:
    """Correct each test as its log-linear counterpart is corrected, and linearise the interval."""
    table, common = result.table, result.common_odds_ratio
    assert table.design is not None
    row, column, *strata = table.variables
    independent = fit(table, [[row, *strata], [column, *strata]])
    homogeneous = fit(table, independent.model.adding((row, column)))

    def corrected(test: ChiSquare | None, correction: RaoScott | None) -> ChiSquare | None:
        return test and replace(test, correction=correction)

    interval = result.common_odds_ratio_ci
    if 0 < common < np.inf:
        slopes = _mantel_haenszel_slopes(table.counts.reshape(2, 2, -1).astype(float))
        se = np.sqrt(table.design.covariance(slopes.reshape(-1, 1)).item())
        spread = float(interval_factor(table, result.level, se))
        interval = (common / spread, common * spread)
    return replace(
        result,
        common_odds_ratio_ci=interval,
        cmh=replace(result.cmh, correction=LikelihoodRatio(independent, homogeneous).correction),
        breslow_day=corrected(result.breslow_day, homogeneous.correction),
        breslow_day_tarone=corrected(result.breslow_day_tarone, homogeneous.correction),
        woolf=corrected(result.woolf, homogeneous.correction),
    )


def _mantel_haenszel_slopes(cells: np.ndarray) -> np.ndarray:
    """How the log of Σ(ad/n) / Σ(bc/n) moves with each count."""
    (a, b), (c, d) = cells
    n = np.maximum(cells.sum((0, 1)), np.finfo(float).tiny)
    top, bottom = (a * d / n).sum(), (b * c / n).sum()
    through_n = (b * c / bottom - a * d / top) / n / n
    return np.array([[d / top, -c / bottom], [-b / bottom, a / top]]) / n + through_n


def _breslow_day(cells: np.ndarray, common: float) -> tuple[ChiSquare, ChiSquare]:
    """Move each stratum along its margins until it has the common odds ratio, and measure the moves.

    statsmodels' version divides by 1 - common, and so fails where the common odds ratio is 1.
    """
    (a, b), (c, d) = cells
    # The root of (a - t)(d - t) = common (b + t)(c + t) that keeps every cell positive.
    slope, gap = a + d + common * (b + c), a * d - common * b * c
    move = 2 * gap / (slope + np.sqrt(slope**2 - 4 * (1 - common) * gap))
    variance = 1 / (1 / (a - move) + 1 / (b + move) + 1 / (c + move) + 1 / (d - move))
    statistic, df = float((move**2 / variance).sum()), len(move) - 1
    adjusted = statistic - float(move.sum() ** 2 / variance.sum())
    return ChiSquare("Breslow-Day", statistic, df), ChiSquare("Breslow-Day-Tarone", adjusted, df)
