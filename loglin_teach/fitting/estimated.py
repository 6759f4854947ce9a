"""Covariances, intervals and contrasts, for anything that has coefficients."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from ..displayable import Displayable
from ..errors import ModelError, check_choice, unknown
from ..models.design import Dense
from ..waiting import shows_progress, tick
from .goodness import Goodness
from .profile import Coefficient, Profile
from .speed.threads import on_one_thread

if TYPE_CHECKING:
    import pandas as pd

    from ..results import Results

INFINITE = "does not exist"
UNIDENTIFIED = "not identified"
REPEATED = "repeats other terms"
REASONS = {
    INFINITE: "zeros in the data push it towards infinity, or leave it undetermined",
    UNIDENTIFIED: "it rests on levels that never occur together, or on predictors that repeat each other",
    REPEATED: "other terms of the model already do its work",
}


def check_level(level: float) -> None:
    """Refuse a confidence level that is not a probability."""
    if not isinstance(level, float) or not 0 < level < 1:
        raise ModelError("The confidence level must be between 0 and 1, such as level=0.95.")


def critical_value(level: float, df: int | None = None) -> float:
    """The multiple of the standard error that gives an interval: the normal's, or t's on ``df``."""
    return float(ndtri(0.5 + level / 2) if df is None else stdtrit(df, 0.5 + level / 2))


def two_sided(z: np.ndarray, df: int | None) -> np.ndarray:
    """The p-values of Wald tests."""
    return 2 * (ndtr(-abs(z)) if df is None else stdtr(df, -abs(z)))


class Estimates(NamedTuple):
    """Coefficients, with ``why`` for each that has no value.

    ``slopes`` turns the ``inner`` covariance of the solver's parameters into theirs. ``df`` is that of the t
    distribution, where the variance is itself estimated. ``profile`` sets up the likelihood when asked.
    """

    names: list[str]
    values: np.ndarray
    why: np.ndarray
    slopes: np.ndarray
    inner: np.ndarray
    df: int | None
    profile: Callable[[], tuple[Profile, Callable[[int], Coefficient]]]

    @property
    def se(self) -> np.ndarray:
        """The standard errors."""
        return np.where(self.why == "", np.sqrt(Dense(self.slopes).variances(self.inner).clip(0)), np.nan)


def linear(matrix: np.ndarray) -> Callable[[int], Coefficient]:
    """The coefficients that are the rows of a matrix times θ."""
    return lambda i: lambda theta: (float(matrix[i] @ theta), lambda: matrix[i])


@dataclass(frozen=True, repr=False)
class Contrast(Displayable):
    """A weighted sum of coefficients, with its Wald interval and test. Make one with ``fit.contrast``."""

    name: str
    estimate: float
    se: float
    lower: float
    upper: float
    p_value: float
    level: float


class Estimated(Goodness):
    """A fit that can say how sure its coefficients are."""

    def _estimates(self) -> Estimates:
        raise NotImplementedError

    @shows_progress("Finding the covariances")
    def covariance(self) -> "pd.DataFrame":
        """The covariance matrix of the coefficients, labelled as they are. It is NaN for any with no value.

        Returns
        -------
        data frame

        Examples
        --------
        >>> fit = ll.fit(ll.load("diamond_sales_400"))
        >>> float(fit.covariance().loc["shape[oval]", "shape[oval]"].round(4))
        0.01
        """
        import pandas as pd

        found = self._estimates()
        slopes = np.where((found.why == "")[:, None], found.slopes, np.nan)
        labels = pd.Index(found.names, name="coefficient")
        return pd.DataFrame(slopes @ found.inner @ slopes.T, labels, labels)

    @shows_progress("Finding the intervals")
    @on_one_thread
    def intervals(self, method: str = "profile", level: float = 0.95) -> "Results":
        """Each coefficient's ``estimate``, ``lower`` and ``upper`` limit, on the log scale.

        Where an estimate is infinite, the profile still gives its one finite limit.

        Parameters
        ----------
        method : {"profile", "wald"}
        level : float

        Returns
        -------
        data frame

        Examples
        --------
        >>> fit = ll.fit(ll.load("diamond_sales_400"), "saturated")
        >>> fit.intervals().iloc[-1, :3].astype(float).round(3).tolist()
        [1.253, 0.843, 1.672]
        """
        from ..results import results

        check_choice("method", method, ["profile", "wald"])
        check_level(level)
        found = self._estimates()
        z, why = critical_value(level, found.df), found.why
        estimate = np.where(why == "", found.values, np.nan)
        lower, upper = (
            (estimate - z * found.se, estimate + z * found.se)
            if method == "wald"
            else self._profiled(found, z)
        )
        columns = {
            "coefficient": found.names,
            "estimate": estimate,
            "lower": lower,
            "upper": upper,
            "note": why,
        }
        notes = [
            f"{100 * level:g}% "
            f"{'profile-likelihood' if method == 'profile' else 'Wald'} intervals, on the log scale."
        ]
        return results(columns, "coefficient", notes + [f"“{r}”: {REASONS[r]}." for r in REASONS if r in why])

    def _profiled(self, found: Estimates, z: float) -> tuple[np.ndarray, np.ndarray]:
        if self.design is not None:
            raise ModelError('A survey\'s weighted counts have no likelihood to profile. Pass method="wald".')
        profile, coefficient = found.profile()
        limits, se, scale = np.full((2, len(found.names)), np.nan), found.se, self.dispersion**0.5
        for i in np.flatnonzero(np.isin(found.why, ["", INFINITE])).tolist():
            tick(f"{i} of {len(se)} coefficients")
            if se[i] == 0:  # fixed by the scaling, as the first layer's score is
                limits[:, i] = found.values[i]
            else:
                limits[:, i] = [
                    profile.limit(coefficient(i), se[i] / scale, z * scale, side) for side in (-1, 1)
                ]
        return limits[0], limits[1]

    @shows_progress("Finding the contrast")
    def contrast(self, weights: Mapping[str, float], level: float = 0.95) -> Contrast:
        """A weighted sum of coefficients, such as the difference between two levels.

        Parameters
        ----------
        weights : dict
            The weight of each coefficient, by its label in ``coefficients()``.
        level : float

        Returns
        -------
        Contrast
            With ``estimate``, ``se``, ``lower``, ``upper`` and ``p_value``.

        Examples
        --------
        >>> fit = ll.fit(ll.load("ucb_admissions"))
        >>> round(fit.contrast({"department[C]": 1, "department[D]": -1}).estimate, 3)
        0.148
        """
        check_level(level)
        found = self._estimates()
        if not isinstance(weights, Mapping) or not any(weights.values()):
            raise ModelError(f'Give each coefficient a weight, as in {{"{found.names[-1]}": 1}}.')
        for name in weights:
            if name not in found.names:
                raise ModelError(unknown("coefficient", name, found.names))
            if why := found.why[found.names.index(name)]:
                raise ModelError(f"{name} has no value, because {REASONS[why]}. Leave it out.")
        rows, w = [found.names.index(name) for name in weights], np.array(list(weights.values()), dtype=float)
        estimate, slopes = float(w @ found.values[rows]), w @ found.slopes[rows]
        se = float(np.sqrt(slopes @ found.inner @ slopes))
        margin = critical_value(level, found.df) * se
        p = two_sided(np.array(estimate / (se or np.nan)), found.df)
        words = " + ".join(f"{weight:g} × {name}" for name, weight in weights.items()).replace("+ -", "− ")
        return Contrast(words, estimate, se, estimate - margin, estimate + margin, float(p), level)
