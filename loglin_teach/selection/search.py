"""Searching the hierarchical models of a table."""

from dataclasses import dataclass
from itertools import pairwise
from math import log
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import limits
from ..errors import ModelError, check_choice
from ..fitting.fit import Fit, require_table
from ..fitting.statistics import tail
from ..models.model import Model, Term, term_name
from ..models.specify import Spec, specify
from ..shown import Shown
from ..tables.table import Table
from .lattice import TIE, Cost, Lattice, Score, Terms, backward, exhaustive, forward, ranked

if TYPE_CHECKING:
    from ..results import Results

MOST_VARIABLES, MOST_EXHAUSTIVE, MOST_CELLS, MOST_TERMS = 12, 5, 100_000, 250
CLOSE = 2  # by custom, a smaller gap in AIC or BIC is no reason to prefer a model
FEWER = "Search a margin of the table, or find the variables that go together with ll.group_variables()."


@dataclass(frozen=True, repr=False, eq=False)
class Search(Shown):
    """The result of ``ll.search``.

    ``best`` is the chosen fit. ``path`` has a row for each step, and ``ranking`` lists the best models
    met, with the ``Model`` of each row in the column ``fitted``. ``dropped`` and ``added`` hold the terms
    in order. ``n_models`` is the number of models compared, and ``kept`` the model that all of them contain.
    ``overlooked`` lists strong terms that lost only because the cells they empty count against their df.

    >>> result = ll.search(ll.load("ucb_admissions"))
    >>> result.dropped
    [('admit', 'gender', 'department'), ('admit', 'gender')]
    >>> list(result.ranking.index[:3])
    ['[AD][GD]', '[AG][AD][GD]', '[AGD]']
    """

    best: Fit
    criterion: str
    method: str
    alpha: float
    path: "Results"
    ranking: "Results"
    dropped: list[Term]
    added: list[Term]
    n_models: int
    kept: Model
    overlooked: list[Term]
    notes: tuple[str, ...]

    @property
    def measure(self) -> str:
        """The column that orders the ranking. Tests cannot rank models that are not nested, so BIC does."""
        return "aic" if self.criterion == "aic" else "bic"


def search(
    table: Table,
    criterion: str = "bic",
    method: str = "backward",
    start: Spec | None = None,
    *,
    keep: Spec | None = None,
    alpha: float = 0.05,
    top: int = 10,
    progress: bool = True,
) -> Search:
    """Search for a hierarchical model by ``"bic"``, ``"aic"`` or ``"lrt"`` (tests at level ``alpha``).

    ``"backward"`` drops one term a step from ``start``, by default the saturated model. ``"forward"``
    adds one a step, by default to independence. ``"exhaustive"`` compares every model of up to five
    variables. The main effects always stay, as do the terms of the model ``keep``. ``top`` is the length of
    the ranking. A search that runs for some seconds reports its ``progress``.

    >>> table = ll.load("detergent")
    >>> [ll.search(table, "aic", way).best.model.brackets() for way in ("backward", "exhaustive")]
    ['[TUP][TW][UPW]', '[TP][TW][UP]']
    >>> ll.search(ll.load("ucb_admissions"), keep="admit:gender").best.model.brackets()
    '[AG][AD][GD]'
    """
    from ..results import results

    criterion = criterion.lower() if isinstance(criterion, str) else criterion
    _check(require_table(table), criterion, method, start, alpha, top)
    given = _model(table, [] if start is None else start)
    kept = _model(table, [] if keep is None else keep, given)
    lattice = Lattice(table, kept, progress)
    first, notes = lattice.forced | frozenset(given.terms), list[str]()
    if start is None and method != "forward":
        order = len(table.variables) if method == "exhaustive" else _starting_order(lattice)
        first |= frozenset(Model.of_order(table.variables, order).terms)
        if order < len(table.variables):
            notes.append(
                f"The table is too large or sparse to start from the saturated model, so the search began "
                f"with all terms of up to {order} variables. Pass start= to begin elsewhere."
            )
    if method == "backward":
        limits.check("terms to drop", len(first - lattice.forced), MOST_TERMS, 'Try start=".^2".')

    measure, penalty = ("aic", 2.0) if criterion == "aic" else ("bic", log(table.n))
    cost = _by_test(alpha) if criterion == "lrt" else _by_penalty(penalty)
    try:
        path = (forward if method == "forward" else backward)(lattice, first, cost)
        count = exhaustive(lattice, first, penalty, top) if method == "exhaustive" else len(lattice.scores)
        leaders = ranked(lattice, penalty, top)
        overlooked = _overlooked(lattice, path[-1], penalty)
        if method == "backward" and start is None and criterion != "lrt":
            notes += _second_opinion(lattice, path[-1], measure, penalty)
    finally:
        lattice.finish()
    if method == "exhaustive":
        path = leaders[:1]

    ranking = [_row(lattice, terms) for terms in leaders]
    for row in ranking:
        row["behind"] = max(row[measure] - ranking[0][measure], 0.0)
    other = "bic" if measure == "aic" else "aic"
    return Search(
        Fit(table, lattice.model(path[-1])),
        criterion,
        method,
        alpha,
        results(_steps(lattice, path), "step", hidden=["fitted", "model", other]),
        results(ranking, "model", hidden=["fitted"]),
        [term for before, after in pairwise(path) for term in before - after],
        [term for before, after in pairwise(path) for term in after - before],
        count,
        kept,
        overlooked,
        tuple(notes),
    )


def _check(table: Table, criterion: str, method: str, start: Any, alpha: Any, top: Any) -> None:
    check_choice("criterion", criterion, ["bic", "aic", "lrt"])
    check_choice("method", method, ["backward", "forward", "exhaustive"])
    if not isinstance(alpha, Real) or not 0 < float(alpha) < 1:
        raise ModelError("alpha is the level of each test. Give a number between 0 and 1, such as 0.05.")
    if not isinstance(top, Integral) or top < 1:
        raise ModelError("top is the number of models to rank. Give a whole number, such as 10.")
    if table.n <= 1:
        raise ModelError("A search needs more than one case. Give counts, not proportions.")
    if method == "exhaustive":
        stepwise = 'Use method="backward" or "forward".'
        limits.check("variables in an exhaustive search", len(table.variables), MOST_EXHAUSTIVE, stepwise)
        if criterion == "lrt":
            raise ModelError(f"Tests compare only nested models, so they cannot rank them all. {stepwise}")
        if start is not None:
            raise ModelError("An exhaustive search has no start. To force terms in, pass keep=.")
    limits.check("variables in a search", len(table.variables), MOST_VARIABLES, FEWER)
    limits.check("cells in a search", table.counts.size, MOST_CELLS, FEWER)


def _model(table: Table, spec: Spec, start: Model | None = None) -> Model:
    """The model named, with every main effect and any cell terms of ``start``."""
    if isinstance(spec, list | tuple) and spec and all(isinstance(t, str) and ":" in t for t in spec):
        spec = " + ".join(map(str, spec))
    model = specify(table, spec)
    if model.multiplicative:
        raise ModelError("A search cannot hold an rc1 or unidiff term. Set such fits out with ll.compare().")
    margins = [*model.margins, *((name,) for name in table.variables)]
    return Model.of(table.variables, margins, model.cell_terms + (start.cell_terms if start else ()))


def _starting_order(lattice: Lattice) -> int:
    """Every order, unless that means very many terms, or many that a sparse table cannot estimate."""
    table = lattice.table
    count, occupied = len(table.variables), np.count_nonzero(table.counts)
    sparse = count > 4 and table.counts.size > 100 and occupied < 0.9 * table.possible.sum()
    for order in range(count, 2, -1):
        terms = frozenset(Model.of_order(table.variables, order).terms)
        if len(terms) - count <= MOST_TERMS and not (sparse and lattice.parameters(terms) > occupied / 2):
            return order
    return min(count, 2)


def _second_opinion(lattice: Lattice, chosen: Terms, measure: str, penalty: float) -> list[str]:
    """One unlucky high-order term can stop a backward search early. Coming from below shows when it has."""
    rival = forward(lattice, lattice.forced, _by_penalty(penalty))[-1]
    gap = lattice.scores[chosen].criterion(penalty) - lattice.scores[rival].criterion(penalty)
    if gap < CLOSE:
        return []
    return [
        f'The search stopped short: method="forward" reaches {lattice.model(rival).brackets()}, '
        f"whose {measure.upper()} is lower by {gap:.1f}."
    ]


def _overlooked(lattice: Lattice, chosen: Terms, penalty: float) -> list[Term]:
    """The terms that are worth their parameters, but not the df of the cells that they would fit as zero."""
    table, now, gains = lattice.table, lattice.scores[chosen], {}
    for term in lattice.addable(chosen) if not table.counts[table.possible].all() else []:
        after, width = lattice.score(chosen | {term}), lattice.parameters(frozenset([term])) - 1
        if now.df - after.df > width:
            gains[term] = now.g2 - after.g2 - penalty * width
    return sorted((term for term in gains if gains[term] > CLOSE), key=lambda term: -gains[term])


def _by_penalty(penalty: float) -> Cost:
    return lambda now, after: (round(after.criterion(penalty) - now.criterion(penalty), 9) + TIE,)


def _by_test(alpha: float) -> Cost:
    def cost(now: Score, after: Score) -> tuple[float, ...]:
        g2, df = abs(after.g2 - now.g2), max(abs(after.df - now.df), 1)
        # Very small p-values are all 0 in a computer, so the size of the gain settles their order.
        p = tail(g2, df)
        return (alpha - p,) if after.df >= now.df else (-1 if p < alpha else 1, p, df - g2)

    return cost


def _row(lattice: Lattice, terms: Terms) -> dict[str, Any]:
    model, score = lattice.model(terms), lattice.scores[terms]
    criteria = {"aic": score.criterion(2), "bic": score.criterion(log(lattice.table.n))}
    return {"model": model.brackets(), **score._asdict(), **criteria, "fitted": model}


def _steps(lattice: Lattice, path: list[Terms]) -> list[dict[str, Any]]:
    untested = dict.fromkeys(["delta_g2", "delta_df", "p_value"], np.nan)
    rows = [{"step": "start"} | _row(lattice, path[0]) | untested]
    for before, after in pairwise(path):
        (term,), a, b = before ^ after, lattice.scores[before], lattice.scores[after]
        g2, df = abs(a.g2 - b.g2), abs(a.df - b.df)
        step = {"step": f"{'add' if term in after else 'drop'} {term_name(term)}"}
        rows.append(step | _row(lattice, after) | {"delta_g2": g2, "delta_df": df, "p_value": tail(g2, df)})
    return rows
