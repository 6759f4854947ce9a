"""The cell after each answer: it shows how the answer was read, and records it in the notebook.

The record is one of the cell's outputs. Beside the answers it holds a digest of each cell that the kernel
had run, by which a grader can tell that the code has not changed since.
"""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Any

import numpy as np

from ...displayable import Displayable
from ...errors import LoglinError
from ...kernel import running_shell
from ...tables.cells import Cells
from ...tables.checks import checked_levels
from ...tables.table import Table
from ...views.document import Block, Text
from ..exercise import is_blank
from ..judges import Choices, Judge, Models, Numbers
from .plain_data import Unreadable, from_plain, to_plain

RECORD = "application/vnd.loglin-teach.answers+json"
VERSION = 1
CELLS_REMEMBERED = 300
DIGEST_LENGTH = 8  # it guards against a slip, not against forgery


def digest(source: str) -> str:
    """A short name for a cell's code, whatever its line ends and blank lines."""
    lines = [line.rstrip() for line in source.strip().splitlines() if line.strip()]
    return sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:DIGEST_LENGTH]


def numbers(*shape: int, levels: Mapping[str, Iterable[str]] | None = None) -> Judge:
    """The form of an answer that is one number, or an array of this shape, perhaps with labelled cells.

    >>> numbers(2).written(numbers(2).read((1, 2.5)))
    '[1, 2.5]'
    """
    like = None if levels is None else Cells(np.zeros(shape), checked_levels(levels), "answer")
    return Numbers(shape, 0, like)


def choice(*options: str) -> Judge:
    """The form of an answer that is one of these options.

    >>> choice("yes", "no").read(False)
    'no'
    """
    return Choices(options)


def model_of(levels: Mapping[str, Iterable[str]]) -> Judge:
    """The form of an answer that is a model of a table with these levels.

    >>> model_of({"age": ["young", "old"], "vote": ["yes", "no"]}).read("[VA]").formula()
    'age*vote'
    """
    checked = checked_levels(levels)
    return Models(Table(np.ones([len(labels) for labels in checked.values()]), checked))


def reading(answer: Any, form: Judge | None) -> tuple[bool, str]:
    """Whether an answer that has come through ``from_plain`` can be marked, and how it reads or why not."""
    if isinstance(answer, Unreadable):
        return False, f"It is {answer.what}, which cannot be recorded. Give a number, text or a list."
    if form is None:
        return True, repr(answer.tolist() if isinstance(answer, Cells) else answer)
    try:
        return True, form.written(form.read(answer))
    except LoglinError as error:
        return False, str(error)


class Recorded(Displayable):
    """Some answers as plain data, with the form that each should have if that is known."""

    def __init__(
        self, plain: dict[str, Any], forms: Mapping[str, Judge | None], history: dict[str, str]
    ) -> None:
        self.plain, self.forms, self.history = plain, forms, history

    def blocks(self) -> list[Block]:
        """A line for each answer."""
        blocks: list[Block] = []
        for name, data in self.plain.items():
            answer = from_plain(data)
            if is_blank(answer):
                blocks.append(Text(f"{name} is still to answer.", "note"))
                continue
            readable, words = reading(answer, self.forms[name])
            if readable:
                blocks.append(Text(f"{name} is read as {words}"))
            else:
                blocks.append(Text(f"{name} cannot be marked as it stands. {words}", "caution"))
        return blocks

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {RECORD: {"version": VERSION, "answers": self.plain, "history": self.history}}


def answered(answers: Mapping[str, Any], /, *names: str, **forms: Judge) -> None:
    """Show how each answer is read, and record it for marking. This does not say whether it is right.

    Parameters
    ----------
    answers : dict
        The notebook's variables: ``globals()``.
    *names : str
        The variables that hold this question's answers.
    **forms
        The same, each with its form. ``release`` fills these in from the question's test.

    Examples
    --------
    >>> answered({"g2": 3.2, "df": ..., "fits": "maybe"}, "df", g2=numbers(), fits=choice("yes", "no"))
    df is still to answer.
    g2 is read as 3.2
    fits cannot be marked as it stands. Answer with one of 'no', 'yes'.
    """
    every = dict.fromkeys(names) | forms
    plain = {name: to_plain(answers.get(name)) for name in every}
    shell = running_shell()
    if shell is None:
        print(Recorded(plain, every, {}))
        return
    from IPython.display import display

    cells = list(enumerate(shell.history_manager.input_hist_raw))[-CELLS_REMEMBERED:]
    display(Recorded(plain, every, {str(count): digest(source) for count, source in cells}))
