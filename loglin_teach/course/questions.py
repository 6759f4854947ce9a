"""A question as a widget: choose or type, get a reply, and ask for hints."""

import random
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from ..errors import LoglinError
from ..views.document import Block, Markup, Text
from ..views.html import escape
from ..widgets.controls import Control, Group, Switch, TextBox, row
from ..widgets.panel import Panel
from .exercise import Exercise, Feedback
from .judges import Choices, Numbers

Recorder = Callable[[str, str], None]


def prose(markdown: str) -> Markup:
    """The course's own Markdown, with its mathematics, as a block."""
    from ..views.markdown import to_html

    return Markup(f'<div class="ll-prose">{to_html(markdown, Path())}</div>', markdown)


class ChoiceButton(Switch):
    """One choice, whose label may hold mathematics."""

    content = ""

    def markup(self, content: str = "") -> str:
        """A button as wide as the question."""
        return super().markup(self.content)


class QuestionPanel(Panel):
    """One or more ``parts`` to answer, by name. With none, the answer is written and the student judges it.

    ``options`` words any lettered choices, and the ``solution`` is held back until every part has been tried.
    """

    def __init__(
        self,
        wording: Sequence[Block],
        parts: Mapping[str, Exercise],
        solution: Sequence[Block] = (),
        options: Mapping[str, str] | None = None,
        hints: Sequence[str] = (),
        record: Recorder = lambda name, event: None,
    ) -> None:
        super().__init__("ll-question")
        self.wording, self.parts, self.solution = list(wording), dict(parts), list(solution)
        self.pinned, self.options, self.record = len(self.wording), options or {}, record
        self.hints = {name: exercise.hints for name, exercise in parts.items()} or {"": list(hints)}
        self.hints_shown = dict.fromkeys(self.hints, 0)
        self.replies: dict[str, Feedback] = {}
        self.revealed = False
        self.choices: dict[str, ChoiceButton] = {}
        self.boxes: dict[str, TextBox] = {}
        self.hint_button = self.button("Hint", self._hint)
        self.solution_button = self.button("Show the solution", self._reveal, "Answer first")
        tools = [self.hint_button] if any(self.hints.values()) else []
        tools += [self.solution_button] if self.solution and self.parts else []
        answers = [self._controls_for(name, exercise) for name, exercise in parts.items()] or [self._essay()]
        self.show(*answers, row(*tools))

    def _label(self, name: str) -> str:
        if len(self.parts) == 1:
            return "Your answer"
        return (
            ("First answer", "Second answer")[list(self.parts).index(name)]
            if self.options
            else f"({name[-1]})"
        )

    def _controls_for(self, name: str, exercise: Exercise) -> Group:
        if not isinstance(exercise.judge, Choices):
            box = self.boxes[name] = self.text_box(self._label(name))
            box.submit = self.button("Check", partial(self._typed, name))
            return row(box, box.submit)
        for key in exercise.judge.options:
            self.choices[key] = ChoiceButton(self, key, partial(self._chosen, name, key), False)
        shuffled: list[Control] = random.sample(list(self.choices.values()), len(self.choices))
        return row(*shuffled)

    def _essay(self) -> Group:
        box = self.boxes[""] = self.text_box("Your answer, which is not saved")
        box.long, box.submit = True, self.button("Compare it with the model answer", self._written)
        return row(box, box.submit)

    def _written(self) -> None:
        if not self.boxes[""].value.strip():
            raise LoglinError("Write your own answer first. A sentence or two will do.")
        self.revealed = True
        self.record("", "right")

    def _chosen(self, name: str, key: str, _: bool) -> None:
        for other, option in self.choices.items():
            option.value = other == key
        self._answer(name, key)

    def _typed(self, name: str) -> None:
        text, judge = self.boxes[name].value.strip().strip("\"'"), self.parts[name].judge
        if not text:
            raise LoglinError("Type an answer first.")
        is_list = isinstance(judge, Numbers) and judge.shape != ()
        answer = re.findall(r"[^\s,;()\[\]]+", text.replace("−", "-")) if is_list else text
        judge.read(answer)  # an answer of the wrong form is refused, and does not count as a try
        self._answer(name, answer)

    def _answer(self, name: str, answer: object) -> None:
        self.replies[name] = self.parts[name].check(answer)
        self.revealed |= len(self.replies) == len(self.parts) and all(self.replies.values())
        self.record(name, self.replies[name].status)

    def _next_to_hint(self) -> str | None:
        left = (name for name, hints in self.hints.items() if self.hints_shown[name] < len(hints))
        return next((name for name in left if not self.replies.get(name)), None)

    def _hint(self) -> None:
        if (name := self._next_to_hint()) is not None:
            self.hints_shown[name] += 1

    def _reveal(self) -> None:
        self.revealed = True

    def sync(self) -> None:
        """Offer only what is left to ask for. The solution cites letters, so the choices then show theirs."""
        self.hint_button.disabled = self._next_to_hint() is None
        self.solution_button.disabled = self.revealed or len(self.replies) < len(self.parts)
        for key, option in self.choices.items():
            letter = f"({key}) " if self.revealed and key in self.options else ""
            option.content = letter + self._option_html(key)

    def _option_html(self, key: str) -> str:
        return (
            re.sub(r"</?(div|p)\b.*?>", "", prose(self.options[key]).html).strip()
            if key in self.options
            else escape(key)
        )

    def blocks(self) -> list[Block]:
        """The question, the replies and hints so far, and at last the solution."""
        blocks = list(self.wording)
        for name, hints in self.hints.items():
            start = f"{self._label(name)}: " if len(self.parts) > 1 else ""
            if name in self.replies:
                blocks += [line._replace(text=start + line.text) for line in self.replies[name].blocks()]
            blocks += [Text(f"{start}Hint: {hint}") for hint in hints[: self.hints_shown[name]]]
        return blocks + self.solution if self.revealed else blocks

    def still_blocks(self) -> list[Block]:
        """The same, with the choices as text in an order that gives nothing away."""
        return [
            *self.blocks(),
            *(Text(f"○ {text}") for text in sorted(self.options.get(k, k) for k in self.choices)),
        ]
