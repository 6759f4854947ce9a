"""A log-linear fit's λ parameters, and which of them the data determine."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from ..errors import check_choice
from ..models.design import Dense, Parameter, cell_columns, corners, design_of, kronecker, parameters, scale
from ..models.model import Model
from ..tables.table import Table
from . import survey
from .estimate import Estimate, offset
from .linear_algebra import ZERO, inverse, solve, span

if TYPE_CHECKING:
    from ..results import Results

INFINITE = "does not exist"
UNIDENTIFIED = "not identified"
REPEATED = "repeats other terms"
REASONS = {
    INFINITE: "zeros in the data push it towards infinity, or leave it undetermined",
    UNIDENTIFIED: "it rests on levels that never occur together, or on predictors that repeat each other",
    REPEATED: "other terms of the model already do its work",
}


def critical_value(level: float, df: int | None = None) -> float:
    """The multiple of the standard error that gives an interval. A survey's has the t distribution's df."""
    return float(ndtri(0.5 + level / 2) if df is None else stdtrit(df, 0.5 + level / 2))


def coefficient_table(
    names: Sequence[Parameter],
    estimate: np.ndarray,
    se: np.ndarray,
    why: np.ndarray,
    df: int | None = None,
    **more: Any,
) -> "Results":
    """Lay coefficients out with their Wald tests. ``why`` gives the reason for each that has no value.

    For a survey, ``df`` is that of the t distribution that takes the normal's place.
    """
    from ..results import results

    estimate, se = (np.where(why == "", values, np.nan) for values in (estimate, se))
    z = estimate / np.where(se > 0, se, np.nan)
    p_value = 2 * (ndtr(-abs(z)) if df is None else stdtr(df, -abs(z)))
    columns = {"coefficient": [p.name for p in names], "estimate": estimate, "se": se, "z": z}
    columns |= {"p_value": p_value, **more, "note": why}
    columns |= {"term": [p.term for p in names], "levels": [p.levels for p in names]}
    notes = [f"“{reason}”: {REASONS[reason]}." for reason in REASONS if reason in why]
    if df is not None:
        notes.append(f"Standard errors allow for the survey's design, and z is referred to t on {df:,} df.")
    return results(columns, "coefficient", notes, hidden=["term", "levels"])


def _deviations(size: int) -> np.ndarray:
    """Turn one variable's reference coding into a mean, then each level's distance from it."""
    mean = np.r_[1, np.full(size - 1, 1 / size)]
    distances = np.eye(size) - 1 / size
    distances[:, 0] = 0
    return np.vstack([mean, distances])


def _repeated(null: np.ndarray) -> list[int]:
    """The last columns that can be dropped to leave the rest independent."""
    dropped = []
    while null.shape[1]:
        row = np.flatnonzero(abs(null).max(axis=1) > ZERO)[-1]
        pivot = abs(null[row]).argmax()
        null = np.delete(null - np.outer(null[:, pivot], null[row] / null[row, pivot]), pivot, axis=1)
        dropped.append(int(row))
    return dropped


def coefficients(table: Table, model: Model, fitted: Estimate, coding: str) -> "Results":
    """Regress the log expected counts on the design, which is exact, and recode if asked."""
    from scipy.linalg import block_diag

    check_choice("coding", coding, ["reference", "sum"])
    levels, face, expected = table.levels, fitted.face.ravel(), fitted.expected.ravel()
    cells, extra = (
        corners(table.shape, model.term_axes),
        cell_columns(model, levels) if model.cell_terms else {},
    )
    if coding == "reference":
        names, recode = parameters(levels, cells), np.eye(len(cells))
    else:
        every_level = corners([size + 1 for size in table.shape], model.term_axes)
        names = parameters(levels, every_level, first=1)
        recode = kronecker(map(_deviations, table.shape), every_level, cells)
    recode = (
        block_diag(recode, np.diag([1 / scale(column) for column in extra.values()])) if extra else recode
    )

    design = design_of(model, levels)
    kept = np.arange(design.width)
    if extra:
        kept = np.delete(kept, _repeated(span(design.gram(np.ones(face.size))).null))
    repeated = np.delete(recode, kept, axis=1).any(axis=1)
    design, recode = design.select(kept), recode[:, kept]
    on_face = span(design.gram(face))
    possible = (
        on_face if (face == table.possible.ravel()).all() else span(design.gram(table.possible.ravel()))
    )
    why = np.select(
        [repeated, ~possible.estimable(recode), ~on_face.estimable(recode)],
        [REPEATED, UNIDENTIFIED, INFINITE],
        "",
    )

    design, recode = design.select(on_face.columns), recode[:, on_face.columns]
    eta = np.log(expected, out=np.zeros(face.size), where=face) - np.where(face, offset(table, face), 0)
    beta = solve(design.gram(face), design.totals(eta))
    covariance, df = inverse(design.gram(expected)), None
    if table.design is not None:
        covariance = survey.sandwich(table.design, design.rows(np.arange(face.size)), covariance)
        df = table.design.df
    se = np.sqrt(Dense(recode).variances(covariance).clip(0))
    return coefficient_table([*names, *extra], recode @ beta, se, why, df)
