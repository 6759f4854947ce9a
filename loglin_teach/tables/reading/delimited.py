"""Text whose columns are parted by commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import pandas as pd

from ... import limits
from ...errors import TableError
from .numerals import is_number
from .request import Request
from .sheet import HEAD, Sheet, from_rows, text_column

MOST_COLUMNS = 2_000
MOST_ENTRIES = 100_000_000
# Numbers that mean the same in every locale, and lose no leading zero.
PLAIN = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?|")
GROUPED = re.compile(r"-?[1-9]\d{0,2}(\.\d{3})?|0|")


def delimited_sheet(text: str, request: Request) -> Sheet:
    """Split text into cells."""
    declared = re.match(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE)
    text = text[declared.end() :] if declared else text
    start = text[:2_000_000]
    delimiter = declared[1] if declared else _delimiter(start)
    usual = "." if delimiter in (",", None) else None
    if delimiter is None:
        limits.check("lines without a separator", text.count("\n"), 5_000_000, "Save the file as CSV.")
        return from_rows(_aligned(text), usual, request.missing)
    rows = list(islice(_rows(start, delimiter), HEAD + 1))
    width = max(map(len, rows), default=0)
    limits.check("columns", width, MOST_COLUMNS, "Keep only those that you need.")
    if len(rows) <= HEAD and len(start) == len(text):
        rows = list(_rows(text, delimiter, check_quotes=True))
        return from_rows(_with_corner(rows), usual, request.missing)
    limits.check(
        "entries", width * (text.count("\n") or text.count("\r")), MOST_ENTRIES, "Keep fewer columns."
    )
    sample = from_rows(_with_corner(rows), usual, []).head

    def body(first: int) -> pd.DataFrame:
        # Ids and measurements are left to pandas, as they are slow to handle as text.
        many = [j for j, cells in enumerate(zip(*sample[first:], strict=True)) if _is_plain(cells, request)]
        return _long_body(text, delimiter, first, width, many, request)

    return Sheet(sample, body, usual)


def _rows(text: str, delimiter: str, check_quotes: bool = False) -> Iterator[list[str]]:
    # An unclosed quote would swallow the lines after it, this last one included.
    lines = io.StringIO(text + "\n\0" * check_quotes, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if row == ["\0"]:
                return
            if row and row[-1].endswith("\0"):
                raise TableError(
                    f"A quotation mark before {row[-1][:30]!r} is never closed. Close or remove it."
                )
            yield row
    except csv.Error as error:
        raise TableError(
            f"Cannot read line {reader.line_num} ({error}). Check its quotation marks."
        ) from None


def _delimiter(text: str) -> str | None:
    """The separator that gives the most rows of one width. On a tie, the one less likely in a label."""

    def score(delimiter: str) -> int:
        widths = [len(row) for row in islice(_rows(text, delimiter), HEAD) if any(map(str.strip, row))]
        split = [i for i, width in enumerate(widths) if width > 1]
        # In a single column, only the odd label holds a comma.
        if not split or len(split) < 0.6 * (split[-1] - split[0] + 1) or len(split) < len(widths) / 5:
            return 0
        return Counter(widths[i] for i in split).most_common(1)[0][1]

    scores = {delimiter: score(delimiter) for delimiter in "\t;|," if delimiter in text}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] else None


def _with_corner(rows: list[list[str]]) -> list[list[str]]:
    """Put back the blank corner that R leaves out over row names, and that pasting loses."""
    first, *rest = [row for row in rows if any(row)] or [[]]
    if rest and all(len(row) == len(first) + 1 and row[-1].strip() for row in rest):
        names = [row[0] for row in rest]
        if len(set(names)) == len(names) and (len(first) > 1 or not is_number(rest[0][-1].strip())):
            first.insert(0, "")
    return rows


def _aligned(text: str) -> list[list[str]]:
    """Columns lined up with spaces, as R and pandas print them; failing that, one column."""
    lines = text.splitlines()
    for cell in r'"[^"]*"|\S+(?: \S+)*', r'"[^"]*"|\S+':
        rows = _with_corner([[c.strip('"') for c in re.findall(cell, line)] for line in lines[:HEAD]])
        filled = [row for row in rows if row]
        widths = {len(row) for row in filled}
        if len(widths) == 1 and widths != {1} and (widths != {2} or "  " in text or is_number(filled[-1][1])):
            return rows + [[c.strip('"') for c in re.findall(cell, line)] for line in lines[HEAD:]]
    if sum(bool(re.search(r"\S {2,}\S", line)) for line in lines[:HEAD]) > len(lines[:HEAD]) / 3:
        raise TableError(
            "These columns are lined up with spaces, but unevenly. Part them with tabs or commas."
        )
    return list(_rows(text, "\x1f", check_quotes=True))


def _is_plain(cells: tuple[str, ...], request: Request) -> bool:
    if request.decimal == "," or request.missing or len(set(cells)) < HEAD / 3:
        return False
    doubtful = all(map(GROUPED.fullmatch, cells)) and any("." in cell for cell in cells)
    return all(map(PLAIN.fullmatch, cells)) and not doubtful


def _long_body(
    text: str, delimiter: str, first: int, width: int, plain: list[int], request: Request
) -> pd.DataFrame:
    def read(plain: list[int]) -> pd.DataFrame:
        # One spare column, so that a stray separator is reported with its row.
        columns = list(range(width + 1))
        return pd.read_csv(
            io.BytesIO(text.encode(errors="replace")),
            sep=delimiter,
            header=None,
            names=columns,
            skiprows=first,
            dtype={j: float if j in plain else "category" for j in columns},
            keep_default_na=False,
            na_values={j: [""] for j in plain},
            skip_blank_lines=False,
            skipinitialspace=True,
        )

    try:
        try:
            cells = read(plain)
            # 874 and later 1.234 is a matter for the locale.
            if any(cells[j].iloc[: HEAD - first].mod(1).max() == 0 < cells[j].mod(1).max() for j in plain):
                cells = read([])
        except ValueError:  # a footnote or a label further down a column of numbers
            cells = read([])
    except pd.errors.ParserError as error:
        why = str(error).split("error: ")[-1].strip()
        raise TableError(f"The rows are uneven ({why}). Check the separators and quotation marks.") from None
    cells.index = pd.RangeIndex(first + 1, first + 1 + len(cells))
    return pd.DataFrame(
        {j: v if v.dtype.kind == "f" else text_column(v, request.missing) for j, v in cells.items()},
        copy=False,
    )
