"""Searching the hierarchical models of a table."""

from dataclasses import dataclass
from itertools import pairwise
from math import log
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import limits
from ..displayable import Displayable
from ..errors import ModelError, Option, check_choice
from ..fitting.fit import Fit, require_table
from ..fitting.speed.threads import on_one_thread
from ..models.model import Model, Term, term_name
from ..models.specify import Spec, specify
from ..tables.table import Table
from ..waiting import hush, shows_progress
from .exhaustive import exhaustive, ranked
from .model_space import TOO_LARGE, Change, ModelSpace, Terms
from .stepwise import ByPenalty, ByTest, backward, best_of_both, forward, steps_between, tested_from_both

if TYPE_CHECKING:
    from ..results import Results

CASES_A_PARAMETER = 5  # with fewer, the start's own terms cannot be tested
SMALL_TABLE, MOSTLY_FULL = 100, 0.9  # cells; and the share occupied below which a larger table is sparse
# The work that the default search spends on trying every model, in fits and in cells fitted. A fit to a
# table with zeros may need a linear program, which takes as long as several plain fits.
QUICK_FITS, QUICK_CELLS, SPARSE_COST = 600, 500_000, 4
CLOSE = 2  # by custom, a smaller gap in AIC or BIC is no reason to prefer a model
FEWER = "Search a margin of the table, or find the variables that go together with ll.group_variables()."


@dataclass(frozen=True, repr=False, eq=False)
class Search(Displayable):
    """The result of ``ll.search``.

    Attributes
    ----------
    best : Fit
        The chosen model.
    path : data frame
        A row for each step to it. ``dropped`` and ``added`` hold the same terms, in order.
    ranking : data frame
        The best models met, with the ``Model`` of each in the column ``fitted``.
    n_models : int
        The number of models compared.
    complete : bool
        Whether that is all of them, so that no model is better.
    kept : Model
        What all of them contain.

    Examples
    --------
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
    complete: bool
    notes: tuple[str, ...]

    @property
    def measure(self) -> str:
        """The column that orders the ranking. Tests cannot rank models that are not nested, so BIC does."""
        return "aic" if self.criterion == "aic" else "bic"


@shows_progress("Searching")
def search(
    table: Table,
    criterion: str = "bic",
    method: str = "auto",
    start: Spec | None = None,
    *,
    keep: Spec | None = None,
    alpha: float = 0.05,
    top: int = 10,
    progress: bool = True,
) -> Search:
    """Search for a hierarchical model. The main effects always stay.

    Parameters
    ----------
    table : Table
    criterion : {"bic", "aic", "lrt"}
        What judges a model. ``"lrt"`` is likelihood-ratio tests at level ``alpha``.
    method : {"auto", "backward", "forward", "exhaustive"}
        ``"auto"`` searches from both directions, then tries every model if that is quick. ``"backward"``
        drops one term a step, and ``"forward"`` adds one. ``"exhaustive"`` takes up to five variables.
    start : model, optional
        Where a forward search begins, and for the others the largest model tried. By default that is
        the largest that the data can support.
    keep : model, optional
        Terms that every model contains.
    alpha : float
    top : int
        The length of the ranking.
    progress : bool
        Whether a search that runs for some seconds says how far it has got.

    Returns
    -------
    Search
        ``.best`` is the chosen fit.

    Examples
    --------
    >>> table = ll.load("detergent")
    >>> [ll.search(table, "aic", way).best.model.brackets() for way in ("auto", "backward")]
    ['[TP][TW][UP]', '[TUP][TW][UPW]']
    >>> ll.search(ll.load("ucb_admissions"), keep="admit:gender").best.model.brackets()
    '[AG][AD][GD]'
    """
    if not progress:
        hush()
    criterion = str(criterion).lower()
    _check(require_table(table), criterion, method, start, alpha, top)
    given = _model(table, [] if start is None else start)
    kept = _model(table, [] if keep is None else keep, given)
    first = frozenset(kept.terms) | frozenset(given.terms)
    ceiling = first if method == "auto" and start is not None else None
    space = ModelSpace(table, kept, ceiling, lenient=method == "auto")
    order = len(table.variables)
    if start is None and method != "forward":
        order = _supported_order(space)
        first |= _up_to(table, order)
    if method in ("auto", "backward"):
        limits.check("terms to drop", len(first - space.forced), limits.SEARCH_TERMS, 'Try start=".^2".')

    penalty = 2.0 if criterion == "aic" else log(table.n)
    judge = ByTest(space, alpha) if criterion == "lrt" else ByPenalty(space, penalty)
    path, all_models = _walk(judge, method, first, top)
    steps = _steps(space, path)

    return Search(
        best=space.fit(path[-1]),
        criterion=criterion,
        method=method,
        alpha=alpha,
        path=_path_table(steps, criterion),
        ranking=_ranking(space, penalty, top),
        dropped=_lost_along(path),
        added=_lost_along(path[::-1])[::-1],
        n_models=all_models or len(space.scores),
        kept=kept,
        complete=bool(all_models),
        notes=_notes(space, len(table.variables) if all_models else order),
    )


def _lost_along(path: list[Terms]) -> list[Term]:
    return [term for before, after in pairwise(path) for term in before - after]


def _notes(space: ModelSpace, highest_order: int) -> tuple[str, ...]:
    """Which models the search did not reach."""
    notes = []
    if highest_order < len(space.table.variables):
        notes.append(
            "The table is too large or sparse to start from the saturated model, so the search came down "
            f"from all terms of up to {highest_order} variables. Pass start= to begin elsewhere."
        )
    if TOO_LARGE in space.scores.values():
        notes.append(
            "Some models have too many parameters to fit to a table with zeros, and were passed over."
        )
    return tuple(notes)


@on_one_thread
def _walk(judge: ByPenalty | ByTest, method: str, first: Terms, top: int) -> tuple[list[Terms], int | None]:
    """The path to the chosen model, and the number of models if every one was compared."""
    space = judge.space
    if method == "backward":
        return backward(judge, first), None
    if method == "forward":
        return forward(judge, first), None
    if isinstance(judge, ByTest):
        return tested_from_both(judge, first, log(space.table.n)), None

    path, table = best_of_both(judge, first), space.table
    if len(table.variables) > limits.EXHAUSTIVE_VARIABLES:
        return path, None
    largest = space.ceiling or _up_to(table, len(table.variables))
    if method == "exhaustive":
        count = exhaustive(space, largest, judge.penalty, top)
        return ranked(space, judge.penalty, 1), count
    fits = min(QUICK_FITS, QUICK_CELLS / table.counts.size) / (1 if table.counts.all() else SPARSE_COST)
    # If a full ranking takes too long, making sure of the winner may still be quick.
    count = exhaustive(space, largest, judge.penalty, top, fits)
    count = count or exhaustive(space, largest, judge.penalty, 1, fits)
    return path + steps_between(space, path[-1], ranked(space, judge.penalty, 1)[0]), count


def _check(table: Table, criterion: str, method: str, start: Any, alpha: Any, top: Any) -> None:
    check_choice("criterion", criterion, ["bic", "aic", "lrt"])
    check_choice("method", method, ["auto", "backward", "forward", "exhaustive"])
    if not isinstance(alpha, Real) or not 0 < float(alpha) < 1:
        raise ModelError("alpha is the level of each test. Give a number between 0 and 1, such as 0.05.")
    if not isinstance(top, Integral) or top < 1:
        raise ModelError("top is the number of models to rank. Give a whole number, such as 10.")
    if table.n <= 1:
        raise ModelError("A search needs more than one case. Give counts, not proportions.")
    if method == "exhaustive":
        stepwise = 'Leave out method=, or use "backward" or "forward".'
        limits.check(
            "variables in an exhaustive search", len(table.variables), limits.EXHAUSTIVE_VARIABLES, stepwise
        )
        if criterion == "lrt":
            raise ModelError(f"Tests compare only nested models, so they cannot rank them all. {stepwise}")
        if start is not None:
            raise ModelError(
                "An exhaustive search has no start. To force terms in, pass ", Option("keep"), "."
            )
    limits.check("variables in a search", len(table.variables), limits.SEARCH_VARIABLES, FEWER)
    limits.check("cells in a search", table.counts.size, limits.SEARCH_CELLS, FEWER)


def _model(table: Table, spec: Spec, start: Model | None = None) -> Model:
    """The model named, with every main effect and any cell terms of ``start``."""
    if isinstance(spec, list | tuple) and spec and all(isinstance(t, str) and ":" in t for t in spec):
        spec = " + ".join(map(str, spec))
    model = specify(table, spec)
    if model.multiplicative:
        raise ModelError("A search cannot hold an RC or unidiff term. Set such fits out with ll.compare().")
    margins = [*model.margins, *((name,) for name in table.variables)]
    return Model.of(table.variables, margins, model.cell_terms + (start.cell_terms if start else ()))


def _up_to(table: Table, order: int) -> Terms:
    return frozenset(Model.of_order(table.variables, order).terms)


def _supported_order(space: ModelSpace) -> int:
    """The highest order of terms that the data can support, or else 2."""
    table = space.table
    most = table.n / CASES_A_PARAMETER
    occupied, possible = np.count_nonzero(table.counts), np.count_nonzero(table.possible)
    if possible > SMALL_TABLE and occupied < MOSTLY_FULL * possible:
        most = min(most, occupied / 2, limits.PARAMETERS)
    count = len(table.variables)
    for order in range(count, 2, -1):
        terms = _up_to(table, order)
        if len(terms) - count <= limits.SEARCH_TERMS and space.parameters(terms) <= most:
            return order
    return min(count, 2)


def _row(space: ModelSpace, terms: Terms) -> dict[str, Any]:
    model, score = space.model(terms), space.score(terms)
    return {
        "model": model.brackets(),
        "g2": score.g2,
        "df": score.df,
        "aic": score.criterion(2),
        "bic": score.criterion(log(space.table.n)),
        "fitted": model,
    }


def _steps(space: ModelSpace, path: list[Terms]) -> list[dict[str, Any]]:
    rows = [{"step": "start"} | _row(space, path[0]) | Change()._asdict()]
    for before, after in pairwise(path):
        (term,) = before ^ after
        step = {"step": f"{'add' if term in after else 'drop'} {term_name(term)}"}
        rows.append(step | _row(space, after) | space.test(before, after)._asdict())
    return rows


def _path_table(steps: list[dict[str, Any]], criterion: str) -> "Results":
    from ..results import results

    return results(steps, "step", hidden=["fitted", "model", "bic" if criterion == "aic" else "aic"])


def _ranking(space: ModelSpace, penalty: float, top: int) -> "Results":
    from ..results import results

    leaders = ranked(space, penalty, top)
    best = space.score(leaders[0]).criterion(penalty)
    rows = []
    for terms in leaders:
        behind = space.score(terms).criterion(penalty) - best
        rows.append(_row(space, terms) | {"behind": max(behind, 0.0)})
    return results(rows, "model", hidden=["fitted"])
