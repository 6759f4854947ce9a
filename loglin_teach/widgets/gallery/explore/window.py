"""The part of a table that the explorer has on show, as two tables and two mosaics."""

from collections.abc import Mapping
from functools import cache, partial
from itertools import product
from math import prod
from string import ascii_uppercase

import numpy as np

from ....fitting.fit import Fit
from ....models.model import Model, term_name
from ....tables.cells import Cells
from ....tables.table import Table
from ....views import diagrams, numbers, palette
from ....views.crosstab import beside, crosstab, expected_writer, split
from ....views.document import Block, Row
from ....views.html import attributes
from ....views.mosaic import best_order, mosaic
from .state import AnyTerm, label

Page = str | tuple[str, ...]
SHOWN_CELLS = 100
LONG_NAME, LONG_LEVEL = 16, 22  # characters
NARROW, SHORT, TALL = 4, 8, 16  # columns of two tables side by side; rows of two stacked; rows of one
ROOM, LETTER, PADDING = 580, 7, 10  # pixels: in a 1,024-pixel window; of a table's text; round its cells
MOSAIC_WIDTH, WIDE_MOSAIC = 270, 378  # pixels


def pages(table: Table) -> dict[str, dict[str, Page]]:
    """For each variable too large to show whole, the levels or runs of levels to choose among."""
    choices: dict[str, dict[str, Page]] = {}
    cells = 1
    for axis, (name, levels) in enumerate(table.levels.items()):
        most = 12 if axis == 0 else 8
        if axis < 2 and len(levels) > most:
            runs = [levels[i : i + most] for i in range(0, len(levels), most)]
            choices[name] = {" to ".join(dict.fromkeys([run[0], run[-1]])): run for run in runs}
        elif axis >= 2 and (cells * len(levels) > SHOWN_CELLS or len(levels) > most):
            choices[name] = {level: level for level in levels}
            continue
        cells *= min(len(levels), most)
    return choices


def fullest_page(table: Table) -> dict[str, Page]:
    """A page with many cases on it, found one variable at a time."""
    chosen: dict[str, Page] = {}
    for name, options in pages(table).items():
        totals = table.slice(chosen).margin(name).counts
        sizes = dict(zip(table.levels[name], totals, strict=True))
        chosen[name] = max(options.values(), key=lambda page: sum(sizes[level] for level in np.ravel(page)))
    return chosen


def letters(table: Table) -> dict[str, str]:
    """A letter for each variable if any name is too long for a button, and else its own name."""
    if max(map(len, table.variables)) <= LONG_NAME:
        return {name: name for name in table.variables}
    return Model.of(table.variables, []).initials or dict(zip(table.variables, ascii_uppercase, strict=False))


def short_label(table: Table, term: AnyTerm) -> str:
    """A term on its button. Main effects give the key to any letters."""
    short = letters(table)
    if not isinstance(term, tuple) or short[term[0]] == term[0]:
        return label(term)
    if len(term) == 1:
        return f"{short[term[0]]}: {numbers.shortened(term[0], 2 * LONG_NAME)}"
    return term_name(tuple(short[name] for name in term))


def _table_order(shape: tuple[int, ...]) -> list[int]:
    """The variables' own order, unless another lets both tables into a small window."""
    orders = [
        [*range(len(shape))],
        *([*(a for a in range(len(shape)) if a != b), b] for b in range(len(shape))),
    ]
    for order in orders:
        sizes = tuple(shape[axis] for axis in order)
        rows, columns = prod(sizes[: split(sizes)]), prod(sizes[split(sizes) :])
        if rows <= SHORT or (columns <= NARROW and rows <= TALL):
            return order
    return orders[0]


def _fit_side_by_side(levels: Mapping[str, tuple[str, ...]], counts: np.ndarray) -> bool:
    """Whether a small window has room for both tables in one, with every label broken at its spaces."""
    down, names = split(counts.shape), list(levels)
    if counts.ndim == 1 or prod(counts.shape[down:]) > NARROW:
        return False
    stubs = [_longest_word(name, *levels[name]) for name in names[:down]]
    figures = len(numbers.count(counts.max())) + 2  # with two marks, or a decimal
    headings = product(*(levels[name] for name in names[down:]))
    columns = [max(figures, _longest_word(*labels)) for labels in headings]
    return sum(LETTER * width + PADDING for width in [*stubs, *columns, *columns]) <= ROOM


def _longest_word(*labels: str) -> int:
    return max(len(word) for text in labels for word in text.split(" "))


def _mosaic_size(shape: tuple[int, ...]) -> tuple[int, int]:
    """Room for the labels round the edge, and for each row of tiles."""
    is_crowded = len(shape) > 3 or (len(shape) == 2 and prod(shape) > 16)
    height = 22 * len(shape) + 17 * prod(shape[::2]) + (90 if is_crowded else 0)
    if not is_crowded:
        return MOSAIC_WIDTH, int(np.clip(height, 190, 400))
    return WIDE_MOSAIC, int(np.clip(height, 270, 400))


class Window:
    """A slice of ``table``. Counts that the ``editor`` control has changed from ``original`` are marked."""

    def __init__(self, table: Table, selector: Mapping[str, Page], original: Table, editor: str) -> None:
        self.table, self.selector, self.editor = table, selector, editor
        numbered = Cells(np.arange(table.counts.size).reshape(table.shape), table.levels, "cell").slice(
            selector
        )
        numbered = numbered.margin(*(numbered.variables[axis] for axis in _table_order(numbered.shape)))
        self.cells = np.asarray(numbered).astype(int)  # each one's place in the whole table
        self.levels = {
            letters(table)[name]: numbers.shortened_apart(labels, LONG_LEVEL)
            for name, labels in numbered.levels.items()
        }
        self.counts, self.possible = self.of(table.counts), self.of(table.possible)
        self.written = cache(numbers.count)
        self.side_by_side = _fit_side_by_side(self.levels, self.counts)
        changed = self.counts != self.of(original.counts)
        self.marks = self._marks(changed)

        self.order = best_order(self.counts)
        self.mosaic_levels = dict(list(self.levels.items())[axis] for axis in self.order)
        self.size = _mosaic_size(self.counts.transpose(self.order).shape)
        self.painter = self._painter(self.counts)

    def of(self, values: object) -> np.ndarray:
        """The window's part of any array over the whole table's cells."""
        return np.asarray(values).ravel()[self.cells]

    def _marks(self, changed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The attributes of each cell in the two tables."""
        editable = {"data_edit": self.editor} if self.table.design is None else {}
        observed = [
            attributes(
                data_point=cell, tabindex=-1 if i else 0, data_changed="" if edited else None, **editable
            )
            for i, (cell, edited) in enumerate(zip(self.cells.flat, changed.flat, strict=True))
        ]
        expected = [attributes(data_point=cell) for cell in self.cells.flat]
        return np.array(observed, dtype=object), np.array(expected, dtype=object)

    def _painter(self, sizes: np.ndarray) -> diagrams.MosaicPainter:
        keys = self.cells.transpose(self.order).ravel().tolist()
        return diagrams.MosaicPainter(
            mosaic(self.mosaic_levels, sizes.transpose(self.order), *self.size), keys
        )

    def tables(self, fit: Fit) -> Block:
        """The observed and expected tables, which share one shading."""
        expected, bands = self.of(fit.expected), palette.bands(self.of(fit.residuals()))
        grid = partial(crosstab, self.levels, bands=bands, possible=self.possible)
        # An arrow says how the observed count stands, so the expected table has the shades alone.
        both = [
            grid(self.counts, self.written, caption="Observed", attributes=self.marks[0]),
            grid(
                expected,
                expected_writer(expected),
                caption="Expected",
                marked=False,
                attributes=self.marks[1],
            ),
        ]
        return beside(*both) if self.side_by_side else Row([*both])

    def mosaics(self, fit: Fit) -> list[Block]:
        """The same two as pictures."""
        bands = palette.bands(self.of(fit.residuals())).transpose(self.order)
        return [
            self.painter.picture(bands, "Observed: area is the count"),
            self._painter(self.of(fit.expected)).picture(bands, "Expected by the model", marked=False),
        ]
