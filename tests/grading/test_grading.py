"""Release a set to a class, and mark the answers that its notebooks recorded."""

import copy
import json
import os
import subprocess
import sys

import nbformat
import openpyxl
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency
from students import SECRET, Classroom, cell, run, small_set

import loglin_teach as ll
from loglin_teach.cli import main
from loglin_teach.course.homework.marks import verdict
from loglin_teach.course.homework.plain_data import from_plain
from loglin_teach.course.homework.recording import RECORD
from loglin_teach.grading import grade

FULL = [3, 4, 3, 2, 3, 2, 3]
IDS = [
    "007", "blank", "Zoë K", "copier", "=1+1", "twice", "1e5", "../absent", "double", "unrun", "edited",
    "rerun", "cleared", "spy", "forger", "skipper", "speller",
]  # fmt: skip


def answer(notebook, question):
    return cell(notebook, f"hw1_q{question}_answer")


def record(notebook, question):
    return cell(notebook, f"hw1_q{question}").outputs[0].data[RECORD]


def travel(room, student):
    space = {}
    exec(cell(room.blank(student), "tables").source, space)
    return space["travel"]


def relabelled(room, notebook, student):
    """A run notebook, as if it were another student's: their tables, and the first one's answers."""
    notebook = copy.deepcopy(notebook)
    cell(notebook, "tables").source = cell(room.blank(student), "tables").source
    return notebook


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("class [é]"))
    assert room.release(IDS, "1") == 0
    name = room.name

    perfect = run(room.solved("007"))
    room.hand_in(perfect, f"{name}_007 (1).ipynb")
    room.hand_in(room.blank("007"), f".ipynb_checkpoints/{name}_007-checkpoint.ipynb")
    room.hand_in(run(room.blank("blank")), "blank/work.ipynb")
    room.hand_in(room.solved("unrun"), "unrun.ipynb")

    partly = room.solved("Zoë K")
    answer(partly, 2).source += "\ntravel_g2 = travel_x2"
    answer(partly, 3).source += "\nworst_cell = '<script>alert(1)</script><img src=//x>'"
    answer(partly, 5).source = "trial_p = 1 / 0"
    answer(partly, 7).source += "\nmistake = 'a'"
    room.hand_in(run(partly), "Zoe\u0308 K_4411_assignsubmission_file/work.ipynb")

    speller = room.solved("speller")
    answer(speller, 1).source += "\nexpected = ll.fit(travel.margin('mode', 'district')).expected"
    answer(speller, 2).source = "expected = np.asarray(expected).T\n" + answer(speller, 2).source
    answer(speller, 3).source += "\nworst_cell = tuple(worst_cell.upper().split())"
    answer(speller, 6).source += "\nscheme, g2_changes = 'Product-multinomial', False"
    room.hand_in(run(speller), "speller.ipynb")

    room.hand_in(relabelled(room, perfect, "copier"), f"{name}_copier.ipynb")
    room.hand_in(perfect, f"1e5/{name}_007.ipynb")

    edited, rerun, cleared = (
        relabelled(room, perfect, student) for student in ("edited", "rerun", "cleared")
    )
    answer(edited, 6).source += "\ng2_changes = 'yes'"
    edited.cells.insert(edited.cells.index(answer(edited, 7)) + 1, nbformat.v4.new_code_cell("mistake = 'a'"))
    answer(rerun, 6).execution_count = 99
    cell(cleared, "hw1_q6").outputs = []
    for notebook, student in [(edited, "edited"), (rerun, "rerun"), (cleared, "cleared")]:
        room.hand_in(notebook, f"{student}.ipynb")

    twice = run(room.solved("twice"))
    at = twice.cells.index(answer(twice, 2))
    twice.cells[at + 1 : at + 1] = [
        answer(room.blank("twice"), 2),
        nbformat.v4.new_code_cell("travel_g2 == 3"),
    ]
    room.hand_in(twice, "smith_31_88_twice-1.ipynb")

    skipper = relabelled(room, perfect, "skipper")
    for part in ("hw1_q7_answer", "hw1_q7"):
        cell(skipper, part).update(cell(room.blank("skipper"), part))
    room.hand_in(skipper, "skipper.ipynb")

    spy = relabelled(room, perfect, "spy")
    theft = (
        f"open({str(room.folder / 'stolen')!r}, 'w').write(open({str(room.course / 'secret.txt')!r}).read())"
    )
    spy.cells.append(nbformat.v4.new_code_cell(theft))
    room.hand_in(spy, "spy.ipynb")

    forger = relabelled(room, perfect, "forger")
    record(forger, 1)["answers"] = {"village_bus": 10**400, "expected": {"levels": 3, "values": [[["x"]]]}}
    record(forger, 2)["answers"] = {
        "travel_g2": "x" * 10**6,
        "travel_x2": {"unreadable": "<b>"},
        "travel_df": 6,
    }
    record(forger, 6)["answers"]["scheme"] = f"__import__('os').system({theft!r})"
    room.hand_in(forger, "forger.ipynb")

    (room.inbox / f"{name}_%3D1%2B1.ipynb").write_text(json.dumps(perfect)[:900], encoding="utf-8")
    room.hand_in(room.blank("double"), "double/first.ipynb")
    room.hand_in(room.solved("double"), "double/second.ipynb")
    room.hand_in(perfect, "stranger.ipynb")
    room.hand_in(perfect, "007 and copier.ipynb")
    return room


@pytest.fixture(scope="module")
def rows(room):
    def no_programs(*_, **__):
        raise AssertionError("Grading started a program.")

    before = {path: path.read_bytes() for path in room.inbox.rglob("*.ipynb")}
    (room.course / "grades" / room.name / "run-1").mkdir(parents=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subprocess, "Popen", no_programs)
        results = room.grade()
    assert before == {path: path.read_bytes() for path in room.inbox.rglob("*.ipynb")}
    assert results.folder.name == "run-2" and not list(results.folder.with_name("run-1").iterdir())
    return results


@pytest.mark.parametrize(
    ("student", "marks", "note"),
    [
        ("007", FULL, ""),
        ("speller", FULL, ""),
        ("blank", [0] * 7, ""),
        ("Zoë K", [3, 2, 2, 2, 0, 2, 2], ""),
        ("twice", FULL, "hw1_q2_answer was duplicated"),
    ],
)
def test_marks(rows, student, marks, note):
    row = rows[student]
    assert rows.marks(student) == marks
    assert (row["status"], float(row["total"]), float(row["out_of"])) == ("graded", sum(marks), 20)
    assert note in row["notes"] if note else not row["notes"]


def test_nothing_that_a_student_wrote_is_run(room, rows):
    assert rows["spy"]["status"] == rows["forger"]["status"] == "graded"
    assert not (room.folder / "stolen").exists()
    assert not any(SECRET.encode() in path.read_bytes() for path in rows.folder.rglob("*.*"))
    assert [rows.marks("forger")[i] for i in (0, 1, 5)] == [0, 1, 1]
    assert len(rows.page("forger")) < 100_000


@pytest.mark.parametrize("student", ["copier", "1e5"])
def test_copied_answers_earn_only_the_marks_that_do_not_depend_on_the_tables(room, rows, student):
    first, second, third, fourth, fifth, sixth, seventh = rows.marks(student)
    own, copied = (chi2_contingency(travel(room, owner).counts).statistic for owner in (student, "007"))
    lucky = copied == pytest.approx(own, rel=0.005)  # two tables can have the same X² by chance
    assert (first, second, fourth, sixth, seventh) == (0, 1 + lucky, 0, 2, 1) and third <= 1 and fifth <= 1
    assert ("held the tables of '007'" in rows[student]["notes"]) == (student == "1e5")


def test_what_cannot_be_graded_is_reported_without_a_total(rows):
    assert {key: row["status"] for key, row in rows.items() if not row["total"]} == {
        "'=1+1": "corrupt",
        "../absent": "missing",
        "double": "double",
        "stranger.ipynb": "unknown",
        "007 and copier.ipynb": "unknown",
        "unrun": "not run",
        "cleared": "not run",
        "edited": "stale",
        "rerun": "stale",
    }
    assert rows.marks("unrun") == [None] * 7
    assert [mark is None for mark in rows.marks("edited")] == [False] * 5 + [True] * 2
    assert "'hw1_q6', 'hw1_q7'" in rows["edited"]["notes"]


def test_a_question_that_was_skipped_is_simply_unanswered(rows):
    assert (rows["skipper"]["status"], rows.marks("skipper")[-1]) == ("graded", 0)


def test_ids_stay_text(rows):
    lines = (rows.folder / "grades.csv").read_text(encoding="utf-8").splitlines()[1 : len(IDS) + 1]
    assert [line.split(",")[0] for line in lines] == [f'"{id}"'.replace("=", "'=") for id in IDS]
    column = openpyxl.load_workbook(rows.folder / "grades.xlsx").active["A"][1 : len(IDS) + 1]
    assert [(cell.value, cell.data_type) for cell in column] == [(id, "s") for id in IDS]


def test_feedback_explains_on_the_students_own_table_and_holds_only_text(room, rows):
    page = BeautifulSoup(rows.page("Zoë K"), "html.parser")
    assert "Zoë K" in page.header.text and "13 of 20" in page.header.text
    assert page.select_one("meta[name=viewport]") and page.select("math")
    assert [link.text for link in page.select("nav a")][:2] == ["Q1: 3/3", "Q2: 2/4"]
    fit, second = ll.fit(travel(room, "Zoë K")), page.select_one("#q2")
    assert f"Your answer: {fit.x2:.5g}" in second.text and "That is Pearson's X²" in second.text
    assert f"→ travel_g2 = {fit.g2:.5g}" in second.select_one("details[open]").text
    assert "Reread chapter 1, “How far off is the model?”" in second.text
    assert "<script>alert(1)" in page.text
    assert not page.select("script, img, link, iframe, [src], a:not([href^='#'])")


def test_the_summary_says_what_to_reteach(rows):
    page = BeautifulSoup((rows.folder / "summary.html").read_text(encoding="utf-8"), "html.parser")
    graded = [student for student, row in rows.items() if row["status"] == "graded"]
    assert f"{len(graded)} graded" in page.text and "2 stale" in page.text
    mean = sum(rows.marks(student)[1] for student in graded) / len(graded)
    assert f"{mean:.1f} of 4" in page.select(".by-question tr")[1].text
    assert "left blank by 2" in page.select(".by-question tr")[4].text  # by blank and by Zoë K
    assert f"1 of {len(graded)} on travel_g2: That is Pearson's X²" in page.text


def test_before_hand_in_a_student_sees_how_each_answer_was_read(room):
    notebook = room.blank("007")
    answer(notebook, 1).source = "village_bus, expected = '61.7%', [1, 2, 3]"
    answer(notebook, 3).source = "worst_cell, worst_residual = ('Bus', 'center'), print"
    answer(notebook, 6).source = "scheme, g2_changes = 'binomial', ..."
    shown = "\n".join(out.data["text/plain"] for c in run(notebook).cells for out in c.get("outputs", []))
    assert "village_bus is read as 0.617" in shown and "worst_cell is read as 'centre bus'" in shown
    assert "This asks for 3 × 4 numbers, and you gave 3 numbers." in shown
    assert "worst_residual cannot be marked as it stands. It is a builtin_function" in shown
    assert "Answer with one of 'multinomial', 'poisson', 'product multinomial'." in shown
    assert "g2_changes is still to answer" in shown and "✓" not in shown and "✗" not in shown


def test_an_interrupted_run_keeps_its_marks_and_says_so(room, monkeypatch, capsys):
    def stop_at_the_third(assignment, key, student, marked):
        if student == IDS[2]:
            raise KeyboardInterrupt
        return ""

    monkeypatch.setattr(grade, "feedback_page", stop_at_the_third)
    assert main(room.command()) == 130
    results, said = room.results(), capsys.readouterr()
    assert [results[student]["status"] for student in IDS[:4]] == ["graded"] * 2 + ["interrupted"] * 2
    assert str(results.folder) in said.out and "Interrupted" in said.err


ANSWER = ("a", "x = y = z = ...\n### BEGIN SOLUTION\nx, y, z = 1, 2, 3\n### END SOLUTION", {"solution": True})
PARTS = "x=(0.7, ll.Exercise.number(1)), y=(0.2, ll.Exercise.number(2)), z=(0.1, ll.Exercise.number(3))"
TEST = (
    "q",
    f"### BEGIN HIDDEN TESTS\nhomework.mark(globals(), {PARTS})\n### END HIDDEN TESTS",
    {"grade": True, "points": 1},
)


def test_fractions_of_a_mark_add_up_and_a_narrow_console_loses_nothing(tmp_path):
    room = Classroom(tmp_path, small_set(tmp_path / "small.ipynb", ANSWER, TEST))
    assert room.release(["Łukasz"]) == 0
    room.hand_in(run(room.solved("Łukasz")), "Łukasz.ipynb")
    command = [sys.executable, "-m", "loglin_teach", *room.command()]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True
    )
    assert rb"\u0141ukasz: 1 of 1." in done.stdout and room.results()["Łukasz"]["total"] == "1.0"


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=12)
    | st.sampled_from(["[AG]", "1/0", "5%"]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["levels", "values", "number", "unreadable"]), inner)
    ),
)
BERKELEY = ll.load("ucb_admissions")
EXERCISES = [
    ll.Exercise.number(2.5),
    ll.Exercise.number([1, 2]),
    ll.Exercise.expected(ll.fit(BERKELEY)),
    ll.Exercise.model(BERKELEY, "[AD][GD]"),
    ll.Exercise.choice("AV", {"product multinomial": ""}),
]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(JSON)
def test_any_recorded_data_gets_a_verdict(data):
    for exercise in EXERCISES:
        assert verdict(exercise, from_plain(data)).status in ("right", "wrong", "unanswered")
