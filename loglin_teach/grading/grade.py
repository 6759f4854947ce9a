"""Grading a folder of submissions. Whatever is wrong with one, the others are still graded."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from ..errors import LoglinError, listing
from ..safe_writing import write_whole
from .assignment import Assignment
from .class_folder import Folder
from .mark_sheet import MarkRow, write_sheets
from .roster import file_stem
from .submissions import is_notebook, sort_files
from .submitted_cells import TABLES, Cell, is_this_set, read_cells


def grade(folder: Folder, assignment: Assignment, submissions: Path, say: Callable[[str], None]) -> None:
    """Write the marks and feedback pages of one set into a new folder."""
    name = assignment.name
    if (record := folder.record(name)) is None:
        raise LoglinError(f"{name} was not released from {folder.root}. Name the right folder with --course.")
    found = sort_files(submissions, record.tables, name)
    # Otherwise a broken installation would quietly give the whole class zero.
    assignment.prove(next(iter(record.tables.values())))
    out = folder.new_run(name)
    rows = []
    for student, tables in record.tables.items():
        row = MarkRow(student)
        if cells := _choose(row, found.owned.get(student, []), assignment, submissions):
            row.notes += _other_tables(cells, student, record.tables)
            try:
                graded = assignment.grade(cells, tables)
            except LoglinError as error:
                row.set("failed", str(error))
            else:
                row.marks = graded.marks
                row.set("graded", *graded.notes)
                row.notes += [f"Mark {cell} by hand." for cell, mark in row.marks.items() if mark is None]
                write_whole(out / "feedback" / f"{file_stem(name, student)}.html", graded.page.encode())
        rows.append(row)
        say(row.line(assignment.points))
    for path, why in found.unowned.items():
        rows.append(MarkRow("", "unknown", path.relative_to(submissions).as_posix(), [why]))
        say(rows[-1].line(assignment.points))
    write_sheets(out, rows, assignment.points)
    tally = ", ".join(f"{number} {status}" for status, number in Counter(row.status for row in rows).items())
    say(f"{tally}. The marks and feedback pages are in {out}")


def _choose(row: MarkRow, paths: list[Path], assignment: Assignment, root: Path) -> list[Cell] | None:
    """The cells of the student's one submission. If there is not exactly one, the row says why."""
    candidates: dict[str, list[Cell] | str] = {}
    others = []
    for path in paths:
        file = path.relative_to(root).as_posix()
        try:
            cells = read_cells(path, assignment.blank) if is_notebook(path) else []
        except (LoglinError, OSError) as error:
            candidates[file] = str(error)
            continue
        if not is_this_set(cells):
            others.append(file)
        elif cells not in candidates.values():
            candidates[file] = cells
    if not candidates:
        row.set("missing")
        if others:
            row.notes.append(f"Not a notebook of this set: {listing(others)}.")
    elif len(candidates) > 1:
        row.set("double", f"{listing(candidates)} differ. Keep one, and grade again.")
    else:
        [(row.file, content)] = candidates.items()
        if not isinstance(content, str):
            return content
        row.set("corrupt", content)
    return None


def _other_tables(cells: list[Cell], student: str, tables: dict[str, str]) -> list[str]:
    """Say so if the notebook came with tables that are not the student's."""
    held = {_code(source) for name, _, source in cells if name == TABLES} - {_code(tables[student])}
    if not held:
        return []
    owners = [other for other, source in tables.items() if _code(source) in held]
    what = f"It held the tables of {listing(owners)}" if owners else "Its tables cell was edited"
    return [f"{what}. It was graded on the student's own tables."]


def _code(source: str) -> str:
    return "".join(word for line in source.splitlines() if not line.startswith("#") for word in line.split())
