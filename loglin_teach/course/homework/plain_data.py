"""Answers as plain data, which a notebook can store and a grader can read without running anything.

An answer is a number, text, or a list of those; values by cell keep their labels; a model is its formula.
What comes back from a submission is untrusted, so it is checked against these forms and their sizes.
"""

from dataclasses import dataclass
from math import isfinite
from numbers import Integral, Real
from typing import Any

import numpy as np

from ... import limits
from ...errors import LoglinError
from ...fitting.fit import Fit
from ...model_search.search import Search
from ...models.model import Model
from ...tables.cells import Cells
from ...tables.checks import checked_levels, shaped
from ...tables.labelled import Labelled

LONGEST_NAME = 40  # characters, of the name of a type


@dataclass(frozen=True)
class Unreadable:
    """An answer that is of no use as data. ``what`` describes it."""

    what: str


def to_plain(answer: Any) -> Any:
    """An answer as JSON can hold it. A blank is None.

    >>> to_plain((np.float64(1.5), "b", ...)), to_plain(ll.fit(ll.load("bartlett"), "[PL][S]"))
    ([1.5, 'b', None], 'survival + planted*length')
    """
    if isinstance(answer, Search):
        answer = answer.best
    if isinstance(answer, Fit):
        answer = answer.model
    if isinstance(answer, Model):
        return answer.formula()
    try:
        if isinstance(answer, Labelled):
            levels = {name: list(labels) for name, labels in answer.levels.items()}
            return {"levels": [*levels.items()], "values": _Walk().written(np.ravel(answer))}
        return _Walk().written(answer)
    except LoglinError as error:
        return {"unreadable": str(error)}


def from_plain(data: Any) -> Any:
    """The answer that some stored data stands for, or an ``Unreadable``."""
    try:
        if isinstance(data, dict) and "levels" in data:
            levels = checked_levels(dict(_Walk().read(data["levels"])))
            values = np.array(_Walk().read(data["values"]), dtype=float)
            return Cells(shaped(values, levels, "value"), levels, "answer")
        if isinstance(data, dict) and "unreadable" in data:
            return Unreadable(str(data["unreadable"])[: 2 * LONGEST_NAME])
        return _Walk().read(data)
    except (ValueError, TypeError, KeyError):
        return Unreadable("damaged data")


class _Walk:
    """One pass over an answer, which stops as soon as it has met too much."""

    def __init__(self) -> None:
        self.values = 0

    def _count(self, value: Any, depth: int) -> None:
        self.values += 1
        if self.values > limits.ANSWER_VALUES or depth > limits.ANSWER_DEPTH:
            raise LoglinError("too many values")
        if isinstance(value, str) and len(value) > limits.ANSWER_CHARACTERS:
            raise LoglinError("too long a text")

    def written(self, value: Any, depth: int = 0) -> Any:
        self._count(value, depth)
        if hasattr(value, "__array__") and not isinstance(value, type):
            value = np.asarray(value)
            if value.size > limits.ANSWER_VALUES:
                raise LoglinError("too many values")
            value = value.tolist()
        if value is None or value is ...:
            return None
        if isinstance(value, bool | str):
            return value
        if isinstance(value, Real):
            return _written_number(value)
        if isinstance(value, list | tuple | range | set | frozenset):
            return [self.written(part, depth + 1) for part in value]
        raise LoglinError(f"a {type(value).__name__[:LONGEST_NAME]}")

    def read(self, value: Any, depth: int = 0) -> Any:
        self._count(value, depth)
        if isinstance(value, list):
            return [self.read(part, depth + 1) for part in value]
        if isinstance(value, dict):
            return float(value["number"])
        if isinstance(value, int) and abs(value) > limits.TOTAL:
            raise LoglinError("too large a number")
        return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _written_number(value: Any) -> Any:
    if isinstance(value, Integral):
        if abs(int(value)) > limits.TOTAL:
            raise LoglinError("too large a number")
        return int(value)
    return float(value) if isfinite(value) else {"number": str(float(value))}  # JSON has no NaN
