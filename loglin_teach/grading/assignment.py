"""nbgrader's three steps, each run in a temporary course directory.

nbgrader sees one student at a time, under a fixed name. No id reaches its globs and regular expressions,
and one submission cannot abort another's grading.
"""

import logging
import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import nbformat
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_grade, is_solution
from traitlets.config import Config, LoggingConfigurable

from ..errors import LoglinError
from ..publish.site.markdown import to_html
from .running import Run
from .submitted_cells import TABLES, name_of, rebuild

STUB = "# Replace each ... with your answer. Add any code and cells that you need."
# A feedback page holds whatever HTML the student wrote, so it may neither run scripts nor fetch anything.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
HEAD = f"""<head><meta http-equiv="Content-Security-Policy" content="{POLICY}">
<style>.rendered_html td, .rendered_html th {{padding: 0.2em 0.6em; text-align: right}}
pre {{white-space: pre-wrap !important}}</style>"""


@dataclass(frozen=True)
class Graded:
    """One submission's marks by test (None for a cell to be marked by hand), oddities and feedback page."""

    marks: dict[str, float | None]
    notes: list[str]
    page: str


class Assignment:
    """A source notebook, with the student version and the gradebook that nbgrader makes from it."""

    def __init__(self, path: Path, cell_seconds: int = 30, notebook_seconds: int = 300) -> None:
        self.name, self.seconds = path.stem, (cell_seconds, notebook_seconds)
        try:
            self.source = nbformat.read(path, as_version=4)
        except (ValueError, AttributeError, nbformat.ValidationError):
            raise LoglinError(f"{path} is not a notebook. Name a set's source notebook.") from None
        recipes = [cell for cell in self.source.cells if name_of(cell) == TABLES]
        if len(recipes) != 1:
            raise LoglinError(f"{path.name} needs one read-only cell with the nbgrader id {TABLES!r}.")
        self.recipe = recipes[0].source
        for index, cell in enumerate(self.source.cells):
            cell.id = TABLES if cell is recipes[0] else cell.get("id", f"{index}")
        self.source.nbformat_minor = 5
        with self._course() as (course, root, database):
            # To stamp an empty database nbgrader runs the alembic program, which takes seconds.
            database.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
            _write(self.source, root / "source" / "set" / path.name)
            _start(GenerateAssignment, course, f"nbgrader cannot release {path.name}")
            self.blank = nbformat.read(root / "release" / "set" / path.name, as_version=4)
            self._gradebook = list(database.iterdump())
        self.points = {
            str(name_of(cell)): cell.metadata.nbgrader.points for cell in self.blank.cells if is_grade(cell)
        }

    def grade(self, cells: list[Any], tables: str) -> Graded:
        """Run a submission's cells on these tables."""
        notebook, notes = rebuild(cells, self.blank, tables)
        with self._course() as (course, root, database):
            database.executescript("\n".join(self._gradebook))
            _write(notebook, root / "submitted" / "student" / "set" / f"{self.name}.ipynb")
            run = Run(tables, *self.seconds, enabled=True, log=course.log)
            steps = [run if step is Execute else step for step in Autograde().autograde_preprocessors]
            _start(Autograde, course, "nbgrader failed on it", autograde_preprocessors=steps, permissions=644)
            _start(GenerateFeedback, course, "nbgrader could not write its feedback")
            with Gradebook(course.db_url) as gradebook:
                grades = gradebook.find_submission_notebook(self.name, "set", "student").grades
                marks = {grade.name: grade.auto_score for grade in grades}
            page = (root / "feedback" / "student" / "set" / f"{self.name}.html").read_text(encoding="utf-8")
        page = page.replace("<head>", HEAD, 1)
        return Graded(marks, [*notes, *dict.fromkeys(run.notes)], page)

    def prove(self, tables: str) -> None:
        """Refuse a set, or an installation, in which the set's own solutions do not earn full marks."""
        pairs = zip(self.source.cells, self.blank.cells, strict=True)
        cells = [(name_of(c), c.cell_type, (c if is_solution(c) else blank).source) for c, blank in pairs]
        graded = self.grade([cell for cell in cells if cell[0] != TABLES], tables)
        short = [name for name, points in self.points.items() if graded.marks[name] not in (points, None)]
        if short:
            errors = "".join(f" {note}" for note in graded.notes if TABLES not in note)
            raise LoglinError(
                f"The solutions of {self.name} do not earn full marks in {', '.join(short)}.{errors} Run its "
                "source notebook to see why. Check that each test's marks add up to its cell's points."
            )

    @contextmanager
    def _course(self) -> Iterator[tuple[Any, Path, sqlite3.Connection]]:
        config = Config()
        config.ClearSolutions.code_stub = {"python": STUB}
        config.HTMLExporter.filters = {"markdown2html": _offline_html}
        parent = LoggingConfigurable(config=config, log=_Errors("nbgrader", logging.ERROR))
        # The gradebook holds the hidden tests, so it is kept off the disk where the student's code runs.
        memory = f"file:{uuid4().hex}?mode=memory&cache=shared"
        with (
            TemporaryDirectory(ignore_cleanup_errors=True) as root,
            closing(sqlite3.connect(memory, uri=True)) as database,
            warnings.catch_warnings(action="ignore"),  # SQLAlchemy's, about nbgrader's own code
        ):
            url = f"sqlite:///{memory}&uri=true"
            yield (
                CourseDirectory(parent=parent, root=root, assignment_id="set", db_url=url),
                Path(root),
                database,
            )


class _Errors(logging.Logger):
    """Keeps the last line of the first traceback. nbgrader logs a failure's cause, and raises without it."""

    cause = ""

    def handle(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()).startswith("Traceback"):
            self.cause = self.cause or message.strip().splitlines()[-1][:300]


def _offline_html(markdown: str) -> str:
    try:
        return to_html(markdown, Path())
    except (LoglinError, OSError):  # a student's broken formula or image must not cost them their feedback
        return f"<pre>{escape(markdown)}</pre>"


def _start(step: Any, course: Any, failure: str, **options: Any) -> None:
    try:
        step(coursedir=course, parent=course.parent, **options).start()
    except NbGraderException as error:
        raise LoglinError(f"{failure}. {course.log.cause or error}") from None


def _write(notebook: Any, path: Path) -> None:
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)
