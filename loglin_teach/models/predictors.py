"""The right-hand side of a logit: its terms, and the design that they give to any rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .. import limits
from ..errors import ModelError
from ..tables.labelled import Levels
from .design import SMALLER, Parameter, corners, dummies, kronecker, parameters
from .model import Model
from .parser import Parser


def parse_logit(formula: str, variables: Sequence[str]) -> tuple[str, Model]:
    """Split ``response ~ terms`` into the response and a model of the other variables."""
    if not isinstance(formula, str) or "~" not in formula:
        raise ModelError('Write a logit as "response ~ predictor + predictor".')
    left = Parser(formula, variables)
    response = left.required_variable()
    if not left.take("~"):
        left.fail("Expected ~ here. A logit has one response.")
    others = [name for name in variables if name != response]
    right = Parser(formula, others, left.at, response=response)
    parts = right.parse()
    if named := [part.name for part in parts if part.name]:
        raise ModelError(
            f"{named[0]} is a log-linear term. Use ll.fit(), or give the logit a numeric column."
        )
    used = [name for name in others if any(name in part.variables for part in parts)]
    return response, Model.of(used, [part.variables for part in parts])


@dataclass(frozen=True)
class Predictors:
    """A model of the predictors. A numeric one has no levels, and a mean and spread in ``scales``.

    The design holds numeric predictors in standard units, so that a column of years or of incomes is as
    well conditioned as any other. ``to_original`` turns coefficients back.
    """

    model: Model
    levels: Levels
    scales: Mapping[str, tuple[float, float]]

    @cached_property
    def _corners(self) -> np.ndarray:
        return corners([len(labels) or 2 for labels in self.levels.values()], self.model.term_axes)

    @property
    def names(self) -> list[Parameter]:
        """One for each column of the design."""
        return parameters(self.levels, self._corners)

    def design(self, values: Mapping[str, np.ndarray], rows: int) -> np.ndarray:
        """The design for rows whose predictors are given as level positions or as numbers."""
        limits.check("design entries", rows * len(self._corners), limits.DESIGN_ENTRIES, SMALLER)
        x = np.ones((len(self._corners), rows))
        for name, wanted in zip(self.levels, self._corners.T, strict=True):
            column = values[name]
            if name in self.scales:
                x[wanted > 0] *= (column - self.scales[name][0]) / self.scales[name][1]
            else:
                x[wanted > 0] *= column == wanted[wanted > 0, None]
        return x.T

    def to_original(self, every_level: bool = False) -> np.ndarray:
        """The matrix that turns coefficients in standard units into those of the original units."""
        cells = self._every_corner if every_level else self._corners
        factors = [np.eye(len(labels) + 1) for labels in self.levels.values()]
        for name, (mean, spread) in self.scales.items():
            factors[self.model.variables.index(name)] = np.array([[1, -mean / spread], [0, 1 / spread]])
        return kronecker(factors, cells, cells)

    @cached_property
    def _listed(self) -> Levels:
        return {name: labels[1:] if len(labels) == 2 else labels for name, labels in self.levels.items()}

    @cached_property
    def _every_corner(self) -> np.ndarray:
        return corners([1 + (len(labels) or 1) for labels in self._listed.values()], self.model.term_axes)

    def every_level(self) -> tuple[list[Parameter], np.ndarray]:
        """Columns with an indicator for every level (one for two levels), as combinations of the design's."""
        factors = [
            np.eye(2) if size in (0, 2) else np.column_stack([np.eye(size)[0], np.linalg.inv(dummies(size))])
            for size in map(len, self.levels.values())
        ]
        names = parameters(self._listed, self._every_corner, first=1)
        return names, kronecker(factors, self._corners, self._every_corner)
