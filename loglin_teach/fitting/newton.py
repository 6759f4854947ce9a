"""Newton's method, and the Poisson likelihood.

Each step fits a parabola to the log likelihood and jumps to its top: β ← β + information⁻¹ · score.
"""

from collections.abc import Callable
from math import isfinite, log
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas

from ..errors import FitError
from ..models.design import Design
from .linear_algebra import solve

Derivatives = Callable[[], tuple[np.ndarray, np.ndarray]]  # the score and the information, on demand
# Given the parameters: half the deviance, and its derivatives.
Objective = Callable[[np.ndarray], tuple[float, Derivatives]]


class Optimum(NamedTuple):
    """Where a climb ended."""

    beta: np.ndarray
    loss: float
    converged: bool

    def checked(self) -> np.ndarray:
        """The parameters, or a refusal if the climb never settled."""
        if not self.converged:
            raise FitError("The fit did not converge. Merge sparse levels, or use a simpler model.")
        return self.beta


def maximise(
    objective: Objective, beta: np.ndarray, damping: float = 0.0, steps: int = 300, reach: float = 1.0
) -> Optimum:
    """Climb from ``beta``, halving any step that overshoots.

    ``reach`` is the largest entry of the design: a step is small only if it is small for that row too.
    """
    # A far-out row holds the climb back until its own share of the loss has shrunk by about this many steps.
    patience = 3 + log(reach)
    with np.errstate(all="ignore"):
        loss, derivatives = objective(beta)
        idle = 0
        for _ in range(steps):
            score, information = derivatives()
            step = solve(information, score, damping)
            size = abs(step[blas.idamax(step)]) if len(step) else 0.0
            if size * reach < 5e-5:  # the error left after a step is about its square
                return Optimum(beta + step, loss, True)
            # Rounding can keep the steps from shrinking in directions that no longer affect the fit.
            idle = idle + 1 if score.dot(step) < 1e-11 + 1e-13 * abs(loss) else 0
            if idle > patience or not isfinite(size):
                return Optimum(beta, loss, idle > patience)
            if size > 20:
                step, size = step * (20 / size), 20
            trial, derivatives = objective(moved := beta + step)
            # Where a step is tiny, rounding can hide the gain.
            while size and not (trial <= loss or (size * reach < 1e-3 and isfinite(trial))):
                step, size = step / 2, size / 2
                trial, derivatives = objective(moved := beta + step)
            beta, loss = moved, trial
    return Optimum(beta, loss, False)


def poisson_loss(counts: np.ndarray, offset: np.ndarray) -> Callable[[np.ndarray], tuple[float, np.ndarray]]:
    """A function from the linear predictor to half the deviance and the expected counts."""
    observed = counts > 0
    target = np.log(counts + ~observed) - np.where(observed, offset, 0)

    def loss(eta: np.ndarray) -> tuple[float, np.ndarray]:
        expected = np.exp(eta + offset)
        return float(np.add.reduce(expected - counts) + counts.dot(target - eta)), expected

    return loss


def first_guess(design: Design, counts: np.ndarray, offset: np.ndarray) -> np.ndarray:
    """Regress the log counts, nudged off zero, on the design."""
    inside = offset > -np.inf
    nudged = counts + min(0.5, counts.sum() / len(counts))
    weights = nudged * inside
    return solve(
        design.gram(weights), design.totals(weights * (np.log(nudged) - np.where(inside, offset, 0)))
    )


def poisson(design: Design, counts: np.ndarray, offset: np.ndarray) -> np.ndarray:
    """The expected counts of log μ = offset + Xβ. Cells with an offset of -inf are left at zero."""
    loss = poisson_loss(counts, offset)

    def objective(beta: np.ndarray) -> tuple[float, Derivatives]:
        value, expected = loss(design.apply(beta))
        return value, lambda: (design.totals(counts - expected), design.gram(expected))

    beta = maximise(objective, first_guess(design, counts, offset)).checked()
    return np.exp(design.apply(beta) + offset)
