"""The sheet of marks, as CSV and as a workbook."""

import csv
import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..course.homework.marks import total
from ..safe_writing import write_whole


@dataclass
class MarkRow:
    """One student, or one file that is nobody's. What was not graded has no marks, which is not a zero."""

    student: str
    status: str = ""
    file: str = ""
    notes: list[str] = field(default_factory=list)
    marks: dict[str, float | None] = field(default_factory=dict)

    def set(self, status: str, *notes: str) -> None:
        """Record what became of the submission."""
        self.status = status
        self.notes += notes

    @property
    def total(self) -> float | None:
        """The sum of the automatic marks, once they are all in."""
        return total(mark or 0.0 for mark in self.marks.values()) if self.status == "graded" else None

    def line(self, out_of: float) -> str:
        """The row as a line of progress."""
        result = self.status if self.total is None else f"{self.total:g} of {out_of:g}"
        return _printable(" ".join([f"{self.student or self.file}: {result}.", *self.notes]))


def write_sheets(folder: Path, rows: list[MarkRow], points: dict[str, float]) -> None:
    """Write grades.csv, and grades.xlsx because Excel reads 007 in any CSV as 7."""
    from openpyxl import Workbook

    table: list[list[Any]] = [["id", "status", "total", "out_of", *points, "file", "notes"]]
    for row in rows:
        numbers = [row.total, total(points.values()), *map(row.marks.get, points)]
        table.append(
            [row.student, row.status, *numbers, _printable(row.file), _printable(" ".join(row.notes))]
        )
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([map(_no_formula, line) for line in table])
    write_whole(folder / "grades.csv", text.getvalue().encode())

    book = Workbook()
    sheet = book.worksheets[0]
    for number, line in enumerate(table, 1):
        for column, value in enumerate(line, 1):
            cell = sheet.cell(number, column, value)
            if isinstance(value, str):
                cell.data_type, cell.number_format = "s", "@"
    book.save(folder / "grades.xlsx")


def _no_formula(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@")) else value


def _printable(text: str) -> str:
    """Students choose the names of their files and errors, and a workbook refuses control characters."""
    return "".join(character if character.isprintable() else "?" for character in text)
