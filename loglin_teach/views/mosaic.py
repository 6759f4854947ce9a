"""A mosaic's geometry, from which both matplotlib and the live SVG draw.

The first variable splits the rectangle into rows, the second splits each row into columns, and so on, so
that each tile's area is in proportion to its count. Labels go on the left, top, right and bottom in turn.
"""

from itertools import permutations
from math import prod
from typing import NamedTuple

import numpy as np

from .. import limits
from ..tables.labelled import Levels
from .formats import width as text_width
from .numbers import shortened, wrapped

MOST_TILES = 10_000
LETTER, LINE = 6.3, 13  # the room that 11-pixel text takes
LEFT, TOP, RIGHT, BOTTOM = range(4)


class Label(NamedTuple):
    """Text to draw. ``heading`` marks a variable's name."""

    x: float
    y: float
    text: str
    anchor: str = "middle"
    angle: int = 0
    heading: bool = False


class Mosaic(NamedTuple):
    """``tiles`` has a row of x, y, width and height for each cell, in pixels from the top left.

    ``leaders`` are lines from labels that had to move back to their tiles.
    """

    tiles: np.ndarray
    empty: np.ndarray
    labels: list[Label]
    leaders: list[list[tuple[float, float]]]
    width: int
    height: int


def mosaic(levels: Levels, sizes: np.ndarray, width: int, height: int) -> Mosaic:
    """Lay out the tiles and labels of a table within a picture of this size."""
    limits.check("tiles", sizes.size, MOST_TILES, "Draw a margin or a slice of the table.")
    names, shape = list(levels), sizes.shape
    most = int(min(18, max(7, width / LETTER / (1.5 + len(shape)))))
    texts = [[[shortened(level, most)] for level in levels[name]] for name in names[:8]]  # two rings a side
    upright = [d % 2 == 0 for d in range(len(texts))]

    def length_of(lines: list[str]) -> float:
        return max(
            LETTER * text_width(line) + 2 * sum(c.isupper() or c in "mw" for c in line) for line in lines
        )

    def depth_of(d: int) -> float:
        return (
            9
            + 3 * upright[d]
            + max(length_of(lines) if upright[d] else LINE * len(lines) for lines in texts[d])
        )

    def thickness(side: int) -> float:
        return 4 + sum(LINE + depth_of(d) for d in range(side, len(texts), 4))

    across = width - thickness(LEFT) - thickness(RIGHT)
    for d in range(1, len(texts), 2):
        folded = [[shortened(line, most) for line in wrapped(level, 6)] for level in levels[names[d]]]
        fitting = [
            t
            for t, gap in ((texts[d], 24 * (folded != texts[d]) + 5), (folded, 5))
            if sum(length_of(lines) + gap for lines in t) * prod(shape[1:d:2]) <= across
        ]
        texts[d], upright[d] = (fitting[0], False) if fitting else (texts[d], True)
    left, top, bottom = map(thickness, (LEFT, TOP, BOTTOM))
    frame = np.array([left, top, max(across, 40), max(height - top - bottom, 40)])

    rings, labels, leaders = _nested(frame, sizes), [], []
    edges = [left, top, frame[0] + frame[2], frame[1] + frame[3]]
    for d in reversed(range(len(texts))):
        side, along = d % 4, 1 - d % 2
        outward = -1 if side in (LEFT, TOP) else 1
        # Label the boxes that touch this side.
        touching = rings[d][
            tuple(slice(None) if e % 2 == d % 2 else min(-outward, 0) for e in range(d + 1))
        ].reshape(-1, 4)
        words = texts[d] * (len(touching) // shape[d])
        centres = touching[:, along] + touching[:, along + 2] / 2
        room = np.array([LINE - 1 if upright[d] else length_of(lines) + 5 for lines in words], dtype=float)
        start, length = frame[along], frame[along + 2]
        shown = _that_fit(room, length, shape[d])
        placed = spread(centres[shown], room[shown], start, start + length)

        def point(
            position: float, distance: float, side: int = side, outward: int = outward
        ) -> tuple[float, float]:
            away = edges[side] + outward * distance
            return (position, away) if side % 2 else (away, position)

        anchor = ("end" if side in (LEFT, BOTTOM) else "start") if upright[d] else "middle"
        for i, position in zip(shown, placed, strict=True):
            for k, line in enumerate(words[i][::outward]):
                spot = point(position, 7 if upright[d] else 6 + LINE * (k + 0.5))
                labels.append(Label(*spot, line, anchor, 90 * (upright[d] and side % 2)))
            if abs(position - centres[i]) > max(touching[i, along + 2] / 2 - 2, 2):
                leaders.append([point(centres[i], 1), point(position, 6)])
        depth = depth_of(d)
        title = shortened(names[d], max(int(length / LETTER), 6))
        labels.append(
            Label(*point(start + length / 2, depth + LINE / 2 + 1), title, angle=90 * along, heading=True)
        )
        edges[side] += outward * (depth + LINE)
    return Mosaic(rings[-1].reshape(-1, 4), (sizes == 0).ravel(), labels, leaders, width, height)


def best_order(sizes: np.ndarray) -> tuple[int, ...]:
    """The order of splits that is easiest to read: most levels first, then whichever gives fewest slivers."""
    if sizes.ndim < 3:  # rows stay rows, as in the table
        return tuple(range(sizes.ndim))
    first = sorted(range(sizes.ndim), key=lambda axis: -sizes.shape[axis])
    shape = [sizes.shape[axis] for axis in first]

    def thickness(order: tuple[int, ...]) -> float:
        tiles = _nested(np.array([0.0, 0, 300, 200]), sizes.transpose(order))[-1]
        return round(float(-(1 / (tiles[..., 2:].min(-1) + 2)).sum()), 6)

    tied = [order for order in permutations(first[:4]) if [sizes.shape[axis] for axis in order] == shape[:4]]
    return max(((*order, *first[4:]) for order in tied), key=thickness)


def _nested(frame: np.ndarray, sizes: np.ndarray) -> list[np.ndarray]:
    """The boxes after each variable's split."""
    rings = [frame]
    for depth in range(sizes.ndim):
        rings.append(_split(rings[-1], sizes.sum(tuple(range(depth + 1, sizes.ndim))), depth))
    return rings[1:]


def _split(boxes: np.ndarray, totals: np.ndarray, depth: int) -> np.ndarray:
    """Divide each box among the next variable's levels."""
    count, along = totals.shape[-1], 1 - depth % 2
    whole = totals.sum(-1, keepdims=True)
    shares = np.where(whole > 0, totals / np.where(whole > 0, whole, 1), 1 / count)
    boxes = np.repeat(boxes[..., None, :], count, axis=-2)
    length = boxes[..., along + 2]
    # Gaps take the same share of every box at one depth, which keeps areas in exact proportion.
    gaps = min(0.022 * (count - 1), 0.12) * 0.9 ** (depth // 2)
    sizes = shares * length * (1 - gaps)
    boxes[..., along] += sizes.cumsum(-1) - sizes + np.arange(count) * length * gaps / max(count - 1, 1)
    boxes[..., along + 2] = sizes
    return boxes


def _that_fit(room: np.ndarray, length: float, levels: int) -> np.ndarray:
    """All the labels, or else one round of the levels, or else every so many."""
    if room.sum() <= length:
        return np.arange(len(room))
    if room[:levels].sum() <= length:
        return np.arange(levels)
    return np.arange(0, levels, int(room[:levels].sum() / length) + 1)


def spread(wanted: np.ndarray, room: np.ndarray, start: float, stop: float) -> np.ndarray:
    """Move labels, given in order, as little as will keep them apart and between two ends.

    >>> spread(np.array([10.0, 12.0, 50.0]), np.full(3, 10.0), 0, 100).tolist()
    [6.0, 16.0, 50.0]
    """
    packed = room.cumsum() - room / 2
    slack = wanted - packed
    even = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return packed + even.clip(start, max(start, stop - room.sum()))
