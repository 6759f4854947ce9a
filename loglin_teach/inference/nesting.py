"""Whether one model lies inside another, judged by what each can fit and not by how it is written.

Make up a typical table that obeys the smaller model. The models are nested exactly when the larger one
reproduces it.
"""

from dataclasses import replace

import numpy as np

from ..errors import FitError
from ..fitting.fit import Fit
from ..fitting.linear_algebra import ZERO, solve, span
from ..fitting.rc import factors
from ..logits.conditioning import wildness
from ..logits.result import Logit
from ..models.design import Dense, Design, design_of
from ..models.model import Model
from ..tables.table import Table

# With counts this large, any real misfit gives a G² far above what rounding leaves in an exact fit.
TYPICAL_COUNT, EXACT_G2 = 1e4, 1e-6


def is_nested(table: Table, smaller: Model, larger: Model) -> bool:
    """Whether every table that fits ``smaller`` exactly also fits ``larger``.

    >>> table = ll.load("hauser_mobility")
    >>> uniform, rc, diagonal = (ll.fit(table, m).model for m in ("uniform_association", "rc1", "diagonal"))
    >>> is_nested(table, uniform, rc), is_nested(table, uniform, diagonal)
    (True, False)
    """
    if _has_every_term(table, smaller, larger):
        return True
    possible = table.possible.ravel()
    if not smaller.cell_terms and not larger.cell_terms and possible.all():
        return False
    random = np.random.default_rng(0)
    design = design_of(smaller, table.levels)
    eta = design.apply(random.normal(size=design.width))
    if smaller.multiplicative:
        form = factors(smaller.multiplicative, table.levels)
        eta += form.values(random.normal(size=form.size))
    if _spans(design_of(larger, table.levels), eta, possible):
        return True
    return larger.multiplicative is not None and _reproduces(table, larger, eta)


def _has_every_term(table: Table, smaller: Model, larger: Model) -> bool:
    varying = {name for name, levels in table.levels.items() if len(levels) > 1}
    terms = [tuple(varying.intersection(margin)) for margin in smaller.margins]
    return all(term in larger for term in terms if term) and all(
        term in larger for term in smaller.cell_terms
    )


def _reproduces(table: Table, model: Model, eta: np.ndarray) -> bool:
    """Whether a model with estimated scores can fit the table with these log counts exactly."""
    exposure = 1 if table.exposure is None else table.exposure.ravel() / table.exposure.max()
    counts = TYPICAL_COUNT * np.exp(eta / eta.std()) * table.possible.ravel() * exposure
    try:
        return Fit(table.with_counts(counts), model).g2 < EXACT_G2
    except FitError:
        return False


def loses_scores(table: Table, smaller: Model, larger: Model) -> bool:
    """Whether ``smaller`` sets the whole product term to zero, which leaves its scores undefined."""
    product = larger.multiplicative
    if not product:
        return False
    form = factors(product, table.levels)
    if product.kind == "rc2" and min(form.u.shape[1], form.v.shape[1]) > 2:  # one dimension is enough to lose
        return is_nested(table, smaller, larger.dropping(product).adding(replace(product, kind="rc1")))
    return min(form.u.shape[1], form.v.shape[1]) > 1 and is_nested(table, smaller, larger.dropping(product))


def logit_is_nested(smaller: Logit, larger: Logit) -> bool:
    """The same question for two logits of the same groups."""
    inner, outer = smaller.by_group(), larger.by_group()
    if len(smaller.outcomes) > 2 and inner.link is not outer.link:
        # Links agree only where each pattern of predictors is free to have any probabilities.
        patterns = len(larger.solution.likelihood.x)
        free = len(larger.solution.identified.columns) == patterns * len(outer.t)
        return free and len(np.unique(np.c_[smaller.pattern, larger.pattern], axis=0)) == patterns
    eta = inner.eta(np.random.default_rng(0).normal(size=int(inner.t.shape[2])))
    if smaller.outcomes != larger.outcomes:
        full = np.pad(eta, ((0, 0), (1, 0)))[:, [smaller.outcomes.index(o) for o in larger.outcomes]]
        eta = full[:, 1:] - full[:, :1]
    shrink = np.maximum(wildness(inner.x), wildness(outer.x))[:, None]
    design = Dense(np.vstack([outer.x / shrink @ t for t in outer.t]))
    return _spans(design, (eta / shrink).T.ravel(), np.ones(eta.size, dtype=bool))


def _spans(design: Design, eta: np.ndarray, cells: np.ndarray) -> bool:
    design = design.select(span(design.gram(cells)).columns)
    nearest = design.apply(solve(design.gram(cells), design.totals(eta * cells)))
    return bool(abs(eta - nearest)[cells].max() <= ZERO * abs(eta).max())
