"""A logit's predictions on new rows, and how good they are."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import xlogy

from ..displayable import Displayable
from ..errors import TableError
from ..tables.columns import column, count_column, is_numeric, named_columns, row_counts
from ..tables.sampling import require_counts
from ..tables.table import Table
from .distinct_rows import distinct
from .from_rows import numbers, positions
from .solve import SolvedLogit

MOST_AVERAGED = 5_000  # groups; a sample of this many is exact enough to draw


@dataclass(frozen=True, repr=False)
class Evaluation(Displayable):
    """How a logit did on some rows. ``log_loss`` is the mean of -ln P(actual outcome)."""

    confusion: Table
    log_loss: float
    separated: bool

    @property
    def right(self) -> float:
        """The number of cases whose likeliest outcome was the actual one."""
        return self.confusion.counts.trace().item()

    @property
    def wrong(self) -> float:
        """The number of other cases."""
        return self.confusion.n - self.right

    @property
    def accuracy(self) -> float:
        """The share of cases that were right."""
        return self.right / self.confusion.n


def predict(logit: SolvedLogit, frame: pd.DataFrame | Table) -> pd.Series | pd.DataFrame:
    """Each row's probabilities."""
    frame = frame.to_frame() if isinstance(frame, Table) else frame
    p, complete = _probabilities(logit, frame)
    if not complete.all():
        raise TableError(
            f"Row {frame.index[~complete][0]} has a missing predictor, so it has no prediction. "
            "Fill it in, or remove such rows with frame.dropna()."
        )
    by_outcome = pd.DataFrame(p, frame.index, pd.Index(logit.groups.outcomes, name=logit.groups.response))
    return by_outcome[logit.groups.outcomes[1]] if logit.kind == "binary" else by_outcome


def evaluate(logit: SolvedLogit, frame: pd.DataFrame | Table, count: str | bool | None) -> Evaluation:
    """Compare each row's likeliest outcome with its actual one."""
    frame = frame.to_frame() if isinstance(frame, Table) else frame
    columns = named_columns(frame)
    weights = _cases(logit, columns, count)
    frame, weights = frame[weights > 0], weights[weights > 0]
    p, complete = _probabilities(logit, frame)
    actual = positions(column(named_columns(frame), logit.groups.response), logit.groups.outcomes)[complete]
    p, weights, actual = p[actual >= 0], weights[complete][actual >= 0], actual[actual >= 0]
    if not len(actual):
        raise TableError("No row has the outcome and every predictor. Evaluate on rows that do.")
    k = len(logit.groups.outcomes)
    # Rounding makes exact ties go to the first outcome on every machine.
    cells = np.bincount(actual * k + p.round(10).argmax(axis=1), weights, k * k)
    levels = {"actual": logit.groups.outcomes, "predicted": logit.groups.outcomes}
    confusion = Table(cells, levels, weights=True, dropped=len(frame) - len(actual))
    return Evaluation(
        confusion,
        float(-xlogy(weights, p[np.arange(len(p)), actual]).sum() / weights.sum()) + 0.0,
        logit.solution.separated,
    )


def _cases(logit: SolvedLogit, columns: dict[str, pd.Series], count: str | bool | None) -> np.ndarray:
    """How many cases each row stands for, going by the columns that the logit was fitted with."""
    fitted_with, rows = logit.groups.columns, len(next(iter(columns.values())))
    if count is None and fitted_with.weights in columns:
        weights = row_counts(columns[fitted_with.weights], "weight")
        return weights / weights.mean()
    if count is None and (fitted_with.count is False or fitted_with.count in columns):
        count = fitted_with.count
    name = count_column(columns, count, taken=[logit.groups.response, *logit.groups.values])
    if name is None:
        return np.ones(rows)
    if count is None:
        require_counts(name, columns[name], {other: columns[other] for other in columns if other != name})
    return row_counts(columns[name])


def _probabilities(logit: SolvedLogit, frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The probabilities for rows that have every predictor, and which rows those are."""
    columns, predictors = named_columns(frame), logit.groups.predictors
    complete, values = np.ones(len(frame), dtype=bool), {}
    for name, levels in predictors.levels.items():
        given = column(columns, name)
        if not levels and not is_numeric(given):
            raise TableError(
                f"{name!r} was numeric when the model was fitted. Convert it with pd.to_numeric()."
            )
        values[name] = positions(given, levels) if levels else numbers(given)
        complete &= values[name] >= 0 if levels else ~np.isnan(values[name])
    p = _at(logit, {name: v[complete] for name, v in values.items()}, int(complete.sum()))
    if np.isnan(p).any():
        raise TableError(
            f"Row {frame.index[complete][np.isnan(p[:, 0])][0]} has a combination of predictors that "
            "the model has not seen and cannot work out. Remove such rows, or drop the interaction."
        )
    return p, complete


def averaged(logit: SolvedLogit, setting: dict[str, Any]) -> np.ndarray:
    """The mean probabilities if every case had these numbers or level positions, and kept its others."""
    groups = logit.groups
    sizes = groups.counts.sum(1)
    rows = np.arange(len(sizes))
    if len(rows) > MOST_AVERAGED:
        rows = np.random.default_rng(0).choice(rows, MOST_AVERAGED, replace=False)
    values = {name: v[rows] for name, v in groups.values.items()}
    values |= {name: np.full(len(rows), value) for name, value in setting.items()}
    p = _at(logit, values, len(rows))
    known = ~np.isnan(p[:, 0])
    return sizes[rows][known] @ p[known] / (sizes[rows][known].sum() or np.nan)


def _at(logit: SolvedLogit, values: dict[str, np.ndarray], rows: int) -> np.ndarray:
    """The probabilities at coded predictors, or NaN where the data say nothing about them."""
    likelihood, theta, direction, identified, _ = logit.solution
    new = replace(likelihood, x=logit.groups.predictors.design(values, rows))
    if not rows:
        return np.zeros((0, len(logit.groups.outcomes)))
    p = replace(new, limit=new.limit_along(direction, _possible(logit, values, rows))).probabilities(theta)
    if identified.null.size and not logit.ridge and logit.groups.possible.all():
        p[~np.all([identified.estimable(new.x @ t) for t in new.t], axis=0)] = np.nan
    return p


def _possible(logit: SolvedLogit, values: dict[str, np.ndarray], rows: int) -> np.ndarray:
    """The outcomes that structural zeros leave open at these predictors."""
    groups = logit.groups
    if groups.possible.all():
        return np.ones((rows, len(logit.groups.outcomes)), dtype=bool)
    known = len(groups.counts)
    key, example = distinct([np.r_[groups.values[v], x] for v, x in values.items()], known + rows)
    open_ = np.column_stack([np.bincount(key[:known], o, len(example)) > 0 for o in groups.possible.T])
    return (open_ | ~open_.any(axis=1, keepdims=True))[key[known:]]
