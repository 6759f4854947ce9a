"""A logit's data: the outcomes counted within each combination of the other variables."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import limits
from ..tables.table import Table
from .predictors import LogitTerms, Predictors

if TYPE_CHECKING:
    from ..tables.survey_design import SurveyDesign


ROW = "row of the data"  # the column that keeps each row of successes and trials a group of its own


class Columns(NamedTuple):
    """What the user said about a frame's rows, in the arguments of ``ll.tabulate``."""

    count: Any = None
    weights: Any = None
    strata: Any = None
    cluster: Any = None


@dataclass(frozen=True)
class Groups:
    """One row a group. All other variables define the groups, so every model of the data shares them."""

    response: str
    outcomes: tuple[str, ...]
    ordered: bool
    counts: np.ndarray  # groups × outcomes
    possible: np.ndarray  # groups × outcomes
    predictors: Predictors
    values: Mapping[str, np.ndarray]  # each predictor's level position or number, by group
    combinations: int | None  # the groups that a table of the data has room for, if it can be a table
    design: "SurveyDesign | None"
    dropped: int
    table: Table | None = None
    columns: Columns = Columns()  # noqa: RUF009 - a tuple cannot change
    notes: tuple[str, ...] = ()
    trials: str = ""  # the left side of the formula, if it names successes and their trials or failures

    def starting_with(self, first: int) -> "Groups":
        """The same data with this outcome as the baseline."""
        order = [first, *(k for k in range(len(self.outcomes)) if k != first)]
        design = self.design
        if design is not None:
            new_cells = np.arange(self.counts.size).reshape(self.counts.shape)[:, np.argsort(order)]
            design = design.moved(new_cells.ravel(), self.counts.size)
        return replace(
            self,
            outcomes=tuple(self.outcomes[k] for k in order),
            counts=self.counts[:, order],
            possible=self.possible[:, order],
            design=design,
        )


def seen_predictors(
    terms: LogitTerms, levels: Mapping[str, tuple[str, ...]], values: Mapping[str, np.ndarray]
) -> tuple[Predictors, dict[str, np.ndarray]]:
    """Keep only the levels that were seen. A numeric predictor has none."""
    seen: dict[str, tuple[str, ...]] = {}
    recoded = {}
    for name in terms.model.variables:
        seen[name], recoded[name] = (), values[name]
        if levels[name]:
            limits.check(f"levels of {name!r}", len(levels[name]), limits.LEVELS, "Merge or bin its values.")
            used = np.bincount(values[name], minlength=len(levels[name])) > 0
            seen[name] = tuple(level for level, keep in zip(levels[name], used, strict=True) if keep)
            recoded[name] = (np.cumsum(used) - 1)[values[name]]
    return Predictors(terms, seen, {}), recoded
