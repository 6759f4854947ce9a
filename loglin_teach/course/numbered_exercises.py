"""The chapters' exercises, by number."""

import re
from collections.abc import Callable
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

from ..errors import LoglinError, listing, unknown
from ..views.document import Text
from .answers import (
    chapter00,
    chapter01,
    chapter02,
    chapter03,
    chapter04,
    chapter05,
    chapter06,
    chapter07,
    chapter08,
    chapter09,
    chapter10,
)
from .answers.predictions import PREDICTIONS
from .answers.written import HINTS
from .exercise import Exercise, Feedback, nth_hint
from .exercise_text import chapter_of, chapter_title, wordings
from .folder import chapters
from .judges import Choices
from .progress_file import record

if TYPE_CHECKING:
    from .questions import QuestionPanel

CHAPTERS = (
    chapter00,
    chapter01,
    chapter02,
    chapter03,
    chapter04,
    chapter05,
    chapter06,
    chapter07,
    chapter08,
    chapter09,
    chapter10,
)


def exercises() -> dict[str, Callable[[], Exercise]]:
    """Every checked exercise of the course, as a function that builds it."""
    return {number: build for chapter in CHAPTERS for number, build in chapter.EXERCISES.items()}


def numbers_by_chapter() -> dict[str, list[str]]:
    """Each chapter's title, with the numbers of its exercises in order, the written ones too."""
    numbers = sorted([*exercises(), *HINTS])
    found = {chapter_title(path): [n for n in numbers if chapter_of(n) == path] for path in chapters()}
    return {title: each for title, each in found.items() if each}


def _parts(number: str) -> dict[str, Exercise]:
    """The exercise with this number, or each of its lettered parts. A written one has none."""
    known = exercises() | PREDICTIONS
    parts = {
        name: build() for name, build in known.items() if re.fullmatch(f"{re.escape(number)}[a-z]?", name)
    }
    if not parts and number not in HINTS:
        raise LoglinError(unknown("exercise", number, [*known, *HINTS]))
    return parts


def check(number: str, answer: Any) -> Feedback:
    """Mark an answer to one of the chapters' exercises.

    Parameters
    ----------
    number : str
        Such as "3.2".
    answer : number, text, array or model

    Returns
    -------
    Feedback
        It is true only if the answer is right.

    Examples
    --------
    >>> ll.check("1.1", ...)
    Not answered yet. Replace the ... with your answer.
    """
    number, parts = str(number), _parts(str(number))
    if not parts:
        raise LoglinError(f'Exercise {number} is answered in words. Use ll.ask("{number}").')
    if number not in parts:
        raise LoglinError(f"Exercise {number} has parts. Check each by its own number: {listing(parts)}.")
    reply = parts[number].check(answer)
    if reply.status != "unanswered":
        record(number, reply.status)
    return reply


def hint(number: str, which: int = 1) -> Feedback:
    """A hint for one of the chapters' exercises. Ask for ``2`` to get the next.

    Parameters
    ----------
    number : str
        Such as "3.2".
    which : int
        The first hint, or a later one.

    Returns
    -------
    Feedback

    Examples
    --------
    >>> ll.hint("1.1")
    Hint 1 of ...
    """
    parts = _parts(str(number))
    if len(parts) > 1:
        return Feedback(
            "hint", " ".join(f"For {name}: {part.hint(which).message}" for name, part in parts.items())
        )
    hints = next(iter(parts.values())).hints if parts else HINTS[str(number)]
    return nth_hint(hints, which)


def ask(number: str | Exercise) -> "QuestionPanel":
    """An exercise or a prediction as a widget: choose or type, get a reply, and ask for hints.

    Parameters
    ----------
    number : str or Exercise
        Such as "3.2"; or an exercise of your own, made with a ``question``.

    Returns
    -------
    QuestionPanel

    Examples
    --------
    >>> question = ll.ask("1.5b")
    >>> question.choices["c"].click()
    >>> question.replies["1.5b"]
    ✓ Right. That is a main effect, and it is all that a one-way table can show.
    """
    from .questions import QuestionPanel, prose

    if isinstance(number, Exercise):
        return QuestionPanel([Text(number.question, "title")], {"": number})
    number, parts = str(number), _parts(str(number))
    if number in PREDICTIONS:
        return QuestionPanel([Text("Predict", "title"), Text(parts[number].question)], parts)
    chapter = chapter_of(number)
    assert chapter is not None
    text = wordings(chapter)[number.rstrip(ascii_lowercase)]
    return QuestionPanel(
        [Text(text.title, "title"), prose(text.question)],
        parts,
        [Text("Solution", "title"), prose(text.solution)],
        text.options if any(isinstance(part.judge, Choices) for part in parts.values()) else {},
        HINTS.get(number, ()),
        lambda part, event: record(part or number, event),
    )
