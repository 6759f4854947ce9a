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
from .raw_sheet import text_column
from .request import Request


def from_pandas(data: pd.Series | pd.DataFrame, request: Request) -> Unfolded | Layout:
    """The cells of a cross-tabulation, or else rows."""
    if not len(data):
        raise TableError("The data has no rows.")
    worded = data.index.dtype.kind not in "iu"
    labelled = worded or data.index.name is not None
    if isinstance(data, pd.Series):
        if data.name == "proportion":
            raise TableError(f"{PERCENTAGES} Leave out normalize=True.")
        if (labelled or data.name == "count") and is_numeric(data) and request.form != "cases":
            request.count, labelled = "count" if "count" not in data.index.names else "number of cases", True
        data = data.to_frame(request.count or ("value" if data.name is None else data.name))
    # Other frames of numbers take the way of a file, which asks if it cannot tell.
    if is_crosstab(data) and data.shape[1] and request.form in (None, "crosstab") and request.count is None:
        sides = [_labels(data.index), _labels(data.columns)]
        cells = unfolded(sides[0], sides[1], data.to_numpy(dtype=float, na_value=np.nan).ravel())
        request.blanks = 0  # as unstack() leaves them
        given = zip(cells.labels, (values for side in sides for _, values in side.items()), strict=True)
        return cells._replace(unordered=tuple(str(name) for name, values in given if _sorted(values)))
    if labelled:
        index = _labels(data.index)
        index.columns = [
            name or (f"label {i + 1}" if index.shape[1] > 1 else "label") for i, name in enumerate(index)
        ]
        index = index.drop(columns=data.columns, errors="ignore")
        data = pd.concat([index, data.reset_index(drop=True)], axis=1)
    columns = named_columns(data.set_axis(range(1, len(data) + 1)))
    body = {j: _column(values, request.missing) for j, values in enumerate(columns.values())}
    return Layout([list(columns)], pd.DataFrame(body))


def _labels(index: pd.Index) -> pd.DataFrame:
    names = ["" if name is None else label(name) for name in index.names]
    return index.set_names(range(index.nlevels)).to_frame(index=False).set_axis(names, axis=1)


def _sorted(values: pd.Series) -> bool:
    """Whether words are in alphabetical order, which is pandas' doing and no declaration."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return not values.cat.ordered
    levels = [level for level in values.dropna().unique() if level not in ("", "All", "Total")]
    return all(isinstance(level, str) for level in levels) and levels == sorted(levels)


def _column(values: pd.Series, missing: list[str]) -> pd.Series:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values.cat.remove_categories([c for c in values.cat.categories if label(c) in missing])
    if is_numeric(values):
        return values.mask(values.isin(pd.to_numeric(pd.Series(missing), errors="coerce")))
    return text_column(values, missing)
