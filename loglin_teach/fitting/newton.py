"""Newton's method.

Near its top, a log likelihood is nearly a parabola. Its slope is called the *score* and its curvature the
*information*. Each step fits that parabola at the present β and jumps to its top:

    β ← β + information⁻¹ · score

Here the climb is written as a descent, of the *loss*: half the deviance.
"""

from collections.abc import Callable
from math import isfinite, log
from typing import NamedTuple

import numpy as np

from ..errors import FitError
from .linear_algebra import solve

Derivatives = Callable[[], tuple[np.ndarray, np.ndarray]]  # the score and the information, on demand
Objective = Callable[[np.ndarray], tuple[float, Derivatives]]  # the loss at β, and its derivatives

LAST_STEP = 5e-5  # the error left after a step is about its square, so after this one it is 1e-9
LONGEST_STEP = 20  # on the log scale; far from the top, the parabola is no guide
SAFE_STEP = 1e-3  # a step this short cannot overshoot, though rounding may hide its gain
# A step that promises less than this, or than this share of the loss, gains only rounding error.
NO_GAIN, NO_GAIN_SHARE = 1e-11, 1e-13
IDLE_STEPS = 3  # such steps in a row end the climb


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


@np.errstate(all="ignore")  # a step that overflows has an infinite loss, and is halved like any other
def maximise(
    objective: Objective, beta: np.ndarray, damping: float = 0.0, steps: int = 300, reach: float = 1.0
) -> Optimum:
    """Climb the likelihood from ``beta``.

    ``damping`` steadies a model whose information is singular. ``reach`` is the largest entry of the
    design: a step is short only if it is short for that row too.
    """
    loss, derivatives = objective(beta)
    idle = 0
    for _ in range(steps):
        score, information = derivatives()
        step = solve(information, score, damping)
        length = abs(step).max(initial=0)
        if length * reach < LAST_STEP:
            return Optimum(beta + step, loss, converged=True)
        if not isfinite(length):
            break

        # In a direction that no longer affects the fit, steps stop gaining without ever shrinking.
        gains = score.dot(step) >= NO_GAIN + NO_GAIN_SHARE * abs(loss)
        idle = 0 if gains else idle + 1
        # A far-out row holds the climb back for about log(reach) steps, until its own loss has gone.
        if idle > IDLE_STEPS + log(reach):
            return Optimum(beta, loss, converged=True)

        if length > LONGEST_STEP:
            step *= LONGEST_STEP / length
        beta, loss, derivatives = _downhill(objective, beta, loss, step, reach)
    return Optimum(beta, loss, converged=False)


def _downhill(
    objective: Objective, beta: np.ndarray, loss: float, step: np.ndarray, reach: float
) -> tuple[np.ndarray, float, Derivatives]:
    """Take the step, halving it for as long as it overshoots."""
    while True:
        moved = beta + step
        new_loss, derivatives = objective(moved)
        if new_loss <= loss or not step.any():
            return moved, new_loss, derivatives
        if isfinite(new_loss) and abs(step).max() * reach < SAFE_STEP:
            return moved, new_loss, derivatives
        step = step / 2
