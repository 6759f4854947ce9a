"""The package's refusals. Each names the cause and the way out."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from typing import Any


class LoglinError(ValueError):
    """Base of every refusal.

    >>> try:
    ...     ll.load("titanic").margin("clas")
    ... except ll.LoglinError as error:
    ...     print(error)
    There is no variable 'clas'. Did you mean 'class'?
    """

    def _render_traceback_(self) -> list[str]:
        # In a notebook the message is the whole story; our call stack would bury it.
        return [f"{type(self).__name__}: {self}"]


class TableError(LoglinError):
    """The data cannot be made into the table that was asked for."""


class AmbiguityError(TableError):
    """The data could mean two things. ``answers`` maps each meaning to the arguments that say so.

    An argument of None is one to leave out.
    """

    def __init__(self, question: str, answers: dict[str, dict[str, Any]]) -> None:
        ways = []
        for meaning, arguments in answers.items():
            way = ", ".join(f"{name}={value!r}" for name, value in arguments.items() if value is not None)
            for name in (name for name, value in arguments.items() if value is None):
                way += f" and no {name}="
            ways.append(f"{way} ({meaning})")
        super().__init__(f"{question} Pass {' or '.join(ways)}.")
        self.question, self.answers = question, answers

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.question, self.answers)


class ModelError(LoglinError):
    """The model is malformed, or does not suit the table."""


class FitError(LoglinError):
    """No trustworthy estimate was reached."""


class LimitError(LoglinError):
    """The input is past one of the sizes in ``loglin_teach.limits``."""


def listing(names: Iterable[object], most: int = 8) -> str:
    """Quote the first few names, for a message."""
    first = [repr(name) for name in islice(names, most + 1)]
    return ", ".join(first[:most]) + (", ..." if len(first) > most else "")


def unknown(kind: str, name: object, choices: Iterable[str]) -> str:
    """Say that ``name`` is not among ``choices``, and suggest the nearest."""
    by_lower = {choice.casefold(): choice for choice in choices}
    near = get_close_matches(str(name).casefold()[:100], list(by_lower)[:2000], n=1, cutoff=0.7)
    mend = (
        f"Did you mean {by_lower[near[0]]!r}?" if near else f"Choose from {listing(by_lower.values(), 14)}."
    )
    return f"There is no {kind} {name!r}. {mend}"


def check_choice(kind: str, name: object, choices: Iterable[str]) -> None:
    """Refuse an option that is not one of ``choices``."""
    choices = list(choices)
    if not isinstance(name, str) or name not in choices:
        raise LoglinError(unknown(kind, name, choices))
