"""Text whose columns are parted by commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, cast

import numpy as np
import pandas as pd
from pandas.errors import DtypeWarning

from ..errors import TableError
from .missing import with_bare_na_marked
from .printed_tables import PRINTED, by_position, main_paragraph, spaced_rows
from .raw_sheet import HEAD, Sheet, check_entries, from_rows, text_column, with_corner
from .request import Request

# Stata parts labels from counts with a bar, but one count from the next with spaces.
BARRED = re.compile(r"(?m)\| +[\d,]+ {2,}[\d,]+ .*\|")
RULED = re.compile(r"(?m)\||^[-+]+\r?$")
ONE_COLUMN = "\x1f"  # a separator that no text has
# Numbers that mean the same in every locale, and lose no leading zero.
PLAIN = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?|")
GROUPED = re.compile(r"-?[1-9]\d{0,2}(\.\d{3})?|0|")


def delimited_sheet(text: str, source: str | bytes, request: Request) -> Sheet:
    """Split text into cells. ``source`` is what it was decoded from, which often saves encoding it again."""
    declared = re.match(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE)
    text = text[declared.end() :] if declared else text
    if len(text) < PRINTED and BARRED.search(text):
        return from_rows(by_position(RULED.sub(" ", text)))
    delimiter = declared[1] if declared else _delimiter(_start(text))
    request.usual_decimal = "." if delimiter in (",", None) else None
    text = with_bare_na_marked(text, delimiter or " ", request)
    if delimiter is None and (spaced := spaced_rows(text)):
        return from_rows(spaced)
    unchanged = isinstance(source, bytes) and text.isascii() and len(text) == len(source)
    content = cast(bytes, source) if unchanged else text.encode(errors="replace")
    return _split(text, content, delimiter or ONE_COLUMN, request)


def _start(text: str) -> str:
    """Enough of the text for its first rows."""
    ends = islice(re.finditer("\n", text[:2_000_000]), 10 * HEAD, None)
    return text[: next((end.end() for end in ends), 2_000_000)]


def _split(text: str, content: bytes, delimiter: str, request: Request) -> Sheet:
    """A short file is split in Python, and the body of a long one by pandas."""
    start = _start(text)
    rows = list(islice(_rows(start, delimiter), HEAD + 1))
    width = max(map(len, rows), default=0)
    check_entries(_line_count(content), width)
    if len(rows) <= HEAD and len(start) == len(text):
        return from_rows(with_corner(list(_rows(text, delimiter, check_quotes=True))))
    sample = from_rows(with_corner(rows)).head

    def body(first: int) -> pd.DataFrame:
        # Cutting the header off here is much quicker than having pandas skip it.
        header = io.StringIO(start, newline="")
        list(islice(csv.reader(header, delimiter=delimiter, skipinitialspace=True), first))
        offset = len(start[: header.tell()].encode(errors="replace"))
        kinds = [_kind(cells, request) for cells in zip(*sample[first:], strict=True)] or ["object"] * width
        cells = _long_body(content, offset, delimiter, kinds, first)
        cells.index = pd.RangeIndex(first + 1, first + 1 + len(cells))
        return pd.DataFrame(
            {j: v if v.dtype.kind == "f" else text_column(v) for j, v in cells.items()},
            copy=False,
        )

    return Sheet(sample, body)


def _rows(text: str, delimiter: str, check_quotes: bool = False) -> Iterator[list[str]]:
    # An unclosed quote would swallow the lines after it, this last one included.
    lines = io.StringIO(text + "\n\0" if check_quotes else text, newline="")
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

    table = main_paragraph(text)  # commas in the prose above a table say nothing of it
    table = table if table.count("\n") > 2 else text
    scores = {delimiter: score(delimiter) for delimiter in "\t;|," if delimiter in table}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] else None


def _line_count(content: bytes) -> int:
    # In pieces that fit the cache, this is several times as fast as bytes.count.
    pieces = np.array_split(np.frombuffer(content, np.uint8), 1 + len(content) // 100_000)
    return int(sum(np.count_nonzero(piece == ord("\n")) for piece in pieces)) or content.count(b"\r")


def _kind(cells: tuple[str, ...], request: Request) -> str | None:
    """The quickest type in which pandas can read a column without changing it. None is for words."""
    distinct = set(cells)
    if any(cell[:1].isalpha() and cell.lower() not in ("true", "false") for cell in distinct):
        return None
    if request.decimal == "," or len(distinct) < HEAD / 3:
        # pandas may turn categories into numbers, which is harmless only for plain whole ones.
        return "category" if all(PLAIN.fullmatch(cell) and "." not in cell for cell in distinct) else "object"
    doubtful = all(map(GROUPED.fullmatch, cells)) and any("." in cell for cell in cells)
    return "float" if all(map(PLAIN.fullmatch, cells)) and not doubtful else "object"


def _long_body(
    content: bytes, offset: int, delimiter: str, kinds: list[str | None], first: int
) -> pd.DataFrame:
    def read(kinds: list[Any]) -> pd.DataFrame:
        file = io.BytesIO(content)
        file.seek(offset)
        return pd.read_csv(
            file,
            sep=delimiter,
            header=None,
            names=list(range(len(kinds))),
            dtype={j: kind for j, kind in enumerate(kinds) if kind},
            keep_default_na=False,
            na_values={j: [""] for j, kind in enumerate(kinds) if kind == "float"},
            skip_blank_lines=False,
            skipinitialspace=b'"' in content and f'{delimiter} "'.encode() in content,  # slow, so if needed
        )

    # This fails at a stray separator, at words far down a column of numbers, and at the reverse.
    with suppress(ValueError, DtypeWarning), warnings.catch_warnings(action="error", category=DtypeWarning):
        cells = read(kinds)
        if all(_is_faithful(cells[j], kind, HEAD - first) for j, kind in enumerate(kinds)):
            return cells
    try:
        return read(["object"] * (len(kinds) + 1))  # one spare, to tell a stray entry from a blank
    except ValueError as error:
        why = str(error).split("error: ")[-1].strip()
        why = re.sub(r"(?<=line )\d+|(?<=row )\d+", lambda number: str(int(number[0]) + first), why)
        raise TableError(f"The rows are uneven ({why}). Check the separators and quotation marks.") from None


def _is_faithful(values: pd.Series, kind: str | None, seen: int) -> bool:
    """Whether a column is as its first rows promised. 874 and later 1.234 is a matter for the locale."""
    if kind == "category":
        return values.cat.categories.dtype.kind in "Oi"
    if kind != "float":
        return values.dtype.kind == "O"
    fractions = np.floor(values.to_numpy()) < values.to_numpy()
    return bool(fractions[:seen].any() or not fractions.any())
