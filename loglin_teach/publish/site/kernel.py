"""An IPython extension that makes widgets display as they should on the site."""

from typing import Any

from ... import limits
from ...course.exercise import Feedback
from ...course.practice import Problem
from ...errors import LimitError
from ...views.document import Block, Text
from ...views.html import html
from ...widgets.gallery.explore.panel import Explorer
from ...widgets.gallery.explore.state import label
from ...widgets.panel import Panel
from .states import States
from .templating import fill

STILL = "This is a still view. Its controls work in the notebook."
TOO_LARGE = (
    f"This is a still view: a web page holds the models of up to {limits.SITE_VARIABLES} variables, and "
    f"{limits.SITE_VIEWS:,} models at most. The buttons work in the notebook."
)


def still(panel: Panel, note: str = STILL) -> dict[str, str]:
    """A widget's present view, without its controls."""
    blocks = [_without_button(block) for block in panel.still_blocks()]
    return {"text/html": fill("still", view=html(blocks, live=True), note=note)}


def _without_button(block: Block) -> Block:
    if isinstance(block, Text) and block.kind == "copy":
        return Text(block.text, "code")
    return block


def toggling(explorer: Explorer) -> dict[str, str]:
    """An explorer with buttons that work without Python, if its models are few enough."""
    try:
        states = States(explorer.state, explorer.code.text or "table", explorer.parts)
    except LimitError:
        return still(explorer, TOO_LARGE)
    return {"text/html": fill("explorer", states=states, exploration=explorer.state, label=label)}


def reply(feedback: Feedback) -> dict[str, str]:
    """Leave out the plea to fill in an answer, which a reader of the site cannot do."""
    return {"text/html": "<!-- unanswered -->"} if feedback.status == "unanswered" else {}


def load_ipython_extension(shell: Any) -> None:
    """Take over the display of widgets and blank answers."""
    formatter = shell.display_formatter.mimebundle_formatter
    formatter.for_type(Panel, still)
    formatter.for_type(Explorer, toggling)
    formatter.for_type(Problem, lambda problem: still(problem.ask()))
    formatter.for_type(Feedback, reply)
