"""Playing the instructor and the students of an invented class."""

import csv
import json

import nbformat
from nbclient import NotebookClient
from paths import HOMEWORK

from loglin_teach.cli import main
from loglin_teach.grading.roster import file_stem
from loglin_teach.grading.source_format import is_answer

SECRET = "a secret for the tests"


def cell(notebook, name):
    return next(cell for cell in notebook.cells if cell.id == name)


def run(notebook, **options):
    """Restart the kernel and run all cells, going on after an error as a student would."""
    return NotebookClient(notebook, allow_errors=True, record_timing=False, **options).execute()


class Classroom:
    """A class folder and an inbox, for one set."""

    def __init__(self, folder, source=HOMEWORK / "hw1_independence.ipynb"):
        self.folder, self.source, self.name = folder, source, source.stem
        self.course, self.inbox = folder / "course", folder / "inbox"
        self.course.mkdir(exist_ok=True)
        if not (self.course / "secret.txt").exists():
            (self.course / "secret.txt").write_text(SECRET, encoding="utf-8")

    def release(self, ids, wanted=None):
        (self.folder / "roster.txt").write_text("\n".join(["id", *ids]), encoding="utf-8")
        return main(
            [
                "release",
                wanted or str(self.source),
                str(self.folder / "roster.txt"),
                "--course",
                str(self.course),
            ]
        )

    def blank(self, student):
        return nbformat.read(
            self.course / "release" / self.name / f"{file_stem(self.name, student)}.ipynb", 4
        )

    def solved(self, student):
        notebook = self.blank(student)
        for solution in filter(is_answer, nbformat.read(self.source, 4).cells):
            cell(notebook, solution.id).source = solution.source
        return notebook

    def hand_in(self, notebook, path):
        (self.inbox / path).parent.mkdir(parents=True, exist_ok=True)
        (self.inbox / path).write_text(json.dumps(notebook), encoding="utf-8")

    def command(self, *options):
        return ["grade", self.name, str(self.inbox), "--course", str(self.course), *options]

    def grade(self, *options):
        assert main(self.command(*options)) == 0
        return self.results()

    def results(self):
        runs = (self.course / "grades" / self.name).iterdir()
        return Results(max(runs, key=lambda path: int(path.name.removeprefix("run-"))), self.name)


class Results(dict):
    """The rows of one run's sheet, by id or else by file."""

    def __init__(self, folder, name):
        self.folder, self.name = folder, name
        with (folder / "grades.csv").open(encoding="utf-8", newline="") as file:
            super().__init__({row["id"] or row["file"]: row for row in csv.DictReader(file)})

    def marks(self, student):
        return [float(mark) if mark else None for mark in list(self[student].values())[4:-2]]

    def page(self, student):
        return (self.folder / "feedback" / f"{file_stem(self.name, student)}.html").read_text(
            encoding="utf-8"
        )


def small_set(path, *cells, tables="import loglin_teach as ll\nfrom loglin_teach.course import homework"):
    """Write a set from (id, source, flags) triples. Prose is marked by a ``text`` flag."""
    made = []
    for name, source, flags in [("tables", tables, {"locked": True}), *cells]:
        flags = {"grade": False, "solution": False, "locked": False, "schema_version": 3} | flags
        new = nbformat.v4.new_markdown_cell if flags.pop("text", False) else nbformat.v4.new_code_cell
        made.append(new(source, id=name, metadata={"nbgrader": {"grade_id": name, **flags}}))
    nbformat.write(nbformat.v4.new_notebook(cells=made), path)
    return path
