"""Displays of contrasts, agreement, rankings and population sizes."""

from contextlib import suppress
from math import exp

from ...errors import LoglinError
from ...fitting.cautions import FRACTIONAL
from ...fitting.estimated import Contrast
from ...inference.agreement import Agreement
from ...inference.bradley_terry import BradleyTerry
from ...inference.capture_recapture import PopulationSize
from ...inference.conditional import Conditional
from .. import sentences
from ..document import Block, Stats, Text, simple_grid
from ..numbers import count, number, p_value, percent, significant
from .fits import title
from .result_tables import results

LARGEST_LOG = 700


def describe(result: object, whole: bool) -> list[Block] | None:
    """The blocks for any of these."""
    match result:
        case Contrast():
            return contrast(result)
        case Conditional():
            return conditional(result)
        case Agreement():
            return agreement(result)
        case BradleyTerry():
            return bradley_terry(result, whole)
        case PopulationSize():
            return population_size(result)
    return None


def _between(lower: float, upper: float) -> str:
    return f"{significant(lower)} to {significant(upper)}"


def contrast(result: Contrast) -> list[Block]:
    """The sum on the log scale, and as the factor that it stands for."""
    figures = {
        "estimate": significant(result.estimate),
        "se": significant(result.se),
        "p": p_value(result.p_value),
    }
    factor, *ends = (exp(min(x, LARGEST_LOG)) for x in (result.estimate, result.lower, result.upper))
    words = (
        f"Its {100 * result.level:g}% interval is {_between(result.lower, result.upper)}. "
        f"That is a factor of {significant(factor)} ({_between(*ends)})."
    )
    return [Text(result.name, "title"), Stats(figures), Text(words)]


def conditional(result: Conditional) -> list[Block]:
    """The exact test and interval."""
    figures = {"odds ratio": significant(result.odds_ratio), "p": p_value(result.p_value)}
    words = (
        f"With every stratum's margins fixed, the {100 * result.level:g}% interval is "
        f"{_between(*result.odds_ratio_ci)}."
    )
    return [Text("Exact conditional test", "title"), Stats(figures), Text(words)]


def agreement(result: Agreement) -> list[Block]:
    """Kappa in words, and the two tests."""
    table = result.table
    figures = {"κ": f"{number(result.kappa, 3)} (se {number(result.kappa_se, 3)})"}
    tests = {"the table is symmetric": result.symmetry}
    if table.shape != (2, 2):
        tests["the margins are equal"] = result.marginal_homogeneity
        with suppress(LoglinError):  # there is no order
            figures["weighted κ"] = (
                f"{number(result.weighted_kappa, 3)} (se {number(result.weighted_kappa_se, 3)})"
            )
    shares = table.counts / table.n
    words = (
        f"They agree on {percent(shares.trace())} of the cases, where chance alone would give "
        f"{percent(shares.sum(0) @ shares.sum(1))}."
    )
    rows = [[t.name, claim, number(t.statistic), str(t.df), p_value(t.p_value)] for claim, t in tests.items()]
    blocks: list[Block] = [
        Text(f"Agreement of {' and '.join(table.variables)}, n = {count(table.n)}", "title"),
        Stats(figures),
        Text(words),
        simple_grid(["test", "hypothesis", "statistic", "df", "p"], rows, stub=2),
    ]
    if table.design is not None:
        return [
            *blocks,
            Text(f"Errors and Wald tests allow for the design ({table.design.description}).", "note"),
        ]
    return [*blocks, Text(FRACTIONAL, "caution")] if table.weighted else blocks


def bradley_terry(result: BradleyTerry, whole: bool) -> list[Block]:
    """The fit, and each ability."""
    figures = {"G²": number(result.g2), "df": str(result.df), "p": p_value(result.p_value)}
    return [
        Text(f"Bradley-Terry model, {count(result.n)} contests", "title"),
        Stats(figures),
        Text(f"Each ability is the log odds of beating {result.players[0]}. {sentences.verdict(result)}"),
        *results(result.coefficients(), whole),
        *sentences.approximation(result),
    ]


def population_size(result: PopulationSize) -> list[Block]:
    """The estimate, and the assumption that no data can check."""
    fit = result.fit
    figures = {"seen": count(fit.n), "estimated total": number(result.estimate, 0)}
    figures[f"{100 * result.level:g}% interval"] = f"{number(result.lower, 0)} to {number(result.upper, 0)}"
    return [
        Text(f"Population size under {title(fit.model)}", "title"),
        Stats(figures | {"G²": number(fit.g2), "df": str(fit.df)}),
        Text(f"This supposes that {fit.words()} No test can check that for the cases that were missed."),
    ]
