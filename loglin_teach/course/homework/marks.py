"""What a set's test cells call. These run in the student's kernel."""

import ast
import builtins
import sys
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ...models.model import Model
from ..exercise import Exercise, Feedback


def answered(answers: Mapping[str, Any], *names: str) -> None:
    """Say which of ``names`` still have no value. This does not say whether an answer is right.

    >>> answered({"g2": 3.2, "df": ...}, "g2", "df")
    Still to answer: df.
    """
    missing = [name for name in names if answers.get(name) is None or answers[name] is ...]
    print(f"Still to answer: {', '.join(missing)}." if missing else "Every part has an answer.")


def one_of(answer: str, options: Iterable[str], why: str = "") -> Exercise:
    """A choice among ``options``, with one explanation for every wrong one.

    >>> one_of("b", "abc", "A large p proves nothing.").check("c")
    ✗ Not yet. A large p proves nothing.
    """
    return Exercise.choice(answer, {option: why for option in options if option != answer})


def mark(answers: Mapping[str, Any], /, **parts: tuple[float, Exercise]) -> float:
    """Print a verdict on each named answer, and return the marks earned, which nbgrader records.

    >>> mark({"g2": 3.2, "df": 5}, g2=(2, ll.Exercise.number(3.2)), df=(1, ll.Exercise.number(4)))
    ✓ g2: 2 of 2.
    ✗ df: 0 of 1. The answer is 4.
    2.0
    """
    earned = 0.0
    for name, (points, exercise) in parts.items():
        given = answers.get(name)
        try:
            # A right answer can round to a known mistake. It then gets the benefit of the doubt.
            verdict = Exercise(exercise.judge, exercise.answer).check(given) or exercise.check(given)
        except Exception:  # an answer can be any object, and must not cost the other parts their marks
            verdict = Feedback("wrong", "Your answer could not be read.")
        if verdict:
            earned += points
            print(f"✓ {name}: {points:g} of {points:g}.")
            continue
        why = "Not answered." if verdict.status == "unanswered" else verdict.message
        why = "" if why.startswith("Try again") else f"{why} ".lstrip()
        print(f"✗ {name}: 0 of {points:g}. {why}The answer is {_written(exercise.answer)}.")
    return earned


def _written(answer: Any) -> str:
    if isinstance(answer, np.ndarray):
        return np.array2string(answer, separator=", ", formatter={"all": "{:.5g}".format}).replace("\n", "")
    return answer.formula() if isinstance(answer, Model) else repr(answer)


def run_apart(tables: str, test: str, answers: Mapping[str, Any]) -> None:
    """Run a test cell on a copy of the student's variables, with the true tables and imports put back.

    A student who rebinds a table, ``ll`` or ``max`` then cannot change the test, and the test's own
    variables cannot change the student's later work.
    """
    space = {name: value for name, value in answers.items() if not hasattr(builtins, name)}
    body = ast.parse(f"{tables}\n{test}").body
    with warnings.catch_warnings(action="ignore"):  # nbgrader gives 0 to a test that writes to stderr
        last = body.pop() if isinstance(body[-1], ast.Expr) else None
        exec(compile(ast.Module(body, []), "<test>", "exec"), space)
        if isinstance(last, ast.Expr):
            # Displayable here because a student can turn IPython's echo off, and silence earns full marks.
            sys.displayhook(eval(compile(ast.Expression(last.value), "<test>", "eval"), space))
