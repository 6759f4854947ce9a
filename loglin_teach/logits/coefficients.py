"""A logit's coefficients, in the units and the order that a reader expects."""

from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..fitting.coefficients import coefficient_table
from ..fitting.estimated import INFINITE, UNIDENTIFIED, Estimates, critical_value, linear
from ..fitting.profile import Profile
from ..models.design import Parameter
from .solve import Solution, SolvedLogit

if TYPE_CHECKING:
    from ..results import Results

ORDINAL = ("proportional_odds", "adjacent_category")
LEVEL = 0.95
LARGEST_LOG = 700  # exp overflows soon after


class Recoding(NamedTuple):
    """The coefficients' names, the matrix that gives them from θ, and any outcome that each is for."""

    names: list[Parameter]
    matrix: np.ndarray
    outcomes: list[str]


def recoding(logit: SolvedLogit, coding: str, to_every_level: np.ndarray) -> Recoding:
    """How the solver's θ becomes the coefficients. ``to_every_level`` comes from the ridge penalty."""
    predictors, outcomes = logit.groups.predictors, logit.groups.outcomes
    cuts = len(outcomes) - 1
    names, one_equation = predictors.names, predictors.to_original()
    if coding == "every_level":
        names, columns = predictors.every_level()
        slopes = np.pad(to_every_level, ((0, 0), (1, 0)))
        intercept = np.eye(predictors.width)[0] - columns[0, 1:] @ slopes
        one_equation = predictors.to_original(every_level=True) @ np.vstack([intercept, slopes])

    if logit.kind == "binary":
        return Recoding(names, one_equation, [])
    if logit.kind == "multinomial":  # an equation for each outcome but the baseline
        whose = [outcome for outcome in outcomes[1:] for _ in names]
        return Recoding(names * cuts, np.kron(np.eye(cuts), one_equation), whose)

    # An ordinal logit has an intercept for each cut. Moving a predictor's origin shifts them all alike.
    sign = -1 if logit.kind == "proportional_odds" else 1
    cut_points = np.hstack([np.eye(cuts), sign * np.tile(one_equation[0, 1:], (cuts, 1))])
    slopes = np.pad(one_equation[1:, 1:], ((0, 0), (cuts, 0)))
    between = [Parameter((), pair) for pair in pairwise(outcomes)]
    return Recoding(between + names[1:], np.vstack([cut_points, slopes]), [])


def estimates_of(
    solution: Solution,
    possible: np.ndarray,
    labels: list[str],
    matrix: np.ndarray,
    inner: np.ndarray,
    df: int | None,
) -> Estimates:
    """The coefficients ``matrix @ θ``. ``inner`` is the covariance of the finite part of θ."""
    likelihood, theta, _, identified, finite = solution
    why = np.select([finite.estimable(matrix), identified.estimable(matrix)], ["", INFINITE], UNIDENTIFIED)

    def profile() -> tuple[Profile, Any]:
        # Separation is no longer taken to its limit, so that an infinite estimate can be pulled back.
        whole = replace(likelihood, limit=likelihood.link.limit(0 * likelihood.eta(theta), possible))
        return Profile(whole.objective, whole.neutral() if solution.separated else theta), linear(matrix)

    return Estimates(labels, matrix @ theta, why, matrix[:, finite.columns], inner, df, profile)


def labels_of(recode: Recoding) -> list[str]:
    """Each coefficient's label, with its outcome if it has one."""
    if recode.outcomes:
        return [
            f"{outcome}: {name.name}" for outcome, name in zip(recode.outcomes, recode.names, strict=True)
        ]
    return [name.name for name in recode.names]


def odds_table(recode: Recoding, found: Estimates) -> "Results":
    """The coefficients with their exponentials."""
    (names, _, outcomes), why, df, se = recode, found.why, found.df, found.se
    estimate = np.where(why == "", found.values, np.nan)
    margin = critical_value(LEVEL, df) * se
    logs = {"odds_ratio": estimate, "lower": estimate - margin, "upper": estimate + margin}
    odds = {name: np.exp(value.clip(-LARGEST_LOG, LARGEST_LOG)) for name, value in logs.items()}
    table = coefficient_table(names, estimate, se, why, df, **odds)
    if outcomes:
        table.index = (np.array(outcomes, dtype=object) + ": " + table.index).rename("coefficient")
        table["outcome"] = outcomes
        table.attrs["hidden"] += ("outcome",)
    table.attrs["odds"] = tuple(row for row, name in zip(table.index, names, strict=True) if not name.term)
    return table
