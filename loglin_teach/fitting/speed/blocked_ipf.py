"""Proportional fitting of large tables. It gives the same answer as ``ipf.py``, with fewer passes.

A pass over a large table for each margin is slow. So split the variables into one more group than the
longest margin has variables. Every margin misses some group: sum that group out, scale the much smaller
table to all such margins in the same way, and carry the ratio back in one multiplication.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import prod
from typing import NamedTuple

import numpy as np

from ...models.design import Axes
from ..ipf import TOLERANCE
from ..linear_algebra import EPSILON, TINY
from .large_margins import sum_middle


class Scaled(NamedTuple):
    """The result of proportional fitting. ``error`` is the largest gap left in a margin."""

    expected: np.ndarray
    converged: bool
    error: float


class BlockedScaler:
    """Scales a table to the margins of ``counts``. ``targets`` holds all those margins, end to end."""

    def __init__(self, counts: np.ndarray, margins: Sequence[Axes]) -> None:
        self._leaves: list[tuple[np.ndarray, np.ndarray]] = []
        self._sweep = self._plan(counts, list(margins) or [()])
        self.targets = np.concatenate([target for target, _ in self._leaves])

    def _plan(self, counts: np.ndarray, margins: list[Axes]) -> Callable[[np.ndarray], None]:
        shape, longest = counts.shape, max(map(len, margins))
        if longest == len(shape):
            target, seen = counts.ravel(), np.empty(counts.size)
            self._leaves.append((target, seen))

            def match(cells: np.ndarray) -> None:
                seen[:] = cells
                cells[:] = target

            return match
        cuts = [len(shape) * i // (longest + 1) for i in range(longest + 2)]
        blocks = []
        for start, stop in pairwise(cuts):
            inside = [m for m in margins if not any(start <= axis < stop for axis in m)]
            if inside:
                margins = [m for m in margins if m not in inside]
                view = (prod(shape[:start]), prod(shape[start:stop]), -1)
                smaller = sum_middle(counts.reshape(view)).reshape(shape[:start] + shape[stop:])
                shifted = [tuple(a if a < start else a - (stop - start) for a in m) for m in inside]
                blocks.append((view, self._plan(smaller, shifted)))

        def sweep(cells: np.ndarray) -> None:
            for view, inner in blocks:
                grouped = cells.reshape(view)
                before = sum_middle(grouped)
                after = before.flatten()
                inner(after)
                grouped *= (after.reshape(before.shape) / np.maximum(before, TINY))[:, None]

        return sweep

    def run(self, start: np.ndarray, sweeps: int) -> Scaled:
        """Scale ``start``, in place, until every margin matches or the sweeps run out."""
        for _ in range(sweeps):
            self._sweep(start.reshape(-1))
            gaps = abs(np.concatenate([seen for _, seen in self._leaves]) - self.targets)
            if converged := bool((gaps <= TOLERANCE * self.targets).all()):
                break
        # The gaps are themselves rounded, by a few units in the last place of the largest total.
        return Scaled(start, converged, gaps.max() + 5 * EPSILON * self.targets.max())
