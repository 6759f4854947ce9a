"""Each student's feedback page, and the summary of the class."""

import re
from collections import Counter
from functools import cache
from html import escape
from pathlib import Path
from statistics import mean, median
from typing import Any, NamedTuple

from ..errors import LoglinError
from ..tables.table import Table
from ..views import display
from ..views.html import html
from ..views.markdown import to_html
from ..views.page_templates import templates_of
from .answer_key import AnswerKey
from .assignment import Assignment, Question
from .mark_sheet import MarkRow
from .marking import Marked, MarkedQuestion
from .source_format import is_answer
from .worked_answers import worked_answers

# Only the instructor's own text is marked safe.
TEMPLATES = templates_of(__package__)
TEMPLATES.filters["marks"] = "{:g}".format
COMMONEST = 8  # mistakes listed in the summary


def feedback_page(assignment: Assignment, key: AnswerKey, student: str, marked: Marked) -> str:
    """One student's total, then each question with their answer and the worked one."""
    return TEMPLATES.get_template("feedback.html.j2").render(
        assignment=assignment,
        student=student,
        marked=marked,
        by_hand=sum(question.points for question in assignment.questions if question.by_hand),
        wording={question.name: _wording(assignment, question, key) for question in assignment.questions},
        worked=worked_answers(assignment, key),
    )


def _wording(assignment: Assignment, question: Question, key: AnswerKey) -> str:
    """The question as it was asked, with any of the student's tables that were shown for it."""
    parts = []
    for cell in question.before:
        source = assignment.blank[cell.id]
        if cell.cell_type == "markdown" and not is_answer(cell) and not source.startswith("# "):
            parts.append(_markdown(re.sub(rf"(?m)^#+ +{re.escape(question.title)}\n?", "", source)))
        elif isinstance(table := key.variables.get(source.strip()), Table):
            parts.append(html(display.describe(table), live=True))
    return "\n".join(parts)


@cache
def _markdown(source: str) -> str:
    try:
        return to_html(source, Path())
    except (LoglinError, OSError):  # a formula that cannot be drawn must not cost anyone their feedback
        return f"<pre>{escape(source)}</pre>"


class QuestionSummary(NamedTuple):
    """How the class did on one question. ``parts`` has the share with each answer right."""

    question: Question
    mean: float
    parts: dict[str, float]
    skipped: int  # students who answered no part


def summary_page(assignment: Assignment, rows: list[MarkRow], marked: list[Marked]) -> str:
    """Marks by question and the commonest mistakes, among the submissions that were ``marked`` in full."""
    columns = list(zip(*(submission.questions for submission in marked), strict=True))
    mistakes: Counter[Any] = Counter()
    for column in columns:
        where = column[0].question.title, column[0].question.reread
        mistakes.update(
            (*where, part.name, part.mistake) for each in column for part in each.parts if part.mistake
        )
    totals = [submission.total for submission in marked]
    return TEMPLATES.get_template("summary.html.j2").render(
        assignment=assignment,
        totals=totals,
        middle=median(totals) if totals else 0,
        questions=[_summary(column) for column in columns if not column[0].question.by_hand],
        mistakes=mistakes.most_common(COMMONEST),
        others=Counter(row.status for row in rows if row.status != "graded"),
    )


def _summary(column: tuple[MarkedQuestion, ...]) -> QuestionSummary:
    parts = zip(*(marked.parts for marked in column), strict=True)
    shares = {part[0].name: mean(each.right for each in part) for part in parts}
    skipped = sum(bool(each.parts) and not any(part.given for part in each.parts) for each in column)
    return QuestionSummary(column[0].question, mean(each.earned or 0 for each in column), shares, skipped)
