"""Displays of tests."""

from contextlib import suppress
from math import isnan

from ...errors import LoglinError
from ...fitting.cautions import FRACTIONAL, SPARSE, survey_note
from ...fitting.chi_square import SOUND, ChiSquare
from ...fitting.likelihood_ratio import LikelihoodRatio
from ...inference.bootstrap import Simulation
from ...inference.comparison import cautions, name_of
from ...inference.stratified import Stratified
from ...inference.two_way import TwoWay
from .. import sentences
from ..document import Block, Stats, Text, simple_grid
from ..numbers import count, number, p_clause, p_value, significant

# Fisher's test is shown unasked only where it is instant.
FISHER_CASES_2X2, FISHER_CASES_LARGER, FISHER_CELLS = 1e6, 100, 16


def describe(result: object, whole: bool) -> list[Block] | None:
    """The blocks for any test."""
    match result:
        case ChiSquare():
            return chi_square(result)
        case LikelihoodRatio():
            return likelihood_ratio(result)
        case Simulation():
            return simulation(result)
        case TwoWay():
            return two_way(result)
        case Stratified():
            return stratified(result)
    return None


def chi_square(test: ChiSquare) -> list[Block]:
    """A named statistic with its df and p."""
    figures = {"statistic": number(test.statistic), "df": str(test.df), "p": p_value(test.p_value)}
    return [Text(test.name, "title"), Stats(figures)]


def likelihood_ratio(test: LikelihoodRatio) -> list[Block]:
    """Both models, their difference and what it means."""
    fits = {"smaller": test.smaller, "larger": test.larger}
    rows = [[role, name_of(fit), number(fit.g2), str(fit.df)] for role, fit in fits.items()]
    return [
        simple_grid(["", "model", "G²", "df"], rows, "Likelihood-ratio test", stub=2),
        Text(sentences.change(test)),
        *(Text(note, "caution") for note in cautions(fits.values(), [test])),
    ]


def simulation(result: Simulation) -> list[Block]:
    """The simulated p-value beside the chi-square one."""
    figures = {"G²": number(result.g2), "df": str(result.df), "chi-square p": p_value(result.chi_square_p)}
    note = f"From {count(len(result.draws))} tables with seed {result.seed}; "
    note += f"simulation error {number(result.se, 3)}."
    return [Stats(figures | {"simulated p": p_value(result.p_value)}), Text(note, "note")]


def _interval(estimate: float, ends: tuple[float, float], level: float) -> str:
    if isnan(estimate):
        return "undefined, because a row or column is empty"
    if isnan(ends[0]):
        return f"{significant(estimate)}, with no interval because of empty cells"
    return f"{significant(estimate)} ({100 * level:g}% interval {' to '.join(map(significant, ends))})"


def two_way(result: TwoWay) -> list[Block]:
    """The tests of independence, and the strength of association."""
    table = result.fit.table
    (row, rows), (column, columns) = table.levels.items()
    figures = {
        "X² (Yates)" if result.yates else "X²": number(result.x2),
        "df": str(result.df),
        "p": p_value(result.p_value),
    }
    figures |= {"G²": number(result.g2), "Cramér's V": number(result.cramers_v, 3)}
    if (
        table.n <= (FISHER_CASES_2X2 if table.shape == (2, 2) else FISHER_CASES_LARGER)
        and table.counts.size <= FISHER_CELLS
    ):
        with suppress(LoglinError):  # asking for .fisher_p gives the reason
            figures["Fisher's p"] = p_value(result.fisher_p)
            if result.fisher_se:
                figures["its simulation error"] = number(result.fisher_se, 4)
    blocks: list[Block] = [Text(f"{row} by {column}, n = {count(table.n)}", "title"), Stats(figures)]
    if table.shape == (2, 2):
        ratio = _interval(result.odds_ratio, result.odds_ratio_ci, result.level)
        blocks.append(
            Text(f"Odds ratio of {column} = {columns[0]}, for {row} = {rows[0]} against {rows[1]}: {ratio}.")
        )
    with suppress(LoglinError):  # there is no order, or some cells are impossible
        blocks.append(_risks(result) if table.shape == (2, 2) else _trend(result))
    return [*blocks, *sentences.cautions(result.fit)]


def _risks(result: TwoWay) -> Text:
    ratio = _interval(result.relative_risk, result.relative_risk_ci, result.level)
    difference = _interval(result.risk_difference, result.risk_difference_ci, result.level)
    return Text(f"Relative risk: {ratio}. Risk difference: {difference}.")


def _trend(result: TwoWay) -> Text:
    gamma, trend = f"γ = {number(result.gamma, 3)} (se {number(result.gamma_se, 3)})", result.trend
    return Text(
        f"With the levels in this order, {gamma}, and the trend test has M² = "
        f"{number(trend.statistic)}, {p_clause(trend.p_value)}."
    )


def stratified(result: Stratified) -> list[Block]:
    """The common odds ratio and the tests around it."""
    (row, rows), (column, columns), *strata = result.table.levels.items()
    ratio = _interval(result.common_odds_ratio, result.common_odds_ratio_ci, result.level)
    meaning = (
        f"Common odds ratio of {column} = {columns[0]}, for {row} = {rows[0]} against {rows[1]}: {ratio}."
    )
    if result.table.shape[:2] != (2, 2):
        meaning = f"The test looks for any association of {row} and {column} that is alike in the strata."
    tests = [t for t in (result.cmh, result.breslow_day, result.breslow_day_tarone, result.woolf) if t]
    lines = [
        [
            t.name,
            "every odds ratio is 1" if t is result.cmh else "they are all equal",
            number(t.statistic),
            str(t.df),
            p_value(t.p_value),
        ]
        for t in tests
    ]
    notes = {
        f"Strata left out for an empty row or column: {result.uninformative}.": result.uninformative,
        "Some strata are too small for the chi-square approximation to the tests of equality.": result.sparse
        and tests[1:],
        SPARSE: result.cmh.doubt > SOUND,
        FRACTIONAL: result.table.weighted and result.table.design is None,
    }
    survey = [] if result.table.design is None else [Text(survey_note(result.table.design), "note")]
    return [
        Text(f"{row} by {column}, within {' × '.join(name for name, _ in strata) or 'one stratum'}", "title"),
        Text(meaning),
        simple_grid(["test", "hypothesis", "statistic", "df", "p"], lines, stub=2),
        *(Text(note, "caution") for note, applies in notes.items() if applies),
        *survey,
    ]
