"""nbgrader's format for a source notebook: each cell's role, and what students may not see."""

import re
from typing import Any

from ..errors import LoglinError

TABLES = "tables"  # the id of the cell that draws the tables, and later holds them
CODE_STUB = "# Replace each ... with your answer. Add any code and cells that you need."
TEXT_STUB = "YOUR ANSWER HERE"


def _flags(cell: Any) -> dict[str, Any]:
    return cell.metadata.get("nbgrader", {})


def name_of(cell: Any) -> str | None:
    """A cell's nbgrader id."""
    return _flags(cell).get("grade_id")


def is_answer(cell: Any) -> bool:
    """Whether the student writes in this cell."""
    return bool(_flags(cell).get("solution"))


def is_test(cell: Any) -> bool:
    """Whether this cell gives marks automatically."""
    return bool(_flags(cell).get("grade")) and not is_answer(cell)


def is_marked_by_hand(cell: Any) -> bool:
    """Whether this is an answer, or a task, that the instructor must read."""
    return bool(_flags(cell).get("task")) or (bool(_flags(cell).get("grade")) and is_answer(cell))


def is_locked(cell: Any) -> bool:
    """Whether the student's changes to this cell are ignored."""
    return not is_answer(cell) and any(_flags(cell).get(flag) for flag in ("locked", "grade", "task"))


def points_of(cell: Any) -> float:
    """The marks that a cell carries."""
    return float(_flags(cell).get("points", 0))


def region(source: str, kind: str) -> str:
    """The lines between BEGIN and END of a kind, such as SOLUTION; the whole cell if it marks none."""
    inside = [match["inside"] for match in _pattern(kind).finditer(source)]
    return "".join(inside).strip("\n") if inside else source


def student_source(cell: Any) -> str:
    """A cell's text without its solution, hidden tests and mark scheme."""
    source = cell.source
    stub = CODE_STUB if cell.cell_type == "code" else TEXT_STUB
    if is_answer(cell):
        source, found = _pattern("SOLUTION").subn(lambda match: f"{match['indent']}{stub}\n", source)
        source = source if found else stub
    if is_test(cell):
        source = _pattern("HIDDEN TESTS").sub("", source)
    source = _pattern("MARK SCHEME").sub("", source)
    if stray := re.search(r"(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)", source):
        raise LoglinError(
            f"The cell {name_of(cell) or cell.source[:40]!r} would show students what follows {stray[0]}. "
            "Give each BEGIN its END, and keep solutions to answer cells and hidden tests to test cells."
        )
    return source.rstrip("\n")


def _pattern(kind: str) -> re.Pattern[str]:
    return re.compile(rf"^(?P<indent>[ \t]*).*BEGIN {kind}.*\n(?P<inside>(?:.*\n)*?).*END {kind}.*\n?", re.M)
