"""Exercises as widgets, and the progress that they leave."""

import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import loglin_teach as ll
from loglin_teach.course.answers.predictions import PREDICTIONS
from loglin_teach.course.answers.written import HINTS
from loglin_teach.course.exercise_text import wordings
from loglin_teach.course.folder import chapters
from loglin_teach.course.judges import Choices, Numbers
from loglin_teach.course.numbered_exercises import exercises
from loglin_teach.course.progress_file import NAME, record
from loglin_teach.publish.notebooks import copy_missing, left_off

NUMBERS = [number for path in chapters() for number in wordings(path)]


@pytest.fixture
def course(tmp_path, monkeypatch):
    copy_missing(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def give(question, name, answer):
    judge = question.parts[name].judge
    if isinstance(judge, Choices):
        question.choices[answer].click()
        return
    typed = (
        ", ".join(f"{x:.6g}" for x in np.ravel(answer)) if isinstance(judge, Numbers) else answer.formula()
    )
    question.boxes[name].value = typed
    question.boxes[name].submit.click()


@pytest.mark.parametrize("number", [*NUMBERS, *PREDICTIONS, "1.5b"])
def test_every_exercise_can_be_asked_hinted_and_answered(number):
    question = ll.ask(number)
    assert not re.search(r"Solution|in quotes\.|answer = \.\.\.", question.view)
    assert number in PREDICTIONS or "Hint 1 of" in ll.hint(number).message
    assert set(question.options) <= set(question.choices)
    for name, part in question.parts.items():
        give(question, name, part.answer)
        assert question.replies[name]
    if not question.parts:
        question.boxes[""].submit.click()
        assert "Write your own answer first" in question.view
        question.boxes[""].value = "Because."
        question.boxes[""].submit.click()
    assert ("Solution" in question.view) == (number not in PREDICTIONS)


def test_the_chapters_and_the_checks_list_the_same_exercises():
    assert set(NUMBERS) == {number.rstrip("ab") for number in [*exercises(), *HINTS]}


def test_the_solution_waits_for_a_real_try():
    question = ll.ask("1.3")
    for typed, tried in ("", False), ("eight", False), ("14", True):
        question.boxes["1.3"].value = typed
        question.boxes["1.3"].submit.click()
        question.solution_button.click()
        assert ("Solution" in question.view) == tried
    question.hint_button.click()
    assert "cells minus the parameters" in question.view


def test_choices_are_shuffled():
    first = {re.search("<button.*?>(.*?)</button>", ll.ask("9.1").controls_html)[1] for _ in range(40)}
    assert len(first) == 3


def test_practice_and_an_instructors_own_question():
    problem = ll.practice("df", seed=1)
    question = problem.ask()
    give(question, "", problem.exercise.answer)
    assert problem.worked in repr(question).replace("-", "−")
    own = ll.ask(ll.Exercise.choice("<b>yes", {"no": "Look again."}, question="Is <i> text?"))
    own.choices["no"].click()
    assert "Look again." in own.view and not re.search("<[bi]>", own.view + own.controls_html)


@pytest.mark.parametrize(
    ("right", "given", "passes"),
    [
        (9.57, 9.6, True),
        (-51.4, -51, True),
        (16.7, 17, True),
        (1.03, 1, False),
        (1.03, 1.0, True),
        (9.57, 10.5, False),
    ],
)
def test_two_figures_correctly_rounded_are_enough(right, given, passes):
    assert bool(ll.Exercise.number(right).check(given)) == passes


def test_too_few_figures_are_named():
    assert "rounded too far" in ll.Exercise.number(0.0347).check(0.03).message


def test_progress_is_kept_in_the_course_folder(course):
    ll.check("1.1", ...)
    assert not (course / NAME).exists() and left_off(course) == "00_start_here.ipynb"
    ll.check("1.3", 14), ll.check("1.3", 8), ll.check("1.3", 0), ll.check("0.2", 3)
    ll.ask("3.6").choices["b"].click()
    assert (ll.progress().done, ll.progress().revisit) == (["1.3", "3.6"], ["0.2"])
    assert re.search(r"1\. Independence +1 of 9", repr(ll.progress()))
    assert left_off(course) == "03_three_way_tables.ipynb"


def test_nothing_is_kept_elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert ll.check("1.3", 8) and not list(tmp_path.iterdir()) and "this is not one" in repr(ll.progress())


def test_damage_and_two_kernels_lose_nothing(course):
    ll.check("1.3", 8)
    with (course / NAME).open("ab") as file:
        file.write(b'\n\xff\0{"a": 1}\n7\n["0.1", "ri')
    numbers = list(exercises())[10:]
    with ThreadPoolExecutor(4) as kernels:
        list(kernels.map(lambda number: record(number, "right"), numbers))
    assert set(ll.progress().done) == {"1.3", *numbers}
