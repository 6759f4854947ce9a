"""Cross-tabulations, unfolded to one row a cell."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from .. import limits
from ..errors import Option, TableError, listing
from ..tables.checks import PERCENTAGES
from ..tables.labelled import label
from .classify import CORNER, stub_width
from .column_values import SHARE_NAME, as_counts, filled_down, holds_values
from .locate import Layout, spread
from .raw_sheet import text_column
from .request import Request
from .totals import SURE

COUNT = re.compile(r"count|anzahl|effectif|recuento", re.I)
FIGURE = re.compile(r"%|expected|residu|erwartet|théorique|esperad", re.I)


class Unfolded(NamedTuple):
    """A column of labels for each variable, and the counts beside them."""

    labels: pd.DataFrame
    counts: pd.Series
    unordered: tuple[str, ...] = ()


def from_layout(layout: Layout, request: Request, usual: str | None) -> Unfolded:
    """Unfold a cross-tabulation found on a sheet."""
    header, body = layout.header, layout.body
    words = next((j for j in body if j and holds_values(body[j])), len(header[0]))
    stub = layout.stub or stub_width(header[0], body) or words
    if stub >= len(header[0]):
        raise TableError(
            "A cross-tabulation needs labels on the left and counts on the right. Check ", Option("form"), "."
        )
    if len(header) > 1 and not any(header[-1][stub:]):
        # As pandas writes it: every variable is named on the left.
        *header, corner = header
        down, across = corner[:stub], [next(filter(None, row[:stub]), "") for row in header]
        if not any(across) and body[stub].isna().all():  # R's ftable gives the names a column of their own
            across = [row[stub] for row in header]
            header, body = [row[:stub] + row[stub + 1 :] for row in header], body.drop(columns=stub)
    else:
        down = [next((row[j] for row in reversed(header) if row[j]), "") for j in range(stub)]
        across = [next(filter(None, row[:stub]), "") for row in header]
        across = ["" if name in down else name for name in across]
        if len(parts := CORNER.split(down[-1])) > 1 and all(parts) and ("\\" in down[-1] or len(parts) == 2):
            down[-1], across[-1] = parts[0], parts[-1]
    levels = spread([row[stub:] for row in header])
    across[0] = across[0] or layout.spanner
    for i in reversed(range(len(levels) - 1)):
        # One label over all the columns is the name of the variable below it.
        if len(only := {text for text in levels[i] if not SURE.fullmatch(text)}) == 1:
            levels[i + 1] = [below or above for above, below in zip(levels[i], levels[i + 1], strict=True)]
            across[i + 1] = across[i + 1] or only.pop()
            del levels[i], across[i]
    shares = [
        any(SHARE_NAME.fullmatch(row[j]) and not row[j][0].isdigit() for row in levels)
        for j in range(len(levels[0]))
    ]
    if all(shares):
        raise TableError(PERCENTAGES)
    if any(shares):
        raise TableError("This cross-tabulation has percentages among its counts. Delete those columns.")
    rows = filled_down(body.iloc[:, :stub]).set_axis(down, axis=1)
    if stub > 1 and not any(down):
        rows = _from_spss(rows, request)
        body = body.loc[rows.index]
    width = body.shape[1] - stub
    limits.check("cells", len(body) * width, limits.CELLS, "Merge some rows or columns.")
    for size, depth in (len(body), stub), (width, len(levels)):
        if depth == 1:  # the last may be a total
            limits.check("levels", size - 1, limits.LEVELS, "Merge some rows or columns.")
    cells = body.iloc[:, stub:].astype(object).to_numpy().ravel()
    entries = pd.Series(cells, index=body.index.repeat(width)).map(label, na_action="ignore")
    counts = as_counts(text_column(entries), "the cross-tabulation", request, usual)
    columns = pd.DataFrame(list(zip(*levels, strict=True)), columns=across)
    return unfolded(rows, columns, counts.to_numpy())


def _from_spss(rows: pd.DataFrame, request: Request) -> pd.DataFrame:
    """SPSS names the row variable in a column of its own, and may put other figures under each count."""
    rows = rows.astype(object)
    first, *others = rows.iloc[:, -1].dropna().unique().tolist() or [""]
    if COUNT.fullmatch(str(first)) and all(FIGURE.search(str(other)) for other in others):
        if others:
            request.notes.append(f"Left out the rows of {listing(others)}.")
        rows = rows[rows.iloc[:, -1] == first].iloc[:, :-1]
    outer = rows.iloc[:, 0]
    names = [name for name in outer.dropna().unique() if not SURE.fullmatch(str(name))]
    if rows.shape[1] == 2 and len(names) == 1:
        return rows.iloc[:, 1].fillna(outer.mask(outer == names[0])).to_frame(label(names[0]))
    return rows


def unfolded(rows: pd.DataFrame, columns: pd.DataFrame, counts: np.ndarray) -> Unfolded:
    """Pair each row's labels with each column's. A variable without a name is called "row" or "column"."""
    labels: dict[str, pd.Series] = {}
    for side, frame, positions in (
        ("row", rows, np.arange(len(rows)).repeat(len(columns))),
        ("column", columns, np.tile(np.arange(len(columns)), len(rows))),
    ):
        texts = [text_column(v.astype(object).map(label, na_action="ignore")) for _, v in frame.items()]
        given = pd.concat(texts, axis=1)
        if len(twice := given[given.duplicated()]):
            raise TableError(
                f"The cross-tabulation has two {side}s labelled {listing(twice.iloc[0].dropna())}. "
                f"Give each {side} its own labels, and keep one table to a file."
            )
        for i, (name, values) in enumerate(zip(frame.columns, texts, strict=True)):
            name = name or (side if frame.shape[1] == 1 else f"{side} {i + 1}")
            labels[f"{name} ({side})" if name in labels else name] = values.iloc[positions].reset_index(
                drop=True
            )
    return Unfolded(pd.DataFrame(labels), pd.Series(counts, dtype=float))
