"""What counts and levels must satisfy to make a table."""

from collections import Counter
from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np

from .. import limits
from ..errors import SOME_VARIABLES, Option, TableError, listing
from .labelled import Levels, label, several

MOST_DECIMALS = 6  # nobody prints a table to more
FLOAT_ERROR = 1e-9  # between a typed decimal and the double that holds it
MOST_ROUNDING = 0.02  # rounded percentages add up to between 98 and 102
PERCENTAGES = (
    "Percentages and proportions hide the sample size, and every test depends on it. Give the counts."
)


def check_size(sizes: Mapping[str, int]) -> None:
    """Refuse a table too large to hold, given the number of levels of each variable."""
    fewer = (
        "Choose fewer with ",
        SOME_VARIABLES,
        ", or find the ones that matter with ll.group_variables().",
    )
    limits.check("variables", len(sizes), limits.VARIABLES, *fewer)
    for name, size in sizes.items():
        limits.check(f"levels of {name!r}", size, limits.LEVELS, "Merge or bin its values, or leave it out.")
    limits.check("cells", prod(sizes.values()), limits.CELLS, *fewer)


def checked_levels(levels: Any) -> Levels:
    """Turn the user's names and levels into text, refusing repeats and empty lists."""
    if not isinstance(levels, Mapping) or not levels:
        raise TableError('Give the levels as a dictionary, such as {"shape": ["round", "oval"]}.')
    checked = {label(name): tuple(map(label, several(values))) for name, values in levels.items()}
    if len(checked) < len(levels) or "" in checked:
        raise TableError("Give each variable a name of its own.")
    for name, labels in checked.items():
        if not labels:
            raise TableError(f"{name!r} has no levels. List at least one.")
        if len(set(labels)) < len(labels):
            twice = [level for level, times in Counter(labels).items() if times > 1]
            raise TableError(
                f"{name!r} lists {listing(twice)} more than once. Give each level its own label."
            )
    check_size({name: len(labels) for name, labels in checked.items()})
    return checked


def amounts(values: Any, what: str) -> np.ndarray:
    """Copy counts or exposures into floats, refusing any that is negative, missing or not a number."""
    try:
        array = np.array(values, dtype=float, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        if "%" in str(error):
            raise TableError(PERCENTAGES) from None
        raise TableError(f"Each {what} must be a number, in rows of equal length ({error}).") from None
    if not np.isfinite(array).all():
        raise TableError(f"A {what} is missing or infinite. Write 0 where there were no cases.")
    if (array < 0).any():
        raise TableError(
            f"A {what} is negative ({array.min():g}). If that stands for missing data, remove or correct it."
        )
    return array


def shaped(array: np.ndarray, levels: Levels, what: str) -> np.ndarray:
    """Lay values out with one axis a variable. A flat list has the last variable changing fastest."""
    shape = tuple(len(labels) for labels in levels.values())
    if array.shape not in (shape, (prod(shape),)):
        raise TableError(
            f"The {what}s have shape {array.shape}, but the levels of {listing(levels)} need {shape}. "
            "List the variables in the order of the axes: rows first."
        )
    return array.reshape(shape)


def decimals_of(numbers: np.ndarray) -> int:
    """The decimals to which these numbers were rounded, if they were."""
    for decimals in range(MOST_DECIMALS):
        if np.allclose(numbers, numbers.round(decimals), rtol=0, atol=FLOAT_ERROR):
            return decimals
    return MOST_DECIMALS


def refuse_percentages(counts: np.ndarray) -> None:
    """Refuse fractional counts that add up to 1 or 100, overall or along any variable."""
    decimals = max(decimals_of(counts), 1)
    axes = range(counts.ndim)
    for over in {tuple(axes), *((a,) for a in axes), *(tuple(b for b in axes if b != a) for a in axes)}:
        totals = np.atleast_1d(counts.sum(over))
        rounding = 0.5 * 10.0**-decimals * counts.size / totals.size
        for whole in (1, 100):
            if (abs(totals[totals > 0] - whole) <= min(rounding, MOST_ROUNDING * whole) + FLOAT_ERROR).all():
                raise TableError(
                    f"These numbers are not whole and add up to {whole}. {PERCENTAGES} "
                    "If they really are weighted counts, make the table with ",
                    Option("weights", True),
                    ".",
                )
