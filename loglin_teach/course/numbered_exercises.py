"""The chapters' exercises, by number."""

from collections.abc import Callable
from typing import Any

from ..errors import LoglinError, unknown
from .answers import (
    chapter00,
    chapter01,
    chapter02,
    chapter03,
    chapter04,
    chapter05,
    chapter06,
    chapter07,
    chapter08,
    chapter09,
    chapter10,
)
from .exercise import Exercise, Feedback

CHAPTERS = (
    chapter00,
    chapter01,
    chapter02,
    chapter03,
    chapter04,
    chapter05,
    chapter06,
    chapter07,
    chapter08,
    chapter09,
    chapter10,
)


def exercises() -> dict[str, Callable[[], Exercise]]:
    """Every checked exercise of the course, as a function that builds it."""
    return {number: build for chapter in CHAPTERS for number, build in chapter.EXERCISES.items()}


def _exercise(number: str) -> Exercise:
    known = exercises()
    if str(number) not in known:
        raise LoglinError(unknown("exercise", str(number), known))
    return known[str(number)]()


def check(number: str, answer: Any) -> Feedback:
    """Mark an answer to one of the chapters' exercises.

    Parameters
    ----------
    number : str
        Such as "3.2".
    answer : number, text, array or model

    Returns
    -------
    Feedback
        It is true only if the answer is right.

    Examples
    --------
    >>> ll.check("1.1", ...)
    Not answered yet. Replace the ... with your answer.
    """
    return _exercise(number).check(answer)


def hint(number: str, which: int = 1) -> Feedback:
    """A hint for one of the chapters' exercises. Ask for ``2`` to get the next.

    Parameters
    ----------
    number : str
        Such as "3.2".
    which : int
        The first hint, or a later one.

    Returns
    -------
    Feedback

    Examples
    --------
    >>> ll.hint("1.1")
    Hint 1 of ...
    """
    return _exercise(number).hint(which)
