"""Reading a submitted notebook. It is untrusted data: nothing in it is run, and its size is bounded."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from .. import limits
from ..course.homework.recording import RECORD, VERSION
from ..errors import LoglinError
from .assignment import Assignment
from .source_format import TABLES, name_of


class AnswerRecord(NamedTuple):
    """What a check cell stored: the answers as plain data, and the digest of each cell run before it."""

    answers: dict[str, Any]
    history: dict[str, Any]


class SubmittedCell(NamedTuple):
    """One cell. ``name`` is its id in the set, if it is one of the set's named cells."""

    name: str | None
    is_code: bool
    source: str
    run_number: int | None = None  # the kernel's count when it was last run
    record: AnswerRecord | None = None


def read_cells(path: Path, assignment: Assignment) -> list[SubmittedCell]:
    """A submission's cells. Other outputs, tags and all other metadata are left behind."""
    if path.stat().st_size > limits.SUBMISSION_BYTES:
        raise LoglinError(f"It is over {limits.SUBMISSION_BYTES // 10**6} MB. Remove its largest outputs.")
    # Jupyter keeps the metadata of a copied cell but not its id. Some other editors do the reverse.
    by_id = {cell.id: name_of(cell) for cell in assignment.cells}
    try:
        cells = json.loads(path.read_text(encoding="utf-8-sig"))["cells"]
        limits.check("cells", len(cells), limits.SUBMISSION_CELLS, "Remove those that are not needed.")
        return [_cell(cell, by_id) for cell in cells]
    except LoglinError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise LoglinError("It cannot be read as a notebook. Ask for it again.") from None


def _cell(cell: dict[str, Any], by_id: dict[str, str | None]) -> SubmittedCell:
    name = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id")
    if name is None or name not in by_id.values():
        name = by_id.get(cell.get("id", ""))
    source = "".join(cell["source"]).encode(errors="replace").decode()
    limits.check("characters in a cell", len(source), limits.SUBMISSION_CELL_CHARACTERS, "Shorten it.")
    count = cell.get("execution_count")
    records = [_record(output.get("data", {}).get(RECORD)) for output in cell.get("outputs", [])]
    record = next(filter(None, reversed(records)), None)
    return SubmittedCell(
        name, cell["cell_type"] == "code", source, count if type(count) is int else None, record
    )


def _record(data: Any) -> AnswerRecord | None:
    match data:
        case {"version": version, "answers": dict(answers), "history": dict(history)} if version == VERSION:
            return AnswerRecord(answers, history)
    return None


def is_this_set(cells: list[SubmittedCell]) -> bool:
    """Whether any question of the set is there."""
    return any(cell.name not in (None, TABLES) for cell in cells)
