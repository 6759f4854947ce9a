"""How a data frame's columns become levels and counts. Tables and logits share these rules."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .. import limits
from ..errors import SOME_VARIABLES, AmbiguityError, Option, TableError, listing, unknown
from .binning import Rule, rule
from .checks import amounts
from .labelled import label, several

COUNT_NAMES = {"count", "counts", "freq", "frequency", "n"}
# How many different values tell codes from measurements and ids. Whole numbers may run further than
# fractions before they stop being codes; between the two limits, it depends on whether they repeat.
FEW_CODES, MANY_CODES, MOST_CODES = 8, 30, 100
FEW_VALUES = 12  # so few may all differ by chance, in a short file
MOSTLY_NUMBERS = 0.9


class Coded(NamedTuple):
    """A categorical column: each row's position among the levels, or -1 where it is missing."""

    codes: np.ndarray
    levels: tuple[str, ...]
    ordered: bool


class Plan(NamedTuple):
    """The part that each column plays in a table."""

    variables: list[str]
    counts: str | None
    exposure: str | None
    bins: dict[str, Rule | None]


def named_columns(frame: Any) -> dict[str, pd.Series]:
    """A data frame's columns, by the text of their names."""
    if not isinstance(frame, pd.DataFrame):
        raise TableError(
            f"Expected a data frame, not {type(frame).__name__}. For a file, use ll.read_table()."
        )
    columns = {label(name): values for name, values in frame.items()}
    if len(columns) < frame.shape[1]:
        twice = frame.columns[frame.columns.map(label).duplicated()]
        raise TableError(f"Two columns are called {listing(twice)}. Rename one.")
    if not len(frame):
        raise TableError("The data has no rows.")
    return columns


def column(columns: Mapping[str, pd.Series], name: object) -> pd.Series:
    """One column, or a refusal that suggests the nearest name."""
    if label(name) not in columns:
        raise TableError(unknown("column", name, columns))
    return columns[label(name)]


def is_numeric(values: pd.Series) -> bool:
    """Whether a column holds numbers. True and false are categories."""
    return pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values)


def count_column(columns: dict[str, Any], count: object, taken: Iterable[str] = ()) -> str | None:
    """The column of counts: the one named, else the one with a name such as Freq that is not ``taken``.

    A ``count`` of False says that there is none.
    """
    if count is False:
        return None
    if count is not None:
        column(columns, count)
        return label(count)
    found = [name for name in columns if name.strip().lower() in COUNT_NAMES and name not in taken]
    if len(found) > 1:
        answers = {f"{name} holds the counts": {"count": name} for name in found}
        raise AmbiguityError(f"Any of {listing(found)} could hold the counts.", answers)
    return found[0] if found else None


def plan(
    columns: dict[str, Any], variables: Any, count: Any, exposure: Any, bins: Any, design: Sequence[str] = ()
) -> Plan:
    """Check the user's choices against the columns' names. By default every other column is a variable.

    ``design`` names the columns of a survey's design, beside which there is no column of counts.
    """
    rules = _bin_rules(bins)
    names = [] if variables is None else [label(name) for name in several(variables)]
    exposure = None if exposure is None else label(exposure)
    taken = [*names, *rules, *([] if exposure is None else [exposure])]
    for name in [*taken, *design]:
        column(columns, name)
    count = None if design else count_column(columns, count, taken)
    names = names or [name for name in columns if name not in (count, exposure, *design)]
    chosen = Plan(names, count, exposure, rules)
    _check_plan(chosen)
    return chosen


def _bin_rules(bins: Any) -> dict[str, Rule | None]:
    if not isinstance(bins, Mapping | None):
        raise TableError('Give the bins as a dictionary, such as {"age": 4} or {"age": [30, 60]}.')
    return {label(name): None if how is None else rule(how) for name, how in (bins or {}).items()}


def _check_plan(chosen: Plan) -> None:
    parts = [name for name in (*chosen.variables, chosen.counts, chosen.exposure) if name is not None]
    if twice := [name for name, times in Counter(parts).items() if times > 1]:
        raise TableError(f"{listing(twice)} is named twice. Use it once: as a variable, count or exposure.")
    if not chosen.variables:
        raise TableError("There is no column to classify the counts by. Add one with their labels.")
    if unused := [name for name in chosen.bins if name not in chosen.variables]:
        raise TableError(f"{listing(unused)} has bins but is not a variable. Add it to ", SOME_VARIABLES, ".")


def differs_in_most_rows(distinct: int, rows: float) -> bool:
    """Whether a column with this many different values is more like an id than a variable."""
    return distinct > max(FEW_VALUES, rows / 2)


def numbers_the_rows(numbers: pd.Series) -> bool:
    """Whether numbers count up one by one down the rows. A long run may skip some that were deleted."""
    steps = numbers.diff().iloc[1:]
    if len(numbers) < FEW_VALUES:
        return len(numbers) > 3 and numbers.iloc[0] in (0, 1) and bool((steps == 1).all())
    return numbers.is_unique and bool((steps == 1).mean() > 0.8)


def is_measurement(values: pd.Series, rows: float) -> bool:
    """Whether a column has too many different numbers to be category codes."""
    if isinstance(values.dtype, pd.CategoricalDtype) and (
        values.cat.ordered or len(values.cat.categories) <= FEW_CODES
    ):
        return False
    distinct = pd.Series(values.unique()).dropna()
    if len(distinct) <= FEW_CODES or distinct.dtype.kind in "mM":
        return False
    # A stray "NA" does not turn measurements into labels.
    numbers = pd.to_numeric(distinct.head(10 * MOST_CODES).astype(object), errors="coerce").dropna()
    if len(numbers) < MOSTLY_NUMBERS * min(len(distinct), 10 * MOST_CODES):
        return False
    few, most = (MANY_CODES, MOST_CODES) if (numbers % 1 == 0).all() else (FEW_CODES, MANY_CODES)
    return len(distinct) > most or len(distinct) > max(few, rows / 2)


def measurement_refusal(name: str, distinct: int, count: str | None) -> TableError:
    """The ways out when a measurement is offered as a variable."""
    parts: list[str | Option] = [
        f"{name!r} has {distinct:,} different values, so it looks continuous, not categorical. Bin it with ",
        Option("bins", {name: 4}),
        ", leave it out with ",
        SOME_VARIABLES,
        ", or keep every value with ",
        Option("bins", {name: None}),
        ".",
    ]
    if count is None:
        parts += [" If it holds counts, pass ", Option("count", name)]
        parts += ["; if sampling weights, ", Option("weights", name), "."]
    return TableError(*parts)


def row_counts(values: pd.Series, what: str = "count") -> np.ndarray:
    """A column of counts or exposures as floats."""
    return amounts(values.to_numpy(na_value=np.nan, dtype=float if is_numeric(values) else object), what)


def coded(values: pd.Series) -> Coded:
    """Code a column's levels: in a categorical's order, as numbers if all are, else as first met."""
    categorical = isinstance(values.dtype, pd.CategoricalDtype)
    codes, distinct = (
        (values.cat.codes.to_numpy(), values.cat.categories) if categorical else values.factorize()
    )
    labels = [label(value).strip() for value in distinct]
    levels = [level for level in dict.fromkeys(labels) if level]
    ordered = categorical and bool(values.cat.ordered)
    if not ordered:
        numbers = pd.to_numeric(pd.Series(levels, dtype=object), errors="coerce").to_numpy(dtype=float)
        if ordered := bool(np.isfinite(numbers).all()):
            levels = [levels[i] for i in np.argsort(numbers, kind="stable")]
        elif set(levels) == {"False", "True"}:
            levels, ordered = ["False", "True"], True
    position = {level: i for i, level in enumerate(levels)}
    recode = np.array([*(position.get(level, -1) for level in labels), -1], dtype=np.int32)
    return Coded(recode.take(codes), tuple(levels), ordered)


def alike_levels(name: str, levels: Sequence[str]) -> list[str]:
    """A note for levels that differ only in letter case or a final stop, as Male and male do."""
    plain = {level: str(level).casefold().rstrip(".") for level in levels[: limits.LEVELS]}
    times = Counter(plain.values())
    alike = [level for level in plain if times[plain[level]] > 1]
    if not alike:
        return []
    return [f"In {name!r}, {listing(alike, 4)} are different levels; .merge() joins levels."]
