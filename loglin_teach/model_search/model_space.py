"""The hierarchical models of one table, and the scores of those fitted so far.

Here a model is the set of its terms. Most models need no fit to be ruled out. A model's G² is at least
that of any model that contains it, and it saves at most cells minus parameters. If even those figures
would not make it the winner, it is passed over. So the result is the one that fitting everything would give.
"""

from functools import cache, lru_cache
from itertools import combinations
from math import inf, nan, prod
from typing import NamedTuple

import numpy as np

from .. import limits
from ..errors import LimitError
from ..fitting.chi_square import tail
from ..fitting.degrees_of_freedom import counted_cells, df_on
from ..fitting.estimate import closed_form_steps
from ..fitting.fit import Fit
from ..fitting.likelihood_ratio import LikelihoodRatio
from ..fitting.speed.least_deviance import least_deviance
from ..models.model import Model, Term
from ..tables.table import Table
from ..waiting import tick

Terms = frozenset[Term]
FITS_KEPT = 16  # for tests, which need more than a score; a fit is as large as its table


class Score(NamedTuple):
    """What a search keeps of a fit. ``credit`` is the parameters saved, as AIC and BIC count them."""

    g2: float
    df: int
    credit: float
    exists: bool

    def criterion(self, penalty: float) -> float:
        """AIC for a penalty of 2, and BIC for log n."""
        return self.g2 - penalty * self.credit


TOO_LARGE = Score(inf, 0, 0, True)


class Change(NamedTuple):
    """The test between two nested models."""

    delta_g2: float = nan
    delta_df: float = nan
    p_value: float = nan


class ModelSpace:
    """The models of a table that contain ``floor``, and lie inside ``ceiling`` if there is one.

    If ``lenient``, a model that is too large to fit is passed over instead of ending the search.
    """

    def __init__(
        self, table: Table, floor: Model, ceiling: Terms | None = None, lenient: bool = False
    ) -> None:
        self.table, self.floor, self.ceiling, self.lenient = table, floor, ceiling, lenient
        self.forced = frozenset(floor.terms)
        self.scores: dict[Terms, Score] = {}
        self.fit = lru_cache(FITS_KEPT)(lambda terms: Fit(table, self.model(terms)))
        self._above = cache(self._one_larger)
        self._sizes = {name: self._levels_that_occur(name) for name in table.variables}
        self.width = cache(lambda term: prod(self._sizes[name] - 1 for name in term))

    def _levels_that_occur(self, name: str) -> int:
        margin = self.table.margin(name)
        return int(np.count_nonzero(margin.counts if margin.exposure is None else margin.exposure))

    def _one_larger(self, term: Term) -> Terms:
        names = self.table.variables
        return frozenset(tuple(v for v in names if v in term or v == u) for u in names if u not in term)

    def in_order(self, terms: Terms | list[Term]) -> list[Term]:
        """These terms, highest order first."""
        return sorted(terms, key=lambda term: (-len(term), [*map(self.table.variables.index, term)]))

    def droppable(self, terms: Terms) -> list[Term]:
        """The terms that are neither forced in nor inside another, highest order first."""
        return self.in_order([t for t in terms - self.forced if self._above(t).isdisjoint(terms)])

    def addable(self, terms: Terms) -> list[Term]:
        """The absent terms whose lower-order terms are all present."""
        near = {larger for term in terms for larger in self._above(term)} - terms
        if self.ceiling is not None:
            near &= self.ceiling
        return self.in_order([t for t in near if terms.issuperset(combinations(t, len(t) - 1))])

    def inside(self, largest: Terms) -> list[Terms]:
        """Every model that has no term beyond these."""
        models = [self.forced]
        for term in reversed(self.in_order(largest - self.forced)):
            lower = set(combinations(term, len(term) - 1))
            models += [terms | {term} for terms in models if lower <= terms]
        return models

    def parameters(self, terms: Terms) -> int:
        """The number of parameters in these terms and the intercept."""
        return 1 + sum(map(self.width, terms))

    def best_hope(self, terms: Terms, g2: float, penalty: float) -> float:
        """The lowest AIC or BIC that a model could have, if its G² is at least ``g2``."""
        if self.table.design is not None:  # its design effects are not known until it is fitted
            return -inf
        return g2 - penalty * self._most_saved(terms)

    def _most_saved(self, terms: Terms) -> int:
        return prod(self._sizes.values()) - self.parameters(terms)

    def shortfall(self, terms: Terms) -> float:
        """How far structural zeros keep the parameters saved below those that ``best_hope`` assumes.

        A model inside this one falls at least as short, since each parameter dropped saves at most one.
        """
        if self.table.possible.all() or self.table.design is not None:
            return 0
        if self.scores.get(terms, TOO_LARGE) != TOO_LARGE:  # its fit has counted them already
            return self._most_saved(terms) - self.scores[terms].credit
        return self._most_saved(terms) - df_on(self.table, self.model(terms), counted_cells(self.table))

    def model(self, terms: Terms) -> Model:
        """The model with these terms."""
        return Model.of(self.table.variables, terms, self.floor.cell_terms).for_table(self.table)

    def score(self, terms: Terms) -> Score:
        """Fit a model, once."""
        if terms not in self.scores:
            try:
                fit = self.fit(terms)
                self.scores[terms] = Score(fit.g2, fit.df, fit.credit, fit.exists)
            except LimitError:
                if not self.lenient or terms == self.forced:
                    raise
                self.scores[terms] = TOO_LARGE
            tick(f"{len(self.scores):,} models fitted")
        return self.scores[terms]

    def least_g2(self, terms: Terms) -> float | None:
        """Nearly a model's G², where zeros make that much quicker to find than a fit."""
        table = self.table
        if table.counts.all() or table.design is not None or self.floor.cell_terms:
            return None
        model = self.model(terms)
        if closed_form_steps(table, model) is not None or self.parameters(terms) > limits.PARAMETERS:
            return None
        return least_deviance(table, model)

    def test(self, one: Terms, other: Terms) -> Change:
        """The test between two nested models, in either order."""
        smaller, larger = sorted((one, other), key=len)
        a, b = self.score(smaller), self.score(larger)
        if TOO_LARGE in (a, b):
            return Change()
        if b.exists and self.table.design is None:
            g2, df = max(a.g2 - b.g2, 0.0), a.df - b.df
            return Change(g2, df, tail(g2, df))
        test = LikelihoodRatio(self.fit(smaller), self.fit(larger))
        return Change(test.g2, test.df, test.p_value)
