"""Predictors that cannot be held still while another moves, such as age2 beside age."""

import numpy as np

from ..errors import ModelError
from .data import Groups
from .distinct_rows import distinct

HIGHEST_DEGREE = 5
LEFT_OVER = 1e-3  # the share of its spread that a derived column may keep, from being rounded in a file
FEWEST_REPEATED = 3  # values; a product of two columns is 0 wherever either is, so one is no evidence
FEWEST_SPARE = 5  # rows beyond those that any column would match, before a match means anything


def tied_to(groups: Groups, name: str) -> list[str]:
    """The other predictors that the numeric predictor ``name`` determines.

    Refuses if some column depends on it in a way that no one curve can follow.
    """
    x = groups.values[name]
    others = {other: values for other, values in groups.values.items() if other != name}
    tied = [other for other, values in others.items() if _determines(x, values)]
    free = {other: values for other, values in others.items() if other not in tied}
    for other, values in free.items():
        if other not in groups.predictors.scales:
            continue
        if _determines(values, x):
            raise ModelError(f"{name!r} is worked out from {other!r}, so plot along that: by={other!r}.")
        if _is_a_product(groups, x, values, [v for v in free if v != other]):
            raise ModelError(
                f"{other!r} is made from {name!r} and other predictors, so it cannot be held still while "
                f"{name!r} moves. Write the interaction in the formula, with *, in place of that column."
            )
    return tied


def _determines(x: np.ndarray, y: np.ndarray) -> bool:
    """Whether y is a function of x, and not only because x has few ties."""
    repeats = np.unique(x, return_counts=True)[1]
    values = len(repeats)
    if len(distinct([x, y], len(x))[1]) > values:
        return False
    if np.count_nonzero(repeats > 1) >= FEWEST_REPEATED and len(np.unique(y)) > 2 and y.dtype.kind == "f":
        return True  # every repeat of x has the same y
    steps = np.diff(y[np.argsort(x)])
    if y.dtype.kind != "f":  # bands of x
        return np.count_nonzero(steps) == len(np.unique(y)) - 1 and values >= len(np.unique(y)) + FEWEST_SPARE
    if values > FEWEST_SPARE and ((steps >= 0).all() or (steps <= 0).all()):
        return True
    degree = min(HIGHEST_DEGREE, values - 2)
    return degree > 0 and _explained(np.vander(_standard(x), degree + 1), y)


def _is_a_product(groups: Groups, x: np.ndarray, y: np.ndarray, others: list[str]) -> bool:
    columns = [np.ones(len(x))]
    for name in others:
        values, levels = groups.values[name], groups.predictors.levels[name]
        columns += [values == k for k in range(1, len(levels))] if levels else [_standard(values)]
    plain = np.column_stack(columns)
    products = np.hstack([plain, plain * _standard(x)[:, None]])
    return len(x) >= products.shape[1] + FEWEST_SPARE and _explained(products, y) and not _explained(plain, y)


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() or 1)


def _explained(columns: np.ndarray, y: np.ndarray) -> bool:
    y = _standard(y)
    return bool((y - columns @ np.linalg.lstsq(columns, y)[0]).std() < LEFT_OVER)
