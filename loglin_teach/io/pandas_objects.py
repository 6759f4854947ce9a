"""What pandas' crosstab, pivot_table, groupby and value_counts return."""

import numpy as np
import pandas as pd

from ..errors import TableError
from ..tables.checks import PERCENTAGES
from ..tables.columns import is_numeric, named_columns
from ..tables.labelled import label
from ..tables.tabulate import is_crosstab
from .crosstab import Unfolded, unfolded
from .locate import Layout
from .raw_sheet import is_alphabetical, text_column
from .request import Request


def from_pandas(data: pd.Series | pd.DataFrame, request: Request) -> Unfolded | Layout:
    """The cells of a cross-tabulation, or else rows."""
    if not len(data):
        raise TableError("The data has no rows.")
    labelled = data.index.dtype.kind not in "iu" or data.index.name is not None
    if isinstance(data, pd.Series):
        labelled |= data.name == "count"
        data = _from_series(data, labelled, request)
    # Other frames of numbers take the way of a file, which asks if it cannot tell.
    if is_crosstab(data) and data.shape[1] and request.form in (None, "crosstab") and request.count is None:
        request.blanks = 0  # as unstack() leaves them
        return _cells(data)
    if labelled:
        index = _labels(data.index)
        index.columns = [name or f"label {i + 1}" for i, name in enumerate(index)]
        index = index.rename(columns={"label 1": "label"} if index.shape[1] == 1 else {})
        data = pd.concat(
            [index.drop(columns=data.columns, errors="ignore"), data.reset_index(drop=True)], axis=1
        )
    columns = named_columns(data.set_axis(range(1, len(data) + 1)))
    return Layout([list(columns)], pd.DataFrame(dict(enumerate(map(_column, columns.values())))))


def _from_series(data: pd.Series, labelled: bool, request: Request) -> pd.DataFrame:
    if data.name == "proportion":
        raise TableError(f"{PERCENTAGES} Leave out normalize=True.")
    if labelled and is_numeric(data) and request.form != "cases":
        request.count = "count" if "count" not in data.index.names else "number of cases"
    return data.to_frame(request.count or ("value" if data.name is None else data.name))


def _cells(data: pd.DataFrame) -> Unfolded:
    sides = [_labels(data.index), _labels(data.columns)]
    cells = unfolded(sides[0], sides[1], data.to_numpy(dtype=float, na_value=np.nan).ravel())
    given = zip(cells.labels, (values for side in sides for _, values in side.items()), strict=True)
    return cells._replace(unordered=tuple(str(name) for name, values in given if _sorted(values)))


def _labels(index: pd.Index) -> pd.DataFrame:
    names = ["" if name is None else label(name) for name in index.names]
    return index.set_names(range(index.nlevels)).to_frame(index=False).set_axis(names, axis=1)


def _sorted(values: pd.Series) -> bool:
    """Whether words are in alphabetical order, which is pandas' doing and no declaration."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return not values.cat.ordered
    return is_alphabetical([level for level in values.dropna().unique() if level not in ("", "All", "Total")])


def _column(values: pd.Series) -> pd.Series:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values
    if is_numeric(values):
        return values.astype(float) if pd.api.types.is_extension_array_dtype(values) else values
    return text_column(values)
