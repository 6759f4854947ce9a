"""Excel's compact pivot table, whose row variables share one column, each label above its own parts."""

import re

import pandas as pd

from .column_values import rough_numbers
from .locate import Layout
from .raw_sheet import text_column
from .totals import SURE

HEADING = re.compile(r"row labels|zeilenbeschriftungen|étiquettes de lignes|etiquetas de fila", re.I)


def unnested(layout: Layout) -> Layout:
    """The same table with a column for each row variable, and without the subtotals."""
    names, body = layout.header[-1], layout.body
    if not HEADING.fullmatch(names[0]) or len(names) < 2 or not SURE.fullmatch(str(body.iloc[-1, 0])):
        return layout
    *sizes, total = rough_numbers(body.iloc[:, -1]).fillna(0)
    depth = round(sum(sizes) / total) if total > 0 else 1  # each level of nesting counts every case again
    if not 1 < depth <= len(sizes):
        return layout
    paths, above, left = {}, list[str](), list[float]()
    for row, name, size in zip(body.index, body.iloc[:, 0], sizes, strict=False):
        while left and left[-1] <= 0:
            del above[-1], left[-1]
        if left:
            left[-1] -= size
        if len(above) < depth - 1:
            above, left = [*above, name], [*left, size]
        else:
            paths[row] = [*above, name]
    labels = pd.DataFrame.from_dict(paths, orient="index").apply(text_column)
    cells = pd.concat([labels, body.iloc[:, 1:].loc[labels.index]], axis=1, ignore_index=True)
    return Layout(
        [[*(f"row {i + 1}" for i in range(depth)), *names[1:]]], cells, depth if len(names) > 2 else None
    )
