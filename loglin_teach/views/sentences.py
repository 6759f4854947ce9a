"""What fits and tests mean, in words and headline figures."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..fitting.statistics import SPARSE, WEIGHTED, tail
from .document import Stats, Text
from .numbers import count, number, p_clause, p_value, percent

if TYPE_CHECKING:
    from ..fitting.fit import Fit
    from ..fitting.statistics import Goodness

ALPHA = 0.05


def plural(n: float, noun: str) -> str:
    """A count and its noun."""
    return f"{count(n)} {noun}{'' if n == 1 else 's'}"


def statistics(fit: "Goodness") -> Stats:
    """G², X², df, p, AIC and BIC."""
    nominal = fit.df_nominal
    df = f"{fit.df} (nominal {nominal})" if nominal != fit.df else str(fit.df)
    figures = {"G²": number(fit.g2), "X²": number(fit.x2), "df": df, "p": p_value(fit.p_value)}
    return Stats(figures | {"AIC": number(fit.aic), "BIC": number(fit.bic)})


def verdict(fit: "Goodness") -> str:
    """Whether the model fits, by the test against the saturated model."""
    if not fit.df:
        return "It reproduces every count and leaves no df, so there is nothing to test."
    misplaced = f"it misplaces {percent(fit.dissimilarity)} of the cases"
    if fit.p_value < ALPHA:
        return f"The test rejects it at the 5% level, and {misplaced}."
    return f"The test does not reject it at the 5% level, and {misplaced}."


def cautions(fit: "Fit") -> list[Text]:
    """What a reader must know before trusting a log-linear fit."""
    notes = []
    if not fit.exists:
        zeros = np.argwhere(fit.table.possible & ~fit.facial_set)
        notes.append(
            f"No finite estimate exists: zeros force {plural(len(zeros), 'expected count')} to 0 "
            f"({'first at ' * (len(zeros) > 1)}{fit.table.cell_name(zeros[0])}). "
            "The df counts only the other cells."
        )
    return [Text(note, "caution") for note in notes] + approximation(fit)


def approximation(fit: Any) -> list[Text]:
    """Why the chi-square p-value may be off."""
    return [Text(note, "caution") for note in [SPARSE] * fit.sparse + [WEIGHTED] * fit.weighted]


def change(before: "Goodness", after: "Goodness", test: Any) -> str:
    """What the step between two nested models means."""
    if not test.df:
        if test.g2 > 1e-6:
            return f"G² moved by {number(test.g2)}, but zeros leave no df for a test."
        return "The fit is the same: the other terms already did that work."
    figures = f"ΔG² = {number(test.g2)} on Δdf = {test.df}"
    if test.irregular:
        return (
            f"{figures}. This is not chi-square, as the smaller model leaves the scores undefined; use BIC."
        )
    matters, direct = test.p_value < ALPHA, tail(test.g2, test.parameters)
    if not matters and direct < ALPHA:
        return (
            f"{figures}, {p_clause(test.p_value)}. But Δdf counts cells newly fitted as zero, and on the "
            f"{plural(test.parameters, 'parameter')} alone {p_clause(direct)}. ll.simulate() can settle it."
        )
    if after.df < before.df:
        meaning = "a bigger gain than chance would give" if matters else "no more gain than chance could give"
    else:
        meaning = "a bigger loss than chance would give" if matters else "no more loss than chance could give"
    verdict = "favours the larger model" if matters else "shows no need for the larger model"
    return f"{figures}, {p_clause(test.p_value)}: {meaning}, so the test {verdict}."
