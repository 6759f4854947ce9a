"""The test of one model against a larger one."""

from dataclasses import dataclass
from functools import cached_property
from math import isnan, nan

from scipy.special import fdtrc

from ..displayable import Displayable
from .chi_square import ALPHA, SOUND, ChiSquare, RaoScott
from .goodness import Goodness


@dataclass(frozen=True, repr=False)
class LikelihoodRatio(Displayable):
    """The test of a model against a larger one that contains it. Make one with ``ll.lrt``.

    Attributes
    ----------
    smaller, larger : fit or logit
    irregular : bool
        True where the smaller model leaves the larger one's scores undefined, so that the statistic is not
        chi-square.
    """

    smaller: Goodness
    larger: Goodness
    irregular: bool = False

    @property
    def g2(self) -> float:
        """The fall in deviance."""
        return max(self.smaller.g2 - self.larger.g2, 0.0)

    @property
    def statistic(self) -> float:
        """The fall in deviance, under the name that every test uses. Between quasi-likelihood fits, F."""
        if not self.quasi:
            return self.g2
        return self.g2 / self.df / (self.larger.x2 / self.larger.df) if self.df and self.larger.df else nan

    @property
    def quasi(self) -> bool:
        """Whether this is an F test, which scales by the larger model's dispersion."""
        return self.smaller.quasi or self.larger.quasi

    @cached_property
    def df(self) -> int:
        """The parameters that the larger model adds, as far as the data can inform them.

        It is the difference of the two models' df unless the larger one fits more cells as zero.
        """
        return self.larger.parameters_beyond(self.smaller)

    @cached_property
    def correction(self) -> RaoScott | None:
        """The Rao-Scott correction that ``p_value`` includes, for a survey."""
        return self.larger.correction_against(self.smaller) if self.df else None

    @property
    def p_value(self) -> float:
        """The p-value; NaN where the chi-square distribution does not apply."""
        if self.quasi and not self.irregular:
            return float(fdtrc(self.df, self.larger.df, self.statistic))
        return nan if self.irregular else ChiSquare("ΔG²", self.g2, self.df, self.correction).p_value

    @property
    def sparse(self) -> bool:
        """Whether the counts are too thin for the chi-square p-value to be accurate."""
        return self._doubt > SOUND

    @property
    def rejected(self) -> bool | None:
        """Whether the test rejects the smaller model at the 5% level, or None if it cannot be trusted."""
        if self.irregular or self.larger.fractional:
            return None
        if self.quasi:
            return None if isnan(self.p_value) else self.p_value < ALPHA
        return ChiSquare("ΔG²", self.g2, self.df, self.correction, self._doubt).rejected

    @cached_property
    def _doubt(self) -> float:
        return self.larger.doubt_against(self.smaller) if self.df else SOUND
