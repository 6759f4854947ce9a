"""How many rows a header has, and whether it is one at all."""

import pandas as pd

from ..errors import TableError, listing
from .numerals import is_number, is_value
from .raw_sheet import texts
from .request import Request
from .titles import could_name, filled


def header_depth(rows: list[list[str]]) -> tuple[int, int | None]:
    """The number of header rows and, if they are several, of label columns."""
    stub = _label_columns(rows)
    if len(rows[0]) - stub < 2 or all(map(is_number, rows[0])):
        return 1, None
    depth = 1
    while depth < len(rows) - 1 and _needs_another(rows, depth, stub):
        depth += 1
    if _names_the_rows(rows, depth, stub):
        return depth + 1, filled(rows[depth])
    return depth, stub if depth > 1 else None


def _label_columns(rows: list[list[str]]) -> int:
    lower = [row for row in rows[1:] if filled(row) > 1]
    lower = lower[len(lower) // 2 :]
    wordy = [j for j in range(len(rows[0])) if sum(not is_value(row[j]) for row in lower) > len(lower) / 2]
    stub = max(wordy, default=0) + 1 if lower else len(rows[0])
    while stub < len(rows[0]) and not rows[0][stub]:
        stub += 1
    return stub


def _needs_another(rows: list[list[str]], depth: int, stub: int) -> bool:
    """Whether the rows so far leave two columns with the same labels, and the next could tell them apart."""
    labels = list(zip(*spread([row[stub:] for row in rows[:depth]]), strict=True))
    if len(set(labels)) == len(labels):
        return False
    row = rows[depth]
    is_data = all(map(is_value, row[stub:])) and row[0]
    # Numbers can be labels too, if the same run of them comes under each upper label.
    is_run = 1 < len(set(row[stub:]) - {""}) <= (len(row) - stub) / 2
    return not is_data or is_run or any(_names_the_rows(rows, depth + i, stub) for i in (1, 2, 3))


def _names_the_rows(rows: list[list[str]], i: int, stub: int) -> bool:
    """pandas puts the row variables' names on a line of their own."""
    cells = rows[i] if i < len(rows) - 1 else [""]
    names = cells[: filled(cells)]
    return 0 < len(names) <= min(stub + 1, len(cells) - 2) and all(names) and could_name(cells, rows[i + 1 :])


def spread(header: list[list[str]]) -> list[list[str]]:
    """Carry each merged label to the right, as far as the label above it reaches."""
    rows = [list(row) for row in header]
    for i, row in enumerate(rows):
        for j in range(1, len(row)):
            if not row[j] and all(above[j] == above[j - 1] for above in rows[:i]):
                row[j] = row[j - 1]
    return rows


def check_header(names: list[str], body: pd.DataFrame, request: Request) -> None:
    """Refuse a first row that is data, and a row that is longer than the header."""
    last = max(j for j, name in enumerate(names) if name)
    if last < len(names) - 1 and body[last + 1].isna().any():
        row = body.iloc[:, last + 1 :].notna().any(axis=1).idxmax()
        raise TableError(
            f"Row {row} has more entries than the header has names. Name the extra column, or put quotation "
            "marks round any entry that holds the separator."
        )
    as_data = all(is_number(name) or name in texts(body[j]) for j, name in enumerate(names))
    # Numbers head a cross-tabulation's columns two or more at a time.
    one_count = len(names) == 2 and is_number(names[1])
    if request.form != "crosstab" and (as_data or one_count):
        raise TableError(
            f"The first row ({listing(names, 4)}) looks like data, not a header. Add a row that names each "
            "column, and labels for the rows of a cross-tabulation."
        )
