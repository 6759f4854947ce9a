"""The right-hand side of a logit: its terms, and the design that they give to any rows."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import comb
from typing import NamedTuple

import numpy as np

from .. import limits
from ..errors import ModelError
from ..models.design import SMALLER, Parameter, corners, dummies, kronecker
from ..models.formula import Parser
from ..models.model import Model, quoted
from ..tables.labelled import Levels

Powers = tuple[int, ...]  # a term, as the power of each predictor in it


class LogitTerms(NamedTuple):
    """A logit's terms. ``model`` has them without their powers, and ``curves`` lists those that have one."""

    model: Model
    curves: tuple[Powers, ...] = ()

    def formula(self) -> str:
        """The terms as they would be typed."""
        spelt = [self.model.formula()]
        for powers in self.curves:
            factors = zip(self.model.variables, powers, strict=True)
            spelt.append("*".join(_raised(quoted(name), power) for name, power in factors if power))
        return " + ".join(spelt)


class Scale(NamedTuple):
    """The origin and the unit in which the design holds a numeric predictor."""

    centre: float
    spread: float


def _raised(name: str, power: int) -> str:
    return name if power == 1 else f"{name}^{power}"


def parse_logit(
    formula: str, variables: Sequence[str], numeric: Collection[str] = ()
) -> tuple[str, LogitTerms]:
    """Split ``response ~ terms`` into the response and the terms. The ``numeric`` variables have powers."""
    if not isinstance(formula, str) or "~" not in formula:
        raise ModelError('Write a logit as "response ~ predictor + predictor".')
    left = Parser(formula, variables)
    response = left.required_variable()
    if not left.take("~"):
        left.fail("Expected ~ here. A logit has one response.")
    others = [name for name in variables if name != response]
    parts = Parser(formula, others, left.at, response=response, numeric=numeric).parse()
    if named := [part.name for part in parts if part.name]:
        raise ModelError(
            f"{named[0]} is a log-linear term. Use ll.fit(), or give the logit a numeric column."
        )
    used = [name for name in others if any(name in part.variables for part in parts)]
    curves = sorted({tuple(map(part.power_of, used)) for part in parts if part.powers})
    return response, LogitTerms(Model.of(used, [part.variables for part in parts]), tuple(curves))


@dataclass(frozen=True)
class Predictors:
    """A logit's terms, with the levels of each categorical predictor and the scale of each numeric one.

    The design holds numeric predictors in standard units, and its columns are then mixed by ``basis`` if
    some nearly repeat others. A term brings all those of lower order or power, so neither step changes the
    model. ``to_original`` turns coefficients back.
    """

    terms: LogitTerms
    levels: Levels
    scales: Mapping[str, Scale]
    basis: np.ndarray | None = None

    @property
    def model(self) -> Model:
        """The terms without their powers."""
        return self.terms.model

    @property
    def width(self) -> int:
        """The number of columns of the design."""
        return len(self._corners)

    @cached_property
    def _corners(self) -> np.ndarray:
        return self._corners_of([len(labels) for labels in self.levels.values()])

    def _corners_of(self, sizes: list[int]) -> np.ndarray:
        """One row a column of the design: its level of each categorical predictor, or its power."""
        numeric = [name in self.scales for name in self.levels]
        sizes = [2 if is_number else size for size, is_number in zip(sizes, numeric, strict=True)]
        rows = dict.fromkeys(map(tuple, corners(sizes, self.model.term_axes).tolist()))
        for powers in self.terms.curves:
            choices = []
            for power, size, is_number in zip(powers, sizes, numeric, strict=True):
                choices.append(range(size) if power and not is_number else range(power + 1))
            columns = len(rows) + np.prod([len(choice) for choice in choices], dtype=float)
            limits.check("parameters", columns, limits.PARAMETERS, SMALLER)
            rows |= dict.fromkeys(product(*choices))
        return np.array(list(rows), dtype=np.intp).reshape(len(rows), len(sizes))

    @property
    def names(self) -> list[Parameter]:
        """One for each column of the design."""
        return self._names(self.levels, self._corners, first=0)

    def _names(self, levels: Levels, cells: np.ndarray, first: int) -> list[Parameter]:
        names = []
        for cell in cells.tolist():
            term, labels = [], []
            for name, position in zip(levels, cell, strict=True):
                if position and name in self.scales:
                    term.append(_raised(name, position))
                elif position:
                    term.append(name)
                    labels.append(levels[name][position - first])
            names.append(Parameter(tuple(term), tuple(labels)))
        return names

    def design(self, values: Mapping[str, np.ndarray], rows: int) -> np.ndarray:
        """The design for rows whose predictors are given as level positions or as numbers."""
        limits.check("design entries", rows * self.width, limits.DESIGN_ENTRIES, SMALLER)
        x = np.ones((self.width, rows))
        for name, wanted in zip(self.levels, self._corners.T, strict=True):
            if name in self.scales:
                centre, spread = self.scales[name]
                standard = (values[name] - centre) / spread
                for power in range(wanted.max()):
                    x[wanted > power] *= standard
            else:
                x[wanted > 0] *= values[name] == wanted[wanted > 0, None]
        return x.T if self.basis is None else x.T @ self.basis

    def to_original(self, every_level: bool = False) -> np.ndarray:
        """The matrix that turns the design's coefficients into those of the original units."""
        cells = self._every_corner if every_level else self._corners
        factors = []
        for name, highest in zip(self.levels, cells.max(axis=0), strict=True):
            numeric = name in self.scales
            factors.append(_expansion(self.scales[name], highest) if numeric else np.eye(highest + 1))
        recode = kronecker(factors, cells, cells)
        return recode if self.basis is None else recode @ self.basis

    @cached_property
    def _listed(self) -> Levels:
        return {name: labels[1:] if len(labels) == 2 else labels for name, labels in self.levels.items()}

    @cached_property
    def _every_corner(self) -> np.ndarray:
        return self._corners_of([1 + len(labels) for labels in self._listed.values()])

    def every_level(self) -> tuple[list[Parameter], np.ndarray]:
        """Columns with an indicator for every level (one for two levels), as combinations of the design's."""
        factors = []
        for labels, highest in zip(self.levels.values(), self._corners.max(axis=0), strict=True):
            size = len(labels)
            if size in (0, 2):
                factors.append(np.eye(highest + 1))
            else:
                factors.append(np.column_stack([np.eye(size)[0], np.linalg.inv(dummies(size))]))
        names = self._names(self._listed, self._every_corner, first=1)
        return names, kronecker(factors, self._corners, self._every_corner)


def _expansion(scale: Scale, highest: int) -> np.ndarray:
    """Column k holds the coefficients of 1, x, x² and so on in ((x - centre) / spread)ᵏ."""
    matrix = np.zeros((highest + 1, highest + 1))
    for k in range(highest + 1):
        for i in range(k + 1):
            matrix[i, k] = comb(k, i) * (-scale.centre / scale.spread) ** (k - i) / scale.spread**i
    return matrix
