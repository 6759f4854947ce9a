"""The chapters keep their form, and every folded solution passes its check."""

import re

import nbformat
import pytest
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from reading_chapters import FOLDED, cells, worked

import loglin_teach as ll
from loglin_teach.course.exercise_text import chapter_key, wordings
from loglin_teach.course.folder import chapters
from loglin_teach.course.judges import Choices
from loglin_teach.course.numbered_exercises import exercises, is_prediction, questions_of
from loglin_teach.publish.notebooks import WIDGET_VIEW

ACTION = re.compile(r"ll\.(ask|check|explore|practice|widgets\.\w+)\(")
ASKED = re.compile(r'll\.ask\(\s*"([^"]+)"')


def each(pattern):
    paths = [path for path in chapters() if re.fullmatch(pattern, chapter_key(path))]
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


each_notebook, each_lesson, each_full_chapter = each(".*"), each(r"\d\db?"), each(r"(?!00)\d\d")


def sources(path, kind):
    return [cell.source for cell in cells(path) if cell.cell_type == kind]


def words(markdown):
    """Those that must be read: not what is folded, nor code, nor a displayed formula."""
    text = re.sub(r"```.*?```|\$\$.*?\$\$|\]\(.*?\)", " ", FOLDED.sub(" ", markdown), flags=re.DOTALL)
    return len([word for word in text.split() if re.search(r"\w", word)])


@each_notebook
def test_solutions_pass_and_blank_answers_stay_quiet(path):
    checked = set(questions_of(chapter_key(path)).checked)
    asked = ASKED.findall("\n".join(sources(path, "code")))
    in_code = checked - set(asked)
    assert len(asked) == len(set(asked)) and set(asked) <= checked
    assert set(worked(path).solved) == {(number, "right") for number in in_code}
    assert set(worked(path).blank) == {(number, "unanswered") for number in in_code}


@each_lesson
def test_every_listed_mistake_gets_its_feedback(path):
    for number, build in questions_of(chapter_key(path)).checked.items():
        exercise = build()
        assert exercise.hints or is_prediction(number), number
        assert exercise.mistakes, number
        assert ll.check(number, exercise.answer).status == "right", number
        for slip, feedback in exercise.mistakes:
            reply = exercise.check(slip)
            assert (reply.status, reply.message) == ("wrong", feedback), number


@each_lesson
def test_questions_are_whole(path):
    checked, written, _ = questions_of(chapter_key(path))
    asked = ASKED.findall("\n".join(sources(path, "code")))
    for number, build in checked.items():
        exercise = build()
        if number in asked or re.search(r"\.[pqr]", number):
            assert exercise.question and exercise.why, number
        if is_prediction(number):
            assert isinstance(exercise.judge, Choices), number
        if isinstance(exercise.judge, Choices):
            assert number in asked, number
            assert all(
                len(exercise.options.get(key, key)) > 1 or key.isdigit() or key.isupper()
                for key in exercise.judge.options
            ), number
        assert not re.search(r"`|\*\*[A-Za-z]|\$\\", exercise.question + exercise.why), (
            f"{number} is plain text"
        )
    numbered = {number.rstrip("abcd") for number in [*checked, *written] if re.search(r"\.\d", number)}
    assert numbered == set(wordings(path))


def test_there_are_three_hundred_checked_questions():
    assert len([number for number in exercises() if not is_prediction(number)]) > 300


@each_lesson
def test_the_student_acts_every_four_hundred_words(path):
    stretch = 0
    for cell in cells(path):
        if cell.cell_type == "code":
            stretch = 0 if ACTION.search(cell.source) else stretch
        else:
            stretch = 0 if "your-answer" in cell.metadata.get("tags", []) else stretch + words(cell.source)
        assert stretch <= 400, cell.source[:80]


@each_notebook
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


@each_notebook
def test_cells_are_short_or_folded(path):
    for cell in (cell for cell in cells(path) if cell.cell_type == "code"):
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            assert cell.source.startswith("# "), "JupyterLab shows a folded cell's first line"
        else:
            assert len([line for line in cell.source.splitlines() if line.strip()]) <= 10, cell.source


@each_notebook
def test_links_lead_to_a_chapter_and_its_section(path):
    for name, anchor in re.findall(r"\]\((\w+\.ipynb)(?:#([^)]+))?\)", "\n".join(sources(path, "markdown"))):
        headings = re.findall(r"^#+ (.*)", "\n".join(sources(path.parent / name, "markdown")), re.MULTILINE)
        assert not anchor or anchor in [heading.replace(" ", "-") for heading in headings]


@each_lesson
def test_figures_state_their_finding(path):
    shown = [getattr(value, "then", value) for value in worked(path).shown]
    for value in (part for item in shown for part in (item if isinstance(item, list) else [item])):
        assert not isinstance(value, Axes), f"{value} has no headline"
        assert not isinstance(value, Figure) or value.get_suptitle(), f"{value} has no headline"


@each_full_chapter
def test_form(path):
    prose, key = "\n\n".join(sources(path, "markdown")), chapter_key(path)
    checked, written, _ = questions_of(key)
    asked = ASKED.findall("\n".join(sources(path, "code")))
    assert 2000 <= words(prose) + sum(words(checked[number]().question) for number in asked) <= 3000
    assert 5 <= len(wordings(path)) <= 8 and set(written) & set(wordings(path))
    assert 2 <= len([number for number in checked if ".r" in number]) <= 3
    assert any(map(is_prediction, checked))
    assert "## Summary" in prose and "```r\n" in prose
    assert any("statsmodels" in source for source in sources(path, "code"))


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


def test_a_solution_has_its_cell_to_itself():
    """Or else a double click on the next question would show it."""
    sources = [cell.source for path in chapters() for cell in nbformat.read(path, 4).cells]
    solutions = [text for text in sources if "<summary>Solution" in text or "<summary>Model answer" in text]
    assert len(solutions) > 100
    assert not [text for text in solutions if not text.strip().endswith("</details>")]


def test_code_in_a_fold_stands_clear_of_what_follows():
    """Inside a fold, JupyterLab gives code no margin. An empty paragraph supplies one."""
    texts = [text for path in chapters() for text in sources(path, "markdown")]
    folds = [fold for text in texts for fold in FOLDED.findall(text) if "```" in fold]
    assert len(folds) > 100
    assert not [fold for fold in folds if re.search(r"\n```\n\n(?!</details>|<p></p>)", fold)]
