"""How a data frame's columns become levels and counts. Tables and logits share these rules."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..errors import TableError, listing, unknown
from .checks import amounts
from .labelled import label

COUNT_NAMES = {"count", "counts", "freq", "frequency", "n"}


class Coded(NamedTuple):
    """A categorical column: each row's position among the levels, or -1 where it is missing."""

    codes: np.ndarray
    levels: tuple[str, ...]
    ordered: bool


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


def column(columns: dict[str, pd.Series], name: object) -> pd.Series:
    """One column, or a refusal that suggests the nearest name."""
    if label(name) not in columns:
        raise TableError(unknown("column", name, columns))
    return columns[label(name)]


def is_numeric(values: pd.Series) -> bool:
    """Whether a column holds numbers. True and false are categories."""
    return pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values)


def count_column(columns: dict[str, pd.Series], count: object, taken: Iterable[str] = ()) -> str | None:
    """The column of counts: the one named, else the one with a name such as Freq that is not ``taken``."""
    if count is not None:
        column(columns, count)
        return label(count)
    found = [name for name in columns if name.strip().lower() in COUNT_NAMES and name not in taken]
    if len(found) > 1:
        raise TableError(f"Any of {listing(found)} could hold the counts. Choose with count={found[0]!r}.")
    return found[0] if found else None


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
    recode = np.array([*(position.get(level, -1) for level in labels), -1])
    return Coded(recode[codes], tuple(levels), ordered)
