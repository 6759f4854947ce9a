"""Separation: predictors that rule some outcomes out exactly, so that no finite estimate exists."""

from dataclasses import replace

import numpy as np

from ..fitting.facial_set import escape
from ..fitting.linear_algebra import span
from ..fitting.newton import Optimum
from .conditioning import tamed
from .data import Groups
from .distinct_rows import distinct
from .likelihood import Likelihood

# After a full climb, an outcome that is running away has less than this expected count left to lose, or
# less than this share of the loss, below which the climb could not see it.
NOTHING_LEFT, UNSEEN_SHARE = 1e-4, 1e-10


def escape_direction(likelihood: Likelihood, optimum: Optimum, possible: np.ndarray) -> np.ndarray:
    """A direction in which the likelihood rises for ever, or zeros if there is none."""
    x, t = tamed(likelihood.x), likelihood.t
    nowhere = np.zeros(t.shape[2])
    if likelihood.counts.all():
        return nowhere
    pulls = likelihood.link.pulls(likelihood.probabilities(optimum.beta), likelihood.counts, possible)
    # After a long climb, only pulls that have nearly nothing left to gain can be running away.
    least = NOTHING_LEFT + UNSEEN_SHARE * abs(optimum.loss) if optimum.converged else np.inf
    loose = pulls.slack < least
    if not loose.any():
        return nowhere
    group, w = pulls.group[~loose], pulls.weights[~loose]
    pairs = [(j, k) for k in range(len(t)) for j in range(k + 1)]
    held = {(j, k): np.bincount(group, w[:, j] * w[:, k], len(x)) for j, k in pairs}
    null = span(replace(likelihood, x=x).cross_products(held)).null
    if not null.size:
        return nowhere
    effects = sum(
        pulls.weights[loose, j, None] * (x[pulls.group[loose]] @ (t[j] @ null)) for j in range(len(t))
    )
    escaped, direction = escape(np.asarray(effects))
    return null @ direction if escaped.any() else nowhere


def separating_levels(groups: Groups, open_: np.ndarray) -> tuple[list[str], bool]:
    """The levels at which an outcome is ruled out, and whether they account for all that is.

    ``open_`` marks the outcomes that each group is fitted to have.
    """
    ruled_out = ~open_ & groups.possible
    if never := np.flatnonzero(ruled_out.all(axis=0)).tolist():
        return [f"{groups.response} is never {groups.outcomes[k]}" for k in never], True
    levels, found = groups.predictors.levels, []
    explained = np.zeros(ruled_out.shape, dtype=bool)
    for term in groups.predictors.model.terms:
        if not all(levels[name] for name in term):
            continue  # a numeric predictor has no levels to name
        cell, example = distinct([groups.values[name] for name in term], len(ruled_out))
        closed = np.column_stack([np.bincount(cell, outcome) == 0 for outcome in open_.T])[cell]
        news = (closed & ruled_out & ~explained).any(axis=1)
        for row in example[np.unique(cell[news])]:
            found.append(" and ".join(f"{name} = {levels[name][groups.values[name][row]]}" for name in term))
        explained |= closed
    return found, not (ruled_out & ~explained).any()
