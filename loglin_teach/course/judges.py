"""What counts as the same answer, for numbers, tables, models and choices.

A judge reads the student's answer, refusing a form that it cannot mark, and measures its distance from
a candidate. A distance of at most 1 is a match.
"""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ..errors import LoglinError, listing
from ..fitting.fit import Fit
from ..inference.nesting import is_nested
from ..model_search.search import Search
from ..models.model import Model
from ..models.specify import specify
from ..tables.labelled import Labelled
from ..tables.table import Table

ZERO, SLACK = (
    1e-12,
    1e-9,
)  # an answer below the first is 0; that, or a whole number, must be met to the second
MOST_DECIMALS = 6
HALF = 0.500001  # of the last digit, so that a tie may be rounded either way
CLOSE = 0.04  # as far off as rounding on the way can take an answer


class Judge(Protocol):
    """Marks one kind of answer."""

    def read(self, answer: Any) -> Any:
        """The answer in standard form."""

    def distance(self, answer: Any, candidate: Any) -> float:
        """How far apart two answers are, in units of the tolerance."""

    def advice(self, answer: Any, right: Any) -> str:
        """What can be said of a wrong answer that is no known mistake."""


@dataclass(frozen=True)
class Numbers:
    """One number, or an array of them. A correct rounding to two or more figures matches."""

    shape: tuple[int, ...]
    tolerance: float
    like: Labelled | None = None

    def read(self, answer: Any) -> np.ndarray:
        """An array of the right shape."""
        if (
            isinstance(answer, Labelled)
            and self.like is not None
            and set(answer.variables) == set(self.like.variables)
        ):
            answer = answer.margin(*self.like.variables).slice(self.like.levels)  # type: ignore[attr-defined]
        try:
            values = np.asarray(answer.replace("−", "-") if isinstance(answer, str) else answer, dtype=float)
        except (TypeError, ValueError):
            raise LoglinError(f"This asks for {_size(self.shape)}, not {type(answer).__name__}.") from None
        if values.size != np.prod(self.shape) or (values.squeeze().ndim > 1 and values.shape != self.shape):
            raise LoglinError(f"This asks for {_size(self.shape)}, and you gave {_size(values.shape)}.")
        return values.reshape(self.shape)

    def _gaps(self, answer: np.ndarray, candidate: np.ndarray) -> np.ndarray:
        gap = abs(answer - np.nan_to_num(candidate))
        allowed = self.tolerance * abs(candidate)
        gaps = gap / np.where(allowed > self.tolerance * ZERO, allowed, SLACK)
        same = answer == candidate
        for decimals in range(MOST_DECIMALS + 1) if self.tolerance else ():
            enough = abs(answer) >= 10.0 ** (1 - decimals) if decimals else gaps <= 1
            same |= enough & (answer == answer.round(decimals)) & (gap <= HALF * 10.0**-decimals)
        gaps = np.where(same, 0, gaps)
        return np.where(np.isnan(answer) & np.isnan(candidate), 0, np.nan_to_num(gaps, nan=np.inf))

    def distance(self, answer: np.ndarray, candidate: np.ndarray) -> float:
        """The largest gap in any cell."""
        with np.errstate(all="ignore"):
            return float(self._gaps(answer, candidate).max())

    def advice(self, answer: np.ndarray, right: np.ndarray) -> str:
        """Say how near it is, or how many cells are off."""
        with np.errstate(all="ignore"):
            wrong = self._gaps(answer, right) > 1
        if self.tolerance and np.allclose(answer, right, rtol=CLOSE):
            return "That is close. Keep more digits as you work, and give three significant figures."
        if self.shape:
            first = np.argwhere(wrong)[0]
            where = self.like.cell_name(first) if self.like is not None else _place(first)
            verb = "is" if wrong.sum() == 1 else "are"
            return f"{wrong.sum()} of the {wrong.size} values {verb} off, first at {where}."
        return "The size is right, but check the sign." if self.distance(-answer, right) <= 1 else ""


def _size(shape: tuple[int, ...]) -> str:
    return f"{' × '.join(map(str, shape))} numbers" if np.prod(shape) != 1 else "one number"


def _place(index: np.ndarray) -> str:
    names = {1: ["number"], 2: ["row", "column"]}.get(len(index), ["position"] * len(index))
    return ", ".join(f"{name} {i + 1}" for name, i in zip(names, index, strict=True))


@dataclass(frozen=True)
class Models:
    """A model of one table, in any notation. Two match if each contains the other."""

    table: Table

    def read(self, answer: Any) -> Model:
        """The model that the answer names."""
        if isinstance(answer, Search):
            answer = answer.best
        return specify(self.table, answer.model if isinstance(answer, Fit) else answer)

    def distance(self, answer: Model, candidate: Model) -> float:
        """Zero for the same model."""
        return (
            0
            if is_nested(self.table, answer, candidate) and is_nested(self.table, candidate, answer)
            else np.inf
        )

    def advice(self, answer: Model, right: Model) -> str:
        """Say what the answer claims, and which way it errs."""
        says = f"Your model says: {answer.words()}"
        if is_nested(self.table, answer, right):
            return f"{says} It lacks a term."
        return f"{says} It has a term too many." if is_nested(self.table, right, answer) else says


@dataclass(frozen=True)
class Choices:
    """One of a few options, in any letter case."""

    options: tuple[str, ...]

    def read(self, answer: Any) -> str:
        """The option chosen."""
        chosen = str(answer).strip(" ().").casefold()
        if chosen not in (option.strip(" ().").casefold() for option in self.options):
            raise LoglinError(f"Answer with one of {listing(sorted(self.options))}.")
        return chosen

    def distance(self, answer: str, candidate: str) -> float:
        """Zero for the same option."""
        return 0 if answer == candidate else np.inf

    def advice(self, answer: str, right: str) -> str:
        """Every wrong option has feedback of its own."""
        return ""
