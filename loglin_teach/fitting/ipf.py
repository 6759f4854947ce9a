"""Iterative proportional fitting.

The maximum likelihood fit of a hierarchical model is the one table that has the model's form and the data's
totals in each of the model's margins. So start from a table with no associations, and scale it to match
each margin in turn. Scaling adds no term that the model lacks. Each step spoils the earlier matches a
little, but by less in every cycle.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from ..errors import FitError
from ..models.design import Axes
from ..tables.table import Table
from .margins import margin, ratio

TOLERANCE = 1e-10  # a margin matches when it is right to ten digits
CYCLES = 10_000  # a handful is usual; the climb is slow only when zeros leave no finite estimate


class Scaling(NamedTuple):
    """One step: the working table after it, and the factors that it multiplied the cells by."""

    cells: np.ndarray
    factors: np.ndarray


def starting_table(table: Table) -> np.ndarray:
    """A table with no associations: 1 in each possible cell, or its exposure if the counts are rates."""
    return table.possible * (1.0 if table.exposure is None else table.exposure)


def scalings(counts: np.ndarray, margins: Sequence[Axes], cells: np.ndarray) -> Iterator[Scaling]:
    """Scale ``cells`` to match each margin of ``counts`` in turn, round and round."""
    for axes in cycle(margins):
        factors = ratio(margin(counts, axes), margin(cells, axes))
        cells = cells * factors
        yield Scaling(cells, factors)


def proportional_fit(counts: np.ndarray, margins: Sequence[Axes], start: np.ndarray) -> np.ndarray:
    """The expected counts: scale until a whole cycle changes nothing.

    >>> table = ll.load("ucb_admissions")
    >>> expected = proportional_fit(table.counts, [(0, 1), (0, 2), (1, 2)], starting_table(table))
    >>> round(float(expected[0, 0, 0]), 2)
    529.27
    """
    steps = scalings(counts, margins, start)
    cells = start
    for _ in range(CYCLES):
        one_cycle = [next(steps) for _ in margins]
        settled = all(np.allclose(step.cells, cells, rtol=TOLERANCE, atol=0) for step in one_cycle)
        cells = one_cycle[-1].cells
        if settled:
            return cells
    raise FitError("Proportional fitting did not settle. Use ll.fit(), which allows for zeros.")
