"""The set's solutions, worked line by line on one student's tables."""

import ast
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..course.judges import written_numbers
from ..fitting.goodness import Goodness
from ..views.numbers import number
from .answer_key import AnswerKey, compiled, quietly, statements
from .assignment import Assignment
from .source_format import region

MOST_VALUES = 48  # in an array that is worth showing


class WorkedLine(NamedTuple):
    """Some lines of a solution, and the values that they give."""

    code: str
    values: list[str]


def worked_answers(assignment: Assignment, key: AnswerKey) -> dict[str, list[WorkedLine]]:
    """Each question's solution. A line that cannot be run here is shown without its values."""
    space, worked = dict(key.variables), {}
    with quietly():
        for question in assignment.questions:
            lines = []
            for cell in question.answer_cells:
                solution = region(cell.source, "SOLUTION")
                runnable = cell.cell_type == "code" and not question.by_hand and statements(solution)
                lines += _worked(solution, space) if runnable else [WorkedLine(solution, [])]
            worked[question.name] = lines
    return worked


def _worked(solution: str, space: dict[str, Any]) -> list[WorkedLine]:
    source, lines, done = solution.splitlines(), [], 0
    for statement in statements(solution):
        end = statement.end_lineno or done
        lines.append(WorkedLine("\n".join(source[done:end]), _run(statement, space)))
        done = end
    return lines


def _run(statement: ast.stmt, space: dict[str, Any]) -> list[str]:
    if isinstance(statement, ast.Expr):  # it only shows something
        return []
    try:
        exec(compiled(statement), space)
    except Exception:
        return []
    if not isinstance(statement, ast.Assign) or isinstance(statement.value, ast.Constant):
        return []
    names = [
        node.id for target in statement.targets for node in ast.walk(target) if isinstance(node, ast.Name)
    ]
    return [f"{name} = {text}" for name in names if (text := _brief(space[name]))]


def _brief(value: Any) -> str:
    if isinstance(value, str):
        return repr(value)
    if isinstance(value, Goodness):
        return f"a fit with G² = {number(value.g2)} on {value.df} df"
    if isinstance(value, Real | list | tuple) or hasattr(value, "__array__"):
        try:
            values = np.asarray(value, dtype=float)
        except (TypeError, ValueError):
            return ""
        return written_numbers(values) if values.size <= MOST_VALUES else ""
    return ""
