"""Residuals: the gaps between observed and expected, on a scale where chance gives about ±2."""

import numpy as np

from .. import limits
from ..models.design import Dense
from ..models.model import Model
from ..tables.table import Table
from .estimate import Estimate, closed_form_steps, slopes
from .goodness import unit_deviances
from .linear_algebra import inverse, span
from .margins import margin, ratio

NO_VARIANCE = 1e-8  # a cell with less is fitted exactly whatever its count, and has no adjusted residual


def residuals(table: Table, model: Model, fitted: Estimate, kind: str) -> np.ndarray:
    """Pearson, deviance or adjusted residuals, with NaN for cells that have none."""
    y, m = table.counts, np.where(fitted.expected > 0, fitted.expected, np.nan)
    pearson = (y - m) / np.sqrt(m)
    if kind == "adjusted":
        # The fit is drawn towards the counts, so a Pearson residual's variance is less than 1.
        if table.design is None:
            variances = 1 - _leverages(table, model, fitted)
        else:
            variances = _survey_variances(table, model, fitted)
        return pearson / np.sqrt(np.where(variances > NO_VARIANCE, variances, np.nan))
    values = pearson if kind == "pearson" else np.sign(y - m) * np.sqrt(unit_deviances(y, m))
    return values if table.design is None else values / np.sqrt(table.design.effect)


def _leverages(table: Table, model: Model, fitted: Estimate) -> np.ndarray:
    """How far each expected count follows its own observed one: the diagonal of the hat matrix."""
    m = fitted.expected
    if np.count_nonzero(fitted.face) == fitted.rank:
        return np.ones(m.shape)
    if (factors := closed_form_steps(table, model)) is not None:
        # The closed form's margins and overlaps give the leverages too, with no matrix to invert.
        leverages = m / table.n
        for axes, overlap in factors:
            leverages = leverages + ratio(m, margin(m, axes)) - ratio(m, margin(m, overlap))
        return leverages
    design = slopes(table, model, fitted)
    design = design.select(span(design.gram(fitted.face.ravel())).columns)
    return m * design.variances(inverse(design.gram(m.ravel()))).reshape(m.shape)


def _survey_variances(table: Table, model: Model, fitted: Estimate) -> np.ndarray:
    """The linearised variance of each Pearson residual."""
    assert table.design is not None
    m = fitted.expected.ravel()
    limits.check("cells", m.size, limits.SURVEY_CELLS, "Use Pearson residuals, or a margin.")
    design = Dense(slopes(table, model, fitted).rows(np.arange(m.size)))
    design = design.select(span(design.gram(m > 0)).columns)
    # Column j says how the gap y - m in cell j moves with each count.
    gaps = np.eye(m.size) - design.matrix @ inverse(design.gram(m)) @ (design.matrix.T * m)
    return ratio(table.design.covariance(gaps).diagonal(), m).reshape(table.shape)
