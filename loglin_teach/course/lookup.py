"""The chapters' exercises, by number."""

import pkgutil
from collections.abc import Callable
from importlib import import_module
from typing import Any

from ..errors import LoglinError, unknown
from . import answers
from .exercise import Exercise, Feedback


def exercises() -> dict[str, Callable[[], Exercise]]:
    """Every checked exercise of the course, as a function that builds it."""
    modules = (import_module(f"{answers.__name__}.{m.name}") for m in pkgutil.iter_modules(answers.__path__))
    return {number: build for module in modules for number, build in module.EXERCISES.items()}


def _exercise(number: str) -> Exercise:
    known = exercises()
    if str(number) not in known:
        raise LoglinError(unknown("exercise", str(number), known))
    return known[str(number)]()


def check(number: str, answer: Any) -> Feedback:
    """Mark an answer to one of the chapters' exercises.

    >>> ll.check("1.1", ...)
    Not answered yet. Replace the ... with your answer.
    """
    return _exercise(number).check(answer)


def hint(number: str, which: int = 1) -> Feedback:
    """A hint for one of the chapters' exercises. Ask for ``2`` to get the next.

    >>> ll.hint("1.1")
    Hint 1 of ...
    """
    return _exercise(number).hint(which)
