"""``release`` and ``grade``."""

import sys
from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import LoglinError

say = partial(print, flush=True)


def add_to(commands: Any) -> None:
    """Add the subcommands."""
    release = commands.add_parser("release", help="make each student's version of a homework set")
    grade = commands.add_parser("grade", help="mark a folder of submissions, and write feedback")
    for command in (release, grade):
        command.add_argument("set", help="a set's number (1 to 6), its name, or its source notebook")
        command.add_argument(
            "--course", type=Path, default=Path("loglin-teaching"), metavar="FOLDER",
            help="your private folder for the class (default: loglin-teaching)",
        )  # fmt: skip
    release.add_argument("roster", type=Path, help="the students' ids: CSV, xlsx, or text with one a line")
    release.add_argument("--id-column", metavar="NAME", help="the roster's column of ids")
    release.set_defaults(command=_release)

    grade.add_argument("submissions", type=Path, help="holds a folder or a file named with each student's id")
    add = grade.add_argument_group("running students' code").add_argument
    add("--run", action="store_true", help="run the notebooks whose recorded answers are not enough")
    add("--unconfined", action="store_true", help="agree to run them even where they cannot be confined")
    add("--cell-seconds", type=int, default=30, metavar="N", help="default: 30")
    add("--notebook-seconds", type=int, default=300, metavar="N", help="default: 300")
    grade.set_defaults(command=_grade)


def _release(options: Namespace) -> None:
    from ..grading.class_folder import Folder
    from ..grading.release import release
    from ..grading.roster import read_roster

    folder = Folder(options.course.expanduser().resolve())
    students = read_roster(options.roster.expanduser(), options.id_column, say)
    release(folder, folder.source(options.set), students, say)


def _grade(options: Namespace) -> None:
    if min(options.cell_seconds, options.notebook_seconds) < 1:
        raise LoglinError("Give each time limit as 1 second or more.")
    from ..grading.assignment import Assignment
    from ..grading.class_folder import Folder
    from ..grading.grade import grade
    from ..grading.runner import Runner
    from ..grading.sandbox import Sandbox, why_not_confined

    folder = Folder(options.course.expanduser().resolve())
    submissions = options.submissions.expanduser().resolve()
    assignment = Assignment(folder.source(options.set))
    runner = None
    if options.run:
        if reason := why_not_confined():
            _ask_first(reason, options.unconfined)
        sandbox = Sandbox(confined=not reason, private=[folder.root, submissions])
        runner = Runner(sandbox, options.cell_seconds, options.notebook_seconds)
    grade(folder, assignment, submissions, runner, say)


def _ask_first(reason: str, agreed: bool) -> None:
    say(
        f"The notebooks cannot be confined here, because {reason}. A student's code could read, change or "
        "send any file that you can, the class's secret and solutions among them."
    )
    if not agreed and sys.stdin is not None and sys.stdin.isatty():
        agreed = input("Run them anyway? Type yes: ").strip().lower() == "yes"
    if not agreed:
        raise LoglinError(
            "Nothing was run. Ask those students to run, save and hand in again, or pass --unconfined."
        )
