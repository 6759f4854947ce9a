"""Finding the table on a sheet, among titles, blank lines and footnotes."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import TableError, listing
from ..tables.columns import COUNT_NAMES
from .numerals import is_number, is_value
from .raw_sheet import Sheet, only, row_text, texts
from .request import Request
from .subheadings import without_subheads

NOTE = re.compile(
    r"[*†#]|[^:\d]{2,30}:(\s|$)|\(?\d+ (rows?|records?)\b|(table|tabelle|tableau|tabla) \d", re.I
)
SOURCE = re.compile(r"(sources?|notes?|quelle|fuente|fonte|bron) ?: ", re.I)
RULE = re.compile(r"[-=:+ ]*")
MOST_TITLES = 40


class Layout(NamedTuple):
    """Header rows over a body with as many columns.

    ``stub`` is the number of label columns, where the header shows that this is a cross-tabulation.
    ``spanner`` is a title that stands over the other columns.
    """

    header: list[list[str]]
    body: pd.DataFrame
    stub: int | None = None
    spanner: str = ""


def find_layout(sheet: Sheet, request: Request) -> Layout:
    """Part the header from the body, and leave out all that is neither."""
    lines = [i for i, row in enumerate(sheet.head) if not _is_blank(row)]
    if not lines:
        raise TableError("The file is empty. Check that it is the right one.")
    used = [j for j in range(len(sheet.head[0])) if any(sheet.head[i][j] for i in lines)]
    rows = [[sheet.head[i][j] for j in used] for i in lines]
    top = _titles(rows, lines)
    inside = [j for j in range(len(used)) if any(row[j] for row in rows[top:])]
    spanner = next((cell for cell in rows[top - 1][inside[0] + 1 :] if cell), "") if top else ""
    if top:
        titles = (next(filter(None, row))[:40] for row in rows[:top])
        request.notes.append(f"Left out above the header: {listing(titles, 3)}.")
    rows = [[row[j] for j in inside] for row in rows[top:]]
    depth, stub = _header_depth(rows)
    start = lines[top + depth - 1] + 1
    start += len(sheet.head) > start and _is_blank(sheet.head[start])
    body = sheet.body(start)
    named = [
        used[j] for j in range(len(used)) if any(sheet.head[i][used[j]] for i in lines[top : top + depth])
    ]
    body = only(body, np.any([values.notna() for _, values in body.items()], axis=0))
    body = _without_footnotes(body, len(named) > 1, request)
    if not len(body):
        raise TableError("The file has only a header and no data rows. Check that it is the right one.")
    columns = sorted({*named, *(j for j in body if texts(body[j]) or body[j].dtype.kind == "f")})
    header = [[(sheet.head[i] + [""])[j] for j in columns] for i in lines[top : top + depth]]
    body = body.reindex(columns=columns).set_axis(range(len(columns)), axis=1)
    if depth == 1:
        body = _without_repeated_header(header[0], body, request)
        body = without_subheads(body, request)
        _check_header(header[0], body, request)
    return Layout(header, body, stub, spanner)


def _is_blank(row: list[str]) -> bool:
    return not any(row) or all(len(cell) > 2 and RULE.fullmatch(cell) for cell in row if cell)


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _could_name(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row is all different words, none of which comes again in its column."""
    cells = [cell for cell in row if cell]
    again = any(cell and cell == other[j] for other in below if other != row for j, cell in enumerate(row))
    return len(set(cells)) == len(cells) and not any(map(is_value, cells)) and not again


def _titles(rows: list[list[str]], lines: list[int]) -> int:
    """The number of rows before the header."""
    width = sorted(map(_filled, rows))[len(rows) * 3 // 4]
    top = 0
    for i, row in enumerate(rows[:-1][:MOST_TITLES]):
        after, first = rows[i + 1], next(filter(None, row))
        gap = lines[i + 1] > lines[i] + 1
        if _filled(row) == 1:
            is_title = width > 1 and (len(row) > 2 or bool(row[0]) or gap)
            is_title |= width == 1 and gap and len(rows) - i > 2 and _could_name(after, rows[i + 2 :])
        else:
            prose = _filled(row) <= 2 and NOTE.match(first) and (gap or _filled(row) < width or ":" in first)
            short = row[1:].count("") > 0 or gap
            names_follow = _filled(after) >= width - (not after[0]) and _could_name(after, rows[i:])
            is_title = bool(prose) or (
                short and names_follow and len(rows) - i > 2 and _is_prose(row, after, gap)
            )
        if is_title:
            top = i + 1
        elif _filled(row) >= width or _filled(row) > 2:
            break
    return top


def _is_prose(row: list[str], after: list[str], gap: bool) -> bool:
    """Whether a short row is a title, and not the upper half of a header."""
    counts, counts_after = (any(cell.lower() in COUNT_NAMES for cell in cells) for cells in (row, after))
    return not counts and (gap or bool(after[0] and (counts_after or not any(row[2:]))))


def _header_depth(rows: list[list[str]]) -> tuple[int, int | None]:
    """The number of header rows and, if they are several, of label columns."""
    lower = [row for row in rows[1:] if _filled(row) > 1]
    lower = lower[len(lower) // 2 :]
    wordy = [j for j in range(len(rows[0])) if sum(not is_value(row[j]) for row in lower) > len(lower) / 2]
    stub = max(wordy, default=0) + 1
    while stub < len(rows[0]) and not rows[0][stub]:
        stub += 1
    if not lower or len(rows[0]) - stub < 2:
        return 1, None

    def names_row(i: int) -> bool:
        """pandas puts the row variables' names on a line of their own."""
        cells = rows[i] if i < len(rows) - 1 else [""]
        names = cells[: _filled(cells)]
        return (
            bool(names)
            and all(names)
            and len(names) <= min(stub + 1, len(cells) - 2)
            and (_could_name(cells, rows[i + 1 :]))
        )

    depth = 1
    while True:
        labels = list(zip(*spread([row[stub:] for row in rows[:depth]]), strict=True))
        if len(set(labels)) == len(labels) or depth >= len(rows) - 1:
            break
        row = rows[depth]
        is_data = all(map(is_value, row[stub:])) and row[0]
        # Numbers can be labels too, if the same run of them comes under each upper label.
        is_run = 1 < len(set(row[stub:]) - {""}) <= (len(row) - stub) / 2
        if is_data and not is_run and not any(map(names_row, range(depth + 1, depth + 4))):
            break
        depth += 1
    if names_row(depth):
        return depth + 1, _filled(rows[depth])
    return depth, stub if depth > 1 else None


def spread(header: list[list[str]]) -> list[list[str]]:
    """Carry each merged label to the right, as far as the label above it reaches."""
    rows = [list(row) for row in header]
    for i, row in enumerate(rows):
        for j in range(1, len(row)):
            if not row[j] and all(above[j] == above[j - 1] for above in rows[:i]):
                row[j] = row[j - 1]
    return rows


def _without_footnotes(body: pd.DataFrame, wide: bool, request: Request) -> pd.DataFrame:
    tail = [row_text(body, i) for i in range(max(len(body) - 12, 0), len(body))]
    end, notes = len(body), []
    for i, row in zip(range(len(body) - 1, 0, -1), reversed(tail), strict=False):
        j, first = next((j, cell) for j, cell in enumerate(row) if cell)
        gap = body.index[i] > body.index[i - 1] + 1
        alone = wide and _filled(row) == 1 and (gap or " " in first)
        marked = NOTE.match(first) and (
            gap or _filled(row) < max(map(_filled, tail)) or (not wide and ":" in first)
        )
        ragged = gap and " " in first and _filled(row) < max(map(_filled, tail)) and _could_name(row, [])
        if (
            (alone or marked or ragged or SOURCE.match(first))
            and not is_number(first)
            and (body.iloc[:, j] == first).sum() == 1
        ):
            notes.append(first[:40])
            end = i
        elif _filled(row) > 2 or end > i + 1 or not (wide and _filled(row) == 1):
            break
    if notes:
        request.notes.append(f"Left out below the table: {listing(reversed(notes), 3)}.")
    return only(body, np.arange(len(body)) < end) if notes else body


def _without_repeated_header(names: list[str], body: pd.DataFrame, request: Request) -> pd.DataFrame:
    """Drop the header where it comes again, as when exports are joined end to end."""
    given = [(name, body[j]) for j, name in enumerate(names) if name]
    if len(given) < 2 or not all(name in getattr(values.dtype, "categories", ()) for name, values in given):
        return body
    same = np.array([values == name for name, values in given])
    again = np.asarray(same.all(axis=0))
    if not again.any() or (same.any(axis=0) != again).any() or again.mean() > 1 / 3:
        return body
    request.notes.append(f"Left out the header where it comes again, first in row {body.index[again][0]}.")
    return only(body, ~again)


def _check_header(names: list[str], body: pd.DataFrame, request: Request) -> None:
    """Refuse a first row that is data, and a row that is longer than the header."""
    last = max(j for j, name in enumerate(names) if name)
    if last < len(names) - 1 and body[last + 1].isna().any():
        row = body.iloc[:, last + 1 :].notna().any(axis=1).idxmax()
        raise TableError(
            f"Row {row} has more entries than the header has names. Name the extra column, or put quotation "
            "marks round any entry that holds the separator."
        )
    recurs = [name in texts(body[j]) for j, name in enumerate(names)]
    numeric = [is_number(name) for name in names]
    as_data = all(a or b for a, b in zip(recurs, numeric, strict=True))
    # Numbers head a cross-tabulation's columns two or more at a time.
    if request.form != "crosstab" and (as_data or (numeric[-1] and sum(numeric) == 1 and len(names) == 2)):
        raise TableError(
            f"The first row ({listing(names, 4)}) looks like data, not a header. Add a row that names each "
            "column, and labels for the rows of a cross-tabulation."
        )
