"""Release a set to a class, and grade what a class hands in."""

import copy
import csv
import json
import shutil
import sys

import nbformat
import openpyxl
import psutil
import pytest
from paths import HOMEWORK

from loglin_teach.cli import main
from loglin_teach.grading.assignment import Assignment
from loglin_teach.grading.submitted_cells import name_of

NAME = "hw1_independence"
SOURCE = HOMEWORK / f"{NAME}.ipynb"
SOLUTIONS = {name_of(cell): cell.source for cell in nbformat.read(SOURCE, 4).cells}
FULL = [3, 4, 3, 2, 3, 2, 3]
IDS = ["007", "blank", "Zoë K", "copier", "looper", "=1+1", "twice", "crasher", "1e5", "../absent", "double"]


def cell(notebook, name):
    return next(cell for cell in notebook.cells if cell.id == name)


def answer(notebook, question):
    return cell(notebook, f"hw1_q{question}_answer")


def release(folder, ids, wanted="1"):
    (folder / "roster.txt").write_text("\n".join(ids), encoding="utf-8")
    return main(["release", wanted, str(folder / "roster.txt"), "--course", str(folder / "course")])


def literal_answers(notebook):
    """Solve a notebook, then replace its code with the values found."""
    space = {}
    exec(cell(notebook, "tables").source, space)
    for question in range(1, 8):
        source = answer(notebook, question).source
        exec(source, space)
        names = [line.split()[0] for line in source.splitlines() if line.endswith("= ...")]
        values = {name: getattr(space[name], "tolist", lambda name=name: space[name])() for name in names}
        answer(notebook, question).source = "\n".join(f"{name} = {value!r}" for name, value in values.items())
    return notebook


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class [é]")
    course, inbox = folder / "course", folder / "inbox"
    course.mkdir()
    (course / "secret.txt").write_text("a secret for the tests", encoding="utf-8")
    assert release(folder, IDS) == 0

    def blank(stem):
        return nbformat.read(course / "release" / NAME / f"{NAME}_{stem}.ipynb", 4)

    def solved(stem):
        notebook = blank(stem)
        for question in range(1, 8):
            answer(notebook, question).source = SOLUTIONS[f"hw1_q{question}_answer"]
        return notebook

    def hand_in(notebook, path):
        (inbox / path).parent.mkdir(parents=True, exist_ok=True)
        (inbox / path).write_text(json.dumps(notebook), encoding="utf-8")

    perfect = literal_answers(solved("007"))
    hand_in(perfect, f"{NAME}_007 (1).ipynb")
    hand_in(blank("007"), f".ipynb_checkpoints/{NAME}_007-checkpoint.ipynb")

    # Each of these earns full marks for a blank answer from nbgrader alone.
    idle = blank("blank")
    cell(idle, "hw1_q1").metadata.tags = ["skip-execution"]
    answer(idle, 2).source += "\n%config InteractiveShell.ast_node_interactivity = 'none'"
    hand_in(idle, "blank/work.ipynb")

    partly = solved("Zoë K")
    answer(partly, 2).source += "\ntravel_g2 = travel_x2"
    answer(partly, 5).source = "trial_p = 1 / 0"
    answer(partly, 7).source += "\nmistake = 'a'\nll = abs = globals = tickets = None"
    partly.cells.append(nbformat.v4.new_markdown_cell(r"$\frac{$ <script>alert(1)</script>"))
    hand_in(partly, "Zoe\u0308 K_4411_assignsubmission_file/work.ipynb")

    copier = literal_answers(solved("007"))
    cell(copier, "tables").source = cell(blank("copier"), "tables").source
    hand_in(copier, f"{NAME}_copier.ipynb")

    # A classmate's whole notebook with the id changed, and their tables pasted in again for good measure.
    edited = copy.deepcopy(perfect)
    cell(edited, "tables").source = cell(edited, "tables").source.replace("'007'", "'1e5'")
    edited.cells.insert(2, nbformat.v4.new_code_cell(cell(perfect, "tables").source))
    hand_in(edited, f"1e5/{NAME}_007.ipynb")

    looper = solved("looper")
    answer(looper, 3).source = "while True:\n    print('again' * 50)"
    hand_in(looper, "looper.ipynb")

    (inbox / f"{NAME}_%3D1%2B1.ipynb").write_text(json.dumps(solved("%3D1%2B1"))[:900], encoding="utf-8")

    twice = solved("twice")
    at = twice.cells.index(answer(twice, 2))
    twice.cells[at + 1 : at + 1] = [answer(blank("twice"), 2), cell(twice, "hw1_q2")]
    twice.cells.remove(cell(twice, "hw1_q6"))
    hand_in(twice, "smith_31_88_twice-1.ipynb")

    crasher = solved("crasher")
    answer(crasher, 4).source = "import os\nos._exit(1)"
    hand_in(crasher, "crasher.ipynb")

    hand_in(blank("double"), "double/first.ipynb")
    hand_in(solved("double"), "double/second.ipynb")
    hand_in(perfect, "stranger.ipynb")
    hand_in(perfect, "007 and copier.ipynb")

    before = {path: path.read_bytes() for path in inbox.rglob("*.ipynb")}
    (course / "grades" / NAME / "run-1").mkdir(parents=True)
    children = set(psutil.Process().children(recursive=True))
    assert main(["grade", "1", str(inbox), "--course", str(course), "--cell-seconds", "10"]) == 0
    assert set(psutil.Process().children(recursive=True)) <= children
    assert before == {path: path.read_bytes() for path in inbox.rglob("*.ipynb")}
    assert not list((course / "grades" / NAME / "run-1").iterdir())
    return course / "grades" / NAME / "run-2"


@pytest.fixture(scope="module")
def rows(graded):
    with (graded / "grades.csv").open(encoding="utf-8", newline="") as file:
        return {row["id"] or row["file"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize(
    ("student", "marks", "note"),
    [
        ("007", FULL, ""),
        ("blank", [0] * 7, ""),
        ("Zoë K", [3, 2, 3, 2, 0, 2, 2], "hw1_q5_answer raised ZeroDivisionError"),
        ("looper", [3, 4, 0, 2, 3, 2, 3], "hw1_q3_answer ran out of time"),
        ("twice", FULL, "hw1_q2_answer was duplicated"),
        ("crasher", [3, 4, 3, 0, 3, 2, 3], "hw1_q4_answer ended the kernel"),
    ],
)
def test_marks(rows, student, marks, note):
    row = rows[student]
    assert [float(row[f"hw1_q{question}"]) for question in range(1, 8)] == marks
    assert (row["status"], float(row["total"]), float(row["out_of"])) == ("graded", sum(marks), 20)
    assert note in row["notes"] if note else not row["notes"]


@pytest.mark.parametrize("student", ["copier", "1e5"])
def test_copied_answers_earn_only_the_marks_that_do_not_depend_on_the_tables(graded, rows, student):
    record = json.loads((graded.parents[2] / "records" / f"{NAME}.json").read_text(encoding="utf-8"))
    own, theirs = {}, {}
    for space, owner in [(own, student), (theirs, "007")]:
        exec(
            "\n".join([record["tables"][owner], *(SOLUTIONS[f"hw1_q{q}_answer"] for q in range(1, 8))]), space
        )
    lucky = [own[name] == theirs[name] for name in ("worst_cell", "verdict")]
    marks = [float(rows[student][f"hw1_q{question}"]) for question in range(1, 8)]
    assert marks == [0, 1, lucky[0], 0, lucky[1], 2, 1]
    assert ("held the tables of '007'" in rows[student]["notes"]) == (student == "1e5")


def test_what_cannot_be_graded_is_reported_without_a_mark(rows):
    ungraded = {key: row["status"] for key, row in rows.items() if not row["total"]}
    assert ungraded == {
        "'=1+1": "corrupt",
        "../absent": "missing",
        "double": "double",
        "stranger.ipynb": "unknown",
        "007 and copier.ipynb": "unknown",
    }


def test_ids_stay_text(graded):
    lines = (graded / "grades.csv").read_text(encoding="utf-8").splitlines()[1 : len(IDS) + 1]
    assert [line.split(",")[0] for line in lines] == [f'"{id}"'.replace("=", "'=") for id in IDS]
    column = openpyxl.load_workbook(graded / "grades.xlsx").active["A"][1 : len(IDS) + 1]
    assert [(cell.value, cell.data_type) for cell in column] == [(id, "s") for id in IDS]


def test_feedback_explains_and_needs_no_network(graded):
    assert len(list((graded / "feedback").iterdir())) == 8
    page = (graded / "feedback" / f"{NAME}_Zoë K.html").read_text(encoding="utf-8")
    assert "Score: 14.0 / 20.0" in page and "That is Pearson" in page and "<math" in page
    assert page.index("default-src 'none'") < page.index("<script")
    assert (graded / "feedback" / f"{NAME}_looper.html").stat().st_size < 3_000_000


def test_tests_left_unrun_at_the_notebooks_time_limit_earn_nothing():
    assignment = Assignment(SOURCE, cell_seconds=600, notebook_seconds=1)
    result = assignment.grade([("hw1_q1_answer", "code", "while True: pass")], "pass")
    assert list(result.marks.values()) == [0] * 7
    assert any("ran past 1 seconds" in note for note in result.notes)


def test_a_cell_that_exits_or_ignores_interrupts_is_left_out(tmp_path):
    def tagged(new, source, name, **flags):
        flags = {"grade": False, "solution": False, "locked": False, "schema_version": 3} | flags
        return new(source, metadata={"nbgrader": {"grade_id": name, **flags}})

    code, text = nbformat.v4.new_code_cell, nbformat.v4.new_markdown_cell
    cells = [
        tagged(code, "pass", "tables", locked=True),
        tagged(code, "assert x == 1", "test", grade=True, points=2),
        tagged(text, "Because.", "essay", grade=True, solution=True, points=3),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "small.ipynb")
    stubborn = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: pass"
    work = [(None, "code", "exit()"), (None, "code", stubborn), (None, "code", "x = 1")]
    children = set(psutil.Process().children(recursive=True))
    result = Assignment(tmp_path / "small.ipynb", 3).grade([*work, ("essay", "markdown", "Why not?")], "pass")
    assert result.marks == {"test": 2, "essay": None}
    assert "ended the kernel" in result.notes[-2] and "could not be interrupted" in result.notes[-1]
    assert set(psutil.Process().children(recursive=True)) <= children


def test_releasing_again_adds_students_and_keeps_the_rest(graded, tmp_path, capsys):
    course = shutil.copytree(graded.parents[2], tmp_path / "course")
    out, source = course / "release" / NAME, course / "source" / SOURCE.name
    (out / f"{NAME}_007.ipynb").write_text("my own edits", encoding="utf-8")
    tables = cell(nbformat.read(out / f"{NAME}_blank.ipynb", 4), "tables").source
    source.write_text(source.read_text(encoding="utf-8").replace("A town", "A city"), encoding="utf-8")
    assert release(tmp_path, ["late", *IDS]) == 0
    assert "Kept 1 edited" in capsys.readouterr().out
    assert (out / f"{NAME}_007.ipynb").read_text(encoding="utf-8") == "my own edits"
    assert (course / "secret.txt").read_text(encoding="utf-8") == "a secret for the tests"
    again = nbformat.read(out / f"{NAME}_blank.ipynb", 4)
    assert cell(again, "tables").source == tables and "A city" in nbformat.writes(again)
    assert len(list(out.glob("*.ipynb"))) == len(list((course / "release").rglob("*.ipynb"))) == len(IDS) + 1

    source.write_text(source.read_text(encoding="utf-8").replace("600, 1200", "60, 120"), encoding="utf-8")
    assert release(tmp_path, IDS) == 1
    assert "has changed since its release" in capsys.readouterr().err


def test_a_set_whose_solutions_fail_is_not_released(tmp_path, capsys):
    broken = tmp_path / "mine.ipynb"
    broken.write_text(SOURCE.read_text(encoding="utf-8").replace("(3 - 1) * (4 - 1)", "12"), encoding="utf-8")
    assert release(tmp_path, ["a"], str(broken)) == 1
    assert "do not earn full marks in hw1_q2." in capsys.readouterr().err
    assert not (tmp_path / "course" / "release").exists()


def test_an_installation_without_the_sets_or_nbgrader_says_what_to_do(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("loglin_teach.resources.folder", lambda name: tmp_path / "absent")
    assert release(tmp_path, ["a"]) == 1
    assert "homework folder of the project's repository" in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "nbgrader", None)
    assert release(tmp_path, ["a"]) == 1
    assert "grading extra" in capsys.readouterr().err
