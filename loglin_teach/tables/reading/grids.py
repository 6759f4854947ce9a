"""Cross-tabulations, unfolded to one row a cell."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...errors import TableError, listing
from ..checks import PERCENTAGES
from ..labelled import label
from .entries import SHARE_NAME, as_counts, filled_down, holds_values
from .forms import CORNER, stub_width
from .layout import Layout, spread
from .request import Request
from .sheet import text_column
from .totals import SURE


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
        raise TableError("A cross-tabulation needs labels on the left and counts on the right. Check form=.")
    if len(header) > 1 and not any(
        header[-1][stub:]
    ):  # as pandas writes it: every variable is named on the left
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
    cells = body.iloc[:, stub:].astype(object).to_numpy().ravel()
    entries = pd.Series(cells, index=body.index.repeat(body.shape[1] - stub)).map(label, na_action="ignore")
    counts = as_counts(text_column(entries), "the cross-tabulation", request, usual)
    rows = filled_down(body.iloc[:, :stub]).set_axis(down, axis=1)
    columns = pd.DataFrame(list(zip(*levels, strict=True)), columns=across)
    return unfolded(rows, columns, counts.to_numpy())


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
