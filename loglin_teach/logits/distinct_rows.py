"""Numbering the distinct rows of some columns, which is how cases become groups."""

from collections.abc import Sequence
from math import prod

import numpy as np

ROOM = 4  # keys are renumbered once they range over more than this many times the rows


def distinct(columns: Sequence[np.ndarray], rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct rows of these columns. Returns each row's number, and one row for each number."""
    key, size = np.zeros(rows, dtype=np.int64), 1
    for values in columns:
        codes = (
            values - values.min() if values.dtype.kind == "i" else np.unique(values, return_inverse=True)[1]
        )
        width = int(codes.max()) + 1
        key, size = key * width + codes, size * width
        if size > ROOM * rows:
            _, key = np.unique(key, return_inverse=True)
            size = int(key.max()) + 1
    example = np.full(size, -1)
    example[key] = np.arange(rows)
    used = example >= 0
    return (np.cumsum(used) - 1)[key], example[used]


def count_combinations(codes: Sequence[np.ndarray]) -> int:
    """The number of ways to combine the levels that occur."""
    return prod(int(np.count_nonzero(np.bincount(column - column.min()))) for column in codes)
