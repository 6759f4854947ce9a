"""Displays of tables of results, such as comparisons and coefficients."""

from math import isnan
from typing import Any

import numpy as np

from ...results import Results
from .. import numbers
from ..crosstab import MOST_COLUMNS, MOST_ROWS
from ..document import Block, Text, simple_grid

# Each column of results that has a heading and a format of its own.
COLUMNS = {
    "g2": ("G²", numbers.number),
    "x2": ("X²", numbers.number),
    "df": ("df", numbers.count),
    "p_value": ("p", numbers.p_value),
    "aic": ("AIC", numbers.number),
    "bic": ("BIC", numbers.number),
    "delta_g2": ("ΔG²", numbers.number),
    "delta_df": ("Δdf", numbers.count),
    "marginal_g2": ("marginal G²", numbers.number),
    "marginal_p": ("marginal p", numbers.p_value),
    "z": ("z", numbers.number),
    "odds_ratio": ("odds ratio", numbers.significant),
    "se_log": ("se of log", numbers.significant),
    "observed": ("observed", numbers.count),
    "expected": ("expected", lambda value: numbers.number(value, 1)),
    "residual": ("residual", numbers.number),
}


def describe(result: object, whole: bool) -> list[Block] | None:
    """The blocks for a table of results."""
    return results(result, whole) if isinstance(result, Results) else None


def _entry(column: Any, value: Any, digits: int | None) -> str:
    if isinstance(value, bool | np.bool_) or not isinstance(value, int | float | np.number):
        return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
    usual = numbers.count if isinstance(value, int | np.integer) else numbers.significant
    write = COLUMNS[column][1] if column in COLUMNS else usual
    # Counts stay whole, and a p-value rounded to 0.0 would say something false.
    if digits is None or write is numbers.p_value or (write is numbers.count and float(value).is_integer()):
        return write(float(value))
    return numbers.number(float(value), digits)


def _is_blank(value: Any) -> bool:
    return value == "" if isinstance(value, str) else isinstance(value, float) and isnan(value)


def _telling_columns(frame: Results, hidden: Any) -> list[tuple[Any, list[Any]]]:
    """The columns that are meant for display and hold something."""
    columns = [(name, values.tolist()) for name, values in frame.items()]
    telling = [
        (name, values) for name, values in columns if name not in hidden and not all(map(_is_blank, values))
    ]
    return telling or columns


def _odds_apart(columns: list[tuple[Any, list[Any]]], are_odds: list[bool]) -> list[tuple[Any, list[Any]]]:
    """Give the exponentials of intercepts and cut-points a column of their own: they are no ratios."""
    parted = []
    for name, values in columns:
        if name != "odds_ratio" or not any(are_odds):
            parted.append((name, values))
            continue
        parted.append(("odds", [value if odds else "" for value, odds in zip(values, are_odds, strict=True)]))
        if not all(are_odds):
            parted.append(
                (name, ["" if odds else value for value, odds in zip(values, are_odds, strict=True)])
            )
    return parted


def results(frame: Results, whole: bool, digits: int | None = None) -> list[Block]:
    """A table of results, without the columns that hold nothing. ``digits`` overrides the usual decimals."""
    part = frame if whole else frame.iloc[:MOST_ROWS, : 2 * MOST_COLUMNS]
    hidden = frame.attrs.get("hidden", ())
    if not set(hidden) <= set(frame.columns):  # the user has picked columns
        hidden = ()
    odds = frame.attrs.get("odds", ())
    columns = _odds_apart(_telling_columns(part, hidden), [label in odds for label in part.index])
    head = [COLUMNS[name][0] if name in COLUMNS else str(name) for name, _ in columns]
    rows = [
        [str(label), *(_entry(name, values[i], digits) for name, values in columns)]
        for i, label in enumerate(part.index)
    ]
    notes = list(frame.attrs.get("notes", ()))
    if part.shape != frame.shape:
        notes.append(
            f"The first {len(part)} of {len(frame):,} rows and {part.shape[1]} of {frame.shape[1]} columns."
        )
    return [simple_grid([str(frame.index.name or ""), *head], rows), *(Text(note, "note") for note in notes)]
