"""One model's G² on many small tables, which are fitted side by side along a last axis."""

import numpy as np

from ...models.design import Dense, design_of
from ...models.model import Model
from ...tables.table import Table
from ...waiting import tick
from ..estimate import SWEEPS_AT_FIRST
from ..fit import Fit
from ..goodness import unit_deviances
from ..ipf import scalings, starting_table
from ..linear_algebra import inverse, span
from ..rc import RunawayError
from .threads import on_one_thread

FEWEST = 20  # with fewer tables than this, each is large enough to be fitted faster alone
SETTLED = 1e-7  # the error left in G² is of the order of this squared, for each case


@on_one_thread
def deviances(counts: np.ndarray, like: Table, model: Model) -> np.ndarray:
    """The G² of each ``counts[..., i]``, taken as the counts of a table ``like`` this one."""
    g2 = np.full(counts.shape[-1], np.nan)
    if len(g2) >= FEWEST and not model.multiplicative:
        g2 = (_by_newton if model.cell_terms else _by_scaling)(counts, like, model)
    for i in np.flatnonzero(np.isnan(g2)):
        g2[i] = _alone(like.with_counts(counts[..., i]), model)
    return g2


def _by_scaling(counts: np.ndarray, like: Table, model: Model) -> np.ndarray:
    """G² by proportional fitting, or NaN for a table whose zeros keep it from settling."""
    last = counts.ndim - 1
    margins = [(*axes, last) for axes in model.axes or [()]]
    start = starting_table(like)[..., np.newaxis] * np.ones(counts.shape[last])
    steps = scalings(counts, margins, start)
    for _ in range(SWEEPS_AT_FIRST):
        tick()
        settled = np.full(counts.shape[last], True)
        for _ in margins:
            expected, factors = next(steps)
            unchanged = (np.abs(factors - 1) < SETTLED) | (factors == 0)
            settled &= unchanged.all(axis=tuple(range(last)))
        if settled.all():
            break
    g2 = unit_deviances(counts, expected).sum(axis=tuple(range(last)))
    return np.where(settled, g2, np.nan)


@np.errstate(all="ignore")  # a table whose steps overflow does not settle
def _by_newton(counts: np.ndarray, like: Table, model: Model) -> np.ndarray:
    """G² by Newton's method, with the information of the average table serving for all of them.

    It is NaN for a table so unlike the average that it does not settle.
    """
    pooled = Fit(like.with_counts(counts.sum(axis=-1)), model)
    average = np.ravel(pooled.expected) / counts.shape[-1]
    face = np.flatnonzero(average)  # what the average table fits as zero, every table does
    design = Dense(design_of(model, like.levels).rows(face))
    information = design.gram(average[face])
    kept = span(information).columns
    design = design.select(kept)
    response = inverse(information[np.ix_(kept, kept)]) @ design.matrix.T  # of β, to each cell's residual

    observed = counts.reshape(average.size, -1)[face]
    expected = average[face, np.newaxis]
    for _ in range(SWEEPS_AT_FIRST):
        tick()
        step = design.apply(response @ (observed - expected))
        expected = expected * np.exp(step)
        settled = (np.abs(step) < SETTLED).all(axis=0)
        if settled.all():
            break
    return np.where(settled, unit_deviances(observed, expected).sum(axis=0), np.nan)


def _alone(table: Table, model: Model) -> float:
    """Chance zeros may leave scores with no estimate, but G² still has a limit."""
    try:
        return Fit(table, model).g2
    except RunawayError as error:
        return error.g2
