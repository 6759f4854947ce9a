"""From rows to a table."""

from collections.abc import Iterable
from math import prod
from typing import Any

import numpy as np

from ..errors import TableError
from .checks import check_size
from .columns import coded, column, count_column, named_columns, row_counts
from .labelled import label, several
from .table import Table


def tabulate(
    frame: Any,
    variables: Iterable[str] | None = None,
    count: str | None = None,
    exposure: str | None = None,
    *,
    weights: bool = False,
) -> Table:
    """Count a data frame of case rows, or of one row a cell. A combination with no rows is a zero cell.

    >>> import pandas as pd
    >>> cases = pd.DataFrame({"pet": ["cat", "dog", "cat"], "home": ["flat", "house", "house"]})
    >>> ll.tabulate(cases).counts.tolist()
    [[1, 1], [0, 1]]
    """
    columns = named_columns(frame)
    names = [] if variables is None else [label(name) for name in several(variables)]
    count = count_column(columns, count, taken=names)
    names = names or [name for name in columns if name not in (count, exposure)]
    factors = {name: coded(column(columns, name)) for name in names}
    check_size({name: len(factor.levels) for name, factor in factors.items()})
    complete = np.all([factor.codes >= 0 for factor in factors.values()], axis=0)
    if not complete.any():
        raise TableError("There are no rows without a missing value. Choose other variables=[...].")
    shape = [len(factor.levels) for factor in factors.values()]
    cell = np.ravel_multi_index([factor.codes[complete] for factor in factors.values()], shape)

    def total(name: str | None, what: str) -> np.ndarray:
        values = None if name is None else row_counts(column(columns, name)[complete], what)
        return np.bincount(cell, values, prod(shape))

    table = Table(
        total(count, "count"),
        {name: factor.levels for name, factor in factors.items()},
        ordered=[name for name, factor in factors.items() if factor.ordered],
        weights=weights,
        dropped=int((~complete).sum()),
    )
    return table if exposure is None else table.with_exposure(total(exposure, "exposure"))
