"""Fitting from margins alone: the closed form, and iterative proportional fitting."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import prod
from typing import NamedTuple

import numpy as np

Axes = tuple[int, ...]


def margin(cells: np.ndarray, axes: Axes) -> np.ndarray:
    """Sum out every other axis, keeping each as length one so that the result broadcasts."""
    if cells.size < 2_000:
        return cells.sum(tuple(a for a in range(cells.ndim) if a not in axes), keepdims=True)
    # One axis at a time, from the front, runs along memory and shrinks the array early.
    shape = list(cells.shape)
    for axis in range(len(shape)):
        if axis not in axes:
            cells = _collapse(cells.reshape(prod(shape[:axis]), shape[axis], -1))
            shape[axis] = 1
    return cells.reshape(shape)


def _collapse(blocks: np.ndarray) -> np.ndarray:
    """Sum the middle of three axes."""
    ones = np.ones(blocks.shape[1])
    return blocks[:, :, 0] @ ones[:, None] if blocks.shape[2] == 1 else ones @ blocks


def ratio(wanted: np.ndarray, current: np.ndarray) -> np.ndarray:
    """The factor that scales a margin to its target, with 0/0 taken as 0."""
    return wanted / np.where(current > 0, current, 1)


def decomposition(margins: Sequence[Axes]) -> list[tuple[Axes, Axes]] | None:
    """Order the margins so that each meets all earlier ones inside just one; None if that cannot be done.

    Returns each margin with its overlap. Models that have such an order are called decomposable.
    """
    if len(margins) > len(set().union(*margins)):  # each margin would have to bring a new variable
        return None
    left, seen = list(margins), set[int]()
    steps: list[tuple[Axes, Axes]] = []
    while left:
        axes = max(left, key=lambda m: len(seen.intersection(m)))
        overlap = seen.intersection(axes)
        if steps and not any(overlap.issubset(earlier) for earlier, _ in steps):
            return None
        steps.append((axes, tuple(sorted(overlap))))
        left.remove(axes)
        seen.update(axes)
    return steps


def closed_form(counts: np.ndarray, steps: Sequence[tuple[Axes, Axes]]) -> tuple[np.ndarray, np.ndarray, int]:
    """A decomposable model's expected counts, facial set and rank: its margins over their overlaps."""
    expected, rank = margin(counts, ()), 1
    for axes, overlap in steps:
        above = margin(counts, axes)
        below = margin(above, overlap)
        expected = expected * ratio(above, below)
        rank += int(np.count_nonzero(above) - np.count_nonzero(below))
    expected = np.broadcast_to(expected * (expected.size / counts.size), counts.shape).copy()
    return expected, expected > 0, rank


class Scaled(NamedTuple):
    """The result of proportional fitting. ``error`` is the largest gap left in a margin."""

    expected: np.ndarray
    converged: bool
    error: float


class Scaler:
    """Iterative proportional fitting: scale the table to match each margin in turn, until all match.

    A pass over a large table for each margin is slow. So split the variables into one more group than
    the longest margin has variables. Every margin misses some group: sum that group out, scale the much
    smaller table to all such margins in the same way, and carry the ratio back in one multiplication.
    """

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
                smaller = _collapse(counts.reshape(view)).reshape(shape[:start] + shape[stop:])
                shifted = [tuple(a if a < start else a - (stop - start) for a in m) for m in inside]
                blocks.append((view, self._plan(smaller, shifted)))

        def sweep(cells: np.ndarray) -> None:
            for view, inner in blocks:
                grouped = cells.reshape(view)
                before = _collapse(grouped)
                after = before.flatten()
                inner(after)
                grouped *= (after.reshape(before.shape) / np.maximum(before, 1e-300))[:, None]

        return sweep

    def run(self, start: np.ndarray, sweeps: int) -> Scaled:
        """Scale ``start``, in place, until every margin matches to ten digits or the sweeps run out."""
        for _ in range(sweeps):
            self._sweep(start.reshape(-1))
            gaps = abs(np.concatenate([seen for _, seen in self._leaves]) - self.targets)
            if converged := bool((gaps <= 1e-10 * self.targets).all()):
                break
        return Scaled(start, converged, gaps.max() + 1e-15 * self.targets.max())
