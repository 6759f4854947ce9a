"""The cell that holds one student's own tables."""

import ast
import hmac
import json
from functools import cached_property
from typing import Any

import numpy as np

from ..course.homework.drawing import drawing_from
from ..errors import LoglinError
from ..tables.table import Table
from .answer_key import AnswerKey, answer_key
from .assignment import Assignment

ATTEMPTS = 200
PROBES = 12  # a mistake that is too close on this many tables in a row is taken to be so on all


class FairDraws:
    """Draws tables for a set's students, passing over any on which a known mistake would earn the marks."""

    def __init__(self, assignment: Assignment, secret: str) -> None:
        self.assignment, self.secret = assignment, secret

    def _key(self, student: str, attempt: int) -> AnswerKey:
        assignment = self.assignment
        return answer_key(
            assignment, tables_cell(assignment.recipe, self.secret, assignment.name, student, attempt)
        )

    @cached_property
    def _unavoidable(self) -> set[tuple[str, str, str]]:
        """Mistakes that give the right answer on any table, as the nominal df does without zeros."""
        calls = self._key("", 0).close_calls()
        for attempt in range(1, PROBES):
            if calls:
                calls &= self._key("", attempt).close_calls()
        return calls

    def key_for(self, student: str) -> AnswerKey:
        """The answer key of the student's first fair tables."""
        for attempt in range(ATTEMPTS):
            key = self._key(student, attempt)
            close = key.close_calls() - self._unavoidable
            if not close:
                return key
        question, part, mistake = min(close)
        raise LoglinError(
            f"In {ATTEMPTS} draws, {part} of {question} could not be told from a known mistake ({mistake}) "
            "Draw tables on which the two differ more, with until=."
        )


def tables_cell(recipe: str, secret: str, name: str, student: str, attempt: int = 0) -> str:
    """Run a set's recipe for one student. Return its imports, and its tables with the counts written out."""
    whose = [name, student, attempt] if attempt else [name, student]
    seed = hmac.digest(secret.encode(), json.dumps(whose).encode(), "sha256")
    space: dict[str, Any] = {}
    try:
        with drawing_from(np.random.default_rng(list(seed))) as drawn:
            exec(recipe, space)
    except Exception as error:
        raise LoglinError(f"Mend the tables cell of {name}. It failed with {error!r}.") from error
    imports = [ast.unparse(s) for s in ast.parse(recipe).body if isinstance(s, ast.Import | ast.ImportFrom)]
    blocks = [
        "\n".join([f"# The tables for {student!r}.", *dict.fromkeys([*imports, "import loglin_teach as ll"])])
    ]
    for variable, table in space.items():
        if isinstance(table, Table):
            invented = any(table is other for other in drawn)
            blocks.append(
                f"# Invented.\n{_literal(variable, table)}" if invented else _literal(variable, table)
            )
    return "\n\n".join(blocks)


def _literal(name: str, table: Table) -> str:
    if table.design is not None:
        raise LoglinError(f"{name} has a survey's design, which counts cannot hold. Make it in a later cell.")
    if table.exposure is not None or not table.possible.all():
        raise LoglinError(f"Give {name} its structural zeros or exposure in a later cell, under a new name.")
    levels = ",\n     ".join(f"{variable!r}: {list(labels)}" for variable, labels in table.levels.items())
    return f"{name} = ll.Table(\n    {table.counts.tolist()},\n    {{{levels}}},\n)"
