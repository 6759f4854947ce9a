"""Models whose expected counts can be written down.

Under independence, a cell's expected count is n × (its row's share) × (its column's share). Under [AB][BC]
it is n × P(A, B) × P(C given B). The pattern is general: take the margins in turn, and multiply by each
one's share within its overlap with those before. That works if each overlap lies inside a single earlier
margin. Such models are called *decomposable*; [AB][AC][BC] is the smallest that is not.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..models.design import Axes
from .margins import margin, ratio


class Factor(NamedTuple):
    """One factor of the closed form: a margin of the model, and its overlap with the margins before it."""

    axes: Axes
    overlap: Axes


def closed_form(counts: np.ndarray, factors: Sequence[Factor]) -> tuple[np.ndarray, int]:
    """A decomposable model's expected counts, and the number of parameters that they determine.

    >>> expected, parameters = closed_form(np.array([[120, 80], [60, 140]]), decomposition([(0,), (1,)]))
    >>> expected.round().tolist(), parameters
    ([[90.0, 110.0], [90.0, 110.0]], 3)
    """
    expected = margin(counts, ())  # n
    parameters = 1
    for axes, overlap in factors:
        joint = margin(counts, axes)
        given = margin(joint, overlap)
        expected = expected * ratio(joint, given)
        # Each occupied cell of the margin is one more figure to match, less those that the overlap fixed.
        parameters += int(np.count_nonzero(joint) - np.count_nonzero(given))

    # A variable that is in no margin has equal levels, so its share is spread evenly over them.
    evenly = expected * (expected.size / counts.size)
    return np.broadcast_to(evenly, counts.shape).copy(), parameters


def decomposition(margins: Sequence[Axes]) -> list[Factor] | None:
    """Put the margins in an order that gives a closed form, or return None if there is none.

    >>> decomposition([(0, 1), (1, 2)])
    [Factor(axes=(0, 1), overlap=()), Factor(axes=(1, 2), overlap=(1,))]
    >>> decomposition([(0, 1), (0, 2), (1, 2)]) is None
    True
    """
    if len(margins) > len(set().union(*margins)):  # each margin would have to bring a new variable
        return None
    left = list(margins)
    seen: set[int] = set()
    factors: list[Factor] = []
    while left:
        # If any order works, so does always taking the margin with the most variables already seen.
        axes = max(left, key=lambda candidate: len(seen.intersection(candidate)))
        overlap = seen.intersection(axes)
        if factors and not any(overlap.issubset(earlier.axes) for earlier in factors):
            return None
        factors.append(Factor(axes, tuple(sorted(overlap))))
        left.remove(axes)
        seen.update(axes)
    return factors
