"""Measures of fit, shared by log-linear models and logits."""

from dataclasses import dataclass
from functools import cached_property
from math import log, nan
from typing import Any, NoReturn

import numpy as np
from scipy.special import chdtrc, rel_entr

from ..shown import Shown

SPARSE = "Some expected counts are too small for the chi-square approximation, so p-values are rough."
WEIGHTED = "The counts are not whole, so they are taken as weights; p-values assume a simple random sample."


def tail(statistic: float, df: int) -> float:
    """The chi-square p-value, or NaN where there are no df and so nothing to test."""
    return float(chdtrc(df, max(statistic, 0))) if df > 0 else nan


def unit_deviances(counts: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Each cell's share of G²: 2 [y ln(y/m) - (y - m)]."""
    return 2 * np.maximum(rel_entr(counts, expected) - (counts - expected), 0)


@dataclass(frozen=True, repr=False)
class ChiSquare(Shown):
    """A statistic that is referred to the chi-square distribution."""

    name: str
    statistic: float
    df: int

    @property
    def p_value(self) -> float:
        """The upper tail."""
        return tail(self.statistic, self.df)


class Goodness(Shown):
    """What follows from the counts, the expected counts and the df. A fit never changes."""

    _counts: np.ndarray
    _expected: np.ndarray
    df: int

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise AttributeError(f"A fit cannot be changed. Fit another model instead of setting {name}.")

    @cached_property
    def n(self) -> float:
        """The total count."""
        return self._counts.sum().item()

    @cached_property
    def g2(self) -> float:
        """The deviance, G² = 2 Σ y ln(y/m)."""
        return float(unit_deviances(self._counts, self._expected).sum())

    @cached_property
    def x2(self) -> float:
        """Pearson's X² = Σ (y - m)²/m."""
        m = self._expected
        return float(((self._counts - m) ** 2 / np.where(m > 0, m, 1)).sum())

    @property
    def p_value(self) -> float:
        """The p-value of G² against the saturated model; NaN when df is 0."""
        return tail(self.g2, self.df)

    @property
    def df_nominal(self) -> int:
        """The df that the model would have if no cell were empty by chance."""
        raise NotImplementedError

    @property
    def _credit(self) -> int:
        """The df that AIC, BIC and tests between models go by."""
        return self.df

    @property
    def aic(self) -> float:
        """G² - 2 df. The saturated model scores 0, and lower is better."""
        return self.g2 - 2 * self._credit

    @property
    def bic(self) -> float:
        """G² - df ln n, with n the total count. The saturated model scores 0, and lower is better."""
        return self.g2 - self._credit * log(self.n)

    @property
    def dissimilarity(self) -> float:
        """The share of cases that would have to move for the model to fit exactly."""
        return float(abs(self._counts - self._expected).sum() / (2 * self.n))

    @cached_property
    def weighted(self) -> bool:
        """Whether some counts are not whole, so that p-values assume more than the data can show."""
        return bool((self._counts != self._counts.round()).any())

    @cached_property
    def sparse(self) -> bool:
        """Whether the chi-square p-value is in doubt: an expected count below 1, or over a fifth below 5."""
        m = self._expected[self._expected > 0]
        return self.df > 0 and bool((m < 1 - 1e-9).any() or np.count_nonzero(m < 5 - 1e-9) > 0.2 * m.size)


@dataclass(frozen=True, repr=False)
class LikelihoodRatio(Shown):
    """The test of a model against a larger one that contains it.

    ``irregular`` is true where the smaller model leaves the larger one's scores undefined, so that the
    statistic is not chi-square.
    """

    smaller: Goodness
    larger: Goodness
    irregular: bool = False

    @property
    def g2(self) -> float:
        """The fall in deviance."""
        return max(self.smaller.g2 - self.larger.g2, 0.0)

    @property
    def df(self) -> int:
        """The df spent."""
        return min(self.smaller.df - self.larger.df, self.smaller._credit - self.larger._credit)

    @property
    def parameters(self) -> int:
        """The parameters added. ``df`` is more where the larger model also fits more cells as zero."""
        return min(self.df, self.smaller.df_nominal - self.larger.df_nominal)

    @property
    def p_value(self) -> float:
        """The p-value; NaN where the chi-square distribution does not apply."""
        return nan if self.irregular else tail(self.g2, self.df)
