"""A log-linear model as a Poisson regression of the counts, fitted by Newton's method.

With counts y, design matrix X and expected counts m = exp(offset + Xβ):

    score = X'(y − m)        information = X' diag(m) X

The score is zero when X'm = X'y: the fit reproduces the totals that the columns of X pick out.
A cell whose offset is −∞ has an expected count of 0, and so takes no part.
"""

from collections.abc import Callable

import numpy as np

from ..models.design import Design
from .linear_algebra import solve
from .newton import Derivatives, Objective, maximise

NUDGE = 0.5  # added to the counts for the first guess only, since 0 has no logarithm


def poisson(design: Design, counts: np.ndarray, offset: np.ndarray) -> np.ndarray:
    """The expected counts of log m = offset + Xβ.

    >>> from loglin_teach.models.design import Dense
    >>> independence = Dense(np.array([[1.0, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]]))
    >>> poisson(independence, np.array([120.0, 80, 60, 140]), np.zeros(4)).round().tolist()
    [90.0, 110.0, 90.0, 110.0]
    """
    objective = poisson_objective(design, counts, offset)
    beta = maximise(objective, first_guess(design, counts, offset)).checked()
    return np.exp(offset + design.apply(beta))


def poisson_objective(design: Design, counts: np.ndarray, offset: np.ndarray) -> Objective:
    """The loss at β, with its score and information."""
    loss = poisson_loss(counts, offset)

    def objective(beta: np.ndarray) -> tuple[float, Derivatives]:
        value, expected = loss(design.apply(beta))

        def derivatives() -> tuple[np.ndarray, np.ndarray]:
            score = design.totals(counts - expected)
            information = design.gram(expected)
            return score, information

        return value, derivatives

    return objective


def poisson_loss(counts: np.ndarray, offset: np.ndarray) -> Callable[[np.ndarray], tuple[float, np.ndarray]]:
    """A function from η = Xβ to half the deviance, Σ [y ln(y/m) − (y − m)], and the expected counts."""
    # ln(y/m) is this less η. Where y is 0 any finite value will do, since it is multiplied by y.
    occupied = counts > 0
    log_counts = np.log(np.where(occupied, counts, 1)) - np.where(occupied, offset, 0)

    def loss(eta: np.ndarray) -> tuple[float, np.ndarray]:
        expected = np.exp(offset + eta)
        return float(counts.dot(log_counts - eta) - (counts - expected).sum()), expected

    return loss


def first_guess(design: Design, counts: np.ndarray, offset: np.ndarray) -> np.ndarray:
    """The weighted least-squares regression of the log counts on the design."""
    taking_part = offset > -np.inf
    nudged = counts + min(NUDGE, counts.sum() / len(counts))  # less, if the counts are tiny fractions
    weights = np.where(taking_part, nudged, 0)
    logs = np.log(nudged) - np.where(taking_part, offset, 0)
    return solve(design.gram(weights), design.totals(weights * logs))
