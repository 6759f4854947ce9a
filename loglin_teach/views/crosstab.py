"""Lay a table of any number of variables out flat."""

from collections.abc import Callable
from itertools import islice, product
from math import prod

import numpy as np

from .. import limits
from ..tables.labelled import Levels
from . import numbers
from .document import Cell, Grid

MOST_ROWS, MOST_COLUMNS = 48, 16
TALL, NARROW = 12, 8  # a table with more rows moves a variable to the top, if that leaves so few columns
SMALL_EXPECTED = 20  # below this, expected counts need a second decimal
IMPOSSIBLE = "·"


def split(shape: tuple[int, ...]) -> int:
    """How many of the variables go down the side. The rest go across the top."""
    down = max(len(shape) - 1, 1)
    while down > 1 and prod(shape[:down]) > TALL and prod(shape[down - 1 :]) <= NARROW:
        down -= 1
    return down


def is_cut(shape: tuple[int, ...]) -> bool:
    """Whether a table of this shape is too large to show whole."""
    return prod(shape[: split(shape)]) > MOST_ROWS or prod(shape[split(shape) :]) > MOST_COLUMNS


def crosstab(
    levels: Levels,
    values: np.ndarray,
    write: Callable[[float], str] = numbers.count,
    *,
    bands: np.ndarray | None = None,
    possible: np.ndarray | None = None,
    caption: str = "",
    name: str = "count",
    whole: bool = False,
    marked: bool = True,
    attributes: np.ndarray | None = None,
) -> Grid:
    """The cross-tabulation of ``values``, or unless ``whole`` its top left corner if it is large."""
    if whole:
        limits.check("cells", values.size, limits.EXPORTED_CELLS, "Export a margin, or use .to_frame().")
    names, down = list(levels), split(values.shape)
    rows = list(islice(product(*(levels[v] for v in names[:down])), None if whole else MOST_ROWS))
    columns = list(islice(product(*(levels[v] for v in names[down:])), None if whole else MOST_COLUMNS))

    def corner(cells: np.ndarray | None, fill: object) -> list[list]:
        if cells is None:
            return [[fill] * len(columns)] * len(rows)
        return cells.reshape(prod(values.shape[:down]), -1)[: len(rows), : len(columns)].tolist()

    head = _head(names, values.shape, columns)
    body, above = [], None
    for row, cells, shades, open_, extras in zip(
        rows, corner(values, 0), corner(bands, 0), corner(possible, True), corner(attributes, ""), strict=True
    ):
        stub = _stub(row, above)
        body.append(
            stub
            + [
                Cell(write(x), b, 1, False, marked, extra) if o else Cell(IMPOSSIBLE)
                for x, b, o, extra in zip(cells, shades, open_, extras, strict=True)
            ]
        )
        above = row
    return Grid(head or [[Cell(names[0]), Cell(name)]], body, down, caption)


def _head(names: list[str], shape: tuple[int, ...], columns: list[tuple[str, ...]]) -> list[list[Cell]]:
    """The names of the variables across the top, then a row of labels for each."""
    down = split(shape)
    if down == len(names):
        return []
    blank = [Cell("")] * down
    head = [[*blank, Cell(" × ".join(names[down:]), span=len(columns))]]
    for depth, variable in enumerate(names[down:]):
        run = prod(shape[down + depth + 1 :])
        labels = [
            Cell(columns[i][depth], span=min(run, len(columns) - i)) for i in range(0, len(columns), run)
        ]
        corner = list(map(Cell, names[:down])) if variable == names[-1] else blank
        head.append([*corner, *labels])
    return head


def _stub(row: tuple[str, ...], above: tuple[str, ...] | None) -> list[Cell]:
    """A row's labels, leaving blank those that it shares with the row above."""
    same = 0 if above is None else next(i for i in range(len(row)) if row[i] != above[i])
    new_block = same == 0 and len(row) > 1
    return [Cell(level if i >= same else "", rule=new_block) for i, level in enumerate(row)]


def beside(first: Grid, second: Grid) -> Grid:
    """Two cross-tabulations of the same cells as one, under their captions."""
    stub, gap = first.stub, Cell("\u2003")

    def captioned(grid: Grid) -> list[list[Cell]]:
        (*corner, top), *rest = grid.head
        return [[*corner, top._replace(text=f"{grid.caption}: {top.text}")], *rest]

    head = [[*a, gap, *b[stub:]] for a, b in zip(captioned(first), captioned(second), strict=True)]
    body = [[*a, gap, *b[stub:]] for a, b in zip(first.body, second.body, strict=True)]
    return Grid(head, body, stub)


def expected_writer(values: np.ndarray) -> Callable[[float], str]:
    """Write expected counts to one decimal, or two where all are small."""
    decimals = 1 if values.max() >= SMALL_EXPECTED else 2
    return lambda value: numbers.number(value, decimals)
