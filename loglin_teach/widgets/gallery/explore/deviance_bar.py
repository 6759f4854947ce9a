"""G² as a bar, beside what each term on the way to this model bought."""

from collections.abc import Sequence
from itertools import pairwise

from ....fitting.fit import Fit
from ....models.model import Model
from ....views import palette, svg
from ....views.document import Picture
from ....views.mosaic import LETTER
from ....views.numbers import number
from .state import AnyTerm, Step
from .window import short_label

WIDTH, HEIGHT = 570, 18
SEGMENTS = 8  # always this many shapes, so that each can slide from its last place


def lacks_no_term(smaller: Model, larger: Model) -> bool:
    """Whether the larger model has every term of the smaller."""
    terms: list[AnyTerm] = [*smaller.margins, *smaller.cell_terms]
    return all(term in larger for term in terms)


def purchases(steps: Sequence[Step]) -> list[tuple[str, float]]:
    """The terms added along the latest run of nested models, first to last, with the G² that each removed."""
    chain = [steps[-1].fit]
    for step in reversed(steps):
        fit, later = step.fit, chain[0]
        if fit.table is later.table and fit.model != later.model and lacks_no_term(fit.model, later.model):
            chain.insert(0, fit)
    chain[1 : max(len(chain) - SEGMENTS, 1)] = []
    return [(_added(before, after), before.g2 - after.g2) for before, after in pairwise(chain)]


def _added(before: Fit, after: Fit) -> str:
    terms: list[AnyTerm] = [*after.model.margins, *after.model.cell_terms]
    return " + ".join(short_label(after.table, term) for term in terms if term not in before.model)


def deviance_bar(steps: Sequence[Step]) -> Picture:
    """The misfit that is left on the left, and each term's purchase to the right of it."""
    g2, bought = steps[-1].fit.g2, purchases(steps)
    whole = max(1.0, *(step.fit.g2 for step in steps if step.fit.table is steps[-1].fit.table))
    scale, right = (WIDTH - 2) / whole, g2 + sum(amount for _, amount in bought)
    boxes, labels = (
        [svg.rect(1, 1, g2 * scale, HEIGHT - 2, fill=palette.GOLD + "aa")],
        [_label(1, g2 * scale, ["G² left"])],
    )
    for name, amount in [*bought, *[("", 0.0)] * (SEGMENTS - len(bought))]:
        right -= amount
        boxes.append(
            svg.rect(1 + right * scale, 1, max(amount * scale - 1, 0), HEIGHT - 2, fill=palette.shade(1))
        )
        labels.append(_label(1 + right * scale, amount * scale, [f"{name} bought {number(amount, 1)}", name]))
    frame = svg.rect(1, 1, WIDTH - 2, HEIGHT - 2, fill="none", stroke=svg.INK, stroke_opacity=0.3)
    words = "".join(f"; {name} bought {number(amount, 1)}" for name, amount in bought)
    shapes = f'<g class="ll-moves">{"".join(boxes)}</g>{frame}{"".join(labels)}'
    return Picture(shapes, WIDTH, HEIGHT, f"a bar with {number(g2, 1)} of G² left{words}")


def _label(left: float, width: float, wordings: list[str]) -> str:
    """The longest wording that fits."""
    fitting = [words for words in wordings if words and LETTER * len(words) < width]
    return svg.text(left + width / 2, HEIGHT / 2, fitting[0]) if fitting else ""
