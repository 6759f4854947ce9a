"""A mosaic's geometry, from which both matplotlib and the live SVG draw.

The first variable splits the rectangle into rows, the second splits each row into columns, and so on, so
that each tile's area is in proportion to its count. Labels go on the left, top, right and bottom in turn.
"""

import textwrap
from itertools import permutations
from math import prod
from typing import NamedTuple

import numpy as np

from .. import limits
from ..tables.labelled import Levels
from .formats import width as text_width
from .numbers import shortened, wrapped

LETTER, BOLD_LETTER, LINE = 6.3, 7, 13  # the room that 11-pixel text takes
LEFT, TOP, RIGHT, BOTTOM = range(4)
LABELLED = 8  # variables: two rings of labels a side
SHORTEST_LABEL, LONGEST_LABEL = 7, 18  # characters
MOST_LINES = 4
LEADER = 13  # pixels between upright labels and the tiles, for the lines that join them
GAP, WIDE_GAP, LEAST_SIDE = 5, 29, 40  # pixels
Leader = list[tuple[float, float]]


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
    leaders: list[Leader]
    width: int
    height: int


class Ring(NamedTuple):
    """One variable's labels, each as lines of text. ``upright`` ones stand at right angles to their side."""

    name: str
    texts: list[list[str]]
    upright: bool

    @property
    def depth(self) -> float:
        """The room that the labels take, away from the tiles."""
        if self.upright:
            return LEADER + 5 + max(map(_length, self.texts))
        return 9 + LINE * max(map(len, self.texts))


def mosaic(levels: Levels, sizes: np.ndarray, width: int, height: int) -> Mosaic:
    """Lay out the tiles and labels of a table within a picture of this size."""
    limits.check("tiles", sizes.size, limits.MOSAIC_TILES, "Draw a margin or a slice of the table.")
    rings = _rings(levels, width, height)
    left, top, right, bottom = (_thickness(rings, side) for side in (LEFT, TOP, RIGHT, BOTTOM))
    frame = np.array(
        [left, top, max(width - left - right, LEAST_SIDE), max(height - top - bottom, LEAST_SIDE)]
    )
    boxes = _nested(frame, sizes)

    labels: list[Label] = []
    leaders: list[Leader] = []
    edges = [left, top, left + frame[2], top + frame[3]]
    for d in reversed(range(len(rings))):  # the innermost split is labelled nearest to the tiles
        side = d % 4
        more_labels, more_leaders = _ring_labels(
            rings[d], side, edges[side], frame, _touching(boxes[d], side)
        )
        labels += more_labels
        leaders += more_leaders
        edges[side] += _outward(side) * (rings[d].depth + LINE)
    return Mosaic(boxes[-1].reshape(-1, 4), (sizes == 0).ravel(), labels, leaders, width, height)


def _length(lines: list[str]) -> float:
    """The width in pixels of a label's longest line."""
    return max(LETTER * text_width(line) + 2 * sum(c.isupper() or c in "mw" for c in line) for line in lines)


def _thickness(rings: list[Ring], side: int) -> float:
    return 4 + sum(LINE + ring.depth for ring in rings[side::4])


def _outward(side: int) -> int:
    return -1 if side in (LEFT, TOP) else 1


def _rings(levels: Levels, width: int, height: int) -> list[Ring]:
    """The labels of the first variables. Those of the top and bottom lie flat if there is room."""
    most = int(np.clip(width / LETTER / (1.5 + len(levels)), SHORTEST_LABEL, LONGEST_LABEL))
    names = list(levels)[:LABELLED]
    rings = [Ring(name, [[shortened(level, most)] for level in levels[name]], upright=True) for name in names]
    across = width - _thickness(rings, LEFT) - _thickness(rings, RIGHT)
    repeats = 1  # each earlier split into columns repeats this one's labels
    for d in range(1, len(rings), 2):
        ring = rings[d]
        folded = [[shortened(line, most) for line in wrapped(level, 6)] for level in levels[ring.name]]
        # One line each is best, but only with wide gaps if they could be folded instead.
        for texts, gap in ((ring.texts, GAP if folded == ring.texts else WIDE_GAP), (folded, GAP)):
            if sum(_length(lines) + gap for lines in texts) * repeats <= across:
                rings[d] = Ring(ring.name, texts, upright=False)
                break
        repeats *= len(ring.texts)
    down = height - _thickness(rings, TOP) - _thickness(rings, BOTTOM)
    return [_unshortened(rings, d, levels, most, across if d % 2 else down) for d in range(len(rings))]


def _unshortened(rings: list[Ring], d: int, levels: Levels, most: int, length: float) -> Ring:
    """Upright labels on several lines each, if their side is long enough."""
    rounds = prod(len(earlier.texts) for earlier in rings[d % 2 : d : 2])
    whole = [_in_lines(level, most) for level in levels[rings[d].name]]
    fits = rings[d].upright and LINE * rounds * sum(map(len, whole)) <= length
    return rings[d]._replace(texts=whole) if fits else rings[d]


def _in_lines(level: str, most: int) -> list[str]:
    """A label broken at its spaces, and shortened only if it needs too many lines."""
    lines = textwrap.wrap(level, most, break_long_words=False) or [level]
    lines[MOST_LINES - 1 :] = [" ".join(lines[MOST_LINES - 1 :])] if len(lines) >= MOST_LINES else []
    return [shortened(line, most + 4) for line in lines]


def _touching(boxes: np.ndarray, side: int) -> np.ndarray:
    """The boxes that lie along one side: the first or the last of every split that runs the other way."""
    end = 0 if side in (LEFT, TOP) else -1
    return boxes[tuple(slice(None) if d % 2 == side % 2 else end for d in range(boxes.ndim - 1))].reshape(
        -1, 4
    )


def _ring_labels(
    ring: Ring, side: int, edge: float, frame: np.ndarray, boxes: np.ndarray
) -> tuple[list[Label], list[Leader]]:
    """A label for each box, as near to it as the others allow, and then the variable's name."""
    horizontal = side in (TOP, BOTTOM)
    along = 0 if horizontal else 1

    def point(position: float, distance: float) -> tuple[float, float]:
        away = edge + _outward(side) * distance
        return (position, away) if horizontal else (away, position)

    words = ring.texts * (len(boxes) // len(ring.texts))
    centres = boxes[:, along] + boxes[:, along + 2] / 2
    room = np.array(
        [LINE * len(lines) - 1 if ring.upright else _length(lines) + GAP for lines in words], dtype=float
    )
    start, length = frame[along], frame[along + 2]
    shown = _that_fit(room, length, len(ring.texts))
    anchor, angle = "middle", 0
    if ring.upright:
        anchor = "end" if side in (LEFT, BOTTOM) else "start"
        angle = 90 if horizontal else 0

    labels, leaders = [], []
    for i, position in zip(shown, spread(centres[shown], room[shown], start, start + length), strict=True):
        for k, line in enumerate(words[i]):
            if ring.upright:
                spot = point(position + (LINE - 1) * (k - (len(words[i]) - 1) / 2), LEADER)
            else:
                spot = point(position, 6 + LINE * (0.5 + (k if side == BOTTOM else len(words[i]) - 1 - k)))
            labels.append(Label(*spot, line, anchor, angle))
        # A label that has slid off its box, or that has close neighbours, needs a line to it.
        if abs(position - centres[i]) > boxes[i, along + 2] / 2 - room[i] / 4:
            leaders.append([point(centres[i], 1), point(position, LEADER - 2 if ring.upright else 6)])
    title = shortened(ring.name, max(int(length / BOLD_LETTER), SHORTEST_LABEL - 1))
    spot = point(start + length / 2, ring.depth + LINE / 2 + 1)
    return [*labels, Label(*spot, title, angle=0 if horizontal else 90, heading=True)], leaders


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
