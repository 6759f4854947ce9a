"""The steps that run a submission: the student's work, with their true tables and each test exactly once."""

from collections import Counter
from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from . import source_format as form
from .answer_key import AnswerKey
from .assignment import Assignment
from .source_format import TABLES, name_of
from .student_version import released_source
from .submitted_cells import SubmittedCell


class RunStep(NamedTuple):
    """Something for the worker to do. ``label`` is the cell's id in the set, or else its number."""

    kind: Literal["cell", "record", "test"]
    label: str
    source: str = ""
    names: tuple[str, ...] = ()


def run_order(assignment: Assignment, key: AnswerKey, cells: list[SubmittedCell]) -> list[RunStep]:
    """The student's cells in their own order. A question whose check was deleted is marked at the end."""
    originals = {name: cell for cell in assignment.cells if (name := name_of(cell))}
    locked = {name: cell for name, cell in originals.items() if form.is_locked(cell)}
    last = {cell.name: index for index, cell in enumerate(cells)}
    idle = _idle_copies(assignment, originals, cells)
    steps = [RunStep("cell", TABLES, key.tables)]
    for index, cell in enumerate(cells):
        original = locked.get(cell.name or "")
        if index not in idle and _is_students_own(assignment, key, cell, original):
            steps.append(RunStep("cell", cell.name or str(index + 1), cell.source))
        if original is not None and last[cell.name] == index:
            steps += _locked(original, key)
    return steps + _deleted_tests(originals, key, last)


def _deleted_tests(originals: dict[str, Any], key: AnswerKey, kept: Collection[str | None]) -> list[RunStep]:
    deleted = [cell for name, cell in originals.items() if name not in kept and form.is_test(cell)]
    return [step for cell in deleted for step in _locked(cell, key)]


def _idle_copies(assignment: Assignment, originals: dict[str, Any], cells: list[SubmittedCell]) -> set[int]:
    """Untouched copies of an answer cell, which would reset the answers given in the other copy."""
    blanks = {name: assignment.blank[cell.id] for name, cell in originals.items() if form.is_answer(cell)}
    worked = {cell.name for cell in cells if cell.name in blanks and cell.source != blanks[cell.name]}
    return {i for i, cell in enumerate(cells) if cell.name in worked and cell.source == blanks[cell.name]}


def _is_students_own(assignment: Assignment, key: AnswerKey, cell: SubmittedCell, original: Any) -> bool:
    """Whether to run a cell as it was handed in. A locked one that was edited may hold imports or answers."""
    if not cell.is_code:
        return False
    if original is None:
        return True
    return cell.source not in (released_source(assignment, key, original), assignment.blank[original.id])


def _locked(original: Any, key: AnswerKey) -> list[RunStep]:
    name = str(name_of(original))
    if name == TABLES:
        return [RunStep("cell", TABLES, key.tables)]
    if name in key.parts:
        return [RunStep("record", name, names=tuple(key.parts[name]))]
    if original.cell_type != "code":
        return []
    return [RunStep("test" if form.is_test(original) else "cell", name, original.source)]


def oddities(assignment: Assignment, cells: list[SubmittedCell]) -> list[str]:
    """Notes on the set's cells that were duplicated or deleted."""
    copies = Counter(cell.name for cell in cells if cell.name)
    notes = [f"Cell {name} was duplicated." for name, count in copies.items() if count > 1]
    return notes + [f"Cell {name} was missing." for name in (TABLES, *assignment.points) if not copies[name]]
