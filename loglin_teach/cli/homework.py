"""``release`` and ``grade``."""

from argparse import Namespace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..errors import LoglinError

say = partial(print, flush=True)


def add_to(commands: Any) -> None:
    """Add the subcommands."""
    release = commands.add_parser("release", help="make each student's version of a homework set")
    grade = commands.add_parser("grade", help="run a folder of submissions, and write marks and feedback")
    for command in (release, grade):
        command.add_argument("set", help="a set's number (1 to 6), its name, or its source notebook")
        command.add_argument(
            "--course", type=Path, default=Path("loglin-teaching"), metavar="FOLDER",
            help="your private folder for the class (default: loglin-teaching)",
        )  # fmt: skip
    release.add_argument("roster", type=Path, help="the students' ids: CSV, xlsx, or text with one a line")
    release.add_argument("--id-column", metavar="NAME", help="the roster's column of ids")
    release.set_defaults(run=_release)
    grade.add_argument("submissions", type=Path, help="holds a folder or a file named with each student's id")
    grade.add_argument("--cell-seconds", type=int, default=30, metavar="N", help="default: 30")
    grade.add_argument("--notebook-seconds", type=int, default=300, metavar="N", help="default: 300")
    grade.set_defaults(run=_grade)


def _folder(options: Namespace) -> Any:
    if find_spec("nbgrader") is None:
        raise LoglinError(
            "Homework needs the grading extra, which is nbgrader. Add it with: pip install nbgrader"
        )
    from ..grading.class_folder import Folder

    return Folder(options.course.expanduser().resolve())


def _release(options: Namespace) -> None:
    folder = _folder(options)
    from ..grading.release import release
    from ..grading.roster import read_roster

    students = read_roster(options.roster.expanduser(), options.id_column, say)
    release(folder, folder.source(options.set), students, say)


def _grade(options: Namespace) -> None:
    folder = _folder(options)
    if min(options.cell_seconds, options.notebook_seconds) < 1:
        raise LoglinError("Give each time limit as 1 second or more.")
    from ..grading.assignment import Assignment
    from ..grading.grade import grade

    assignment = Assignment(folder.source(options.set), options.cell_seconds, options.notebook_seconds)
    grade(folder, assignment, options.submissions.expanduser().resolve(), say)
