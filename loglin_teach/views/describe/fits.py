"""Displays of models, fits and logits."""

from typing import TYPE_CHECKING

from ...fitting.cautions import FRACTIONAL
from ...models.model import Model
from ...models.statements import equation_terms
from .. import numbers, sentences
from ..crosstab import crosstab
from ..document import Block, Equation, Stats, Text
from . import tables

if TYPE_CHECKING:
    from ...fitting.fit import Fit
    from ...fitting.logit_fit import Logit
    from ...fitting.prediction import Evaluation

LOGITS = {
    "binary": "Logit",
    "multinomial": "Multinomial logit",
    "proportional_odds": "Proportional-odds logit",
    "adjacent_category": "Adjacent-category logit",
}


def title(model: Model) -> str:
    """The generating class, cut short if it would fill the screen."""
    return numbers.shortened(model.brackets(), 160)


def model(model: Model, whole: bool) -> list[Block]:
    """A model in each of its notations."""
    from ..diagrams import graph

    terms = equation_terms(model)
    return [
        Text(title(model), "title"),
        Equation("log μ", terms if whole or len(terms) <= 64 else [*terms[:63], ("…", "")]),
        Text(f"The model says: {model.words()}"),
        graph(model.variables, model.edges()),
    ]


def _dropped(rows: int) -> list[Block]:
    return [Text(f"{sentences.plural(rows, 'row')} left out as missing.", "note")] if rows else []


def fit(fit: "Fit", whole: bool) -> list[Block]:
    """The statistics, what they mean, and any cause for care."""
    rates = ", as rates per unit of exposure" * (fit.table.exposure is not None)
    return [
        Text(f"Log-linear model {title(fit.model)}, n = {numbers.count(fit.n)}{rates}", "title"),
        sentences.statistics(fit),
        Text(f"The model says: {fit.words()} {sentences.verdict(fit)}"),
        *sentences.cautions(fit),
        *_dropped(fit.table.dropped),
    ]


def logit(logit: "Logit", whole: bool) -> list[Block]:
    """The event, the statistics and the coefficients."""
    coefficients = logit.coefficients()
    count = logit.groups.columns.count
    source = f" (the sum of {count!r})" if count else ""
    reading, *coefficients.attrs["notes"] = coefficients.attrs["notes"]
    blocks: list[Block] = [
        Text(f"{LOGITS[logit.kind]} {logit.formula}, n = {numbers.count(logit.n)}{source}", "title"),
        Text(reading),
    ]
    if logit.ridge:
        blocks.append(
            Text(
                f"A ridge of {logit.ridge:g} shrinks the estimates, so they have no standard errors.",
                "note",
            )
        )
    else:
        blocks.append(sentences.statistics(logit))
    blocks += tables.results(coefficients, whole)
    if logit.separated:
        causes = "; ".join(logit.separating[:8]) + "; and more" * (len(logit.separating) > 8)
        blocks.append(
            Text(
                f"Separation, from {causes}: an outcome is ruled out exactly, so no finite estimate exists. "
                "Merge levels, or pass ridge= for finite estimates.",
                "caution",
            )
        )
    if logit.ungrouped and not logit.ridge:
        blocks.append(
            Text("Most groups hold one case, so G² is no test of fit. Test terms with ll.lrt().", "note")
        )
        if logit.fractional:
            blocks.append(Text(FRACTIONAL, "caution"))
    elif not logit.ridge:
        blocks += sentences.approximation(logit)
    return blocks + [Text(note, "note") for note in logit.groups.notes] + _dropped(logit.groups.dropped)


def evaluation(result: "Evaluation", whole: bool) -> list[Block]:
    """Right and wrong, and the confusion matrix."""
    figures = {"right": numbers.count(result.right), "wrong": numbers.count(result.wrong)}
    figures |= {"accuracy": numbers.percent(result.accuracy), "log loss": numbers.number(result.log_loss, 3)}
    note = (
        "The fit is separated, so some predictions are exactly 0 or 1, and on new rows other limits fit the "
        "training data equally well. Pass ridge= for predictions to rely on."
    )
    grid = crosstab(result.confusion.levels, result.confusion.counts, whole=whole)
    return [
        Stats(figures),
        grid,
        *[Text(note, "caution")] * result.separated,
        *_dropped(result.confusion.dropped),
    ]
