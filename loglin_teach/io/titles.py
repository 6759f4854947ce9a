"""Titles above a table, and footnotes below it."""

import re

import numpy as np
import pandas as pd

from ..errors import listing
from ..tables.columns import COUNT_NAMES
from .numerals import is_number, is_value
from .raw_sheet import only, row_text
from .request import Request

NOTE = re.compile(
    r"[*†#](?!N/A|NULL!)|[^:\d]{2,30}:(\s|$)|\(?\d+ (rows?|records?)\b|tab(le|elle|leau|la) \d", re.I
)
SOURCE = re.compile(r"(sources?|notes?|quelle|fuente|fonte|bron) ?: ", re.I)
MOST_TITLES, MOST_NOTES = 40, 12


def filled(row: list[str]) -> int:
    """The number of cells that are not blank."""
    return len(row) - row.count("")


def could_name(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row is all different words, none of which comes again in its column."""
    cells = [cell for cell in row if cell]
    again = any(cell and cell == other[j] for other in below if other != row for j, cell in enumerate(row))
    return len(set(cells)) == len(cells) and not any(map(is_value, cells)) and not again


def count_titles(rows: list[list[str]], lines: list[int]) -> int:
    """The number of rows before the header. ``lines`` numbers them, and so shows where blank ones were."""
    width = sorted(map(filled, rows))[len(rows) * 3 // 4]
    top, spacing = 0, int(min(np.diff(lines), default=1))
    for i, row in enumerate(rows[:-1][:MOST_TITLES]):
        is_title = _is_lone_title if filled(row) == 1 else _is_split_title
        if is_title(row, rows[i + 1 :], width, gap=lines[i + 1] > lines[i] + spacing):
            top = i + 1
        elif filled(row) >= min(width, 3):
            break
    return top


def _is_lone_title(row: list[str], below: list[list[str]], width: int, gap: bool) -> bool:
    if width > 1:
        return len(row) > 2 or bool(row[0]) or gap
    return gap and len(below) > 1 and could_name(below[0], below[1:])


def _is_split_title(row: list[str], below: list[list[str]], width: int, gap: bool) -> bool:
    """Whether several cells are a title with commas in it, and not the upper half of a header."""
    after, first = below[0], next(filter(None, row))
    if filled(row) <= 2 and NOTE.match(first) and (gap or filled(row) < width or ":" in first):
        return True
    names_follow = (
        len(below) > 1 and filled(after) >= width - (not after[0]) and could_name(after, [row, *below])
    )
    if not names_follow or _names_counts(row):
        return False
    return gap or ("" in row[1:] and bool(after[0]) and (_names_counts(after) or not any(row[2:])))


def _names_counts(row: list[str]) -> bool:
    return any(cell.lower() in COUNT_NAMES for cell in row)


def without_footnotes(body: pd.DataFrame, wide: bool, request: Request) -> pd.DataFrame:
    """The body, up to its first footnote. ``wide`` says that the header has several names."""
    tail = [row_text(body, i) for i in range(max(len(body) - MOST_NOTES, 0), len(body))]
    end, notes = len(body), []
    for i, row in zip(range(len(body) - 1, 0, -1), reversed(tail), strict=False):
        j, first = next((j, cell) for j, cell in enumerate(row) if cell)
        gap, short = body.index[i] > body.index[i - 1] + 1, filled(row) < max(map(filled, tail))
        if _is_footnote(row, wide, gap, short) and (body.iloc[:, j] == first).sum() == 1:
            notes.append(first[:40])
            end = i
        elif end > i + 1 or not (wide and filled(row) == 1):
            break
    if notes:
        request.notes.append(f"Left out below the table: {listing(reversed(notes), 3)}.")
    return only(body, np.arange(len(body)) < end)


def _is_footnote(row: list[str], wide: bool, gap: bool, short: bool) -> bool:
    first = next(filter(None, row))
    alone = wide and filled(row) == 1 and (gap or " " in first)
    marked = NOTE.match(first) and (gap or short or (not wide and ":" in first))
    ragged = gap and short and " " in first and could_name(row, [])
    return bool(alone or marked or ragged or SOURCE.match(first)) and not is_number(first)
