"""The chapters keep their form, and every folded solution passes its check."""

import contextlib
import io
import re

import nbformat
import pytest

import loglin_teach as ll
from loglin_teach.course.numbered_exercises import exercises
from loglin_teach.publish.notebooks import WIDGET_VIEW, chapters

each_chapter = pytest.mark.parametrize("path", chapters(), ids=lambda path: path.stem)
FOLDED = re.compile(r"<details>.*?</details>", re.DOTALL)
PYTHON = re.compile(r"```python\n(.*?)```", re.DOTALL)


def cells(path):
    return nbformat.read(path, as_version=4).cells


@each_chapter
def test_solutions_pass_and_blank_answers_stay_quiet(path, monkeypatch, tmp_path):
    replies, check = [], ll.check

    def recording(number, answer):
        replies.append((number, check(number, answer).status))

    monkeypatch.setattr(ll, "check", recording)
    monkeypatch.chdir(tmp_path)
    names, blank, solved = {"display": repr}, [], []
    with contextlib.redirect_stdout(io.StringIO()):
        for cell in cells(path):
            is_code = cell.cell_type == "code"
            for source in [cell.source] if is_code else PYTHON.findall("".join(FOLDED.findall(cell.source))):
                # A solution runs in a copy, so that nothing later can depend on a student having run it.
                exec(source, names if is_code else dict(names))
            (blank if is_code else solved).extend(replies)
            replies.clear()
    numbers = {number for number in exercises() if number.split(".")[0].zfill(2) == path.name[:2]}
    assert set(solved) == {(number, "right") for number in numbers}
    assert set(blank) == {(number, "unanswered") for number in numbers}


@pytest.mark.parametrize("number", exercises())
def test_every_listed_mistake_gets_its_feedback(number):
    exercise = exercises()[number]()
    assert exercise.hints
    assert ll.check(number, exercise.answer).status == "right"
    for slip, feedback in exercise.mistakes:
        reply = exercise.check(slip)
        assert (reply.status, reply.message) == ("wrong", feedback)


@each_chapter
def test_stored_outputs_are_tidy(path):
    code = [cell for cell in cells(path) if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        assert WIDGET_VIEW not in output.get("data", {})
    text = path.read_text(encoding="utf-8")
    assert not re.search(r"nbval[-_](skip|ignore)", text, re.IGNORECASE)
    assert str(path.parent.parent) not in text


@each_chapter
def test_form(path):
    code = [cell.source for cell in cells(path) if cell.cell_type == "code"]
    prose = "\n".join(cell.source for cell in cells(path) if cell.cell_type == "markdown")
    assert all(len([line for line in source.splitlines() if line.strip()]) <= 10 for source in code)
    for target in re.findall(r"\]\((\w+\.ipynb)", prose):
        assert (path.parent / target).exists()
    if "01" <= path.name[:2] <= "99":
        asked = re.findall(r"^### Exercise \d+\.\d", prose, re.MULTILINE)
        assert 5 <= len(asked) <= 8
        assert len(FOLDED.findall(prose)) >= len(asked)
        assert "```r\n" in prose
        assert any("statsmodels" in source for source in code)


@pytest.mark.parametrize(
    ("exercise", "answer", "reply"),
    [
        ("3.1", 7.8, "common odds ratio"),  # Agresti's alcohol × cigarette odds ratio under [AC][AM][CM]
        ("3.5", "[SP][SL]", "fixed the planted × length margin"),
        ("4.4b", 0.520, "three partial tests"),
        ("5.2", [4, 229.9], "swapped"),
        ("5.6", "quasi_symmetry", "Better still"),
        ("5.6", "crossings", "Better still"),
    ],
)
def test_a_slip_of_concept_is_named_and_not_taken_for_rounding(exercise, answer, reply):
    feedback = ll.check(exercise, answer)
    assert not feedback and reply in feedback.message
