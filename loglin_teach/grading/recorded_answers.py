"""Finding a question's answers in a saved notebook, and whether they are as new as its code."""

import re
from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from ..course.homework.recording import digest
from .assignment import Assignment, Question
from .source_format import name_of
from .submitted_cells import AnswerRecord, SubmittedCell


class Found(NamedTuple):
    """A question's answers as plain data. ``untouched`` means that the student wrote and ran nothing."""

    state: Literal["recorded", "untouched", "not run", "stale"]
    answers: dict[str, Any]


def recorded_answers(
    assignment: Assignment, question: Question, names: Collection[str], cells: list[SubmittedCell]
) -> Found:
    """The answers called ``names``, from the last record of them that is up to date."""
    blanks = {name_of(cell): digest(assignment.blank[cell.id]) for cell in question.answer_cells}
    checks = [i for i, cell in enumerate(cells) if _is_check(cell, question, names)]
    work = _work(assignment, question, names, cells, checks)
    written = [cell for cell in work if digest(cell.source) != blanks.get(cell.name)]
    # A copy of the answer cell that was never written in, nor run, is no part of the work.
    work = [cell for cell in work if cell.run_number is not None or cell in written]
    records = [record for i in checks if (record := cells[i].record)]
    if not records:
        return Found("not run" if written else "untouched", {})
    return _latest(records, work, names)


def _latest(records: list[AnswerRecord], work: list[SubmittedCell], names: Collection[str]) -> Found:
    for record in reversed(records):
        if all(_was_run_before(cell, record) for cell in work):
            return Found("recorded", {name: record.answers.get(name) for name in names})
    return Found("stale", {})


def _is_check(cell: SubmittedCell, question: Question, names: Collection[str]) -> bool:
    if cell.name is not None:
        return cell.name == question.name
    return cell.record is not None and set(cell.record.answers) == set(names)


def _work(
    assignment: Assignment,
    question: Question,
    names: Collection[str],
    cells: list[SubmittedCell],
    checks: list[int],
) -> list[SubmittedCell]:
    """The question's answer cells, and any that the student added beside them to set an answer."""
    own = {name_of(cell) for cell in question.answer_cells}
    ours = [i for i, cell in enumerate(cells) if cell.name in own] + checks
    if not ours:
        return []
    # The question runs from the check cell of the one before to its own.
    earlier = [i for i in range(min(ours)) if cells[i].name in assignment.points]
    stretch = cells[max(earlier, default=-1) + 1 : max(ours) + 1]
    sets_one = re.compile(
        rf"^[^#=\n]{{0,200}}\b({'|'.join(map(re.escape, names))})\b[^#=\n]{{0,200}}=(?!=)", re.M
    )
    return [
        cell
        for cell in stretch
        if cell.is_code
        and (cell.name in own or (cell.name is None and not cell.record and sets_one.search(cell.source)))
    ]


def _was_run_before(cell: SubmittedCell, record: AnswerRecord) -> bool:
    """Whether the cell, as it now reads, was last run before the record was made and in the same kernel."""
    return record.history.get(str(cell.run_number)) == digest(cell.source)
