"""A table's margins, which are all that a hierarchical model needs to know of the data."""

import numpy as np

from ..models.design import Axes
from .speed.large_margins import LARGE, large_margin


def margin(cells: np.ndarray, axes: Axes) -> np.ndarray:
    """Sum out every other axis. Each is kept with length one, so that the result lines up with the table.

    >>> margin(np.array([[120, 80], [60, 140]]), (1,))
    array([[180, 220]])
    """
    if cells.size >= LARGE:
        return large_margin(cells, axes)
    others = tuple(axis for axis in range(cells.ndim) if axis not in axes)
    return cells.sum(others, keepdims=True)


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """One margin over another, with 0/0 taken as 0."""
    return top / np.where(bottom > 0, bottom, 1)
