"""The hierarchical models of one table, and the two ways of walking among them.

Here a model is the set of its terms. Most models need no fit to be ruled out. A model's G² is at least
that of any model that contains it, and its df is at most cells minus parameters, whatever the zeros do.
If even those figures would not make it the winner, it is passed over. So the result is always the one
that fitting everything would give.
"""

import sys
from bisect import insort
from collections.abc import Callable
from functools import cache
from itertools import combinations
from math import inf, prod
from time import thread_time
from typing import NamedTuple

from ..fitting.fit import Fit
from ..models.model import Model, Term
from ..tables.table import Table

Terms = frozenset[Term]
QUIET_SECONDS = 2.5
TIE = 1e-7


class Score(NamedTuple):
    """All that a search needs from a fit."""

    g2: float
    df: int

    def criterion(self, penalty: float) -> float:
        """AIC for a penalty of 2, and BIC for log n."""
        return self.g2 - penalty * self.df


# What a move from one score to another costs. It is worth making if the first figure is negative.
Cost = Callable[[Score, Score], tuple[float, ...]]


class Lattice:
    """The models of a table that contain ``floor``, with the scores of those fitted so far."""

    def __init__(self, table: Table, floor: Model, progress: bool) -> None:
        self.table, self.floor = table, floor
        self.forced = frozenset(floor.terms)
        self.scores: dict[Terms, Score] = {}
        self._above = cache(self._one_larger)
        self._width = cache(lambda term: prod(len(table.levels[name]) - 1 for name in term))
        self._speak_at, self._spoke = thread_time() + QUIET_SECONDS if progress else inf, False

    def _one_larger(self, term: Term) -> Terms:
        names = self.table.variables
        return frozenset(tuple(v for v in names if v in term or v == u) for u in names if u not in term)

    def _in_order(self, terms: list[Term]) -> list[Term]:
        return sorted(terms, key=lambda term: (-len(term), [*map(self.table.variables.index, term)]))

    def droppable(self, terms: Terms) -> list[Term]:
        """The terms that are neither forced in nor inside another, highest order first."""
        return self._in_order([t for t in terms - self.forced if self._above(t).isdisjoint(terms)])

    def addable(self, terms: Terms) -> list[Term]:
        """The absent terms whose lower-order terms are all present."""
        near = {larger for term in terms for larger in self._above(term)} - terms
        return self._in_order([t for t in near if terms.issuperset(combinations(t, len(t) - 1))])

    def parameters(self, terms: Terms) -> int:
        """The number of parameters in these terms and the intercept."""
        return 1 + sum(map(self._width, terms))

    def most_df(self, terms: Terms) -> int:
        """The df if no cell were empty. Zeros can only lower it."""
        return self.table.counts.size - self.parameters(terms)

    def model(self, terms: Terms) -> Model:
        """The model with these terms."""
        return Model.of(self.table.variables, terms, self.floor.cell_terms)

    def score(self, terms: Terms) -> Score:
        """Fit a model, once."""
        if terms not in self.scores:
            fit = Fit(self.table, self.model(terms))
            self.scores[terms] = Score(fit.g2, fit.df)
            if thread_time() > self._speak_at:
                self._speak_at, self._spoke = thread_time() + 0.5, True
                self._say(f"Searching: {len(self.scores):,} models fitted; this one has {fit.df:,} df", "")
        return self.scores[terms]

    def finish(self) -> None:
        """End the line of progress, if one was begun."""
        if self._spoke:
            self._say(f"The search fitted {len(self.scores):,} models.", "\n")

    def _say(self, line: str, end: str) -> None:
        print(f"\r{line:<64}", end=end, file=sys.stderr, flush=True)


def backward(lattice: Lattice, start: Terms, cost: Cost) -> list[Terms]:
    """Drop the term that costs least, until every drop would do harm. Returns the models passed through."""
    path = [start]
    g2_without: dict[Term, float] = {}  # from earlier, larger models, and so a bound on later ones
    while True:
        terms, now = path[-1], lattice.score(path[-1])
        hopes = {
            t: cost(now, Score(max(now.g2, g2_without.get(t, 0)), lattice.most_df(terms - {t})))
            for t in lattice.droppable(terms)
        }
        best: tuple[float, ...] = (0.0,)
        chosen, idle = None, []
        for term in sorted(hopes, key=hopes.__getitem__):
            if chosen and hopes[term] >= best:
                break
            after = lattice.score(terms - {term})
            g2_without[term] = after.g2
            if after.df == now.df:
                idle.append(term)
            elif cost(now, after) < best:
                best, chosen = cost(now, after), term
        # Zeros can leave a term with nothing to do. Dropping it changes no figure, but may open the way.
        chosen = chosen or next((term for term in hopes if term in idle), None)
        if not chosen:
            return path
        path.append(terms - {chosen})


def forward(lattice: Lattice, start: Terms, cost: Cost) -> list[Terms]:
    """Add the term that gains most, until none gains. Returns the models passed through."""
    path = [start]
    while True:
        terms, now = path[-1], lattice.score(path[-1])
        after = {term: lattice.score(terms | {term}) for term in lattice.addable(terms)}
        costs = {term: cost(now, score) for term, score in after.items() if score.df < now.df}
        chosen = min(costs, key=costs.__getitem__, default=None)
        if not chosen or costs[chosen][0] >= 0:
            return path
        path.append(terms | {chosen})


def exhaustive(lattice: Lattice, start: Terms, penalty: float, top: int) -> int:
    """Fit every model inside ``start`` that could be among the ``top``. Returns how many models there are.

    Models fitted beforehand set the first standard to beat, so a stepwise search is a good preparation.
    """
    leaders: list[float] = []

    def enter(score: Score) -> None:
        value = score.criterion(penalty)
        if all(abs(value - other) > TIE for other in leaders):
            insort(leaders, value)
            del leaders[top:]

    for score in lattice.scores.values():
        enter(score)
    layer, count = {start: 0.0}, 0  # the models with one number of terms, each with the least its G² can be
    while layer:
        below: dict[Terms, float] = {}
        for terms, g2 in layer.items():
            hope = Score(g2, lattice.most_df(terms)).criterion(penalty)
            if terms in lattice.scores or len(leaders) < top or hope <= leaders[-1] + TIE:
                enter(score := lattice.score(terms))
                g2 = score.g2
            for term in lattice.droppable(terms):
                smaller = terms - {term}
                below[smaller] = max(g2, below.get(smaller, 0))
        layer, count = below, count + len(layer)
    return count


def ranked(lattice: Lattice, penalty: float, top: int) -> list[Terms]:
    """The best models fitted, leaving out any that only adds idle terms to another."""
    scores, kept = lattice.scores, list[Terms]()
    for terms in sorted(scores, key=lambda t: (round(scores[t].criterion(penalty), 6), len(t))):
        if not any(other < terms and scores[other].df == scores[terms].df for other in kept):
            kept.append(terms)
        if len(kept) == top:
            break
    return kept
