"""A fitted logit of any kind."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import ndtri, xlogy

from ..errors import ModelError, check_choice
from ..models.cell_terms import CellTerm
from ..models.design import Dense, Parameter
from ..models.model import Model, quoted
from ..tables.table import Table
from .coefficients import INFINITE, UNIDENTIFIED, coefficient_table
from .fit import Fit
from .groups import Groups, distinct
from .linear_algebra import inverse, solve, span
from .outcomes import Solution, ridge_penalty, sharing, solve_logit
from .statistics import ChiSquare, Goodness
from .threads import one_thread

if TYPE_CHECKING:
    import pandas as pd

    from ..results import Results
    from .prediction import Evaluation

Z95 = float(ndtri(0.975))


class Logit(Goodness):
    """A binary, multinomial or ordinal logit. G² and df are against the model that fits every group exactly.

    >>> logit = ll.logit(ll.load("weather_nominal"), "play ~ outlook")
    >>> logit.event, logit.separated, logit.separating
    ('yes', True, ('outlook = overcast',))
    """

    kind: str
    ridge: float
    groups: Groups
    solution: Solution
    pattern: np.ndarray  # each group's row in the solution's design
    _to_every_level: np.ndarray

    def __init__(self, kind: str, groups: Groups, ridge: float) -> None:
        # Groups that differ only in variables outside the model are fitted as one.
        keys = list(groups.values.values()) + (
            [] if groups.possible.all() else list(groups.possible.T.astype(int))
        )
        pattern, example = distinct(keys, len(groups.counts))
        counts = np.column_stack([np.bincount(pattern, outcome) for outcome in groups.counts.T])
        x = groups.predictors.design({name: v[example] for name, v in groups.values.items()}, len(example))
        penalty, to_every_level = None, None
        if ridge:
            penalty, to_every_level = ridge_penalty(
                kind, ridge, x, counts, groups.predictors.every_level()[1]
            )
        with one_thread(counts.size):
            solution = solve_logit(kind, x, counts, groups.possible[example], penalty)
        p = solution.likelihood.probabilities(solution.theta)
        # An outcome can underflow to zero without being ruled out, so the df is read at a mild θ.
        mild = np.zeros(len(solution.theta))
        mild[: len(groups.outcomes) - 1] = (
            np.arange(len(groups.outcomes) - 1) * (kind == "proportional_odds") / 4
        )
        free = np.count_nonzero(solution.likelihood.probabilities(mild), axis=1) - 1
        df = int(free[pattern].sum()) - len((solution.identified if ridge else solution.finite).columns)
        expected = (
            groups.counts if df == 0 and not ridge else groups.counts.sum(1, keepdims=True) * p[pattern]
        )
        vars(self).update(kind=kind, ridge=ridge, groups=groups, df=df, solution=solution, pattern=pattern)
        vars(self).update(_counts=groups.counts, _expected=expected, _to_every_level=to_every_level)

    @property
    def response(self) -> str:
        """The variable that is predicted."""
        return self.groups.response

    @property
    def outcomes(self) -> tuple[str, ...]:
        """The response's levels. The first is the baseline."""
        return self.groups.outcomes

    @property
    def event(self) -> str | None:
        """The outcome whose odds a binary logit models."""
        return self.outcomes[1] if self.kind == "binary" else None

    @property
    def formula(self) -> str:
        """The model, as it would be typed."""
        return f"{quoted(self.response)} ~ {self.groups.predictors.model.formula()}"

    @property
    def separated(self) -> bool:
        """Whether the predictors rule some outcomes out exactly, so that no finite estimate exists."""
        return bool(self.solution.direction.any())

    @cached_property
    def separating(self) -> tuple[str, ...]:
        """The levels, or failing those the predictors, at which separation rules an outcome out."""
        if not self.separated:
            return ()
        groups, found = self.groups, []
        ruled_out = (self._expected == 0) & groups.possible
        if ruled_out.all(axis=0).any():
            return tuple(
                f"{self.response} is never {self.outcomes[k]}" for k in np.flatnonzero(ruled_out.all(axis=0))
            )
        levels, explained = groups.predictors.levels, np.zeros(ruled_out.shape, dtype=bool)
        for term in (t for t in groups.predictors.model.terms if all(levels[v] for v in t)):
            cell, example = distinct([groups.values[v] for v in term], len(ruled_out))
            never = np.column_stack([np.bincount(cell, outcome) == 0 for outcome in self._expected.T])[cell]
            for row in example[np.unique(cell[(never & ruled_out & ~explained).any(axis=1)])]:
                found.append(" and ".join(f"{v} = {levels[v][groups.values[v][row]]}" for v in term))
            explained |= never
        if (ruled_out & ~explained).any():
            table = self.coefficients()
            involved = {v for term in table["term"][table["note"] == INFINITE] for v in term}
            found.append("a combination of " + ", ".join(v for v in levels if v in involved))
        return tuple(found)

    @property
    def df_nominal(self) -> int:
        """The df if nothing were separated."""
        return int(self.groups.possible.sum()) - len(self._counts) - len(self.solution.identified.columns)

    @property
    def _credit(self) -> int:
        # Separation empties more groups the more unused columns there are, which must not sway a comparison.
        return self.df_nominal

    @property
    def ungrouped(self) -> bool:
        """Whether most groups hold one case, as with a measured predictor. G² then says nothing about fit."""
        single = self._counts.sum(1) <= 1
        if self.groups.predictors.scales or self.weighted:  # one row with a weight is still one case
            single = np.count_nonzero(self._counts, axis=1) == 1
        return bool(single.mean() > 0.5)

    @property
    def p_value(self) -> float:
        """The p-value of G²; NaN when df is 0 or the cases are ungrouped."""
        return np.nan if self.ungrouped else super().p_value

    @property
    def log_likelihood(self) -> float:
        """Σ y ln p, with no multinomial constant."""
        return float(xlogy(self._counts, self._expected / self._expected.sum(1, keepdims=True)).sum())

    def coefficients(self, coding: str = "reference") -> "Results":
        """The coefficients, with odds ratios and their 95% Wald intervals.

        An ordinal logit lists its cut-points first, and a positive coefficient favours later levels.
        A ridge fit can also be shown with a coefficient for ``"every_level"``, as Weka prints it.

        >>> logit = ll.logit(ll.load("diamond_sales_400"), "outcome ~ shape", event="not sold")
        >>> float(logit.coefficients().loc["shape[oval]", "odds_ratio"].round(2))
        3.5
        """
        check_choice("coding", coding, ["reference", "every_level"] if self.ridge else ["reference"])
        likelihood, theta, _, identified, finite = self.solution
        names, recode, outcome = self._recoding(coding)
        why = np.where(
            finite.estimable(recode), "", np.where(identified.estimable(recode), INFINITE, UNIDENTIFIED)
        )
        estimate, se = np.where(why == "", recode @ theta, np.nan), np.full(len(names), np.nan)
        if not self.ridge:  # a penalised estimate is biased, so Wald intervals would mislead
            information = likelihood.derivatives(theta)[1][np.ix_(finite.columns, finite.columns)]
            se = np.sqrt(Dense(recode[:, finite.columns]).variances(inverse(information)).clip(0))
        ends = {"odds_ratio": 0.0, "lower": -Z95 * se, "upper": Z95 * se}
        odds = {name: np.exp((estimate + shift).clip(-700, 700)) for name, shift in ends.items()}
        table = coefficient_table(names, estimate, se, why, **odds)
        if outcome:
            table.index = (np.array(outcome, dtype=object) + ": " + table.index).rename("coefficient")
            table["outcome"] = outcome
            table.attrs["hidden"] += ("outcome",)
        table.attrs["notes"] = (self.reading(), *table.attrs["notes"])
        return table

    def reading(self) -> str:
        """What the coefficients are the log odds of.

        >>> ll.logit(ll.load("titanic"), "survived ~ sex").reading()
        'Log odds that survived is yes, not no.'
        """
        first, last = self.outcomes[0], self.outcomes[-1]
        return {
            "binary": f"Log odds that {self.response} is {last}, not {first}.",
            "multinomial": f"Log odds of each level of {self.response} against {first}.",
            "proportional_odds": f"logit P({self.response} ≤ j) = αⱼ − xβ; positive β favours {last}.",
            "adjacent_category": f"log P(j + 1)/P(j) = αⱼ + xβ; positive β favours {self.response} = {last}.",
        }[self.kind]

    def _recoding(self, coding: str) -> tuple[list[Parameter], np.ndarray, list[str]]:
        """The coefficients' names, the matrix that gives them from θ, and any outcome that each is for."""
        predictors, cuts = self.groups.predictors, len(self.outcomes) - 1
        names, one = predictors.names, predictors.to_original()
        if coding == "every_level":
            names, columns = predictors.every_level()
            slopes = np.pad(self._to_every_level, ((0, 0), (1, 0)))
            one = predictors.to_original(every_level=True) @ np.vstack(
                [np.eye(len(one))[0] - columns[0, 1:] @ slopes, slopes]
            )
        if self.kind in ("binary", "multinomial"):
            outcome = [o for o in self.outcomes[1:] for _ in names] if self.kind == "multinomial" else []
            return names * cuts, np.kron(np.eye(cuts), one), outcome
        sign = -1 if self.kind == "proportional_odds" else 1
        recode = np.block(
            [
                [np.eye(cuts), sign * np.tile(one[0, 1:], (cuts, 1))],
                [np.zeros((len(one) - 1, cuts)), one[1:, 1:]],
            ]
        )
        between = [Parameter((), pair) for pair in zip(self.outcomes, self.outcomes[1:], strict=False)]
        return between + names[1:], recode, []

    def predict(self, frame: "pd.DataFrame | Table") -> "pd.Series | pd.DataFrame":
        """Each row's probability of the event, or for other logits of each outcome.

        >>> import pandas as pd
        >>> logit = ll.logit(ll.load("diamond_sales_400"), "outcome ~ shape", event="sold")
        >>> logit.predict(pd.DataFrame({"shape": ["round", "oval"]})).round(2).tolist()
        [0.6, 0.3]
        """
        from .prediction import predict

        return predict(self, frame)

    def evaluate(self, frame: "pd.DataFrame | Table", count: str | None = None) -> "Evaluation":
        """Score the predictions on rows whose outcomes are known, such as a test set.

        >>> table = ll.load("diamond_sales_400")
        >>> result = ll.logit(table, "outcome ~ shape").evaluate(table)
        >>> result.right, result.wrong, result.accuracy
        (260, 140, 0.65)
        """
        from .prediction import evaluate

        return evaluate(self, frame, count)

    def loglinear(self) -> Fit:
        """The equivalent log-linear model, which fits the joint margin of all the other variables.

        >>> twin = ll.logit(ll.load("ucb_admissions"), "admit ~ department").loglinear()
        >>> twin.model.brackets(), round(twin.g2, 2)
        ('[AD][GD]', 21.74)
        """
        table, model = self.groups.table, self.groups.predictors.model
        if self.kind == "proportional_odds":
            raise ModelError(
                'Proportional odds has no log-linear equivalent. kind="adjacent_category" has one.'
            )
        if self.ridge:
            raise ModelError("A ridge fit has no log-linear equivalent. Refit without ridge=.")
        if table is None:
            raise ModelError("A log-linear model needs a table. Fit the logit to ll.tabulate(frame).")
        fixed = [[v for v in table.variables if v != self.response], [self.response]]
        if self.kind == "adjacent_category":
            slopes = [CellTerm("linear", (self.response,), margin) for margin in model.margins]
            return Fit(table, Model.of(table.variables, fixed, slopes))
        return Fit(table, Model.of(table.variables, fixed + [[self.response, *m] for m in model.margins]))

    def test_proportional_odds(self) -> ChiSquare:
        """The score test that each cut could have slopes of its own.

        >>> logit = ll.ordinal_logit(ll.load("arthritis"), "improvement ~ treatment + sex")
        >>> test = logit.test_proportional_odds()
        >>> round(test.statistic, 2), test.df
        (1.88, 2)
        """
        if self.kind != "proportional_odds" or self.ridge or self.separated:
            raise ModelError("This test needs a proportional-odds fit with a finite estimate and no ridge.")
        likelihood, theta, _, identified, _ = self.solution
        free = replace(likelihood, t=sharing("multinomial", likelihood.x.shape[1], len(self.outcomes)))
        score, information = free.derivatives((likelihood.t @ theta).ravel())
        kept = span(information).columns
        statistic = score[kept] @ solve(information[np.ix_(kept, kept)], score[kept])
        return ChiSquare(
            "Score test of proportional odds", float(statistic), len(kept) - len(identified.columns)
        )

    def same_data(self, other: Any) -> bool:
        """Whether two logits were fitted to the same outcomes in the same groups."""
        if not isinstance(other, Logit) or (self.response, set(self.outcomes)) != (
            other.response,
            set(other.outcomes),
        ):
            return False
        order = [other.outcomes.index(outcome) for outcome in self.outcomes]
        return np.array_equal(self._counts, other._counts[:, order])
