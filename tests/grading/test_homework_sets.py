"""The six sets: their questions are well posed for any student, and their solutions earn full marks."""

import nbformat
import pytest
from loglin_teach.grading.student_tables import tables_cell
from paths import HOMEWORK

import loglin_teach as ll
from loglin_teach.course import homework
from loglin_teach.course.homework.marks import run_apart
from loglin_teach.grading.assignment import Assignment
from loglin_teach.grading.submitted_cells import TABLES, name_of, with_tables
from loglin_teach.publish.notebooks import copy_missing

SETS = sorted(HOMEWORK.glob("*.ipynb"))
SECRET = "a secret for the tests"
STUDENTS = 15
each_set = pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)


def tables_of(notebook, name, student, secret=SECRET):
    return tables_cell(next(c.source for c in notebook.cells if name_of(c) == TABLES), secret, name, student)


def solve(notebook, tables):
    """The variables that a notebook's answer cells leave behind."""
    space = {}
    exec(tables, space)
    for cell in notebook.cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            exec(cell.source, space)
    return space


@pytest.fixture
def marks(monkeypatch):
    def of(notebook, tables, answers):
        shown = []
        monkeypatch.setattr("sys.displayhook", shown.append)
        for cell in notebook.cells:
            if cell.metadata.get("nbgrader", {}).get("grade"):
                run_apart(tables, cell.source, answers)
        return shown

    return of


def test_there_is_a_set_for_each_core_chapter():
    assert [path.name[:4] for path in SETS] == [f"hw{number}_" for number in range(1, 7)]


@each_set
def test_solutions_earn_full_marks_on_every_students_tables(path, marks):
    notebook = nbformat.read(path, 4)
    points = [
        c.metadata.nbgrader.points for c in notebook.cells if c.metadata.get("nbgrader", {}).get("grade")
    ]
    assert sum(points) == 20
    drawn = [tables_of(notebook, path.stem, str(student)) for student in range(STUDENTS)]
    answers = [solve(notebook, tables) for tables in drawn]
    for tables, own in zip(drawn, answers, strict=True):
        assert marks(notebook, tables, own) == points
    assert len({tables.partition("\n")[2] for tables in drawn}) == STUDENTS
    copied = [sum(marks(notebook, tables, answers[0])) for tables in drawn[1:6]]
    assert sum(copied) / 5 < 10


@each_set
def test_nbgrader_releases_no_solution_and_gives_the_solutions_full_marks(path, marks):
    assignment = Assignment(path)
    tables = tables_of(assignment.source, path.stem, "007")
    released = with_tables(assignment.blank, tables)
    text = nbformat.writes(released)
    assert not any(word in text for word in ("SOLUTION", "HIDDEN", "homework.mark", "homework.draw", SECRET))
    assert marks(assignment.source, tables, solve(released, tables)) == [0] * len(assignment.points)
    cells = [(name_of(c), c.cell_type, c.source) for c in assignment.source.cells if name_of(c) != TABLES]
    assert assignment.grade(cells, tables).marks == assignment.points


def test_tables_depend_on_the_secret_the_set_and_the_id_alone():
    notebook = nbformat.read(SETS[0], 4)
    first = tables_of(notebook, "hw1", "007")
    assert first == tables_of(notebook, "hw1", "007")
    others = [tables_of(notebook, *key) for key in [("hw1", "7"), ("hw2", "007"), ("hw1", "007", "other")]]
    assert len({tables.partition("\n")[2] for tables in [first, *others]}) == 4


def test_a_right_answer_that_rounds_to_a_known_mistake_keeps_its_marks():
    part = (2, ll.Exercise.number(169.67, {170: "That is the observed count."}))
    assert [homework.mark({"x": x}, x=part) for x in (170, 172, ..., object())] == [2, 0, 0, 0]


def test_a_draw_that_can_never_succeed_is_refused():
    with pytest.raises(ll.LoglinError, match="Raise n"):
        homework.draw({"a": ["x", "y"]}, "a", n=(4, 9))


def test_start_hands_out_no_homework(tmp_path):
    copied = copy_missing(tmp_path)
    assert copied
    assert not any("BEGIN HIDDEN TESTS" in path.read_text(encoding="utf-8") for path in copied)
