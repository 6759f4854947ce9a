"""The exhaustive search, and the ranking of the models that any search has met."""

from bisect import insort
from math import inf

from .model_space import TOO_LARGE, ModelSpace, Score, Terms
from .stepwise import TIE


class _Leaders:
    """The ``top`` lowest scores so far, counting a tie once."""

    def __init__(self, penalty: float, top: int) -> None:
        self.penalty, self.top = penalty, top
        self.values: list[float] = []

    def enter(self, score: Score) -> None:
        value = score.criterion(self.penalty)
        if all(abs(value - other) > TIE for other in self.values):
            insort(self.values, value)
            del self.values[self.top :]

    def could_admit(self, value: float) -> bool:
        return len(self.values) < self.top or value <= self.values[-1] + TIE


def exhaustive(
    space: ModelSpace, largest: Terms, penalty: float, top: int, most_fits: float = inf
) -> int | None:
    """Fit every model inside ``largest`` that could be among the ``top``. Returns how many models there are.

    Models fitted beforehand set the first standard to beat, so a stepwise search is a good preparation.
    If it would take more than ``most_fits`` further fits, it gives up and returns None.
    """
    leaders = _Leaders(penalty, top)
    for score in space.scores.values():
        leaders.enter(score)
    give_up_at = len(space.scores) + most_fits

    layer, count = {largest: 0.0}, 0  # the models with one number of terms, each with the least its G² can be
    while layer:
        below: dict[Terms, float] = {}
        for terms, g2 in layer.items():
            if terms in space.scores or leaders.could_admit(space.best_hope(terms, g2, penalty)):
                score = space.score(terms)
                if score == TOO_LARGE or len(space.scores) > give_up_at:
                    return None
                leaders.enter(score)
                g2 = score.g2
            for term in space.droppable(terms):
                smaller = terms - {term}
                below[smaller] = max(g2, below.get(smaller, 0))
        layer, count = below, count + len(layer)
    return count


def ranked(space: ModelSpace, penalty: float, top: int) -> list[Terms]:
    """The best models fitted, leaving out any that only adds idle terms to another."""
    scores = {terms: score for terms, score in space.scores.items() if score != TOO_LARGE}
    kept: list[Terms] = []
    for terms in sorted(scores, key=lambda t: (round(scores[t].criterion(penalty), 6), len(t))):
        credit = scores[terms].credit
        if not any(other < terms and abs(scores[other].credit - credit) < TIE for other in kept):
            kept.append(terms)
        if len(kept) == top:
            break
    return kept
