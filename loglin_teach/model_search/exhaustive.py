"""The exhaustive search, and the ranking of the models that any search has met.

A model's G² is at least that of any model that contains it, so one fit can rule out many models. The search
takes the smallest model still in the running, and fits the one round it that looks like ruling out most.
Guesses choose only what to fit next. They rule nothing out.
"""

from bisect import insort
from math import inf

import numpy as np

from .. import limits
from ..waiting import tick
from .model_space import TOO_LARGE, ModelSpace, Terms
from .stepwise import TIE

WEIGHED = 300  # the choice of the next fit looks at no more models than this, since it need not be perfect


class _Race:
    """Every model inside ``largest``, smallest first, and what the fits so far say of each one's misfit."""

    def __init__(self, space: ModelSpace, largest: Terms, penalty: float, top: int) -> None:
        self.space, self.penalty, self.top = space, penalty, top
        self.models = sorted(space.inside(largest), key=space.parameters)
        self.sizes = np.array([space.parameters(terms) for terms in self.models])
        digits = {term: 2**place for place, term in enumerate(largest)}
        self.codes = np.array([sum(digits[term] for term in terms) for terms in self.models])
        # A model's AIC or BIC is this, plus its misfit.
        self.handicaps = np.array([space.best_hope(terms, 0, penalty) for terms in self.models])

        # A variable of which only one level occurs has no interactions, so models with those repeat others.
        idle = sum(digits[term] for term in largest - space.forced if not space.width(term))
        self.settled = (self.codes & idle) != 0
        self.least = np.zeros(len(self.models))
        self.likely = np.full(len(self.models), inf)
        self.leaders: list[float] = []  # the lowest scores, counting a tie once
        for i, terms in enumerate(self.models):
            if terms in space.scores:
                self._fit(i)

    @property
    def to_beat(self) -> float:
        """A model whose score is higher than this has no place among the leaders."""
        return self.leaders[self.top - 1] + TIE if len(self.leaders) >= self.top else inf

    def settle(self, i: int) -> None:
        """Rule one model out by a floor under its G², or else fit it."""
        floor = self.space.least_g2(self.models[i])
        if floor is not None and (misfit := self._misfit(i, floor)) + self.handicaps[i] > self.to_beat:
            self._learn(i, misfit)
        else:
            self._fit(i)

    def _misfit(self, i: int, g2: float) -> float:
        """What the model's score has beyond its handicap. Without structural zeros, that is G²."""
        return g2 + self.penalty * self.space.shortfall(self.models[i])

    def _fit(self, i: int) -> None:
        score = self.space.score(self.models[i])
        if score == TOO_LARGE:
            return
        value = score.criterion(self.penalty)
        if value < self.to_beat and all(abs(value - other) > TIE for other in self.leaders):
            insort(self.leaders, value)
        self._learn(i, self._misfit(i, score.g2))

    def _learn(self, i: int, misfit: float) -> None:
        """Pass what is known of one model to those inside it and round it."""
        self.settled[i] = True
        inner = _is_inside(self.codes, self.codes[i])
        self.least[inner] = np.maximum(self.least[inner], misfit)
        # On average, one more parameter takes its share of the misfit that is left, or 1 if that is more.
        outer = _is_inside(self.codes[i], self.codes)
        gain = max(misfit / max(self.space.table.counts.size - self.sizes[i], 1), 1)
        guesses = misfit - gain * (self.sizes[outer] - self.sizes[i])
        self.likely[outer] = np.minimum(self.likely[outer], guesses)

    def running(self) -> np.ndarray:
        """The models that are neither fitted nor ruled out."""
        return np.flatnonzero(~self.settled & (self.least + self.handicaps <= self.to_beat))

    def next_to_fit(self, running: np.ndarray) -> int:
        """The model that should rule out the first of these, and most others for its size; else the first."""
        first, misfit = running[0], np.maximum(self.least, self.likely)
        would_do = _is_inside(self.codes[first], self.codes) & (misfit + self.handicaps[first] > self.to_beat)
        options = np.flatnonzero(would_do & ~self.settled & (self.sizes <= limits.PARAMETERS))
        if not options.size:
            return first
        options, running = options[:: 1 + len(options) // WEIGHED], running[:WEIGHED]
        covers = _is_inside(self.codes[running], self.codes[options, np.newaxis])
        rules_out = covers & (misfit[options, np.newaxis] + self.handicaps[running] > self.to_beat)
        work_saved = rules_out @ self.sizes[running]
        return options[np.argmax(work_saved / self.sizes[options])]


def _is_inside(inner: np.ndarray, outer: np.ndarray) -> np.ndarray:
    """Compare models by their codes, which have a binary digit for each term."""
    return (inner & outer) == inner


def exhaustive(
    space: ModelSpace, largest: Terms, penalty: float, top: int, most_fits: float = inf
) -> int | None:
    """Fit every model inside ``largest`` that could be among the ``top``. Returns how many models there are.

    Models fitted beforehand set the first standard to beat, so a stepwise search is a good preparation.
    If it would take more than ``most_fits`` further fits, it gives up and returns None.
    """
    race = _Race(space, largest, penalty, top)
    fits = 0
    while (running := race.running()).size:
        chosen = race.next_to_fit(running)
        race.settle(chosen)
        fits += 1
        if not race.settled[chosen] or fits > most_fits:
            return None
        tick(f"{len(running):,} of {len(race.models):,} models left")
    return len(race.models)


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
