"""The right answers on one student's tables. Only the instructor's own code is run to find them."""

import ast
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from ..course.homework.marks import QuestionPart, collecting
from ..errors import LoglinError
from . import source_format as form
from .assignment import Assignment, Question


@dataclass
class AnswerKey:
    """``parts`` has the answers of each question that can be marked from its record, by the question's id.

    The others have plain tests, or tests that look at the student's own variables, and must be run.
    """

    tables: str  # the code of the student's tables cell
    variables: dict[str, Any]  # what that cell, and any of the set's own that the tests need, define
    parts: dict[str, dict[str, QuestionPart]]

    def close_calls(self) -> set[tuple[str, str, str]]:
        """The known mistakes that these tables put too near an answer to tell from it."""
        return {
            (question, name, mistake)
            for question, parts in self.parts.items()
            for name, part in parts.items()
            for mistake in part.exercise.close_calls()
        }


def answer_key(assignment: Assignment, tables: str) -> AnswerKey:
    """Run each test on these tables, with no student's answers, and keep what it would have marked by."""
    key = AnswerKey(tables, {}, {})
    try:
        with quietly():
            exec(tables, key.variables)
    except Exception as error:
        raise LoglinError(f"The tables on record for {assignment.name} cannot be made: {error!r}.") from error
    setup: list[str] = []
    for question in assignment.questions:
        setup += [
            cell.source for cell in question.before if cell.cell_type == "code" and not form.is_answer(cell)
        ]
        if question.by_hand or not _only_marks(question.cell.source):
            continue
        parts = _parts(question, key.variables)
        if parts is None:  # it may need something from the set's other cells, which can be slow
            while setup:
                _define(setup.pop(0), key.variables)
            parts = _parts(question, key.variables)
        if parts is not None:
            key.parts[question.name] = parts
    return key


@contextmanager
def quietly() -> Iterator[None]:
    """Keep what the set's code prints off the terminal."""
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        yield


@cache
def statements(source: str) -> list[ast.stmt]:
    """A cell's statements, or none if it uses IPython's own syntax."""
    try:
        return ast.parse(source).body
    except SyntaxError:
        return []


@cache
def compiled(statement: ast.stmt) -> Any:
    """One statement, ready to run."""
    return compile(ast.Module([statement], []), "<set>", "exec")


def calls(statement: ast.stmt, function: str) -> bool:
    """Whether a statement is just a call of the function with this name."""
    if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)):
        return False
    return ast.unparse(statement.value.func).rpartition(".")[2] == function


@cache
def _only_marks(source: str) -> bool:
    """Whether a test ends by calling ``mark``, and has no other way to fail a student."""
    body = statements(source)
    others = any(isinstance(node, ast.Assert | ast.Raise) for line in body for node in ast.walk(line))
    return bool(body) and calls(body[-1], "mark") and not others


def _parts(question: Question, variables: dict[str, Any]) -> dict[str, QuestionPart] | None:
    space = dict(variables)
    try:
        with quietly(), collecting() as collected:
            for statement in statements(question.cell.source):
                if not calls(statement, "answered"):
                    exec(compiled(statement), space)
    except Exception:  # it needs a student's variables; if it is simply broken, running it will say so
        return None
    return collected[0] if len(collected) == 1 else None


def _define(source: str, variables: dict[str, Any]) -> None:
    """Run what a cell defines, leaving out what it only shows."""
    for statement in statements(source):
        if not isinstance(statement, ast.Expr):
            with quietly(), suppress(Exception):  # it may rest on a student's answer
                exec(compiled(statement), variables)
