"""What a set's hidden tests call."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from math import fsum
from typing import Any, NamedTuple

from ..exercise import Exercise, Feedback
from .plain_data import Unreadable, from_plain, to_plain
from .recording import reading

DECIMALS = 9  # of a total, so that 0.7 + 0.2 + 0.1 is 1


class QuestionPart(NamedTuple):
    """One answer of a question: its marks, and what judges it."""

    points: float
    exercise: Exercise


_COLLECTED: ContextVar[list[dict[str, QuestionPart]] | None] = ContextVar("collected", default=None)


@contextmanager
def collecting() -> Iterator[list[dict[str, QuestionPart]]]:
    """Make ``mark`` hand over its parts and mark nothing. That turns a test into an answer key."""
    calls: list[dict[str, QuestionPart]] = []
    token = _COLLECTED.set(calls)
    try:
        yield calls
    finally:
        _COLLECTED.reset(token)


def total(marks: Iterable[float]) -> float:
    """The sum of some marks, free of rounding error."""
    return round(fsum(marks), DECIMALS)


def verdict(exercise: Exercise, answer: Any) -> Feedback:
    """Judge an answer that has come through ``from_plain``."""
    if isinstance(answer, Unreadable):
        return Feedback("wrong", reading(answer, None)[1])
    return exercise.check(answer)


def one_of(answer: str, options: Iterable[str], why: str = "") -> Exercise:
    """A choice among ``options``, with one explanation for every wrong one.

    Parameters
    ----------
    answer : str
    options : list of str
    why : str

    Returns
    -------
    Exercise

    Examples
    --------
    >>> one_of("b", "abc", "A large p proves nothing.").check("c")
    ✗ Not yet. A large p proves nothing.
    """
    return Exercise.choice(answer, {option: why for option in options if option != answer})


def mark(answers: Mapping[str, Any], /, **parts: tuple[float, Exercise]) -> float:
    """Print a verdict on each named answer.

    Parameters
    ----------
    answers : dict
        The notebook's variables: ``globals()``.
    **parts : (float, Exercise)
        Each answer's marks, and what judges it.

    Returns
    -------
    float
        The marks earned.

    Examples
    --------
    >>> mark({"g2": 3.2, "df": 7}, g2=(2, ll.Exercise.number(3.2)), df=(1, ll.Exercise.number(4)))
    ✓ g2: 2 of 2.
    ✗ df: 0 of 1. The answer is 4.
    2.0
    """
    if (calls := _COLLECTED.get()) is not None:
        calls.append({name: QuestionPart(*part) for name, part in parts.items()})
        return 0.0
    earned = []
    for name, (points, exercise) in parts.items():
        result = verdict(exercise, from_plain(to_plain(answers.get(name))))
        if result:
            earned.append(points)
            print(f"✓ {name}: {points:g} of {points:g}.")
        else:
            words = [explanation(result), f"The answer is {exercise.judge.written(exercise.answer)}."]
            print(f"✗ {name}: 0 of {points:g}.", *filter(None, words))
    return total(earned)


def explanation(result: Feedback) -> str:
    """What to say of an answer that lost its marks. After the deadline, "try again" is of no use."""
    if result.status == "unanswered":
        return "Not answered."
    return "" if result.message.startswith("Try again") else result.message
