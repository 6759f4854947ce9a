"""Displays of models and log-linear fits."""

from ...fitting.fit import Fit
from ...models.model import Model
from .. import numbers, sentences
from ..document import Block, Equation, Text

SHOWN_TERMS = 64  # of an equation
LONGEST_TITLE = 160


def describe(result: object, whole: bool) -> list[Block] | None:
    """The blocks for a model or a fit."""
    if isinstance(result, Model):
        return model(result, whole)
    return fit(result, whole) if isinstance(result, Fit) else None


def title(model: Model) -> str:
    """The generating class, cut short if it would fill the screen."""
    return numbers.shortened(model.brackets(), LONGEST_TITLE)


def model(model: Model, whole: bool) -> list[Block]:
    """A model in each of its notations."""
    from ..diagrams import graph

    terms = model.equation_terms()
    return [
        Text(title(model), "title"),
        Equation(
            "log μ", terms if whole or len(terms) <= SHOWN_TERMS else [*terms[: SHOWN_TERMS - 1], ("…", "")]
        ),
        Text(f"The model says: {model.words()}"),
        graph(model.variables, model.edges()),
    ]


def dropped(rows: int) -> list[Block]:
    """A note of the rows left out, if any were."""
    return [Text(f"{sentences.plural(rows, 'row')} left out as missing.", "note")] if rows else []


def fit(fit: Fit, whole: bool) -> list[Block]:
    """The statistics, what they mean, and any cause for care."""
    rates = "" if fit.table.exposure is None else ", as rates per unit of exposure"
    return [
        Text(f"Log-linear model {title(fit.model)}, n = {numbers.count(fit.n)}{rates}", "title"),
        sentences.statistics(fit),
        Text(f"The model says: {fit.words()} {sentences.verdict(fit)}"),
        *sentences.cautions(fit),
        *dropped(fit.table.dropped),
    ]
