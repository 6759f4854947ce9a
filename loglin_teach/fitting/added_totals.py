"""The totals that a test between two models rests on, which decide whether chi-square can be trusted."""

from typing import NamedTuple

import numpy as np

from ..models.design import cell_columns, count_parameters
from ..models.model import Model
from ..tables.table import Table
from .margins import margin


class AddedTotals(NamedTuple):
    """What the smaller model expects of the totals that the larger one adds, and the parameters on them."""

    expected: np.ndarray
    parameters: int


def added_totals(table: Table, smaller: Model, larger: Model, expected: np.ndarray) -> AddedTotals | None:
    """The totals, given the smaller model's ``expected`` counts; None if the test rests on every cell."""
    margins = [term for term in larger.margins if term not in smaller]
    patterns = [term for term in larger.cell_terms if term not in smaller]
    totals = [margin(expected, tuple(map(table.axis, term))).ravel() for term in margins]
    for column in cell_columns(Model.of(larger.variables, larger.margins, patterns), table.levels).values():
        if column.any():  # for an indicator, this is the total of its cells
            totals.append(np.array([expected.ravel() @ column**2 / (column**2).max()]))
    if larger.multiplicative or not totals:
        return None
    tested = set().union(*margins, *(term.variables for term in patterns))
    # Parameters that leave out one of a term's variables do not bias its test, however many they are.
    return AddedTotals(np.concatenate(totals), min(_involving(table, larger, name) for name in tested))


def _involving(table: Table, model: Model, variable: str) -> int:
    axis = table.axis(variable)
    return count_parameters(table.shape, tuple(term for term in model.term_axes if axis in term))
