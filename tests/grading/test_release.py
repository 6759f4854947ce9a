"""Releasing a set."""

import json
import shutil
import subprocess
import sys

import nbformat
import pytest
from paths import HOMEWORK, ROOT
from students import SECRET, Classroom, cell, small_set

from loglin_teach.grading.assignment import Assignment

SOURCE = HOMEWORK / "hw1_independence.ipynb"


def test_releasing_again_adds_students_and_keeps_the_rest(tmp_path, capsys):
    room = Classroom(tmp_path)
    assert room.release(["007", "blank"]) == 0
    out, source = room.course / "release" / room.name, room.course / "source" / SOURCE.name
    (out / f"{room.name}_007.ipynb").write_text("my own edits", encoding="utf-8")
    tables = cell(room.blank("blank"), "tables").source
    source.write_text(source.read_text(encoding="utf-8").replace("A town", "A city"), encoding="utf-8")
    assert room.release(["late", "007", "blank"], "1") == 0
    assert "Kept 1 edited" in capsys.readouterr().out
    assert (out / f"{room.name}_007.ipynb").read_text(encoding="utf-8") == "my own edits"
    assert (room.course / "secret.txt").read_text(encoding="utf-8") == SECRET
    again = room.blank("blank")
    assert cell(again, "tables").source == tables and "A city" in nbformat.writes(again)
    assert len(list((room.course / "release").rglob("*.ipynb"))) == 3

    source.write_text(source.read_text(encoding="utf-8").replace("600, 1200", "60, 120"), encoding="utf-8")
    assert room.release(["007"], "1") == 1
    assert "has changed since its release" in capsys.readouterr().err


def test_two_releases_at_once_both_reach_the_record(tmp_path):
    commands = []
    for group in "ab":
        (tmp_path / group).write_text("\n".join(f"{group}{i}" for i in range(5)), encoding="utf-8")
        commands.append(
            [
                sys.executable,
                "-m",
                "loglin_teach",
                "release",
                "1",
                tmp_path / group,
                "--course",
                tmp_path / "c",
            ]
        )
    assert [process.wait() for process in [subprocess.Popen(command) for command in commands]] == [0, 0]
    record = json.loads((tmp_path / "c" / "records" / f"{SOURCE.stem}.json").read_text(encoding="utf-8"))
    assert len(record["tables"]) == len(record["written"]) == 10


def test_a_set_whose_solutions_fail_is_not_released(tmp_path, capsys):
    broken = tmp_path / "mine.ipynb"
    broken.write_text(SOURCE.read_text(encoding="utf-8").replace("(3 - 1) * (4 - 1)", "12"), encoding="utf-8")
    assert Classroom(tmp_path, broken).release(["a"]) == 1
    assert "do not earn full marks in hw1_q2." in capsys.readouterr().err
    assert not (tmp_path / "course" / "release").exists()


@pytest.mark.parametrize(
    ("source", "flags"),
    [
        ("### BEGIN SOLUTION\nx = 1\n### END SOLUTION", {}),
        ("### BEGIN HIDDEN TESTS\nassert 1", {"grade": True, "points": 1}),
    ],
)
def test_a_set_that_would_show_a_solution_is_not_released(tmp_path, capsys, source, flags):
    assert Classroom(tmp_path, small_set(tmp_path / "leaky.ipynb", ("a", source, flags))).release(["a"]) == 1
    assert "would show students" in capsys.readouterr().err


def test_only_drawn_tables_are_called_invented(tmp_path):
    recipe = """import loglin_teach as ll
from loglin_teach.course import homework
real = ll.load("bartlett")
made = homework.draw({"a": ["x", "y"]}, "a", n=(50, 90))"""
    room = Classroom(tmp_path, small_set(tmp_path / "mixed.ipynb", tables=recipe))
    assert room.release(["a"]) == 0
    tables = cell(room.blank("a"), "tables").source
    assert tables.lower().count("invented") == 1 and "# Invented.\nmade = " in tables


def test_an_installation_without_the_sets_says_what_to_do(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("loglin_teach.resources.folder", lambda name: tmp_path / "absent")
    assert Classroom(tmp_path).release(["a"], "1") == 1
    assert "homework folder of the project's repository" in capsys.readouterr().err


def test_the_student_version_hides_what_nbgrader_hides(tmp_path):
    old = shutil.copytree(ROOT / "tests" / "grading" / "version_1" / "class", tmp_path / "class")
    assignment = Assignment(next(old.glob("source/*")))
    by_nbgrader = nbformat.read(next(old.glob("release/*/*")), 4)
    assert [c.source for c in by_nbgrader.cells if c.id != "tables"] == [
        source for name, source in assignment.blank.items() if name != "tables"
    ]
