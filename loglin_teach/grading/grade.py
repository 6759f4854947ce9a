"""Grading a folder of submissions. Whatever is wrong with one, the others are still graded."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from ..course.homework.marks import total
from ..errors import LoglinError, listing
from ..safe_writing import write_whole
from .answer_key import AnswerKey, answer_key
from .assignment import Assignment
from .class_folder import Folder
from .mark_sheet import MarkRow, write_sheets
from .marking import Marked, mark_submission, prove
from .pages import feedback_page, summary_page
from .roster import file_stem
from .runner import Runner
from .source_format import TABLES
from .submissions import is_notebook, sort_files
from .submitted_cells import SubmittedCell, is_this_set, read_cells

WAITING = ("not run", "stale", "needs run")  # the statuses that running the notebook would settle


def grade(
    folder: Folder,
    assignment: Assignment,
    submissions: Path,
    runner: Runner | None,
    say: Callable[[str], None],
) -> None:
    """Write a set's marks, feedback and summary in a new folder. Only a ``runner`` runs students' code."""
    name = assignment.name
    if (record := folder.record(name)) is None:
        raise LoglinError(f"{name} was not released from {folder.root}. Name the right folder with --course.")
    found = sort_files(submissions, record.tables, name)
    _check_the_set(assignment, answer_key(assignment, next(iter(record.tables.values()))), runner)

    out = folder.new_run(name)
    rows = [MarkRow(student, "interrupted") for student in record.tables]
    rows += [
        MarkRow("", "unknown", p.relative_to(submissions).as_posix(), [why])
        for p, why in found.unowned.items()
    ]
    graded: list[Marked] = []
    try:
        for row in rows:
            if row.student and (
                cells := _choose(row, found.owned.get(row.student, []), assignment, submissions)
            ):
                row.notes += _other_tables(cells, row.student, record.tables)
                key = answer_key(assignment, record.tables[row.student])
                graded += _grade_one(assignment, key, row, cells, runner, out)
            say(row.line(assignment.out_of))
    finally:  # after Ctrl-C too, so that the marks given so far are not lost
        write_sheets(out, rows, assignment.points)
        write_whole(out / "summary.html", summary_page(assignment, rows, graded).encode())
        statuses = Counter(row.status for row in rows)
        tally = ", ".join(f"{number} {status}" for status, number in statuses.items())
        say(f"{tally}. The marks, feedback pages and summary are in {out}")
    if waiting := sum(statuses[status] for status in WAITING):
        say(f"{waiting} have no total yet. To run those notebooks and mark them, grade again with --run.")


def _check_the_set(assignment: Assignment, key: AnswerKey, runner: Runner | None) -> None:
    """Otherwise a slip in editing the set, or a broken sandbox, would quietly mark the whole class down."""
    for name, parts in key.parts.items():
        if total(part.points for part in parts.values()) != assignment.points[name]:
            raise LoglinError(
                f"The marks in the test {name} do not add up to its cell's points. Mend the set."
            )
    if runner is not None:
        prove(assignment, key, Runner(runner.sandbox))


def _grade_one(
    assignment: Assignment,
    key: AnswerKey,
    row: MarkRow,
    cells: list[SubmittedCell],
    runner: Runner | None,
    out: Path,
) -> list[Marked]:
    """Fill in a student's row and write their page. Returns their marks, if they are complete."""
    try:
        marked = mark_submission(assignment, key, cells, runner)
    except LoglinError as error:
        row.set("failed", str(error))
        return []
    if marked.status == "graded":
        page = feedback_page(assignment, key, row.student, marked).encode(errors="replace")
        write_whole(out / "feedback" / f"{file_stem(assignment.name, row.student)}.html", page)
    row.marks = marked.marks
    row.set(marked.status, *marked.notes)
    return [marked] if marked.status == "graded" else []


def _choose(
    row: MarkRow, paths: list[Path], assignment: Assignment, root: Path
) -> list[SubmittedCell] | None:
    """The cells of the student's one submission. If there is not exactly one, the row says why."""
    candidates: dict[str, list[SubmittedCell] | str] = {}
    others = []
    for path in paths:
        file = path.relative_to(root).as_posix()
        try:
            cells = read_cells(path, assignment) if is_notebook(path) else []
        except (LoglinError, OSError) as error:
            candidates[file] = str(error)
            continue
        if not is_this_set(cells):
            others.append(file)
        elif cells not in candidates.values():
            candidates[file] = cells
    if len(candidates) == 1:
        [(row.file, content)] = candidates.items()
        if not isinstance(content, str):
            return content
        row.set("corrupt", content)
    elif candidates:
        row.set("double", f"{listing(candidates)} differ. Keep one, and grade again.")
    elif others:
        row.set("missing", f"Not a notebook of this set: {listing(others)}.")
    else:
        row.set("missing")
    return None


def _other_tables(cells: list[SubmittedCell], student: str, tables: dict[str, str]) -> list[str]:
    """Say so if the notebook came with tables that are not the student's."""
    held = {_code(cell.source) for cell in cells if cell.name == TABLES} - {_code(tables[student])}
    if not held:
        return []
    owners = [other for other, source in tables.items() if _code(source) in held]
    what = f"It held the tables of {listing(owners)}" if owners else "Its tables cell was edited"
    return [f"{what}. It was graded on the student's own tables."]


def _code(source: str) -> str:
    return "".join(word for line in source.splitlines() if not line.startswith("#") for word in line.split())
