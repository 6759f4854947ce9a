"""Referring a statistic to the chi-square distribution, and knowing when that cannot be trusted."""

from dataclasses import dataclass
from math import nan, sqrt

import numpy as np
from scipy.special import chdtrc, fdtrc

from ..displayable import Displayable

ALPHA = 0.05  # the level of every verdict
ROUNDING = 1e-9  # an expected count of exactly 5 may come out a shade under

# Cochran's rule: no expected count below 1, and at most a fifth of them below 5.
LEAST_COUNT, SMALL_COUNT, MOST_SMALL = 1, 5, 0.2
# A cell adds about 1/(6m) too much to the mean of G² (Williams, 1976). Over many cells that adds up, and a
# drift of 0.3 standard deviations turns a 5% test into one of about 9%.
MOST_DRIFT = 0.3
# With s cases for each parameter, a likelihood-ratio statistic runs about s/(s - 1) times too high.
FEWEST_CASES_A_PARAMETER = 8

# The factor by which a statistic may stray from chi-square. Thin counts inflate it by up to 2 ln 2 = 1.39.
# The worst case for crowded parameters is a 2×2 table of two cases, which adds 4 ln 2 = 2.77 for its one df.
SOUND, THIN, CROWDED = 1.0, 1.5, 3.0


def tail(statistic: float, df: float) -> float:
    """The chi-square p-value, or NaN where there are no df and so nothing to test."""
    return float(chdtrc(df, max(statistic, 0))) if df > 0 else nan


def is_thin(expected: np.ndarray, df: int) -> bool:
    """Whether these expected counts are too small for a chi-square test on ``df`` degrees of freedom."""
    m = expected[expected > 0]
    if df <= 0 or not m.size:
        return False
    if m.min() < LEAST_COUNT - ROUNDING:
        return True
    if np.count_nonzero(m < SMALL_COUNT - ROUNDING) > MOST_SMALL * m.size:
        return True
    return bool((1 / m).sum() / 6 > MOST_DRIFT * sqrt(2 * df))


@dataclass(frozen=True)
class RaoScott:
    """What a survey's design does to a chi-square statistic.

    The statistic becomes a sum of chi-squares, each multiplied by a design effect. ``mean`` is the mean of
    those effects, and ``spread`` is their mean square over their squared mean, which is 1 if all are equal.
    """

    mean: float
    spread: float
    design_df: float

    def tail(self, statistic: float, df: int) -> float:
        """The p-value with Rao and Scott's second-order correction, from the F distribution."""
        if df <= 0:
            return nan
        top_df = df / self.spread
        return float(fdtrc(top_df, top_df * self.design_df, max(statistic, 0) / (df * self.mean)))


@dataclass(frozen=True, repr=False)
class ChiSquare(Displayable):
    """A statistic that is referred to the chi-square distribution.

    Attributes
    ----------
    name : str
    statistic : float
    df : int
    correction : RaoScott or None
        The correction for a survey's design, which ``p_value`` includes.
    doubt : float
        The factor by which thin counts may make the statistic stray from chi-square; 1 if they do not.
    """

    name: str
    statistic: float
    df: int
    correction: RaoScott | None = None
    doubt: float = SOUND

    @property
    def p_value(self) -> float:
        """The upper tail."""
        return self._tail(self.statistic)

    @property
    def rejected(self) -> bool | None:
        """The verdict at the 5% level, or None if there is no test or the doubt could overturn it."""
        if self._tail(self.statistic / self.doubt) < ALPHA:
            return True
        # With crowded parameters a statistic can also be far too small, so a small one clears nothing.
        if self.doubt < CROWDED and self._tail(self.statistic * self.doubt) >= ALPHA:
            return False
        return None

    def _tail(self, statistic: float) -> float:
        if self.correction is None:
            return tail(statistic, self.df)
        return self.correction.tail(statistic, self.df)
