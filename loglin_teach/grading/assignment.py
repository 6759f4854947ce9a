"""A homework set: its source notebook, read as a list of questions."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat

from ..course.homework.marks import total
from ..errors import LoglinError, listing
from . import source_format as form
from .source_format import TABLES, name_of

REREAD = re.compile(r"^\s*#\s*Reread:\s*(.+)$", re.M)


@dataclass
class Question:
    """A cell that carries marks, with the cells that lead up to it since the last such cell."""

    cell: Any
    before: list[Any] = field(default_factory=list)

    @property
    def name(self) -> str:
        """The id of the cell, which heads its column of marks."""
        return str(name_of(self.cell))

    @property
    def points(self) -> float:
        """The marks that it carries."""
        return form.points_of(self.cell)

    @property
    def by_hand(self) -> bool:
        """Whether the instructor marks it."""
        return form.is_marked_by_hand(self.cell)

    @property
    def answer_cells(self) -> list[Any]:
        """The cells that the student writes in."""
        return [cell for cell in (*self.before, self.cell) if form.is_answer(cell)]

    @property
    def title(self) -> str:
        """The last heading before it, or else its id."""
        text = "\n".join(cell.source for cell in self.before if cell.cell_type == "markdown")
        return (re.findall(r"^#{2,} +(.+)$", text, re.M) or [self.name])[-1]

    @property
    def reread(self) -> str:
        """Where the course teaches it, from a ``# Reread:`` comment in its test."""
        found = REREAD.search(self.cell.source)
        return found[1].strip() if found else ""


class Assignment:
    """A source notebook in nbgrader's format, with one cell that draws the tables."""

    def __init__(self, path: Path) -> None:
        self.name = path.stem
        try:
            self.source = nbformat.read(path, as_version=4)
        except (ValueError, AttributeError, nbformat.ValidationError):
            raise LoglinError(f"{path} is not a notebook. Name a set's source notebook.") from None
        self.cells = cells = self.source.cells
        names = [name for cell in cells if (name := name_of(cell))]
        if names.count(TABLES) != 1:
            raise LoglinError(f"{path.name} needs one read-only cell with the nbgrader id {TABLES!r}.")
        if twice := {name for name in names if names.count(name) > 1}:
            raise LoglinError(f"Two cells of {path.name} have the id {listing(sorted(twice))}. Change one.")
        for index, cell in enumerate(cells):
            cell.id = TABLES if name_of(cell) == TABLES else cell.get("id", str(index))
        self.recipe = next(cell.source for cell in cells if cell.id == TABLES)
        # Each cell as the student first sees it, by its id.
        self.blank = {cell.id: form.student_source(cell) for cell in cells}
        self.questions = _questions(cells)
        self.points = {question.name: question.points for question in self.questions}
        self.out_of = total(self.points.values())

    @property
    def title(self) -> str:
        """The set's main heading, or else its name."""
        text = "\n".join(cell.source for cell in self.cells if cell.cell_type == "markdown")
        return (re.findall(r"^# +(.+)$", text, re.M) or [self.name])[0]


def _questions(cells: list[Any]) -> list[Question]:
    questions = []
    before: list[Any] = []
    for cell in cells:
        if form.is_test(cell) or form.is_marked_by_hand(cell):
            questions.append(Question(cell, before))
            before = []
        elif name_of(cell) != TABLES:
            before.append(cell)
    return questions
