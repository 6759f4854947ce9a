"""The notebook that one student is given."""

import ast
import copy
from typing import Any

from ..course.homework.marks import QuestionPart
from ..course.judges import Choices, Judge, Models, Numbers
from ..tables.labelled import Labelled
from . import source_format as form
from .answer_key import AnswerKey, calls, statements
from .assignment import Assignment

IMPORT = "from loglin_teach.course import homework"


def student_version(assignment: Assignment, key: AnswerKey) -> Any:
    """The set with this student's tables, no solutions, and checks that know each answer's form."""
    notebook = copy.deepcopy(assignment.source)
    notebook.nbformat_minor = 5
    notebook.metadata.pop("widgets", None)  # it holds what the instructor's own run showed
    for cell in notebook.cells:
        cell.source = released_source(assignment, key, cell)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if form.is_locked(cell):
            cell.metadata.update(deletable=False, editable=False)
        elif form.is_answer(cell):
            cell.metadata.deletable = False
        if cell.id == form.TABLES:
            cell.metadata = {"deletable": False, "editable": False}
    return notebook


def released_source(assignment: Assignment, key: AnswerKey, cell: Any) -> str:
    """What one of the set's cells says in this student's notebook."""
    if cell.id == form.TABLES:
        return key.tables
    if parts := key.parts.get(form.name_of(cell) or ""):
        return _check(assignment.blank[cell.id], parts, key)
    return assignment.blank[cell.id]


def _check(visible: str, parts: dict[str, QuestionPart], key: AnswerKey) -> str:
    """The visible part of a test, with its call of ``answered`` written out in full."""
    lines = [ast.get_source_segment(visible, s) or "" for s in statements(visible) if not _is_ours(s)]
    if IMPORT not in key.tables:
        lines.insert(0, IMPORT)
    forms = [f"    {name}={_form(part.exercise.judge)}," for name, part in parts.items()]
    return "\n".join([*lines, "homework.answered(", "    globals(),", *forms, ")"])


def _is_ours(statement: ast.stmt) -> bool:
    return calls(statement, "answered") or calls(statement, "mark")


def _form(judge: Judge) -> str:
    """The code that makes a judge's form. It gives away nothing of the answer."""
    match judge:
        case Choices(options):
            return f"homework.choice({', '.join(map(repr, sorted(options)))})"
        case Models(table):
            return f"homework.model_of({_levels(table)})"
        case Numbers(shape, _, like):
            labels = [] if like is None else [f"levels={_levels(like)}"]
            return f"homework.numbers({', '.join([*map(str, shape), *labels])})"
    return "None"  # an instructor's own kind of judge


def _levels(table: Labelled) -> str:
    lines = [f"        {name!r}: {list(labels)},\n" for name, labels in table.levels.items()]
    return "{\n" + "".join(lines) + "    }"
