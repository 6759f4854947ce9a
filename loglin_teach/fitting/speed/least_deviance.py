"""A floor under a model's G², found without asking which empty cells can be fitted.

Of all tables with the data's totals in the model's margins, the fit is the most even: it has the least
Σ m ln m. And G² is twice the gap between Σ y ln y and that. So any table with those totals, and no negative
count, gives a floor. One near the fit gives a close floor.
"""

import numpy as np
from scipy.special import rel_entr

from ...models.design import count_parameters, design_of
from ...models.model import Model
from ...tables.table import Table
from ..ipf import starting_table
from ..linear_algebra import solve
from .blocked_ipf import BlockedScaler, Scaled

FEWEST_SWEEPS, PARAMETERS_A_SWEEP = 2, 40  # the dearer a Newton step is, the more it pays to do without one
FADING = 0.8  # an empty cell on its way to 0 about halves when the sweeps are doubled
SWEEPS_TO_TELL = 5  # before this, other cells are still falling too
STEPS = 8
DAMPING = 1e-10  # empty cells can make the information singular
DYING = -0.9  # an empty cell that a step would shrink by more than this share is set to 0
ROUNDING = 1e-7  # in a total
ALLOWANCE, ALLOWANCE_A_CASE = 0.01, 1e-8  # for what rounding may add to G²


def least_deviance(table: Table, model: Model) -> float | None:
    """A little less than the G² of a hierarchical model, or None if no such table was found.

    >>> fit = ll.fit(ll.load("zeros_3x3x3"), "[AB][AC][BC]")
    >>> fit.g2 - 0.5 < least_deviance(fit.table, fit.model) < fit.g2
    True
    """
    counts, start = table.counts.ravel(), starting_table(table).ravel()
    scaled = _near_the_fit(table, model, start)
    matching = scaled.expected if scaled.converged else _matched(table, model, scaled.expected)
    if matching is None:
        return None
    gap = rel_entr(counts, start).sum() - rel_entr(matching, start).sum()  # against any exposure
    return 2 * float(gap) - ALLOWANCE - ALLOWANCE_A_CASE * table.n


def _near_the_fit(table: Table, model: Model, start: np.ndarray) -> Scaled:
    """Some proportional fitting. Setting an empty cell to 0 by mistake can only lower the floor."""
    scaler = BlockedScaler(table.counts.astype(float), model.axes)
    sweeps = FEWEST_SWEEPS + count_parameters(table.shape, model.term_axes) // PARAMETERS_A_SWEEP
    halfway = scaler.run(start.copy(), sweeps)
    if halfway.converged or sweeps < SWEEPS_TO_TELL:
        return halfway
    cells = scaler.run(halfway.expected.copy(), sweeps).expected
    cells[(cells < FADING * halfway.expected) & (table.counts.ravel() == 0)] = 0
    return scaler.run(cells, 1)


def _matched(table: Table, model: Model, cells: np.ndarray) -> np.ndarray | None:
    """Multiplying by 1 + step, where Newton's method has exp(step), matches the totals exactly."""
    counts, design = table.counts.ravel(), design_of(model, table.levels)
    live = design.select(np.flatnonzero(design.totals(cells)))  # an empty margin needs no matching
    for _ in range(STEPS):
        step = live.apply(solve(live.gram(cells), live.totals(counts - cells), DAMPING))
        moved = np.maximum(cells * (1 + step), 0)
        if abs(design.totals(counts - moved)).max() < ROUNDING:
            return moved
        cells = np.where((step < DYING) & (counts == 0), 0, cells * np.exp(step.clip(-5, 1)))
    return None
