"""Finding the table on a sheet, among titles, blank lines and footnotes."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import TableError, listing
from .header import check_header, header_depth
from .raw_sheet import Sheet, only, texts
from .request import Request
from .subheadings import without_subheads
from .titles import count_titles, without_footnotes

RULE = re.compile(r"[-=:+ ]*")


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
    titles = count_titles(_trimmed(sheet, lines), lines)
    if titles:
        words = (next(filter(None, sheet.head[i]))[:40] for i in lines[:titles])
        request.notes.append(f"Left out above the header: {listing(words, 3)}.")
    depth, stub = header_depth(_trimmed(sheet, lines[titles:]))
    heads = lines[titles : titles + depth]
    columns, body = _body(sheet, heads, request)
    header = [[(sheet.head[i] + [""])[j] for j in columns] for i in heads]
    if depth == 1:
        body = without_subheads(_without_repeated_header(header[0], body, request), request)
        check_header(header[0], body, request)
    above = sheet.head[lines[titles - 1]][columns[0] + 1 :] if titles else []
    return Layout(header, body, stub, spanner=next(filter(None, above), ""))


def _is_blank(row: list[str]) -> bool:
    return all(len(cell) > 2 and RULE.fullmatch(cell) for cell in row if cell)


def _used(sheet: Sheet, lines: list[int]) -> list[int]:
    return [j for j in range(len(sheet.head[0])) if any(sheet.head[i][j] for i in lines)]


def _trimmed(sheet: Sheet, lines: list[int]) -> list[list[str]]:
    """Some lines of a sheet, without the columns that are blank in all of them."""
    used = _used(sheet, lines)
    return [[sheet.head[i][j] for j in used] for i in lines]


def _body(sheet: Sheet, heads: list[int], request: Request) -> tuple[list[int], pd.DataFrame]:
    """Which of the sheet's columns are in use, and their rows under the header."""
    start, named = heads[-1] + 1, _used(sheet, heads)
    if start < len(sheet.head) and _is_blank(sheet.head[start]):
        start += 1
    body = sheet.body(start)
    body = only(body, np.any([values.notna() for _, values in body.items()], axis=0))
    body = without_footnotes(body, len(named) > 1, request)
    if not len(body):
        raise TableError("The file has only a header and no data rows. Check that it is the right one.")
    columns = sorted({*named, *(j for j in body if texts(body[j]) or body[j].dtype.kind == "f")})
    return columns, body.reindex(columns=columns).set_axis(range(len(columns)), axis=1)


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
