"""Counting a log-linear model's parameters. Zeros make three counts differ.

- The df for *fit* is the cells fitted above zero, less the model's rank on them.
- AIC and BIC charge for *parameters*: the rank on every possible cell, whichever happen to be empty.
- A test *between* models counts the gain in rank on the cells that the smaller one fits above zero.

Using the first count for the other two would charge a term for every cell that it empties, and a perfect
association empties most of them.
"""

import numpy as np

from ..models.design import Dense, count_parameters, design_of
from ..models.model import Model
from ..tables.table import Table
from .closed_form import closed_form, decomposition
from .linear_algebra import span
from .margins import margin
from .rc import typical_slopes


def rank_on(table: Table, model: Model, cells: np.ndarray) -> int:
    """The number of the model's parameters that these cells determine.

    ``cells`` is the possible cells, or the facial set of this model or of one inside it.
    """
    if model.margins == (model.variables,):
        return int(np.count_nonzero(cells))
    if not model.cell_terms and table.possible.all():
        if (steps := decomposition(model.axes)) is not None:
            return closed_form(cells.astype(float), steps)[1]
        sizes = tuple(int(np.count_nonzero(margin(cells * 1.0, (axis,)))) for axis in range(cells.ndim))
        if np.count_nonzero(cells) == np.prod(sizes):  # a complete table, with some levels left out
            return count_parameters(sizes, model.term_axes)
    design = design_of(model, table.levels)
    if model.multiplicative:
        assert isinstance(design, Dense)
        design = typical_slopes(design, model.multiplicative, table.levels)
    return len(span(design.gram(cells.ravel())).columns)


def counted_cells(table: Table) -> np.ndarray:
    """The possible cells, less those of any level that never occurs."""
    cells = table.possible
    if table.exposure is None:  # a level with exposure has occurred, even if nothing happened in it
        counts = table.counts.astype(float)
        for axis in range(counts.ndim):
            cells = cells & (margin(counts, (axis,)) > 0)
    return cells


def df_on(table: Table, model: Model, cells: np.ndarray) -> int:
    """These cells, less the model's rank on them."""
    return int(np.count_nonzero(cells)) - rank_on(table, model, cells)
