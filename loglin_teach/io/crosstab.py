"""Cross-tabulations, unfolded to one row a cell."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from .. import limits
from ..errors import Option, TableError, listing
from ..tables.checks import PERCENTAGES
from ..tables.labelled import label
from .column_values import as_counts, filled_down, holds_values
from .grids import CORNER, stub_width
from .header import spread
from .locate import Layout
from .raw_sheet import text_column
from .request import Request
from .roles import SHARE_NAME, Evidence, Role
from .totals import SURE

COUNT = re.compile(r"count|anzahl|effectif|recuento", re.I)
FIGURE = re.compile(r"%|expected|residu|erwartet|théorique|esperad", re.I)


class Unfolded(NamedTuple):
    """A column of labels for each variable, and the counts beside them."""

    labels: pd.DataFrame
    counts: pd.Series
    unordered: tuple[str, ...] = ()


def from_layout(layout: Layout, request: Request) -> Unfolded:
    """Unfold a cross-tabulation found on a sheet."""
    header, body, stub = _with_stub(layout, request)
    if len(header) > 1 and not any(header[-1][stub:]):
        # As pandas writes it: every variable is named on the left.
        *header, corner = header
        down, across = corner[:stub], [next(filter(None, row[:stub]), "") for row in header]
        if not any(across) and body.iloc[:, stub].isna().all():  # R's ftable gives the names a column
            across = [row[stub] for row in header]
            header, body = [row[:stub] + row[stub + 1 :] for row in header], body.drop(columns=stub)
    else:
        down, across = _names_in_the_corner(header, stub)
    columns = _column_labels([row[stub:] for row in header], [across[0] or layout.spanner, *across[1:]])
    rows = filled_down(body.iloc[:, :stub]).set_axis(down, axis=1)
    if stub > 1 and not any(down):
        rows = _from_spss(rows, request)
    return unfolded(rows, columns, _counts(body.loc[rows.index].iloc[:, stub:], rows, columns, request))


def _with_stub(layout: Layout, request: Request) -> tuple[list[list[str]], pd.DataFrame, int]:
    """The header and body without any row numbers, and the number of label columns."""
    header, body, stub = layout[:3]
    if stub is None:
        data = Evidence(header[0], body)
        stub = stub_width(data) or next((j for j in body if j and holds_values(body[j])), len(header[0]))
        if stub > 1 and data.roles[data.names[0]] == Role.ROW_NUMBER:
            request.notes.append("Left out the row numbers.")
            header, body, stub = [header[0][1:]], body.iloc[:, 1:], stub - 1
    if stub >= len(header[0]):
        raise TableError(
            "A cross-tabulation has labels on the left, then counts. Check ", Option("form"), "."
        )
    return header, body, stub


def _names_in_the_corner(header: list[list[str]], stub: int) -> tuple[list[str], list[str]]:
    down = [next((row[j] for row in reversed(header) if row[j]), "") for j in range(stub)]
    across = [next(filter(None, row[:stub]), "") for row in header]
    across = ["" if name in down else name for name in across]
    if len(parts := CORNER.split(down[-1])) > 1 and all(parts) and ("\\" in down[-1] or len(parts) == 2):
        down[-1], across[-1] = parts[0], parts[-1]
    return down, across


def _column_labels(header: list[list[str]], names: list[str]) -> pd.DataFrame:
    """A row for each column of counts, with its level of each variable above it."""
    levels = spread(header)
    for i in reversed(range(len(levels) - 1)):
        # One label over all the columns is the name of the variable below it.
        if len(only := {text for text in levels[i] if not SURE.fullmatch(text)}) == 1:
            levels[i + 1] = [below or above for above, below in zip(levels[i], levels[i + 1], strict=True)]
            names[i + 1] = names[i + 1] or only.pop()
            del levels[i], names[i]
    columns = list(zip(*levels, strict=True))
    shares = [any(SHARE_NAME.fullmatch(text) and not text[0].isdigit() for text in each) for each in columns]
    if any(shares):
        mixed = "This cross-tabulation has percentages among its counts. Delete those columns."
        raise TableError(PERCENTAGES if all(shares) else mixed)
    return pd.DataFrame(columns, columns=names)


def _counts(cells: pd.DataFrame, rows: pd.DataFrame, columns: pd.DataFrame, request: Request) -> np.ndarray:
    limits.check("cells", cells.size, limits.CELLS, "Merge some rows or columns.")
    for side in rows, columns:
        if side.shape[1] == 1:  # the last may be a total
            limits.check("levels", len(side) - 1, limits.LEVELS, "Merge some rows or columns.")
    entries = pd.Series(cells.astype(object).to_numpy().ravel(), index=cells.index.repeat(cells.shape[1]))
    return as_counts(
        text_column(entries.map(label, na_action="ignore")), "the cross-tabulation", request
    ).to_numpy()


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
