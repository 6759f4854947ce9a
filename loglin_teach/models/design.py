"""Design matrices.

In reference coding each parameter belongs to one *corner* cell: the cell with the parameter's levels on
its term's variables, and the first level everywhere else. The full design of a table is the Kronecker
product of one small matrix a variable, and a hierarchical model keeps the columns of its own corners.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice, product
from math import prod
from typing import NamedTuple

import numpy as np

from .. import limits
from ..tables.labelled import Levels
from .model import Model, term_name
from .patterns import CellTerm

Axes = tuple[int, ...]
SMALLER = "Merge levels, or use terms of lower order."


class Parameter(NamedTuple):
    """A parameter's term, and its levels within that term."""

    term: tuple[str, ...]
    levels: tuple[str, ...]

    @property
    def name(self) -> str:
        """The label of its row in a table of coefficients."""
        if self.levels and not self.term:
            return " | ".join(self.levels)  # an ordinal logit's cut-point
        return (term_name(self.term) or "intercept") + (f"[{', '.join(self.levels)}]" if self.levels else "")


@lru_cache(maxsize=16)
def count_parameters(shape: tuple[int, ...], terms: tuple[Axes, ...]) -> int:
    """Each term has (levels - 1) multiplied over its variables."""
    free = [size - 1 for size in shape].__getitem__
    return sum([prod(map(free, term)) for term in terms])


def corners(shape: Sequence[int], terms: Sequence[Axes]) -> np.ndarray:
    """One row a parameter: its level of each variable, or 0 where the variable is not in its term."""
    limits.check("parameters", count_parameters(tuple(shape), tuple(terms)), limits.PARAMETERS, SMALLER)
    rows: list[tuple[int, ...]] = []
    for term in terms:
        choices: list[Iterable[int]] = [(0,)] * len(shape)
        for axis in term:
            choices[axis] = range(1, shape[axis])
        rows += product(*choices)
    return np.fromiter(chain.from_iterable(rows), np.intp).reshape(len(rows), len(shape))


def parameters(levels: Levels, cells: np.ndarray, first: int = 0) -> list[Parameter]:
    """Name the parameters at these corners. Position 1 on an axis is the level numbered ``1 - first``."""
    named = []
    for cell in cells.tolist():
        pairs = [(name, labels, i) for (name, labels), i in zip(levels.items(), cell, strict=True) if i]
        named.append(Parameter(tuple(p[0] for p in pairs), tuple(ls[i - first] for _, ls, i in pairs if ls)))
    return named


@lru_cache(maxsize=64)
def dummies(size: int) -> np.ndarray:
    """One variable's design: a column of ones, then an indicator for each level after the first."""
    basis = np.eye(size)
    basis[:, 0] = 1
    basis.flags.writeable = False
    return basis


def kronecker(factors: Iterable[np.ndarray], rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Some rows and columns of a Kronecker product, each given by its position in every factor."""
    limits.check("design entries", len(rows) * len(columns), limits.DESIGN_ENTRIES, SMALLER)
    # Built a column at a time, because tables have more cells than parameters and numpy likes long runs.
    result = np.ones((len(columns), len(rows)))
    for factor, row, column in zip(factors, rows.T, columns.T, strict=True):
        result *= factor.T.take(column, 0).take(row, 1)
    return result.T


def _rows(shape: Sequence[int], cells: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return kronecker(map(dummies, shape), np.array(np.unravel_index(cells, shape)).T, columns)


class Dense:
    """A design held as a cells × parameters matrix X."""

    def __init__(self, matrix: np.ndarray) -> None:
        self.matrix = matrix
        self.width = matrix.shape[1]

    def select(self, columns: np.ndarray) -> "Dense":
        """The design with only these columns."""
        return self if len(columns) == self.width else Dense(self.matrix[:, columns])

    def rows(self, cells: np.ndarray) -> np.ndarray:
        """The rows of X for these cells."""
        return self.matrix[cells]

    def apply(self, beta: np.ndarray) -> np.ndarray:
        """Xβ."""
        return self.matrix.dot(beta)

    def totals(self, values: np.ndarray) -> np.ndarray:
        """X'v."""
        return values.dot(self.matrix)

    def gram(self, weights: np.ndarray) -> np.ndarray:
        """X'WX."""
        return (self.matrix.T * weights).dot(self.matrix)

    def variances(self, covariance: np.ndarray) -> np.ndarray:
        """The diagonal of XCX'."""
        return np.einsum("ij,ij->i", self.matrix @ covariance, self.matrix)


class Implicit:
    """A hierarchical design with the methods of ``Dense``, for tables too large to hold X.

    A column of X picks out one cell of a margin, and so does the product of two columns. Every product
    with X is therefore a look-up in the table of all margins, which takes one pass a variable to build.
    """

    def __init__(self, shape: Sequence[int], columns: np.ndarray) -> None:
        self.shape, self.columns, self.width = tuple(shape), columns, len(columns)
        self.cells = np.ravel_multi_index(tuple(columns.T), self.shape)

    def select(self, columns: np.ndarray) -> "Implicit":
        """The design with only these columns."""
        return self if len(columns) == self.width else Implicit(self.shape, self.columns[columns])

    def rows(self, cells: np.ndarray) -> np.ndarray:
        """The rows of X for these cells."""
        return _rows(self.shape, cells, self.columns)

    def apply(self, beta: np.ndarray) -> np.ndarray:
        """Xβ."""
        return self._spread(self.cells, beta)

    def totals(self, values: np.ndarray) -> np.ndarray:
        """X'v."""
        return self._margins(values)[self.cells]

    def gram(self, weights: np.ndarray) -> np.ndarray:
        """X'WX."""
        return np.append(self._margins(weights), 0)[self._products]

    def variances(self, covariance: np.ndarray) -> np.ndarray:
        """The diagonal of XCX'."""
        overlap = self._products >= 0
        return self._spread(self._products[overlap], covariance[overlap])

    @cached_property
    def _products(self) -> np.ndarray:
        """For each pair of columns, the corner of their product, or -1 if that product is zero."""
        cells = np.zeros((self.width, self.width), dtype=np.int32)
        for axis, levels in enumerate(self.columns.T.astype(np.int32)):
            every_level = np.arange(levels.max(initial=0) + 1, dtype=np.int32)[:, np.newaxis]
            offsets = np.maximum(every_level, levels) * prod(self.shape[axis + 1 :])
            clash = (every_level != levels) & (every_level > 0) & (levels > 0)
            offsets[clash] = -prod(self.shape)  # more than the other variables can make up
            cells += offsets[levels]
        return np.maximum(cells, -1, out=cells)

    def _along_each_axis(self, values: np.ndarray) -> Iterable[np.ndarray]:
        return (values.reshape(prod(self.shape[:axis]), size, -1) for axis, size in enumerate(self.shape))

    def _margins(self, values: np.ndarray) -> np.ndarray:
        """Replace the first level of each variable by the total over that variable."""
        values = values.astype(float)
        for view in self._along_each_axis(values):
            for level in range(1, view.shape[1]):
                view[:, 0] += view[:, level]
        return values

    def _spread(self, cells: np.ndarray, amounts: np.ndarray) -> np.ndarray:
        """Add each amount to every cell that its corner's column picks out."""
        values = np.bincount(cells, amounts, prod(self.shape))
        for view in self._along_each_axis(values):
            view[:, 1:] += view[:, :1]
        return values


Design = Dense | Implicit
DENSE_WORK = 2e6  # cells × parameters²; past this, looking up margins is quicker than multiplying


def is_small(shape: Sequence[int], model: Model) -> bool:
    """Whether the model's design is best held as a matrix."""
    return (
        bool(model.cell_terms)
        or prod(shape) * count_parameters(tuple(shape), model.term_axes) ** 2 <= DENSE_WORK
    )


def design_of(model: Model, levels: Levels) -> Design:
    """The model's design in reference coding: ordinary terms first, then cell terms."""
    shape = [len(labels) for labels in levels.values()]
    columns = corners(shape, model.term_axes)
    if not is_small(shape, model):
        return Implicit(shape, columns)
    matrix = _rows(shape, np.arange(prod(shape)), columns)
    if model.cell_terms:
        # Equal scales let one tolerance judge the rank, whatever the units of the scores.
        matrix = np.column_stack([matrix, *(x / scale(x) for x in cell_columns(model, levels).values())])
    return Dense(matrix)


def scale(column: np.ndarray) -> float:
    """What a cell term's column is divided by in the design."""
    return float(abs(column).max()) or 1.0


def cell_columns(model: Model, levels: Levels) -> dict[Parameter, np.ndarray]:
    """The covariate of each parameter of the model's cell terms."""
    shape = [len(labels) for labels in levels.values()]
    position = dict(zip(levels, np.unravel_index(np.arange(prod(shape)), shape), strict=True))
    columns: dict[Parameter, np.ndarray] = {}
    for term in model.cell_terms:
        name = _short_name(term, model)
        slices = corners(shape, Model.of(levels, [term.by]).term_axes)
        if term.kind == "linear" and term.variables in model:
            slices = slices[1:]  # the main effect already holds the overall slope
        indicators = list(
            zip(parameters(levels, slices), _rows(shape, np.arange(prod(shape)), slices).T, strict=True)
        )
        patterns = list(islice(term.patterns(levels), 1 + limits.DESIGN_ENTRIES // prod(shape)))
        width = len(columns) + len(patterns) * len(indicators)
        limits.check("design entries or more", prod(shape) * width, limits.DESIGN_ENTRIES, SMALLER)
        for label, pattern in patterns:
            values = pattern[
                position[term.variables[0]], position[term.variables[1]] if term.variables[1:] else 0
            ]
            for by, indicator in indicators:
                columns[Parameter((name, *by.term), (*filter(None, [label]), *by.levels))] = (
                    values * indicator
                )
    return columns


def _short_name(term: CellTerm, model: Model) -> str:
    alone = len({t.variables for t in model.cell_terms if t.kind == term.kind}) == 1
    return term.kind if alone and term.kind != "linear" else f"{term.kind}({', '.join(term.variables)})"
