"""Displays of logits and of their predictions."""

from contextlib import suppress

from ...errors import LoglinError
from ...fitting.cautions import FRACTIONAL
from ...logits.prediction import Evaluation
from ...logits.result import Logit
from .. import numbers, sentences
from ..crosstab import crosstab
from ..document import Block, Stats, Text
from .fits import dropped
from .result_tables import results

TITLES = {
    "binary": "Logit",
    "multinomial": "Multinomial logit",
    "proportional_odds": "Proportional-odds logit",
    "adjacent_category": "Adjacent-category logit",
}
SHOWN_CAUSES = 8


def describe(result: object, whole: bool) -> list[Block] | None:
    """The blocks for a logit or an evaluation."""
    if isinstance(result, Logit):
        return logit(result, whole)
    return evaluation(result, whole) if isinstance(result, Evaluation) else None


def logit(logit: Logit, whole: bool) -> list[Block]:
    """The event, the statistics and the coefficients."""
    title = f"{TITLES[logit.kind]} {logit.formula}, n = {numbers.count(logit.n)}"
    if count := logit.groups.columns.count:
        title += f" (the sum of {count!r})"
    coefficients = logit.coefficients()
    reading, *coefficients.attrs["notes"] = coefficients.attrs["notes"]
    shrunk = Text(
        f"A ridge of {logit.ridge:g} shrinks the estimates, so they have no standard errors.", "note"
    )
    return [
        Text(title, "title"),
        Text(reading),
        shrunk if logit.ridge else sentences.statistics(logit),
        *results(coefficients, whole),
        *_separation(logit),
        *_about_the_test(logit),
        *(Text(note, "note") for note in logit.groups.notes),
        *dropped(logit.groups.dropped),
    ]


def _separation(logit: Logit) -> list[Text]:
    if not logit.separated:
        return []
    causes = list(logit.separating)
    if len(causes) > SHOWN_CAUSES:
        causes[SHOWN_CAUSES:] = ["and more"]
    words = (
        f"Separation, from {'; '.join(causes)}: an outcome is ruled out exactly, so no finite estimate "
        "exists. Merge levels, or pass ridge= for finite estimates."
    )
    return [Text(words, "caution")]


def _about_the_test(logit: Logit) -> list[Text]:
    if logit.ridge:
        return []
    if not logit.ungrouped:
        return sentences.approximation(logit)
    blocks = [Text("Most groups hold one case, so G² is no test of fit. Test terms with ll.lrt().", "note")]
    if logit.fractional:
        blocks.append(Text(FRACTIONAL, "caution"))
    return blocks


def evaluation(result: Evaluation, whole: bool) -> list[Block]:
    """Right and wrong, and the confusion matrix."""
    figures = {
        "right": numbers.count(result.right),
        "wrong": numbers.count(result.wrong),
        "accuracy": numbers.percent(result.accuracy),
        "log loss": numbers.number(result.log_loss, 3),
    }
    with suppress(LoglinError):  # it needs two outcomes
        figures["area under ROC"] = numbers.number(result.auc, 3)
    blocks: list[Block] = [
        Stats(figures),
        crosstab(result.confusion.levels, result.confusion.counts, whole=whole),
    ]
    if result.separated:
        words = (
            "The fit is separated, so some predictions are exactly 0 or 1, and on new rows other limits fit "
            "the training data equally well. Pass ridge= for predictions to rely on."
        )
        blocks.append(Text(words, "caution"))
    return [*blocks, *dropped(result.confusion.dropped)]
