"""Stepwise searches: backward, forward, and from both directions."""

from dataclasses import dataclass
from math import inf

from ..fitting.chi_square import tail
from ..models.model import Term
from .model_space import TOO_LARGE, ModelSpace, Terms

TIE = 1e-7  # scores closer than this differ only by rounding
# What a step costs. It is worth taking if the first figure is negative, and the others settle ties.
Cost = tuple[float, ...]


@dataclass(frozen=True)
class ByPenalty:
    """Judge a step by the change in AIC or BIC."""

    space: ModelSpace
    penalty: float

    def cost(self, before: Terms, after: Terms) -> Cost | None:
        """The rise in the criterion, or None if the term has nothing to estimate."""
        old, new = self.space.score(before), self.space.score(after)
        if abs(old.credit - new.credit) < TIE and new != TOO_LARGE:
            return None
        return (round(new.criterion(self.penalty) - old.criterion(self.penalty), 9) + TIE,)

    def least_cost(self, before: Terms, term: Term, g2: float) -> Cost:
        """The least that dropping a term can cost, if G² is then at least ``g2``."""
        hope = self.space.best_hope(before - {term}, g2, self.penalty)
        return (round(hope - self.space.score(before).criterion(self.penalty), 9) + TIE,)


@dataclass(frozen=True)
class ByTest:
    """Judge a step by a likelihood-ratio test at level ``alpha``."""

    space: ModelSpace
    alpha: float

    def cost(self, before: Terms, after: Terms) -> Cost | None:
        """How far p is on the wrong side of alpha, or None if the term has nothing to estimate."""
        if self.space.score(after) == TOO_LARGE:
            return (inf,)
        g2, df, p = self.space.test(before, after)
        if not df:
            return None
        if after < before:
            return (self.alpha - p,)
        # Very small p-values are all 0 in a computer, so the size of the gain settles their order.
        return (-1 if p < self.alpha else 1, p, df - g2)

    def least_cost(self, before: Terms, term: Term, g2: float) -> Cost:
        """The least that dropping a term can cost, if G² is then at least ``g2``."""
        if self.space.table.design is not None:
            return (-inf,)
        most_df = max(self.space.parameters(frozenset([term])) - 1, 1)
        return (self.alpha - tail(g2 - self.space.score(before).g2, most_df),)


Judge = ByPenalty | ByTest


def backward(judge: Judge, start: Terms) -> list[Terms]:
    """Drop the term that costs least, until every drop would do harm. Returns the models passed through."""
    path = [start]
    g2_without: dict[Term, float] = {}  # from earlier, larger models, and so a bound on later ones
    while (term := _best_to_drop(judge, path[-1], g2_without)) is not None:
        path.append(path[-1] - {term})
    return path


def _best_to_drop(judge: Judge, terms: Terms, g2_without: dict[Term, float]) -> Term | None:
    space = judge.space
    g2 = space.score(terms).g2
    hopes = {t: judge.least_cost(terms, t, max(g2, g2_without.get(t, 0))) for t in space.droppable(terms)}
    best: Cost = (0.0,)
    chosen, idle = None, []
    for term in sorted(hopes, key=lambda term: hopes[term]):
        if chosen and hopes[term] >= best:
            break
        cost = judge.cost(terms, terms - {term})
        g2_without[term] = space.score(terms - {term}).g2
        if cost is None:
            idle.append(term)
        elif cost < best:
            best, chosen = cost, term
    # Zeros can leave a term with nothing to do. Dropping it changes no figure, but may open the way.
    return chosen or next((term for term in hopes if term in idle), None)


def forward(judge: Judge, start: Terms) -> list[Terms]:
    """Add the term that gains most, until none gains. Returns the models passed through."""
    path = [start]
    while True:
        terms = path[-1]
        gains = []
        for term in judge.space.addable(terms):
            cost = judge.cost(terms, terms | {term})
            if cost is not None and cost[0] < 0:
                gains.append((cost, term))
        if not gains:
            return path
        _, term = min(gains, key=lambda gain: gain[0])
        path.append(terms | {term})


def best_of_both(judge: ByPenalty, top: Terms) -> list[Terms]:
    """Search down from ``top`` and up from the floor, and return the path that ends better.

    Each direction has a blind spot. Going down, one unlucky term of high order protects all below it. Going
    up, an interaction is never reached if its own pairs show nothing.
    """
    space = judge.space
    paths = [_until_settled(judge, path) for path in _both_directions(judge, top)]
    return min(paths, key=lambda path: round(space.score(path[-1]).criterion(judge.penalty), 6))


def _both_directions(judge: Judge, top: Terms) -> list[list[Terms]]:
    down = [] if judge.space.score(top) == TOO_LARGE else [backward(judge, top)]
    return [*down, forward(judge, judge.space.forced)]


def _until_settled(judge: ByPenalty, path: list[Terms]) -> list[Terms]:
    """Go on, either way, until no one step improves the model."""
    while True:
        end = path[-1]
        path = path + forward(judge, end)[1:]
        path = path + backward(judge, path[-1])[1:]
        if path[-1] == end:
            return path


def tested_from_both(judge: ByTest, top: Terms, bic_penalty: float) -> list[Terms]:
    """The same for a search by tests. A test chooses between the two ends if they are nested, else BIC."""
    space = judge.space
    paths = _both_directions(judge, top)
    smaller, larger = sorted([paths[0], paths[-1]], key=lambda path: len(path[-1]))
    if smaller[-1] == larger[-1]:
        path = paths[0]
    elif smaller[-1] < larger[-1]:
        path = larger if space.test(smaller[-1], larger[-1]).p_value < judge.alpha else smaller
    else:
        path = min(paths, key=lambda path: space.score(path[-1]).criterion(bic_penalty))
    # Among many terms one will pass by chance, so the whole gain must allow for how many were tried.
    tried = max(len(top - space.forced), 1)
    if space.test(space.forced, path[-1]).p_value >= judge.alpha / tried:
        return [space.forced]
    return path


def steps_between(space: ModelSpace, start: Terms, end: Terms) -> list[Terms]:
    """The models on the way from one to another, a term at a time, after ``start``."""
    path = [start]
    for term in space.in_order(start - end):
        path.append(path[-1] - {term})
    for term in reversed(space.in_order(end - start)):
        path.append(path[-1] | {term})
    return path[1:]
