"""Fitting a log-linear model, and the result."""

import json
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np

from .. import limits
from ..errors import ModelError, TableError, check_choice
from ..models.design import Dense, Design, cell_columns, count_parameters, design_of
from ..models.model import Model
from ..models.specify import Spec, specify
from ..tables.cells import Cells
from ..tables.table import Table
from . import survey
from .coefficients import coefficient_table, coefficients
from .degrees_of_freedom import counted_cells, df_on, rank_on
from .estimate import closed_form_steps, estimate
from .likelihood_ratio import LikelihoodRatio
from .linear_algebra import inverse, span
from .proportional import margin, ratio
from .statistics import Goodness, unit_deviances

if TYPE_CHECKING:
    from ..results import Results


def require_table(table: Any) -> Table:
    """Refuse anything but a table with some cases in it."""
    if not isinstance(table, Table):
        raise TableError(
            f"Expected a Table, not {type(table).__name__}. Make one with ll.tabulate(frame), "
            "ll.read_table(path), ll.load(name) or ll.Table(counts, levels)."
        )
    if not table.n:
        raise TableError("Every count is zero, so there is nothing to fit. Use a table with some cases.")
    return table


class Fit(Goodness):
    """A model fitted to a table by maximum likelihood. Make one with ``ll.fit``.

    >>> fit = ll.fit(ll.load("zeros_3x3x3"), "[AB][AC][BC]")
    >>> fit.df, fit.df_nominal, fit.exists, int(fit.facial_set.sum())
    (3, 8, False, 21)
    """

    def __init__(self, table: Table, model: Model) -> None:
        fitted = estimate(table, model)
        df = int(np.count_nonzero(fitted.face)) - fitted.rank
        if df == 0 and not fitted.product:
            fitted = fitted._replace(expected=table.counts.astype(float))
        super().__init__(table.counts, fitted.expected, df, table.design)
        self.table = table
        self.model = model.for_table(table)
        self._fitted = fitted

    @property
    def expected(self) -> Cells:
        """The expected counts."""
        return Cells(self._expected, self.table.levels, "expected")

    @property
    def facial_set(self) -> np.ndarray:
        """True for each cell that is fitted above zero. The df for fit counts only these."""
        return self._fitted.face.copy()

    @property
    def rank(self) -> int:
        """The number of parameters that the data determine, the intercept included."""
        return self._fitted.rank

    @cached_property
    def exists(self) -> bool:
        """Whether the estimate is finite, which is so when every possible cell is fitted above zero."""
        return bool((self._fitted.face == self.table.possible).all())

    @cached_property
    def df_nominal(self) -> int:
        """The df that the model would have if no cell were empty by chance."""
        return self.df if self.exists else df_on(self.table, self.model, self.table.possible)

    @cached_property
    def df_spare(self) -> int:
        """The parameters saved on the saturated model: the nominal df, without levels that never occur."""
        if self.exists and len(set().union(*self.model.margins)) == len(self.model.variables):
            return self.df  # every main effect is finite, so every level occurs
        return df_on(self.table, self.model, counted_cells(self.table))

    def parameters_beyond(self, smaller: "Fit") -> int:
        """The parameters added to ``smaller``, as far as the cells that it fits above zero inform them."""
        face = smaller._fitted.face
        if np.array_equal(face, self._fitted.face):
            return self.rank - smaller.rank
        return rank_on(self.table, self.model, face) - smaller.rank

    def _tested_totals(self, smaller: "Fit") -> tuple[np.ndarray, int]:
        m, model = smaller._expected, self.model
        added = [term for term in model.margins if term not in smaller.model]
        totals = [margin(m, tuple(map(model.variables.index, term))).ravel() for term in added]
        patterns = [term for term in model.cell_terms if term not in smaller.model]
        for column in cell_columns(
            Model.of(model.variables, model.margins, patterns), self.table.levels
        ).values():
            if column.any():
                totals.append(np.array([m.ravel() @ column**2 / (column**2).max()]))
        if model.multiplicative or not totals:
            return m, self.rank
        # Parameters that leave out one of a term's variables do not bias its test, however many they are.
        tested = {name for term in added for name in term} | {v for t in patterns for v in t.variables}
        shape, axes = self.table.shape, model.term_axes
        involving = [
            count_parameters(shape, tuple(t for t in axes if self.table.axis(v) in t)) for v in tested
        ]
        return np.concatenate(totals), min(self.rank, *involving)

    def _slopes(self, expected: np.ndarray, like: "Fit") -> np.ndarray:
        if self._fitted.product:
            return self._fitted.product.jacobian
        return design_of(self.model, self.table.levels).rows(np.arange(expected.size))

    def _slopes_with_totals(self) -> np.ndarray:
        return self._slopes(self._counts, self)

    def _summed_effects(self) -> tuple[float, int]:
        assert self.design is not None
        slopes = self._slopes(self._expected, self)
        return survey.summed_effects(self.design, slopes, self._expected.ravel()), self.rank

    def residuals(self, kind: str = "pearson") -> Cells:
        """Pearson, deviance or adjusted residuals. Cells for which there is none hold NaN.

        A survey's are scaled for its design, so that beyond 2 still means more than chance.

        >>> fit = ll.fit(ll.load("diamond_sales_400"))
        >>> [round(fit.residuals(kind)["round", "sold"], 2) for kind in ("pearson", "deviance", "adjusted")]
        [3.16, 3.01, 6.03]
        """
        check_choice("kind of residual", kind, ["pearson", "deviance", "adjusted"])
        y, m = self._counts, np.where(self._expected > 0, self._expected, np.nan)
        if kind == "deviance":
            values = np.sign(y - m) * np.sqrt(unit_deviances(y, m))
        else:
            values = (y - m) / np.sqrt(m)
        if kind == "adjusted":
            free = 1 - self._leverages() if self.design is None else self._survey_variances()
            values /= np.sqrt(np.where(free > 1e-8, free, np.nan))
        elif self.design is not None:
            values /= np.sqrt(self.design.effect)
        return Cells(values, self.table.levels, f"{kind} residual", shaded=True)

    def _survey_variances(self) -> np.ndarray:
        """The linearised variance of each Pearson residual."""
        assert self.design is not None
        m = self._expected.ravel()
        limits.check("cells", m.size, survey.MOST_CELLS_COMPARED, "Use Pearson residuals, or a margin.")
        slopes = Dense(self._slopes(self._expected, self))
        slopes = slopes.select(span(slopes.gram(m > 0)).columns)
        # Column j says how the gap y - m in cell j moves with each count.
        gaps = np.eye(m.size) - slopes.matrix @ inverse(slopes.gram(m)) @ (slopes.matrix.T * m)
        return ratio(self.design.covariance(gaps).diagonal(), m).reshape(self.table.shape)

    def _leverages(self) -> np.ndarray:
        m, table, product = self._expected, self.table, self._fitted.product
        if self.df == 0:
            return np.ones(m.shape)
        if (steps := closed_form_steps(table, self.model)) is not None:
            # The closed form's margins and overlaps give the leverages too, with no matrix to invert.
            shares = (ratio(m, margin(m, axes)) - ratio(m, margin(m, overlap)) for axes, overlap in steps)
            return sum(shares, m / self.n)
        design: Design = Dense(product.jacobian) if product else design_of(self.model, table.levels)
        design = design.select(span(design.gram(self._fitted.face.ravel())).columns)
        return m * design.variances(inverse(design.gram(m.ravel()))).reshape(m.shape)

    def coefficients(self, coding: str = "reference") -> "Results":
        """The λ parameters, against the first levels (``"reference"``) or summing to zero (``"sum"``).

        An estimate that does not exist is NaN, with the reason in ``note``. For rc1 and unidiff this
        gives the ``scores``.

        >>> fit = ll.fit(ll.load("diamond_sales_400"), "saturated")
        >>> float(fit.coefficients().loc["shape × outcome[oval, not sold]", "estimate"].round(3))
        1.253
        """
        if self._fitted.product:
            return self.scores()
        return coefficients(self.table, self.model, self._fitted, coding)

    def scores(self, weights: str = "unweighted") -> "Results":
        """The estimated scores of an rc1 or unidiff model.

        RC scores have sum 0 and sum of squares 1, or with ``"marginal"`` have mean 0 and variance 1 over
        the cases. Layer scores are relative to the first layer; a negative one reverses the pattern.

        >>> ll.fit(ll.load("yamaguchi_mobility"), "unidiff").scores()["estimate"].round(2).tolist()
        [1.0, 1.21, 0.93]
        """
        if not self._fitted.product:
            raise ModelError("Only rc1 and unidiff models estimate scores. Use .coefficients().")
        names, values, se = self._fitted.product.scores(self.table, weights)
        return coefficient_table(names, values, se, np.full(len(names), "")).drop(columns=["z", "p_value"])

    def words(self) -> str:
        """What the model says of this table, in plain words.

        >>> ll.fit(ll.load("ship_damage"), "built + period").words()
        'the rate is a product of one factor each for built and period, and does not depend on type.'
        """
        return self.model.words()

    def code(self, table: str = "table") -> str:
        """The line of code that fits this model.

        >>> ll.fit(ll.load("ucb_admissions"), "[AD][G]").code()
        'll.fit(table, "admit*department + gender")'
        """
        extras = self.model.cell_terms
        scores = {v: dict(zip(self.table.levels[v], s, strict=True)) for t in extras for v, s in t.scores}
        options = {"scores": scores, "groups": next((t.groups for t in extras if t.groups), None)}
        given = [
            f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in options.items() if value
        ]
        return f"ll.fit({', '.join([table, json.dumps(self.model.formula(), ensure_ascii=False), *given])})"


@overload
def fit(table: Table, model: Literal["marginal_homogeneity"]) -> LikelihoodRatio: ...  # type: ignore[overload-overlap]
@overload
def fit(
    table: Table, model: Spec = ..., *, scores: Mapping[str, Any] | None = ..., groups: Any = ...
) -> Fit: ...
def fit(
    table: Table, model: Spec = "independence", *, scores: Mapping[str, Any] | None = None, groups: Any = None
) -> Fit | LikelihoodRatio:
    """Fit a log-linear model, named by a formula, a generating class, a list of margins or a name.

    ``scores`` gives variables' scores for ordered terms, in place of 1, 2, 3 and so on. ``groups`` is a
    grid of labels, and gives each labelled group of cells a parameter; 0 or "" is no group.
    ``"marginal_homogeneity"`` is not log-linear, and gives the test of symmetry against quasi-symmetry.

    >>> table = ll.load("ucb_admissions")
    >>> ways = ["admit*department + gender*department", "[AD][GD]",
    ...         [["admit", "department"], ["gender", "department"]]]
    >>> [round(ll.fit(table, model).g2, 2) for model in ways]
    [21.74, 21.74, 21.74]
    >>> ll.fit(ll.load("hauser_mobility"), "diagonal + uniform_association").df
    10
    """
    table = require_table(table)
    if isinstance(model, str) and model.strip().startswith("marginal_homogeneity"):
        symmetry = model.strip().replace("marginal_homogeneity", "symmetry", 1)
        return LikelihoodRatio(fit(table, symmetry), fit(table, f"quasi_{symmetry}"))
    return Fit(table, specify(table, model, scores, groups))
